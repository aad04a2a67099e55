//! What must be removed from an error's text. Providers and proxies repeat a key that they refuse.

use std::cmp::Reverse;

use percent_encoding::percent_decode_str;
use regex::Regex;

const REDACTED: &str = "[secret]";

/// A header or a query parameter whose name has one of these holds a credential.
const CREDENTIAL_WORDS: [&str; 11] =
    ["auth", "code", "cookie", "cred", "jwt", "key", "pass", "secret", "session", "sig", "token"];

/// So does any header whose value starts with one of these.
const SCHEMES: [&str; 5] = ["apikey", "basic", "bearer", "key", "token"];

#[derive(Clone, Default)]
pub(super) struct Secrets(Vec<String>);

impl Secrets {
    pub fn add(&mut self, secret: &str) {
        // A placeholder such as `x` is no secret, and redacting it would garble the text.
        if secret.len() >= 4 && !self.0.iter().any(|known| known == secret) {
            self.0.push(secret.to_owned());
            // Longest first, or a secret that is a prefix of another would leave the other's end in the text.
            self.0.sort_by_key(|secret| Reverse(secret.len()));
        }
    }

    /// Adds the value of a header, if it is a credential.
    pub fn add_header(&mut self, name: &str, value: &str) {
        match after_scheme(value) {
            Some(token) => self.add(token),
            None => self.add_named(name, value),
        }
    }

    /// Adds the value of a header, whatever its name, and each of its parts: a signature has several.
    pub fn add_credential(&mut self, value: &str) {
        let value = after_scheme(value).unwrap_or(value.trim());
        self.add(value);
        for part in value.split([' ', ',', ';']) {
            self.add(part);
            self.add(part.split_once('=').unwrap_or_default().1);
        }
    }

    pub fn add_query(&mut self, query: &str) {
        for (name, value) in query.split('&').filter_map(|pair| pair.split_once('=')) {
            self.add_named(name, &percent_decode_str(value).decode_utf8_lossy());
        }
    }

    fn add_named(&mut self, name: &str, value: &str) {
        let name = name.to_ascii_lowercase();
        if CREDENTIAL_WORDS.iter().any(|part| name.contains(part)) {
            value.split_whitespace().chain([value.trim()]).for_each(|part| self.add(part));
        }
    }

    pub fn redact(&self, text: String) -> String {
        if self.0.is_empty() {
            return text;
        }
        let patterns: Vec<String> = self.0.iter().map(|secret| secret.chars().map(spellings).collect()).collect();
        // If the secrets are too long for a pattern, nothing is known to be safe.
        Regex::new(&patterns.join("|"))
            .map_or_else(|_| REDACTED.to_owned(), |any| any.replace_all(&text, REDACTED).into_owned())
    }
}

fn after_scheme(value: &str) -> Option<&str> {
    let (scheme, token) = value.trim().split_once(' ')?;
    SCHEMES.iter().any(|known| known.eq_ignore_ascii_case(scheme)).then(|| token.trim())
}

/// A pattern for `c` as it stands, in JSON at any depth, or in a URL.
fn spellings(c: char) -> String {
    let text = c.to_string();
    let json: String = text.encode_utf16().map(|unit| format!(r"\\+u{unit:04x}")).collect();
    let url: String = text.bytes().map(|byte| format!("%{byte:02x}")).collect();
    format!(r"(?:(?i:{json}|{url})|\\*{})", regex::escape(&text))
}

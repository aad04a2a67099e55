//! What garde and validator can demand of text, other than its length or a regular expression.

use std::fmt::{self, Display};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use schemars::Schema;
use serde_json::Value;

use crate::decode::cursor::Cursor;
use crate::decode::reader::{Ruled, Rules};
use crate::decode::rules::{Rule, Text};
use crate::report::Code;
use crate::schema::{Edit, patterns};

#[derive(Clone, Copy)]
pub enum TextRule<'a> {
    Ascii,
    Alphanumeric,
    /// Unlike our `no_control`, this refuses tabs and line breaks too.
    NoControl,
    Contains(&'a str),
    Lacks(&'a str),
    Prefix(&'a str),
    Suffix(&'a str),
    Ip,
    Ipv4,
    Ipv6,
    /// With the parser, which only the `url` feature has.
    Url(fn(&str) -> bool),
}

#[diagnostic::on_unimplemented(
    message = "`url` needs a string, and the `url` feature of contract-core",
    note = "turn the feature on, or put `#[contract(own_rules_only)]` on the type to leave out other crates' attributes"
)]
pub trait UrlText: Text {
    fn is_url(text: &str) -> bool;
}

#[cfg(feature = "url")]
impl<T: Text> UrlText for T {
    fn is_url(text: &str) -> bool {
        url::Url::parse(text).is_ok()
    }
}

impl<T, R, const OPTIONS: u8> Rules<T, R, OPTIONS> {
    #[inline]
    pub fn text_rule(self, rule: TextRule<'_>) -> Rules<T, Ruled<R, TextRule<'_>>, OPTIONS>
    where
        T: Text,
    {
        self.with(rule)
    }

    #[inline]
    pub fn url(self) -> Rules<T, Ruled<R, TextRule<'static>>, OPTIONS>
    where
        T: UrlText,
    {
        self.with(TextRule::Url(T::is_url))
    }
}

impl<T: Text> Rule<T> for TextRule<'_> {
    fn check(&self, value: &T, cursor: &mut Cursor<'_>, at: usize) {
        let text = value.text();
        let (holds, code) = match *self {
            Self::Ascii => (text.is_ascii(), Code::Pattern),
            Self::Alphanumeric => (text.chars().all(char::is_alphanumeric), Code::Pattern),
            Self::NoControl => (!text.chars().any(char::is_control), Code::Pattern),
            Self::Contains(part) => (text.contains(part), Code::Pattern),
            Self::Lacks(part) => (!text.contains(part), Code::Pattern),
            Self::Prefix(part) => (text.starts_with(part), Code::Pattern),
            Self::Suffix(part) => (text.ends_with(part), Code::Pattern),
            Self::Ip => (text.parse::<IpAddr>().is_ok(), Code::Format),
            Self::Ipv4 => (text.parse::<Ipv4Addr>().is_ok(), Code::Format),
            Self::Ipv6 => (text.parse::<Ipv6Addr>().is_ok(), Code::Format),
            Self::Url(is_url) => (is_url(text), Code::Format),
        };
        if !holds {
            cursor.expected(at, code, self);
        }
    }

    fn describe(&self, schema: &mut Schema) {
        match *self {
            Self::Ascii => schema.require_pattern(patterns::ASCII),
            Self::NoControl => schema.require_pattern(patterns::ONE_LINE),
            Self::Contains(part) => schema.require_pattern(&patterns::escape(part)),
            Self::Prefix(part) => schema.require_pattern(&format!("^{}", patterns::escape(part))),
            Self::Suffix(part) => schema.require_pattern(&format!("{}$", patterns::escape(part))),
            Self::Ipv4 => drop(schema.insert("format".into(), "ipv4".into())),
            Self::Ipv6 => drop(schema.insert("format".into(), "ipv6".into())),
            // No keyword that providers take says these. The format `uri` refuses much that is a URL.
            Self::Alphanumeric | Self::Lacks(_) | Self::Ip | Self::Url(_) => schema.note(&format!("Must be {self}.")),
        }
    }
}

impl Display for TextRule<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Ascii => f.write_str("text in ASCII"),
            Self::Alphanumeric => f.write_str("only letters and digits"),
            Self::NoControl => f.write_str("one line without control characters"),
            Self::Contains(part) => write!(f, "text that contains {}", Value::from(part)),
            Self::Lacks(part) => write!(f, "text that does not contain {}", Value::from(part)),
            Self::Prefix(part) => write!(f, "text that starts with {}", Value::from(part)),
            Self::Suffix(part) => write!(f, "text that ends with {}", Value::from(part)),
            Self::Ip => f.write_str("an IP address"),
            Self::Ipv4 => f.write_str("an IPv4 address"),
            Self::Ipv6 => f.write_str("an IPv6 address"),
            Self::Url(_) => f.write_str("an absolute URL"),
        }
    }
}

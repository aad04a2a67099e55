//! Finding where a server's message repeats the request or the reply, as it stands or escaped.

use std::collections::HashMap;
use std::iter::successors;

use crate::report::text::head;

/// A run of this many bytes in common counts as an echo, being too long for a coincidence.
const RUN: usize = 24;

/// So does a whole line of at least this many bytes, unless it is one plain word.
const LINE: usize = 8;

/// Each gateway on the way can put the message inside a JSON string of its own.
const NESTING: usize = 8;

/// The part of `message` before it first repeats one of `texts`, if it does.
pub(super) fn before_echo<'m>(message: &'m str, texts: &[impl AsRef<str>]) -> Option<&'m str> {
    let written = Unescaped { text: message.to_owned(), origins: (0..message.len()).collect() };
    let layers = successors(Some(written), Unescaped::next_layer).take(1 + NESTING);
    layers.filter_map(|layer| layer.first_echo(texts)).min().map(|start| head(message, start))
}

/// A message with some layers of escapes undone.
#[derive(Default)]
struct Unescaped {
    text: String,
    /// Where each byte of the text starts in the message.
    origins: Vec<usize>,
}

impl Unescaped {
    fn first_echo(&self, texts: &[impl AsRef<str>]) -> Option<usize> {
        let runs: HashMap<_, _> = self.text.as_bytes().windows(RUN).zip(0..self.text.len()).rev().collect();
        let start_of = |text: &str| {
            let of_runs = text.as_bytes().windows(RUN).filter_map(|run| runs.get(run).copied());
            let lines = text.lines().map(str::trim).filter(|line| line.len() >= LINE && !is_word(line));
            lines.filter_map(|line| self.text.find(line)).chain(of_runs).min()
        };
        self.origins.get(texts.iter().filter_map(|text| start_of(text.as_ref())).min()?).copied()
    }

    /// With one more layer undone, if there is one.
    fn next_layer(&self) -> Option<Self> {
        let (mut next, mut at) = (Self::default(), 0);
        while let Some(first) = self.text[at..].chars().next() {
            let (c, len) = escape(&self.text[at..]).unwrap_or((first, first.len_utf8()));
            next.text.push(c);
            next.origins.resize(next.text.len(), self.origins[at]);
            at += len;
        }
        (next.text.len() < self.text.len()).then_some(next)
    }
}

/// The character whose escape starts `text`, and the escape's length. Besides JSON's, it knows those
/// that Python adds when it shows a string.
fn escape(text: &str) -> Option<(char, usize)> {
    let in_json = |len| Some((serde_json::from_str(&format!("\"{}\"", text.get(..len)?)).ok()?, len));
    let in_hex = |len| Some((char::from_u32(u32::from_str_radix(text.get(2..len)?, 16).ok()?)?, len));
    match text.strip_prefix('\\')?.bytes().next()? {
        b'u' => in_json(6).or_else(|| in_json(12)),
        b'x' => in_hex(4),
        b'U' => in_hex(10),
        b'\'' => Some(('\'', 2)),
        _ => in_json(2),
    }
}

fn is_word(line: &str) -> bool {
    line.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_')
}

//! Finding where a server's message repeats the prompt.

use std::collections::HashMap;

use crate::report::text::head;

/// This many bytes in common are no chance.
const RUN: usize = 24;

/// Nor is a whole line of this many, unless it is one plain word.
const LINE: usize = 8;

/// The part of `message` before it first repeats one of `texts`, if it does.
pub(super) fn before_echo(message: &str, texts: impl Iterator<Item: AsRef<str>>) -> Option<&str> {
    let runs: HashMap<_, _> = message.as_bytes().windows(RUN).enumerate().rev().map(|(at, run)| (run, at)).collect();
    let start_of = |text: &str| {
        let of_runs = text.as_bytes().windows(RUN).filter_map(|run| runs.get(run).copied());
        // Line breaks come back escaped, so short lines make no run.
        let lines = text.lines().map(str::trim).filter(|line| line.len() >= LINE && !is_word(line));
        lines.filter_map(|line| message.find(line)).chain(of_runs).min()
    };
    texts.filter_map(|text| start_of(text.as_ref())).min().map(|start| head(message, start))
}

fn is_word(line: &str) -> bool {
    line.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_')
}

//! Whether a quote and its label are the same passage.

use memchr::memchr_iter;
use unicode_normalization::UnicodeNormalization;

/// The letters and digits of a text, in lower case.
pub struct Letters {
    /// Each run of digits is in brackets, so that no overlap ends inside one.
    text: String,
    count: usize,
}

impl Letters {
    pub fn new(original: &str) -> Self {
        let (mut text, mut in_number) = (String::new(), false);
        for c in original.nfkc().flat_map(char::to_lowercase).chain([' ']) {
            if c.is_numeric() != in_number {
                in_number = !in_number;
                text.push(if in_number { '<' } else { '>' });
            }
            text.extend(Some(c).filter(|c| c.is_alphanumeric()));
        }
        Self { count: count(&text), text }
    }

    /// One is inside the other or runs on into it, and what they share is at least half of each.
    pub fn overlaps(&self, other: &Self) -> bool {
        let (short, long) = if self.count <= other.count { (self, other) } else { (other, self) };
        let least = long.count.div_ceil(2).max(1);
        let runs_into = |first: &str, second: &str| {
            let mut starts = memchr_iter(second.as_bytes()[0], first.as_bytes());
            starts.find(|&at| second.starts_with(&first[at..])).is_some_and(|at| count(&first[at..]) >= least)
        };
        short.count >= least
            && (long.text.contains(&short.text)
                || runs_into(&short.text, &long.text)
                || runs_into(&long.text, &short.text))
    }
}

fn count(text: &str) -> usize {
    text.chars().filter(|c| !matches!(c, '<' | '>')).count()
}

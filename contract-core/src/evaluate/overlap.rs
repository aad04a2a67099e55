//! Whether a quote and its label are the same passage.

use std::collections::HashMap;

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

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| !matches!(c, '<' | '>'))
}

fn count(text: &str) -> usize {
    letters(text).count()
}

/// A run of letters that is long enough to be rare.
type Run = [char; 4];
type ByRun = HashMap<Run, Vec<usize>>;

fn runs(letters: &[char]) -> impl Iterator<Item = Run> {
    letters.windows(4).filter_map(|run| run.try_into().ok())
}

/// Numbered quotes, among which a label finds the few that it could overlap.
///
/// Of two texts that overlap, one has the first half of the other, and one has the second half of the
/// other. So it has the rarest run of that half too.
#[derive(Default)]
pub struct Quotes {
    containing: ByRun,
    /// By the rarest run of the first half, and of the second.
    by_rarest: [ByRun; 2],
    too_short: Vec<usize>,
}

impl Quotes {
    pub fn new(quotes: &[(usize, &Letters)]) -> Self {
        let quotes: Vec<(_, Vec<_>)> = quotes.iter().map(|(at, quote)| (*at, letters(&quote.text).collect())).collect();
        let mut index = Self::default();
        for (at, quote) in &quotes {
            runs(quote).for_each(|run| index.containing.entry(run).or_default().push(*at));
        }
        for (at, quote) in &quotes {
            match index.rarest(quote) {
                Some(rarest) => {
                    (0..2).for_each(|half| index.by_rarest[half].entry(rarest[half]).or_default().push(*at))
                }
                None => index.too_short.push(*at),
            }
        }
        index
    }

    /// In any order, and with repeats. There is no telling for a label that is too short.
    pub fn near(&self, label: &Letters) -> Option<Vec<usize>> {
        let label: Vec<_> = letters(&label.text).collect();
        let by_half = self.rarest(&label)?.into_iter().zip(&self.by_rarest).map(|(rarest, by_rarest)| {
            let inside = runs(&label).filter_map(|run| by_rarest.get(&run));
            inside.chain(self.containing.get(&rarest)).chain([&self.too_short]).collect::<Vec<_>>()
        });
        let fewest = by_half.min_by_key(|lists| lists.iter().map(|list| list.len()).sum::<usize>())?;
        Some(fewest.into_iter().flatten().copied().collect())
    }

    fn rarest(&self, text: &[char]) -> Option<[Run; 2]> {
        let (first, second) = text.split_at(text.len() / 2);
        let of = |half| runs(half).min_by_key(|run| self.containing.get(run).map_or(0, Vec::len));
        Some([of(first)?, of(second)?])
    }
}

//! The parts of a written date: figures, names, and what joins them.

use crate::grounding::chars::{self, Blanks};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

const ORDINALS: [&str; 19] = [
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
    "eleventh",
    "twelfth",
    "thirteenth",
    "fourteenth",
    "fifteenth",
    "sixteenth",
    "seventeenth",
    "eighteenth",
    "nineteenth",
];

/// A run of digits.
#[derive(Clone, Copy)]
pub(super) struct Figures {
    pub(super) value: u32,
    pub(super) len: usize,
}

impl Figures {
    pub(super) fn is_year(&self) -> bool {
        matches!((self.len, self.value), (2, _) | (4, 1000..3000))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Month {
    pub(super) number: u32,
    pub(super) is_in_full: bool,
}

/// What stands between two parts: blanks, with at most one mark among them. It may be empty.
#[derive(Clone, Copy)]
pub(super) struct Joint {
    pub(super) mark: Option<char>,
    /// In characters, with a line break and its indentation as one.
    pub(super) len: usize,
    pub(super) is_wrapped: bool,
}

impl Joint {
    /// Whether `outward`, the text on one side of a date, goes on with this mark and a digit.
    pub(super) fn is_repeated_by(self, mut outward: impl Iterator<Item = char>) -> bool {
        // A longer dash makes a range.
        let next = outward.next().filter(|c| !matches!(c, '–' | '—')).map(narrow);
        self.mark.is_some() && next == self.mark && outward.next().and_then(digit).is_some()
    }
}

/// A text that is read from its start, part by part. After a `None` its place is unspecified.
#[derive(Clone)]
pub(super) struct Parts<'a> {
    rest: &'a str,
}

impl<'a> Parts<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text }
    }

    pub(super) fn rest(&self) -> &'a str {
        self.rest
    }

    pub(super) fn ahead(&self) -> impl Iterator<Item = char> + use<'a> {
        chars::visible(self.rest)
    }

    /// Takes the next character if it is one of `any`.
    pub(super) fn eat(&mut self, any: &[char]) -> bool {
        self.next_as(|c| any.contains(&narrow(c)).then_some(())).is_some()
    }

    pub(super) fn joint(&mut self) -> Joint {
        let mut joint = Joint { mark: None, len: 0, is_wrapped: false };
        self.blanks(&mut joint);
        // U+060D is the Arabic date separator.
        joint.mark = self.next_as(|c| Some(narrow(c)).filter(|c| "/.-_,\u{60D}".contains(*c)));
        self.blanks(&mut joint);
        joint
    }

    /// A whole run of up to eight digits, or a number in Chinese characters.
    pub(super) fn figures(&mut self) -> Option<Figures> {
        if let Some(figures) = self.run(digit) {
            return Some(figures).filter(|figures| figures.len <= 8);
        }
        let first = self.run(chinese_digit);
        if !self.eat(&['十']) {
            return first.filter(|figures| figures.len <= 4);
        }
        let (tens, ones) = (first.map_or(1, |f| f.value), self.run(chinese_digit).map_or(0, |f| f.value));
        // A length of one keeps `二十七年`, twenty-seven years, from being a year.
        (tens < 10 && ones < 10).then(|| Figures { value: tens * 10 + ones, len: 1 })
    }

    /// Figures and their unit, as in `4日`.
    pub(super) fn count_of(&mut self, units: &[char]) -> Option<Figures> {
        self.skip_blanks();
        let figures = self.figures()?;
        self.skip_blanks();
        self.eat(units).then_some(figures)
    }

    /// `4`, `04`, `4th`, `fourth` or `twenty-fourth`.
    pub(super) fn day(&mut self) -> Option<u32> {
        if let Some(figures) = self.run(digit) {
            self.attempt(|parts| parts.word().filter(|word| matches!(word.as_str(), "st" | "nd" | "rd" | "th" | "ᵗʰ")));
            return (figures.len <= 2).then_some(figures.value);
        }
        let ordinal = |word: &str| (1..).zip(ORDINALS).find_map(|(day, name)| (name == word).then_some(day));
        let word = self.word()?;
        let (tens, rest) = match word.split_at_checked(5) {
            Some(("twent", rest)) => (20, rest),
            Some(("thirt", rest)) if !rest.starts_with('e') => (30, rest),
            _ => return ordinal(&word),
        };
        let ones = match rest {
            "ieth" => 0,
            "y" => {
                self.joint();
                ordinal(&self.word()?)?
            }
            // The hyphen was at a line's end.
            _ => ordinal(rest.strip_prefix('y')?)?,
        };
        Some(tens + ones)
    }

    /// A month's name, or its short form with the point that may follow.
    pub(super) fn month(&mut self) -> Option<Month> {
        let word = self.word()?;
        let may_be_short = word.len() == 3 || word == "sept";
        let (number, name) =
            (1..).zip(MONTHS).find(|&(_, name)| name == word || may_be_short && name.starts_with(&word))?;
        let is_in_full = name == word;
        // In `04.Jan.27` the point is a joint.
        if !is_in_full && self.ahead().nth(1).and_then(digit).is_none() {
            self.eat(&['.']);
        }
        Some(Month { number, is_in_full })
    }

    pub(super) fn skip_word(&mut self, word: &str) {
        self.attempt(|parts| {
            parts.skip_blanks();
            parts.word().filter(|next| next == word)
        });
    }

    /// Skips the time and zone that `date` and `ctime` put before the year.
    pub(super) fn skip_time(&mut self) {
        self.attempt(|parts| {
            parts.count_of(&[':'])?;
            parts.count_of(&[':'])?;
            parts.figures()?;
            // As in `PM UTC`.
            for _ in 0..2 {
                parts.attempt(|parts| {
                    parts.skip_blanks();
                    let is_upper = parts.ahead().take(2).all(|c| c.is_ascii_uppercase());
                    parts.word().filter(|word| is_upper && word.len() <= 4)
                });
            }
            Some(())
        });
    }

    /// A run of letters in lower case, joined over a hyphen at a line's end.
    fn word(&mut self) -> Option<String> {
        let letter = |c: char| chars::hyphenates(c).then(|| c.to_ascii_lowercase());
        let mut word = String::from(self.next_as(letter)?);
        loop {
            self.attempt(|parts| {
                parts.rest = parts.rest.strip_prefix(chars::is_hyphen)?;
                (parts.skip_blanks().wrapped && parts.rest.starts_with(chars::hyphenates)).then_some(())
            });
            let Some(c) = self.next_as(letter) else { break };
            word.push(c);
        }
        // The ligature of `ﬁrst` and `ﬁfth`.
        Some(if word.contains('ﬁ') { word.replace('ﬁ', "fi") } else { word })
    }

    fn run(&mut self, value_of: fn(char) -> Option<u32>) -> Option<Figures> {
        let mut figures = Figures { value: self.next_as(value_of)?, len: 1 };
        while let Some(next) = self.next_as(value_of) {
            figures = Figures { value: figures.value.saturating_mul(10).saturating_add(next), len: figures.len + 1 };
        }
        Some(figures)
    }

    fn blanks(&mut self, joint: &mut Joint) {
        let before = self.rest;
        let Blanks { len, wrapped, .. } = self.skip_blanks();
        joint.len += if wrapped { 1 } else { chars::visible(&before[..len]).count() };
        joint.is_wrapped |= wrapped;
    }

    fn skip_blanks(&mut self) -> Blanks {
        let blanks = Blanks::leading(self.rest);
        self.rest = &self.rest[blanks.len..];
        blanks
    }

    fn next_as<T>(&mut self, read: impl FnOnce(char) -> Option<T>) -> Option<T> {
        let (c, rest) = chars::shift(self.rest)?;
        read(c).inspect(|_| self.rest = rest)
    }

    /// Keeps what `read` takes only if it succeeds.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) {
        let mut copy = self.clone();
        if read(&mut copy).is_some() {
            *self = copy;
        }
    }
}

/// The ASCII form of a dash, an apostrophe or full-width punctuation.
pub(super) fn narrow(c: char) -> char {
    match c {
        '！'..='：' => char::from((u32::from(c) - 0xFEE0) as u8),
        _ => chars::plain(c),
    }
}

pub(super) fn chinese_digit(c: char) -> Option<u32> {
    let c = if matches!(c, '零' | '○') { '〇' } else { c };
    (0..).zip("〇一二三四五六七八九".chars()).find_map(|(value, digit)| (digit == c).then_some(value))
}

/// The value of a decimal digit of any script.
pub(super) fn digit(c: char) -> Option<u32> {
    crate::grounding::numbers::digit(c)?.to_digit(10)
}

//! The one reader of numbers in prose: where each starts and ends, and what it may be worth.
//!
//! A number is runs of digits with [`joints`] between them, [`east_asian`] numerals or English [`words`].
//! It may have a [`sign`] before it and a multiplier after it (see [`units`]). [`splits`] puts these rules to one cut,
//! for the boundary test, and [`read`](read::read) follows them from end to end.

mod east_asian;
mod figures;
mod joints;
mod read;
pub(super) mod sign;
mod units;
mod value;
mod words;

use std::collections::HashSet;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use self::figures::Mark;
pub(super) use self::figures::digit;
pub(super) use self::units::{is_currency_name, last_letters};
use self::value::Value;
pub(super) use self::words::splits as splits_words;
use super::Source;
use super::chars::{hyphenates, is_blank, is_digit, is_superscript, last_base, pop, shift};

/// How the user says that the source writes its numbers.
#[derive(Clone, Copy, Default)]
pub(super) struct Notation(Option<Mark>);

/// What has been worked out of a source's numbers.
#[derive(Default)]
pub(super) struct Numbers {
    mark: OnceLock<Mark>,
    all: OnceLock<HashSet<Value>>,
}

impl Source {
    /// Says that the decimal mark is a comma, so that for `stated_in` `1,250` is 1.25 and `1.250` is 1250.
    ///
    /// Without this or [`decimal_point`](Self::decimal_point), such a number is read as the source's other numbers
    /// are written, and if they do not tell, with a decimal point. One with a single reading, such as `2.5`, keeps it.
    #[must_use]
    pub fn decimal_comma(self) -> Self {
        Self { notation: Notation(Some(Mark::Comma)), prepared: Arc::default(), ..self }
    }

    /// Says that the decimal mark is a point, so that for `stated_in` `1,250` is 1250 and `1.250` is 1.25.
    #[must_use]
    pub fn decimal_point(self) -> Self {
        Self { notation: Notation(Some(Mark::Point)), prepared: Arc::default(), ..self }
    }

    /// Whether `number`, in JSON's syntax, is a reading of a number in `span`, or with `None` anywhere.
    pub(crate) fn states_number(&self, span: Option<Range<usize>>, number: &str) -> bool {
        if let Some((shown, span)) = self.rendered(span.as_ref()) {
            return shown.states_number(span, number);
        }
        let Some(value) = Value::parse(number) else { return false };
        let all = || self.readings(0..self.text.len()).flatten().collect();
        match span {
            Some(span) => self.readings(span).any(|readings| readings.contains(&value)),
            None => self.prepared.numbers.all.get_or_init(all).contains(&value),
        }
    }

    /// The first readings of the numbers in `span`, in plain digits, for a message.
    pub(crate) fn numbers_in(&self, span: Range<usize>) -> Vec<String> {
        if let Some((shown, Some(span))) = self.rendered(Some(&span)) {
            return shown.numbers_in(span);
        }
        self.readings(span).filter_map(|readings| readings.first().map(Value::to_string)).collect()
    }

    fn readings(&self, span: Range<usize>) -> impl Iterator<Item = Vec<Value>> {
        let inferred = || *self.whole().prepared.numbers.mark.get_or_init(|| read::usual_mark(&self.whole().text));
        read::read(&self.text, span, move || self.notation.0.unwrap_or_else(inferred))
    }
}

/// Whether a cut falls inside a number, or between it and its sign or multiplier.
pub(super) fn splits(text: &str, at: usize) -> bool {
    splits_figures(text, at) || east_asian::splits(text, at) || sign::splits(text, at) || words::splits(text, at)
}

fn splits_figures(text: &str, at: usize) -> bool {
    /// The most characters, blanks aside, in a joint.
    const MAX_JOINT: usize = 2;
    let (before, after) = text.split_at(at);
    if let (Some((rest, last)), Some((next, _))) = (pop(before), shift(after))
        && is_digit(next)
        && (is_digit(last) || last == '.' && !is_superscript(next) && is_leading_point(rest))
    {
        return true;
    }
    let mut back = before.char_indices().rev().filter(|&(_, c)| !is_blank(c)).take(MAX_JOINT + 1);
    back.find(|&(_, c)| is_digit(c)).is_some_and(|(start, c)| {
        let end = start + c.len_utf8();
        joints::after(text, end).is_some_and(|joint| joint.certain && at <= joint.end)
            || units::multiplier(&text[..end], &text[end..]).is_some_and(|multiplier| at < end + multiplier.len)
    })
}

/// Whether a point after `before` opens a number, as in `.5` but not `No.5` or `...5`.
fn is_leading_point(before: &str) -> bool {
    last_base(before).is_none_or(|c| !(is_digit(c) || hyphenates(c) || matches!(c, '.' | ')' | ']' | '%' | '°')))
}

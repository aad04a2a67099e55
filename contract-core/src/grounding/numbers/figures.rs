//! What a number in figures is worth.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::char::decompose_compatible;

use super::value::Value;
use crate::grounding::chars::{SOFT_HYPHEN, is_blank, is_invisible, is_line_break, is_superscript, plain};

/// The decimal mark.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    Point,
    Comma,
}

impl Mark {
    /// The mark, and the other one, which sets off groups.
    fn chars(self) -> (char, char) {
        match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        }
    }
}

/// The ASCII form of a decimal digit of any script.
#[inline]
pub(in crate::grounding) fn digit(c: char) -> Option<char> {
    // Unicode keeps each script's ten digits together and in order.
    static DIGITS: LazyLock<Vec<char>> = LazyLock::new(|| {
        let numeric: String = ('0'..'\u{20000}').filter(|c| c.is_numeric()).collect();
        let decimal = Regex::new(r"\d+").expect("the pattern is valid");
        decimal.find_iter(&numeric).flat_map(|run| run.as_str().chars()).collect()
    });
    if c < '\u{660}' || !c.is_numeric() {
        return c.is_ascii_digit().then_some(c);
    }
    char::from_digit((DIGITS.binary_search(&c).ok()? % 10) as u32, 10)
}

/// A number in ASCII, with `^` before an exponent (`~` before a raised one), `*` for times and a space before a fraction.
pub(super) struct Figures(String);

impl Figures {
    pub(super) fn new(text: &str) -> Self {
        let mut out = String::with_capacity(text.len());
        let mut was_raised = false;
        for c in text.chars().filter(|&c| c == SOFT_HYPHEN || !is_invisible(c)) {
            let is_raised = is_superscript(c) || c == '⁻';
            if is_raised && !was_raised {
                out.push(if text.contains(['/', '⁄']) { ' ' } else { '~' });
            } else if matches!(c, '¼'..='¾' | '⅐'..='⅞') && !out.ends_with(' ') {
                out.push(' ');
            }
            was_raised = is_raised;
            decompose_compatible(c, |part| match plain(part) {
                // Between digits a soft hyphen is a range's dash.
                SOFT_HYPHEN | '∶' => out.push(':'),
                '⁄' | '∕' => out.push('/'),
                '·' => out.push('.'),
                '\u{66B}' => out.push('_'),
                '\u{66C}' => out.push('\''),
                '×' | 'x' => out.push('*'),
                c if is_line_break(c) || is_blank(c) && out.ends_with([',', '.']) => {}
                c => out.push(digit(c).unwrap_or(c)),
            });
        }
        Self(out)
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn is_well_formed(&self) -> bool {
        let level = self.0.split(['~', ' ']).next().unwrap_or_default();
        [Mark::Point, Mark::Comma].into_iter().any(|mark| ungrouped(level, mark).is_some())
    }

    /// The decimal mark, if the number can be read with only one of them.
    pub(super) fn mark(&self) -> Option<Mark> {
        match (ungrouped(&self.0, Mark::Point), ungrouped(&self.0, Mark::Comma)) {
            (Some(_), None) => Some(Mark::Point),
            (None, Some(_)) => Some(Mark::Comma),
            _ => None,
        }
    }

    /// The value of a plain decimal. `mark` is asked only where it matters, as in `1,250`.
    pub(super) fn decimal(&self, mark: &dyn Fn() -> Mark) -> Option<Value> {
        decimal(&self.0, mark)
    }

    /// What the figures are worth as one number.
    pub(super) fn value(&self, mark: &dyn Fn() -> Mark) -> Option<Value> {
        let text = self.0.trim_start();
        let read = |text: &str| decimal(text.trim(), mark);
        if let Some((left, exponent)) = text.split_once(['^', '~']) {
            let (factor, base) = left.split_once('*').unwrap_or(("1", left));
            read(factor)?.times(read(base)?.pow(exponent.parse().ok()?)?)
        } else if let Some((mantissa, exponent)) = text.split_once(['e', 'E']) {
            read(mantissa)?.scaled(exponent.parse().ok()?)
        } else if let Some((left, below)) = text.split_once('/') {
            let (whole, above) =
                left.rsplit_once([' ', '-']).filter(|(_, above)| above.len() < 3).unwrap_or(("0", left));
            read(whole)?.plus(read(above)?.over(read(below)?)?)
        } else {
            read(text)
        }
    }

    /// The numbers inside a date, a time, a ratio or a version, and the one before what may be a footnote's mark.
    pub(super) fn parts(&self, mark: &dyn Fn() -> Mark) -> Vec<Value> {
        let text = self.0.as_str();
        if let Some((base, raised)) = text.split_once('~') {
            return Vec::from_iter(decimal(base, mark).filter(|_| base != "10" && !raised.starts_with('-')));
        }
        if is_common_fraction(text) || text.contains([' ', '-']) || decimal(text, mark).is_some() {
            return Vec::new();
        }
        let read = |part: &str| match decimal(part, mark) {
            None if part.matches('.').count() > 1 => part.split('.').filter_map(|part| decimal(part, mark)).collect(),
            value => Vec::from_iter(value),
        };
        text.split(['/', ':']).flat_map(read).collect()
    }
}

/// Whether `text` is a fraction such as `1/2` or `5/16`, rather than a score, a date or a pair such as `120/80`.
pub(super) fn is_common_fraction(text: &str) -> bool {
    let terms = text.split_once('/').filter(|_| !text.starts_with('0'));
    terms.is_some_and(|(above, below)| match (above.parse::<u8>(), below.parse::<u8>()) {
        (Ok(above), Ok(below)) => above < below && (below == 3 || below.is_power_of_two()),
        _ => false,
    })
}

fn decimal(text: &str, mark: &dyn Fn() -> Mark) -> Option<Value> {
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Value::parse(text);
    }
    Value::parse(&match (ungrouped(text, Mark::Point), ungrouped(text, Mark::Comma)) {
        (Some(point), Some(comma)) if point != comma && mark() == Mark::Comma => comma,
        (point, comma) => point.or(comma)?,
    })
}

/// `text` as digits and a point, if it is well formed with this decimal mark. `_` is one whatever the `mark`.
fn ungrouped(text: &str, mark: Mark) -> Option<String> {
    let (mark, other) = mark.chars();
    let (whole, fraction) = text.split_once([mark, '_']).unwrap_or((text, ""));
    let separator = whole.chars().find(|&c| [other, '\'', ' '].contains(&c)).unwrap_or(other);
    let sizes: Vec<_> = whole.split(separator).map(str::len).collect();
    let is_grouped = match *sizes {
        [_] => true,
        // India groups by two above the thousands.
        [first, ref middle @ .., 3] if !whole.starts_with('0') => {
            let least = if separator == ',' { 2 } else { 3 };
            (least..=3).any(|size| (1..=size).contains(&first) && middle.iter().all(|&len| len == size))
        }
        _ => false,
    };
    let (whole, fraction) = (whole.replace(separator, ""), fraction.replace(' ', ""));
    let is_digits = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    (is_grouped && is_digits).then(|| format!("{whole}.{fraction}"))
}

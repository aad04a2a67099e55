//! Chinese, Japanese and Korean numerals: where a number goes on, and what it is worth.

use super::figures::{Figures, Mark};
use super::value::Value;
use crate::grounding::chars::{Blanks, is_blank, is_digit, is_superscript};

/// The forms of each digit from zero up.
const DIGITS: [&str; 10] =
    ["〇零", "一壹壱일", "二两兩贰貳弐이", "三叁參参삼", "四肆사", "五伍오", "六陆陸육", "七柒칠", "八捌팔", "九玖구"];
const POWERS: [(&str, i32); 6] =
    [("十拾십", 1), ("百佰백", 2), ("千仟천", 3), ("万萬만", 4), ("亿億억", 8), ("兆조", 12)];

#[derive(Clone, Copy, PartialEq)]
enum Numeral {
    /// `3`, in any script that writes numbers by position.
    Figure,
    /// `三`, `叁`, `삼`.
    Digit(Series),
    /// `万`, `仟`, `만`, and `零`, which stands for a power that is skipped.
    Power(Series),
}

#[derive(Clone, Copy, PartialEq)]
enum Series {
    Han,
    /// The forms for cheques and deeds.
    Formal,
    Hangul,
}

impl Numeral {
    fn of(c: char) -> Option<Self> {
        Some(match c {
            '〇' | '一' | '二' | '两' | '兩' | '三' | '四' | '五' | '六' | '七' | '八' | '九' => {
                Self::Digit(Series::Han)
            }
            '壹' | '壱' | '贰' | '貳' | '弐' | '叁' | '參' | '参' | '肆' | '伍' | '陆' | '陸' | '柒' | '捌' | '玖' => {
                Self::Digit(Series::Formal)
            }
            '일' | '이' | '삼' | '사' | '오' | '육' | '칠' | '팔' | '구' => Self::Digit(Series::Hangul),
            '零' | '十' | '廿' | '卅' | '百' | '千' | '万' | '萬' | '亿' | '億' | '兆' => {
                Self::Power(Series::Han)
            }
            '拾' | '佰' | '仟' => Self::Power(Series::Formal),
            '십' | '백' | '천' | '만' | '억' | '조' => Self::Power(Series::Hangul),
            _ if is_digit(c) && !is_superscript(c) => Self::Figure,
            _ => return None,
        })
    }

    /// Whether `next` carries on the number when nothing stands between them.
    fn joins(self, next: Self) -> bool {
        match (self, next) {
            (Self::Power(_), _) | (_, Self::Power(_)) => true,
            // Years are spelled digit by digit, but not in Hangul, where such pairs are common words.
            (Self::Digit(a), Self::Digit(b)) => a == b && a != Series::Hangul,
            _ => false,
        }
    }
}

/// Whether `c` is a numeral other than a figure.
pub(super) fn is_numeral(c: char) -> bool {
    c >= '〇' && Numeral::of(c).is_some_and(|numeral| numeral != Numeral::Figure)
}

/// The readings of one number.
pub(super) fn values(text: &str, mark: &dyn Fn() -> Mark) -> Vec<Value> {
    let text = text.replace(is_blank, "").replace('廿', "二十").replace('卅', "三十");
    // Alone, most numerals are parts of words.
    if text.chars().nth(1).is_none() && !"〇零一二两兩三四五六七八九十百千".contains(&text) {
        return Vec::new();
    }
    let read = |text| sum(text, mark);
    if let Some((below, above)) = text.split_once("分之").or(text.split_once("分の")) {
        let fraction = read(above).zip(read(below)).and_then(|(above, below)| above.over(below));
        // `百分之五` is five per cent.
        return fraction.into_iter().chain(read(above).filter(|_| below == "百")).collect();
    }
    let mut values = Vec::from_iter(read(&text));
    // In speech the last power is left out, so `一万五` is 15000.
    let mut back = text.chars().rev();
    if let (Some(last), Some(power @ 2..)) = (back.next(), back.next().and_then(power_of))
        && let Some(digit) = read(&text[text.len() - last.len_utf8()..]).filter(|_| !is_power(last))
    {
        values.extend(read(&text[..text.len() - last.len_utf8()]).and_then(|head| head.plus(digit.scaled(power - 1)?)));
    }
    values
}

fn power_of(c: char) -> Option<i32> {
    POWERS.iter().find(|(forms, _)| forms.contains(c)).map(|&(_, power)| power)
}

/// Adds up the terms of `text`. A power multiplies all the lesser terms before it, as in `三千五百万`.
fn sum(text: &str, mark: &dyn Fn() -> Mark) -> Option<Value> {
    let mut terms: Vec<(Value, i32)> = Vec::new();
    for term in text.split_inclusive(|c| power_of(c).is_some()) {
        let power = term.chars().next_back().and_then(power_of);
        let spelled = term.chars().filter(|&c| power_of(c).is_none()).map(|c| match c {
            '点' | '點' | '・' => '\u{66B}',
            _ => DIGITS.iter().zip('0'..).find(|(forms, _)| forms.contains(c)).map_or(c, |(_, digit)| digit),
        });
        let digits: String = spelled.collect();
        let mut value = if digits.is_empty() { None } else { Some(Figures::new(&digits).decimal(mark)?) };
        let power = power.unwrap_or(0);
        while let Some((lesser, _)) = terms.pop_if(|(_, last)| *last < power) {
            value = Some(lesser.plus(value.unwrap_or(Value::ZERO))?);
        }
        if terms.last().is_some_and(|&(_, last)| last == power) {
            return None;
        }
        terms.push((value.unwrap_or(Value::ONE).scaled(power)?, power));
    }
    terms.into_iter().try_fold(Value::ZERO, |total, (term, _)| total.plus(term))
}

pub(super) fn is_power(c: char) -> bool {
    matches!(Numeral::of(c), Some(Numeral::Power(_)))
}

/// Whether a cut falls inside a number that is not all figures.
pub(super) fn splits(text: &str, at: usize) -> bool {
    let before = text[..at].trim_end_matches(is_blank);
    let blanks = Blanks::leading(&text[before.len()..]);
    let after = &text[before.len() + blanks.len..];
    let in_number = |c| Numeral::of(c).is_some() || is_infix(c);
    if !(before.ends_with(in_number) && after.starts_with(in_number)) {
        return false;
    }

    let [c, b, a] = first_three(before.chars().rev());
    let [d, e, f] = first_three(after.chars());
    // Three characters on each side of the cut, which is between `c` and `d`.
    let window = [a, b, c, d, e, f];
    if !blanks.spaced {
        return goes_on(window);
    }
    if blanks.wrapped && opens_list_item(after) {
        return false;
    }
    // A number has no power twice running, so `10万⏎20万` is a column.
    if is_power(c) && after.trim_start_matches(|c| is_digit(c) || matches!(c, '.' | ',')).starts_with(c) {
        return false;
    }
    match window.map(Numeral::of) {
        // Korean sets a space after each myriad, as in `3만 5000`. Any other syllable there is a word's.
        [_, Some(_), Some(Numeral::Power(Series::Hangul)), Some(Numeral::Figure), ..] => {
            // Not `제3조 1항`, which is an article and its clause.
            let rest = after.trim_start_matches(|c| is_digit(c) || c == ',');
            after.len() - rest.len() >= 3 || rest.starts_with(|c| is_power(c) || c == '원')
        }
        [_, Some(_), Some(Numeral::Power(Series::Hangul)), Some(_), Some(Numeral::Power(_)), _] => true,
        [_, _, Some(Numeral::Power(Series::Hangul) | Numeral::Digit(Series::Hangul)), ..] => false,
        // Chinese often sets figures off by spaces, as in `15 万`. A lesser power may start a name, such as `千葉`.
        [_, _, Some(Numeral::Figure), Some(Numeral::Power(Series::Han)), ..] => {
            "万萬亿億".contains(d) || is_power(e) || "元圓円人".contains(e)
        }
        // `3点` counts items.
        [_, _, None, Some(Numeral::Figure), ..] if c == '点' => false,
        _ => blanks.wrapped && goes_on(window),
    }
}

/// Whether a line starts with a marker such as `・`, `二、` or `2.`.
fn opens_list_item(line: &str) -> bool {
    let numerals = line.chars().take(2).take_while(|&c| Numeral::of(c).is_some()).count();
    let mut chars = line.chars().skip(numerals);
    line.starts_with('・')
        || match chars.next() {
            Some('.' | '．') => !chars.next().is_some_and(is_digit) && !line.starts_with(is_power),
            Some('、' | ')' | '）') => !line.starts_with(|c| is_power(c) && c != '十'),
            _ => false,
        }
}

/// The first three characters that are not blank, padded with spaces.
fn first_three(chars: impl Iterator<Item = char>) -> [char; 3] {
    let mut chars = chars.filter(|&c| !is_blank(c));
    std::array::from_fn(|_| chars.next().unwrap_or(' '))
}

/// Whether one number runs across the middle of `window`.
fn goes_on(window: [char; 6]) -> bool {
    let [_, b, c, d, e, _] = window;
    match (Numeral::of(c), Numeral::of(d)) {
        // A weekday and an hour, as in `周五三点`.
        (Some(Numeral::Digit(_)), Some(Numeral::Digit(_))) if "周週期拜".contains(b) && "点點时時".contains(e) => {
            false
        }
        // After a myriad, a lone syllable is a particle, as in `5억이다`.
        (_, Some(Numeral::Digit(Series::Hangul))) if "만억조".contains(c) => is_power(e) || e == '원',
        (Some(last), Some(next)) => last.joins(next),
        _ => window[1..5].windows(3).chain(window.windows(4)).any(|chars| match *chars {
            [left, '点' | '點' | '・', right] | [left, '分', '之' | 'の', right] => {
                Numeral::of(left).and(Numeral::of(right)).is_some()
            }
            _ => false,
        }),
    }
}

/// The characters of a decimal point or a fraction's bar, as in `三点五` and `三分之一`.
pub(super) fn is_infix(c: char) -> bool {
    matches!(c, '点' | '點' | '・' | '分' | '之' | 'の')
}

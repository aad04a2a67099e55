//! What stands beside a number: currencies, multipliers and per cent.

use super::joints::is_space;
use super::words::{power_of, split_word};
use crate::grounding::chars::{is_blank, is_currency, shift};

/// ISO 4217's codes in order, each with a space after it. Any three capitals would take in `VAT` and `SKU`.
const CODES: &str = "AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN \
    BWP BYN BZD CAD CDF CHF CLP CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD \
    GNF GTQ GYD HKD HNL HRK HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS KHR KMF KPW KRW KWD KYD KZT LAK LBP \
    LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK \
    PHP PKR PLN PYG QAR RON RSD RUB RWF SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SVC SYP SZL THB TJS TMT TND \
    TOP TRY TTD TWD TZS UAH UGX USD UYU UZS VES VND VUV WST XAF XCD XCG XOF XPF YER ZAR ZMW ZWG ";
const OTHER_CURRENCIES: [&str; 14] =
    ["BTC", "ETH", "Fr", "Ft", "Kč", "Ksh", "R", "RM", "RMB", "Rp", "Rs", "Tk", "kr", "zł"];

pub(in crate::grounding) fn is_currency_name(word: &str) -> bool {
    let is_code = match *word.as_bytes() {
        [a @ b'A'..=b'Z', b, c] => CODES.as_bytes().as_chunks().0.binary_search(&[a, b, c, b' ']).is_ok(),
        _ => false,
    };
    is_code || OTHER_CURRENCIES.contains(&word)
}

/// `text` after a leading currency, such as `€`, `R$`, `CHF` or `Rs.`.
pub(super) fn strip_currency(text: &str) -> Option<&str> {
    let len = text.chars().take(3).take_while(|&c| is_latin(c)).map(char::len_utf8).sum();
    let (letters, rest) = text.split_at(len);
    match shift(rest) {
        Some((symbol, rest)) if is_currency(symbol) => Some(rest),
        _ => is_currency_name(letters).then(|| rest.strip_prefix('.').unwrap_or(rest)),
    }
}

/// The Latin letters that end `text`, up to one more than a currency has.
pub(in crate::grounding) fn last_letters(text: &str) -> &str {
    let len: usize = text.chars().rev().take(4).take_while(|&c| is_latin(c)).map(char::len_utf8).sum();
    &text[text.len() - len..]
}

fn is_latin(c: char) -> bool {
    c < '\u{250}' && c.is_alphabetic()
}

/// Whether `text` ends with a currency, and perhaps a space.
pub(super) fn ends_with_currency(text: &str) -> bool {
    let text = text.strip_suffix(is_space).unwrap_or(text);
    text.ends_with(is_currency) || is_currency_name(last_letters(text.strip_suffix('.').unwrap_or(text)))
}

pub(super) struct Multiplier {
    pub(super) len: usize,
    pub(super) power: i32,
    /// If not, it may be a unit, as in `5m`.
    pub(super) certain: bool,
}

/// The multiplier that starts `after`, for the figures that end `before`.
pub(super) fn multiplier(before: &str, after: &str) -> Option<Multiplier> {
    let start = after.strip_prefix('-').unwrap_or(after).trim_start_matches(is_blank);
    let (word, mut rest) = split_word(start)?;
    let gap = &after[..after.len() - start.len()];
    let (mut power, certain) = match (power_of(word), word) {
        (Some(power), _) => (power, true),
        (_, "k") => (3, gap.is_empty()),
        (_, "K") => (3, false),
        (_, "m" | "M" | "mm" | "MM") => (6, false),
        (_, "b" | "B") => (9, false),
        (_, "T") => (12, false),
        (_, "mn" | "Mn" | "mln" | "Mio") => (6, true),
        (_, "bn" | "Bn" | "BN" | "bln" | "Mrd") => (9, true),
        (_, "tn" | "trn") => (12, true),
        _ => return None,
    };
    // As in `5 hundred thousand`.
    if let Some((next, beyond)) = rest.strip_prefix(' ').and_then(split_word)
        && let Some(higher) = power_of(next).filter(|&higher| higher > power)
    {
        (power, rest) = (power + higher, beyond);
    }
    let is_money = || {
        let figures = before.chars().rev().take(32).take_while(|&c| c.is_ascii_digit() || c == '.' || c == ',');
        ends_with_currency(&before[..before.len() - figures.count()]) || rest.starts_with(is_currency)
    };
    let certain = certain || gap.chars().all(is_space) && gap.len() <= 3 && is_money();
    (certain || gap.is_empty() && word != "mm").then_some(Multiplier { len: after.len() - rest.len(), power, certain })
}

/// The power of ten of a per cent or per mille sign that starts `after` or, as in Turkish, ends `before`.
pub(super) fn share(before: &str, after: &str) -> Option<i32> {
    let after = after.strip_prefix(is_space).unwrap_or(after);
    let spelled = |name: &&str| after.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name));
    if after.starts_with(['%', '％', '٪']) || before.ends_with('%') || ["percent", "per cent"].iter().any(spelled) {
        return Some(-2);
    }
    after.starts_with('‰').then_some(-3)
}

#[cfg(test)]
mod tests {
    use super::{CODES, is_currency_name};

    #[test]
    fn every_code_is_found() {
        assert!(CODES.split_whitespace().all(is_currency_name));
        assert_eq!(
            ["kr", "zł", "VAT", "usd", "US", ""].map(is_currency_name),
            [true, true, false, false, false, false]
        );
    }
}

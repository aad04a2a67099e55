//! Quote matching on generated text.

use std::ops::Range;

use contract_core::Source;
use fastrand::Rng;

use crate::matching::{absent, equal, spans};

/// Words that between them meet every row of the fold table.
const WORDS: &str = "the final offer office it's well-known café naïve \"so\" wait... 115 2.5 1,000 \
    10-20 mg (see) don't; fee. Straße résumé договор ёлка λόγος 한국어 会議は月曜日 がっこう Việt";

const SPELLINGS: &[(&str, &[&str])] = &[
    ("ffi", &["ﬃ", "fﬁ"]),
    ("fi", &["ﬁ"]),
    ("ff", &["ﬀ"]),
    ("...", &["…"]),
    ("'", &["’", "‘"]),
    ("\"", &["“", "”"]),
    ("-", &["\u{2010}", "\u{2011}", "–", "-\n"]),
    ("é", &["e\u{301}"]),
    ("ё", &["е\u{308}"]),
    ("ệ", &["e\u{323}\u{302}", "e\u{302}\u{323}", "ê\u{323}"]),
    ("한", &["\u{1112}\u{1161}\u{11AB}"]),
    ("が", &["か\u{3099}"]),
    ("曜", &["曜\n", "\r\n曜"]),
];

/// `word` as another typesetter might have set it.
fn typeset(rng: &mut Rng, mut word: &str) -> String {
    let mut out = String::new();
    while let Some(c) = word.chars().next() {
        let spelling = SPELLINGS.iter().find(|(plain, _)| word.starts_with(plain));
        let (plain, set) = match spelling {
            Some(&(plain, others)) if rng.bool() => (plain, *rng.choice(others).unwrap()),
            _ => (&word[..c.len_utf8()], &word[..c.len_utf8()]),
        };
        out += set;
        word = &word[plain.len()..];
        if c.is_lowercase() && word.starts_with(char::is_lowercase) && rng.u8(..8) == 0 {
            out += rng.choice(["\u{AD}", "\u{200B}", "-\n", "-\r\n  ", "\u{AD}\n"]).unwrap();
        }
    }
    out
}

/// The words typeset as one text, and the span of each.
fn page(rng: &mut Rng, words: &[&str]) -> (String, Vec<Range<usize>>) {
    let (mut text, mut spans) = (String::new(), Vec::new());
    for word in words {
        let start = text.len();
        text += &typeset(rng, word);
        spans.push(start..text.len());
        // A no-break space between digits would make one number of two.
        let no_break = if word.ends_with(char::is_numeric) { " " } else { "\u{A0}" };
        text += rng.choice([" ", " ", " ", "  ", "\n", "\r\n\t", no_break]).unwrap();
    }
    (text, spans)
}

fn words(rng: &mut Rng) -> (Vec<&'static str>, Range<usize>) {
    let all: Vec<_> = WORDS.split_whitespace().collect();
    let words: Vec<_> = (0..rng.usize(1..120)).map(|_| all[rng.usize(..all.len())]).collect();
    let start = rng.usize(..words.len());
    let passage = start..rng.usize(start + 1..=words.len().min(start + 30));
    (words, passage)
}

#[test]
fn any_retypeset_passage_is_found_and_its_span_folds_back() {
    for seed in 0..2000 {
        let rng = &mut Rng::with_seed(seed);
        let (words, passage) = words(rng);
        let (text, places) = page(rng, &words);
        let place = places[passage.start].start..places[passage.end - 1].end;
        for quote in [words[passage.clone()].join(" "), page(rng, &words[passage]).0] {
            let spans = spans(&text, &quote);
            assert!(spans.contains(&place), "seed {seed}: {quote:?} in {text:?}");
            for span in spans {
                equal(&[(&text[span], quote.trim())]);
            }
        }
    }
}

#[test]
fn a_passage_with_one_digit_or_letter_changed_is_not_found() {
    for seed in 0..2000 {
        let rng = &mut Rng::with_seed(seed);
        let (words, passage) = words(rng);
        let plain = words[passage].join(" ");
        let changeable: Vec<_> = plain.match_indices(char::is_alphanumeric).collect();
        let (at, old) = rng.choice(changeable).unwrap();
        let new = if old.starts_with(char::is_numeric) { rng.digit(10) } else { rng.lowercase() };
        let quote = format!("{}{new}{}", &plain[..at], &plain[at + old.len()..]);
        // The change may happen to give another true passage.
        if !words.join(" ").contains(&quote) {
            let changed: Vec<_> = quote.split(' ').collect();
            let (text, retypeset) = (page(rng, &words).0, page(rng, &changed).0);
            absent(&[(&text, &quote), (&text, &retypeset)]);
        }
    }
}

/// A model that tries every place, on text so repetitive that most places are candidates.
#[test]
fn hyphens_and_overlaps_agree_with_a_naive_search() {
    const JOINTS: [&str; 5] = ["", "-", "- ", "-\n", " "];
    let agree = |a: &str, b: &str| a == b || (a != " " && b != " " && (a == "-\n" || b == "-\n"));
    let parts = |joint: &str| !matches!(joint, "" | "-\n");
    let write =
        |units: &[(&str, char)]| -> String { units.iter().map(|(joint, letter)| format!("{joint}{letter}")).collect() };
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let (common, rarity) = (rng.choice(JOINTS).unwrap(), rng.u8(2..40));
        let mut units = |len: Range<usize>| -> Vec<(&str, char)> {
            let unit = |index, rng: &mut Rng| match (index, rng.u8(..rarity)) {
                (0, _) => ("", 'a'),
                (_, 0) => (rng.choice(JOINTS).unwrap(), rng.char('a'..='b')),
                _ => (common, 'a'),
            };
            (0..rng.usize(len)).map(|index| unit(index, rng)).collect()
        };
        let (text, quote) = (units(1..200), units(1..40));
        let expected: Vec<_> = (text.windows(quote.len()).enumerate())
            .filter(|&(at, window)| {
                (at == 0 || parts(window[0].0))
                    && text.get(at + quote.len()).is_none_or(|next| parts(next.0))
                    && window.iter().zip(&quote).all(|(a, b)| a.1 == b.1)
                    && window.iter().zip(&quote).skip(1).all(|(a, b)| agree(a.0, b.0))
            })
            .map(|(at, _)| write(&text[..=at]).len() - 1..write(&text[..at + quote.len()]).len())
            .collect();
        assert_eq!(spans(&write(&text), &write(&quote)), expected, "seed {seed}");
    }
}

#[test]
fn any_text_is_found_in_itself_and_any_span_is_in_bounds() {
    let alphabet: Vec<_> = "aaE15  --\n\r.,'$—−…ﬃßİŉé月か한🇩👩\0\u{AD}\u{A0}\u{200D}\u{301}\u{323}\u{345}\
        －万三点만€R²\u{5BE}\u{FEF5}\u{958}\u{1112}\u{1161}\u{11AB}\u{3099}\u{FE0F}\u{1D160}"
        .chars()
        .collect();
    for seed in 0..5000 {
        let rng = &mut Rng::with_seed(seed);
        let chars: Vec<_> = (0..rng.usize(..150)).map(|_| *rng.choice(&alphabet).unwrap()).collect();
        let text = format!("x{}x", String::from_iter(&chars));
        let quote = String::from_iter(chars.iter().skip(rng.usize(..150)).take(rng.usize(..6)));
        for source in [Source::new(&text), Source::new(&text).ignore_case()] {
            assert_eq!(source.find(&text), Some(0..text.len()), "seed {seed}");
            for span in source.find_all(&quote) {
                let words = &text[span.clone()];
                assert!(source.find_all(words).any(|again| again == span), "seed {seed}: {words:?} in {text:?}");
            }
        }
    }
}

/// A match that overlaps the one before is compared only in part, by the quote's period.
#[test]
fn every_short_pattern_is_found_only_where_it_is() {
    let rng = &mut Rng::with_seed(1);
    let text: String = (0..3000).map(|_| if rng.bool() { '+' } else { '=' }).collect();
    let source = Source::new(&text);
    for len in 1..=8 {
        for bits in 0..1 << len {
            let quote: String = (0..len).map(|bit| if bits >> bit & 1 == 0 { '+' } else { '=' }).collect();
            let expected = (0..text.len()).filter(|&at| text[at..].starts_with(&quote)).map(|at| at..at + len);
            assert!(source.find_all(&quote).eq(expected), "{quote}");
        }
    }
}

/// However a dash is read, no source has an amount that is both negative and not.
#[test]
fn no_amount_is_found_both_with_and_without_a_sign() {
    const BEFORE: [&str; 16] =
        ["", "a", "1", "岁", "万", "€", ".", ":", ")", "-", "—", "−", " ", "\n", "\u{A0}", "\u{200B}"];
    const SPACES: [&str; 6] = ["", "", " ", "\n", "\u{A0}", "\u{200E}"];
    let rng = &mut Rng::with_seed(0);
    let (mut signed, mut unsigned) = (0, 0);
    for _ in 0..20_000 {
        let before: String = (0..4).map(|_| rng.choice(BEFORE).unwrap()).collect();
        let (dash, space) = (rng.choice(["-", "–", "—", "−", "－"]).unwrap(), rng.choice(SPACES).unwrap());
        let amount = rng.choice(["500", "500岁", "€ 500", "US$500"]).unwrap();
        let text = format!("{before}{dash}{space}{amount}");
        let source = Source::new(&text);
        let with = ["-", "－"].iter().any(|sign| source.find(&format!("{sign}{amount}")).is_some());
        let without = source.find(amount).is_some();
        assert!(!(with && without), "{text:?}");
        signed += usize::from(with);
        unsigned += usize::from(without);
    }
    assert!(signed > 1000 && unsigned > 1000, "{signed} with a sign, {unsigned} without");
}

/// Searches until `source` has an index.
fn wear(source: &Source) {
    (0..600).for_each(|_| assert_eq!(source.find("nowhere at all"), None));
}

#[test]
fn a_source_that_is_searched_often_gives_the_same_spans() {
    let vocabulary: Vec<_> = WORDS.split(' ').chain(["-5", "x-", "-€", "e", "The", "5", "—"]).collect();
    for seed in 0..4 {
        let rng = &mut Rng::with_seed(seed);
        let words: Vec<_> = (0..800).map(|_| *rng.choice(&vocabulary).unwrap()).collect();
        let text = page(rng, &words).0.repeat(2) + &"ab ".repeat(900) + "end";
        let source = if seed % 2 == 0 { Source::new(&*text) } else { Source::new(&*text).ignore_case() };
        wear(&source);
        let cuts: Vec<_> = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
        for _ in 0..1500 {
            let (from, most) = (rng.usize(..cuts.len()), *rng.choice(&[3, 3, 8, 8, 30, 30, 2000]).unwrap());
            let quote = &text[cuts[from]..cuts[(from + rng.usize(..=most)).min(cuts.len() - 1)]];
            assert_eq!(source.find(quote), source.find_all(quote).next(), "seed {seed}: {quote:?}");
        }
    }
}

/// With a scan for each quote, this would judge hundreds of millions of candidates.
#[test]
fn many_quotes_do_not_each_read_the_source() {
    let text = "even these trees were here ".repeat(4000) + "e";
    let source = Source::new(&*text);
    for number in 0..20_000 {
        assert_eq!(source.find("e"), Some(text.len() - 1..text.len()));
        assert_eq!(source.find(&format!("these trees {number}")), None);
    }
}

//! `Source` against the plain way: fold with `str::replace` and `split_whitespace`, then
//! `memmem::find`, as `Source` does. Both prepare the source once, inside the timing.
//! A second table shows how a contract's check grows with its quotes and its source.

use std::hint::black_box;
use std::time::{Duration, Instant};

use contract_core::{Contract, Decode, Quote, Source};
use fastrand::Rng;
use memchr::memmem;
use serde_json::{Value, json};

const SIZES: [(&str, usize); 3] = [("2 KB", 2_000), ("1 MB", 1_000_000), ("10 MB", 10_000_000)];

const FOLDS: [(char, &str); 12] = [
    ('‘', "'"),
    ('’', "'"),
    ('“', "\""),
    ('”', "\""),
    ('–', "-"),
    ('—', "-"),
    ('…', "..."),
    ('ﬀ', "ff"),
    ('ﬁ', "fi"),
    ('ﬂ', "fl"),
    ('\u{AD}', ""),
    ('\u{200B}', ""),
];

/// Does less than `Source`: no normalisation, boundaries or spans of the original.
fn plain_fold(text: &str) -> String {
    let mut text = text.replace("-\n", "");
    for (from, to) in FOLDS {
        // Looking is much cheaper than copying.
        if text.contains(from) {
            text = text.replace(from, to);
        }
    }
    let mut folded = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        folded.push_str(word);
        folded.push(' ');
    }
    folded.pop();
    folded
}

fn plain(text: &str, quotes: &[String]) -> usize {
    let folded = plain_fold(text);
    quotes.iter().filter_map(|quote| black_box(memmem::find(folded.as_bytes(), plain_fold(quote).as_bytes()))).count()
}

fn ours(text: &str, quotes: &[String]) -> usize {
    let source = Source::new(text);
    quotes.iter().filter_map(|quote| black_box(source.find(quote))).count()
}

/// Commonest first.
const ENGLISH: &str = "the of and to a in is that for it as with be on by not this are or at from \
    shall any which party will have all may such agreement under other notice been its payment \
    services within days after written ﬁnal oﬀer including without company’s customer terms \
    provided date right period each upon information reasonable costs “goods” third-party delivery \
    invoice amount law doesn’t conﬁdential obligations termination supplier otherwise respect \
    between during schedule request business liability following applicable writing performance \
    insurance property conﬂict required month interest charges—if materials quality records café \
    warranty damage review approval employees subject remedy dispute effective renewal…";

/// Commonest first.
const CHINESE: &str = "的是在不了有和人这中大为上个国我以要他时来用们生到作地于出就分对成会可主发年动同工也能下过子说产\
    种面而方后多定行学法所民得经之进着等部度家电力里如水化高自理起小物现实加量都体制机当使点从业本去把性好应开它合还因由其些然前\
    外天政日那社义事平形相全表间样与关各重新线内数正心反你明看原又么利比或但质气第向道命此变条只没结解问意建月公无系军很情者最立代想";

#[derive(Clone, Copy, Debug)]
enum Language {
    English,
    Chinese,
}

/// A text wrapped as a PDF's is, and the offsets at which its clauses start.
fn document(rng: &mut Rng, language: Language, size: usize) -> (String, Vec<usize>) {
    let words: Vec<&str> = match language {
        Language::English => ENGLISH.split_whitespace().collect(),
        Language::Chinese => CHINESE.matches(|_| true).collect(),
    };
    let (space, stops, width, length) = match language {
        Language::English => (" ", [",", ".", ".", ";"], 72, 7..18),
        Language::Chinese => ("", ["，", "。", "，“好”。", "；"], 114, 12..30),
    };
    let (mut text, mut clauses, mut line) = (String::new(), vec![0], 0);
    while text.len() < size {
        for left in (0..rng.usize(length.clone())).rev() {
            // Zipf's law: the rank is uniform in its logarithm.
            let word = words[(words.len() as f64 + 1.0).powf(rng.f64()) as usize - 1];
            let overhangs = text.len() + word.len() > line + width;
            if rng.u8(..40) == 0 {
                text += &rng.u16(..).to_string();
            } else if overhangs && word.len() > 6 && word.bytes().all(|b| b.is_ascii_lowercase()) {
                text += &format!("{}-\n", &word[..3]);
                line = text.len();
                text += &word[3..];
            } else {
                text += word;
            }
            if left == 0 {
                text += rng.choice(stops).unwrap();
            }
            if text.len() > line + width {
                text.push('\n');
                line = text.len();
            } else {
                text += space;
            }
        }
        clauses.push(text.len());
    }
    (text, clauses)
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Exact,
    Retypeset,
    Absent,
}

fn quote(clause: &str, kind: Kind) -> String {
    match kind {
        Kind::Exact => clause.trim().to_owned(),
        // Wraps between Chinese characters stay spaces, or the plain way would find nothing.
        Kind::Retypeset => plain_fold(clause),
        // The likeliest false quote is a true one with a figure put in.
        Kind::Absent => {
            let mut chars: Vec<char> = plain_fold(clause).chars().collect();
            let middle = chars.len() / 2;
            chars.splice(middle..=middle, "0.7".chars());
            chars.into_iter().collect()
        }
    }
}

/// The best time for one call of each, taken in turns so that both meet the same noise.
fn race(runs: [&dyn Fn() -> usize; 2], batch: u32, expected: usize) -> [Duration; 2] {
    let (mut best, mut rounds) = ([Duration::MAX; 2], 0);
    let began = Instant::now();
    while rounds < 5 || began.elapsed() < Duration::from_millis(300) {
        for (run, best) in runs.iter().zip(&mut best) {
            let started = Instant::now();
            for _ in 0..batch {
                assert_eq!(run(), expected);
            }
            *best = (started.elapsed() / batch).min(*best);
        }
        rounds += 1;
    }
    best
}

#[derive(Contract)]
#[contract(context(Source))]
struct Quoted {
    #[contract(quote_from(ctx))]
    _line: Quote,
}

#[derive(Contract)]
#[contract(context(Source))]
struct StatedInQuote {
    #[contract(quote_from(ctx))]
    line: Quote,
    #[contract(stated_in(line))]
    _amount: u32,
}

#[derive(Contract)]
#[contract(context(Source))]
struct StatedInSource {
    #[contract(stated_in(ctx))]
    _amount: u32,
}

/// Prints the time to check a list with an item for each line of a source, at two sizes.
fn growth<T>(name: &str, item: impl Fn(&str, u32) -> Value)
where
    Vec<T>: Contract + Decode<Source>,
{
    let rng = &mut Rng::with_seed(1);
    let [(short_text, short_reply), (long_text, long_reply)] = [5_000, 50_000].map(|lines| {
        let (mut text, mut items) = (String::new(), Vec::new());
        for _ in 0..lines {
            let (order, amount) = (rng.u32(..), rng.u32(1..100_000));
            let line = format!("Order {order} was paid in full with ${amount} by transfer.");
            items.push(item(&line, amount));
            text += &(line + "\n");
        }
        (text, Value::from(items).to_string())
    });
    let check = |text: &str, reply: &str| Vec::<T>::check_with(reply, "stop", &Source::new(text)).unwrap().len();
    let [short, long] =
        race([&|| check(&short_text, &short_reply) * 10, &|| check(&long_text, &long_reply)], 1, 50_000);
    println!("| {name} | {short:.1?} | {long:.1?} | {:.1} |", long.div_duration_f64(short));
}

fn main() {
    against_the_plain_way();
    println!("\n| Each item has | 5,000 lines and items | 50,000 | Ratio |\n|---|--:|--:|--:|");
    growth::<Quoted>("a quote", |line, _| json!({ "_line": line }));
    growth::<Quoted>("a quote that every line holds", |_, _| json!({ "_line": "paid in full" }));
    growth::<StatedInQuote>("a number stated in its quote", |line, amount| json!({ "line": line, "_amount": amount }));
    growth::<StatedInSource>("a number stated in the source", |_, amount| json!({ "_amount": amount }));
}

fn against_the_plain_way() {
    let rng = &mut Rng::with_seed(1);
    let mut logs = Vec::new();
    println!("| Language | Source | Quotes | Kind | Plain | `Source` | Ratio |");
    println!("|---|---|--:|---|--:|--:|--:|");
    for language in [Language::English, Language::Chinese] {
        for (label, size) in SIZES {
            let (text, clauses) = document(rng, language, size);
            for count in [1, 100] {
                for kind in [Kind::Exact, Kind::Retypeset, Kind::Absent] {
                    // Spread evenly, so a lone quote is from the middle.
                    let quotes: Vec<String> = (0..count)
                        .map(|index| (2 * index + 1) * (clauses.len() - 1) / (2 * count))
                        .map(|clause| quote(&text[clauses[clause]..clauses[clause + 1]], kind))
                        .collect();
                    let [plain, ours] = race(
                        [&|| plain(black_box(&text), &quotes), &|| ours(black_box(&text), &quotes)],
                        if size < 100_000 { 20 } else { 1 },
                        if kind == Kind::Absent { 0 } else { count },
                    );
                    let ratio = plain.div_duration_f64(ours);
                    logs.push(ratio.ln());
                    println!("| {language:?} | {label} | {count} | {kind:?} | {plain:.1?} | {ours:.1?} | {ratio:.2} |");
                }
            }
        }
    }
    let mean = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
    println!("\nGeometric mean: {mean:.2} times the speed of the plain way.");
}

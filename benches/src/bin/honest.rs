//! How many honest quotes `Source` finds in real text, and whether it finds any with a changed digit.
//!
//! `honest PATH...` takes text files, and folders of them. Each path is a row of the table. A file
//! `NAME.md` is read as Markdown, and its quotes are drawn from `NAME.md.rendered`, the plain text
//! that another renderer made of it, so that the library is not measured against its own parser.

use std::error::Error;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use contract_core::Source;
use fastrand::Rng;

const QUOTES_PER_FILE: usize = 100;
const WORDS_PER_QUOTE: Range<usize> = 3..25;
const MISSES_SHOWN: usize = 8;

/// What a model types for a typesetter's characters.
const RETYPED: [(&str, &str); 10] = [
    ("‘’", "'"),
    ("“”", "\""),
    ("‐‑–—−", "-"),
    ("…", "..."),
    ("ﬀ", "ff"),
    ("ﬁ", "fi"),
    ("ﬂ", "fl"),
    ("ﬃ", "ffi"),
    ("ﬄ", "ffl"),
    ("\u{AD}\u{200B}\u{FEFF}", ""),
];

#[derive(Default)]
struct Tally {
    files: usize,
    quotes: usize,
    misses: Vec<String>,
    changed: usize,
    wrongly_found: Vec<String>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    if paths.is_empty() {
        return Err("usage: honest PATH...".into());
    }
    println!("| Input | Files | Quotes | Found | With a changed digit | Of those, wrongly found |");
    println!("|---|--:|--:|--:|--:|--:|");
    let mut notes = Vec::new();
    for path in paths {
        let (mut tally, mut rng) = (Tally::default(), Rng::with_seed(1));
        for file in files(&path).map_err(|error| format!("{}: {error}", path.display()))? {
            measure(&file, &mut rng, &mut tally).map_err(|error| format!("{}: {error}", file.display()))?;
        }
        let Tally { files, quotes, misses, changed, wrongly_found } = tally;
        let (name, found) = (path.file_name().unwrap_or_default().display(), quotes - misses.len());
        let share = 100.0 * found as f64 / quotes as f64;
        println!("| {name} | {files} | {quotes} | {share:.2}% | {changed} | {} |", wrongly_found.len());
        notes.extend(misses.iter().take(MISSES_SHOWN).map(|miss| format!("missed in {miss}")));
        notes.extend(wrongly_found.iter().map(|quote| format!("WRONGLY FOUND in {quote}")));
    }
    println!("\n{}", notes.join("\n"));
    Ok(())
}

fn files(path: &Path) -> io::Result<Vec<PathBuf>> {
    if path.is_file() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_none_or(|extension| extension != "rendered"));
    files.sort();
    Ok(files)
}

fn measure(file: &Path, rng: &mut Rng, tally: &mut Tally) -> io::Result<()> {
    let text = fs::read_to_string(file)?;
    let (source, seen) = if file.extension().is_some_and(|extension| extension == "md") {
        (Source::markdown(text), fs::read_to_string(file.with_extension("md.rendered"))?)
    } else {
        (Source::new(&*text), text)
    };
    let typed = retype(&seen);
    let words: Vec<&str> = typed.split_whitespace().collect();
    let readings = [&*seen, source.text()].map(|text| squeeze(&retype(text)));
    tally.files += 1;
    for _ in 0..QUOTES_PER_FILE.min(words.len() / WORDS_PER_QUOTE.end) {
        let len = rng.usize(WORDS_PER_QUOTE);
        let quote = words[rng.usize(..=words.len() - len)..][..len].join(" ");
        tally.quotes += 1;
        if source.find(&quote).is_none() {
            tally.misses.push(format!("{}: {quote:?}", file.display()));
        }
        let Some(changed) = change_a_digit(&quote, rng) else { continue };
        tally.changed += 1;
        // A changelog may hold the changed words too, so each place is judged by what stands there.
        let is_in_file = || readings.iter().any(|text| text.contains(&squeeze(&changed)));
        let stands_at = |span: Range<usize>| {
            let mut digits_there = source.text()[span].chars().filter(char::is_ascii_digit);
            // Markup, such as a link's target, may add digits of its own.
            changed.chars().filter(char::is_ascii_digit).all(|digit| digits_there.any(|there| there == digit))
        };
        if source.find_all(&changed).any(|span| !(stands_at(span) && is_in_file())) {
            tally.wrongly_found.push(format!("{}: {changed:?}", file.display()));
        }
    }
    Ok(())
}

/// `text` in plain characters, with the words that a line's end breaks joined again.
fn retype(text: &str) -> String {
    let mut plain = String::new();
    let mut rest = text;
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        let ends_line = || rest.trim_start_matches([' ', '\r']).starts_with('\n');
        let is_in_word = || plain.ends_with(char::is_alphabetic) && rest.trim_start().starts_with(char::is_alphabetic);
        if matches!(c, '-' | '‐' | '\u{AD}') && ends_line() && is_in_word() {
            rest = rest.trim_start();
        } else if let Some((_, typed)) = RETYPED.iter().find(|(set, _)| set.contains(c)) {
            plain += typed;
        } else {
            plain.push(c);
        }
    }
    plain
}

/// The letters and digits of `text`.
fn squeeze(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

fn change_a_digit(quote: &str, rng: &mut Rng) -> Option<String> {
    let digits: Vec<(usize, u8)> = quote.bytes().enumerate().filter(|(_, byte)| byte.is_ascii_digit()).collect();
    let (at, digit) = rng.choice(digits)?;
    Some(format!("{}{}{}", &quote[..at], (digit - b'0' + rng.u8(1..10)) % 10, &quote[at + 1..]))
}

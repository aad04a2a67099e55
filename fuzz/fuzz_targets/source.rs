//! Any text as a source: quotes, boundaries, entities, Markdown, numbers and dates.
//!
//! The input's last line is the quote, and what comes before it is the text.

#![no_main]
#![allow(dead_code, reason = "the contracts are only checked")]

use chrono::NaiveDate;
use contract_core::{Contract, Quote, Rejection, Source};
use rust_decimal::Decimal;
use serde_json::json;

/// Each value is a `Result`, so that every reader runs whatever the others find.
#[derive(Debug, Contract)]
#[contract(context(Source))]
struct Claim {
    #[contract(quote_from(ctx))]
    evidence: Quote,
    #[contract(stated_in(evidence))]
    amount: Result<Decimal, Rejection>,
    #[contract(stated_in(evidence))]
    due: Result<NaiveDate, Rejection>,
    #[contract(stated_in(evidence))]
    words: Result<String, Rejection>,
    #[contract(stated_in(ctx))]
    any_amount: Result<f64, Rejection>,
    #[contract(stated_in(ctx))]
    any_date: Result<NaiveDate, Rejection>,
}

#[derive(Debug, Contract)]
#[contract(context(Source))]
struct Stored {
    #[contract(quote_from(ctx))]
    evidence: Quote,
}

fn claim(source: &Source, quote: &str, amount: u32, due: &str) -> Result<Claim, Rejection> {
    let reply = json!({
        "evidence": quote,
        "amount": amount,
        "due": due,
        "words": quote.split(' ').next(),
        "any_amount": amount,
        "any_date": due,
    });
    Claim::check_with(&reply.to_string(), "stop", source)
}

/// Every way to seek a quote agrees, and what is found can be stored and loaded.
fn seek(source: &Source, quote: &str) {
    let spans = Vec::from_iter(source.find_all(quote));
    assert!(spans.is_sorted_by(|a, b| a.start < b.start));
    assert!(spans.iter().all(|span| source.text().get(span.clone()).is_some_and(|words| !words.is_empty())));
    assert_eq!(source.find(quote).as_ref(), spans.first());

    match claim(source, quote, 1250, "2027-01-04") {
        Ok(Claim { evidence, .. }) => {
            assert!(spans.contains(&evidence.span()));
            assert_eq!(&source.text()[evidence.span()], evidence.as_str());
            let place = source.locate(evidence.span().start);
            assert!(place.page > 0 && place.line > 0 && place.column > 0);
            let stored = Stored::check_stored(&json!({ "evidence": evidence }).to_string(), source);
            assert_eq!(stored.unwrap().evidence, evidence);
        }
        Err(rejection) => assert!(spans.is_empty(), "{rejection}"),
    }
}

/// No text before a plain sentence changes what that sentence states.
fn a_plain_sentence_follows(text: &str) {
    const SENTENCE: &str = "Zed owes 4271 by the date 2027-03-15 or sooner";
    let source = Source::new(format!("{text}\n\nSo. {SENTENCE}."));
    let right = claim(&source, SENTENCE, 4271, "2027-03-15").unwrap();
    assert!(right.amount.is_ok() && right.due.is_ok() && right.any_amount.is_ok() && right.any_date.is_ok());
    let wrong = claim(&source, SENTENCE, 4272, "2027-03-16").unwrap();
    assert!(wrong.amount.is_err() && wrong.due.is_err());
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let data = String::from_utf8_lossy(data);
    let (text, quote) = data.trim_end_matches('\n').rsplit_once('\n').unwrap_or((&data, &data));
    // A random quote is seldom found, so parts of the text are sought too.
    let chars = Vec::from_iter(text.chars());
    let middle = String::from_iter(&chars[chars.len() / 3..chars.len() - chars.len() / 3]);
    let line = text.lines().next().unwrap_or_default();
    let skipped = text.match_indices("[1]").map(|(at, mark)| at..at + mark.len());
    for source in [
        Source::new(text),
        Source::new(text).ignore_case().decimal_comma().day_first().skipping(skipped),
        Source::markdown(text),
    ] {
        for quote in [quote, &middle, line] {
            seek(&source, quote);
        }
    }
    a_plain_sentence_follows(text);
});

//! Which occurrence of its words a quote is given.

use std::collections::BTreeMap;

use contract_core::{Contract, Quote, Source};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{assert_has, found};

#[derive(Debug, Contract)]
#[contract(context(Source))]
struct Charge {
    #[contract(quote_from(ctx))]
    label: Quote,
    #[contract(quote_from(ctx))]
    amount: Quote,
}

#[derive(Debug, Contract)]
#[contract(context(Source))]
struct Distinct(#[contract(unique, inner(quote_from(ctx)))] Vec<Quote>);

fn places<'q>(quotes: impl IntoIterator<Item = &'q Quote>) -> Vec<(usize, bool)> {
    quotes.into_iter().map(|quote| (quote.span().start, quote.is_ambiguous())).collect()
}

#[test]
fn a_quote_goes_to_the_line_of_its_sibling_whichever_is_written_first() {
    let source = Source::new("Deposit: $500\nLate fee: $500\n$500 to leave");
    for raw in [r#"{"label": "Late fee", "amount": "$500"}"#, r#"{"amount": "$500", "label": "Late fee"}"#] {
        assert_eq!(places([&Charge::check_with(raw, "stop", &source).unwrap().amount]), [(24, false)]);
    }
}

#[test]
fn repeated_words_take_their_occurrences_in_turn() {
    let source = Source::new("$500 now and $500 later");
    assert_eq!(
        places(&Distinct::check_with(r#"["$500", "$500"]"#, "stop", &source).unwrap().0),
        [(0, true), (13, true)]
    );
    assert_eq!(found(Distinct::check_with(r#"["$500", "$500", "$500"]"#, "stop", &source)), ["not_unique"]);
    assert_eq!(places([&source.quote("$500").unwrap(), &source.quote("now").unwrap()]), [(0, true), (5, false)]);
}

#[test]
fn a_certain_quote_makes_another_certain() {
    #[derive(Contract)]
    #[contract(context(Source))]
    struct Chain(#[contract(quote_from(ctx))] Quote);

    #[derive(Contract)]
    #[contract(context(Source))]
    struct Clause {
        #[contract(quote_from(ctx))]
        fee: Quote,
        #[contract(quote_from(ctx))]
        term: Quote,
        #[contract(quote_from(ctx))]
        name: Quote,
    }
    let source = Source::new("A due\nnow $5\nB due\nnow $5");
    let clause = Clause::check_with(r#"{"fee": "$5", "term": "due now", "name": "B"}"#, "stop", &source).unwrap();
    assert_eq!(places([&clause.fee, &clause.term, &clause.name]), [(23, false), (15, false), (13, false)]);
    assert!(Chain::check_with(r#""$5""#, "stop", &source).unwrap().0.is_ambiguous());
}

#[test]
fn a_quote_can_be_held_inside_another() {
    #[derive(Debug, Contract)]
    #[contract(context(Source))]
    struct Clause {
        #[contract(quote_from(sentence))]
        party: Quote,
        #[contract(quote_from(ctx))]
        sentence: Option<Quote>,
    }
    let check = |raw| Clause::check_with(raw, "stop", &Source::new("Acme sells. Acme pays Beta. Gamma waits."));
    assert_eq!(places([&check(r#"{"party": "Acme", "sentence": "Acme pays Beta"}"#).unwrap().party]), [(12, false)]);
    assert_eq!(found(check(r#"{"sentence": "Acme pays Beta", "party": "Gamma"}"#)), ["ungrounded /party"]);
    assert_eq!(found(check(r#"{"party": "Acme"}"#)), ["ungrounded /party"]);
    assert_eq!(found(check(r#"{"party": "Acme", "sentence": "Acme flies"}"#)), ["ungrounded /sentence"]);
}

#[test]
fn repeated_quotes_in_tables_forms_and_logs_get_their_own_spans() {
    type Layout = fn(&str, &str) -> String;
    let layouts: [Layout; 4] = [
        |label, amount| format!("| {label} | {amount} |\n"),
        |label, amount| format!("{amount} charged for {label}\n"),
        |label, amount| format!("Item: {label}\nTotal: {amount}\n\n"),
        |label, amount| format!("12:00 INFO {label} took {amount} ok\r\n"),
    ];
    let (mut right, mut all) = (0, 0);
    for seed in 0..200 {
        let (mut rng, mut text, mut items, mut truth) = (Rng::with_seed(seed), String::new(), Vec::new(), Vec::new());
        // Either some rows are left out and labels tell which, or all are listed and labels repeat too.
        let (layout, labels_repeat) = (layouts[seed as usize % 4], rng.bool());
        for row in 0..30 {
            let label = format!("part no{}x", if labels_repeat { rng.u8(..5) } else { row });
            let amount = format!("${}", rng.u8(1..4) * 50);
            let line = layout(&label, &amount);
            if labels_repeat || rng.bool() {
                truth.push([&label, &amount].map(|part| text.len() + line.find(part).unwrap()));
                items.push(json!({"label": label, "amount": amount}));
            }
            text += &line;
        }
        let charges = Vec::<Charge>::check_with(&Value::from(items).to_string(), "stop", &Source::new(text)).unwrap();
        for (charge, truth) in charges.iter().zip(truth) {
            right += usize::from([charge.label.span().start, charge.amount.span().start] == truth);
            all += 1;
        }
    }
    assert!(right * 100 >= all * 99, "{right} of {all}");
    println!("{right} of {all}");
}

#[test]
fn ambiguity_is_stored_and_an_old_quote_still_loads() {
    let quote = Source::new("a a").quote("a").unwrap();
    assert!(serde_json::from_value::<Quote>(json!(quote)).unwrap().is_ambiguous());
    let old: Quote = serde_json::from_str(r#"{"text": "a", "start": 0, "end": 1}"#).unwrap();
    assert_eq!((&old, old.is_ambiguous()), (&quote, false));
}

#[test]
fn a_message_closes_a_long_quote_and_names_the_document_that_has_it() {
    #[derive(Debug, Contract)]
    #[contract(context(BTreeMap<String, Source>))]
    struct Cited {
        doc: String,
        #[contract(quote_from(ctx, by = doc))]
        quote: Quote,
    }
    let long = "word ".repeat(40);
    let documents = BTreeMap::from([("lease".into(), "Rent is due.".into()), ("deed".into(), long.clone().into())]);
    let raw = json!({"doc": "lease", "quote": long}).to_string();
    let complaint = Cited::check_with(&raw, "stop", &documents).unwrap_err().to_string();
    assert_has(&complaint, "…\" is not in");
    assert_has(&complaint, "It is in document \"deed\"");
}

//! `T::extract`, with a model that lists exactly what it is shown.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Barrier, LazyLock};
use std::time::Duration;

use contract_core::documents::{Extraction, Progress};
use contract_core::exchange::{BoxError, SetupError};
use contract_core::journal::Cases;
use contract_core::provider::ProviderError;
use contract_core::{Code, Contract, Error, Fault, Journal, Kind, Policy, Quote, Rejection, Reply, Request};
use contract_core::{Script, Source, Usage};
use fastrand::Rng;
use regex::Regex;
use serde_json::{Value, json};

#[derive(Debug, Contract)]
#[contract(context(Source))]
struct Charge {
    #[contract(quote_from(ctx))]
    evidence: Quote,
    #[contract(stated_in(evidence))]
    amount: u32,
}

fn shown(request: &Request) -> String {
    request.messages().last().unwrap().text().into_owned()
}

fn list(items: impl IntoIterator<Item = Value>) -> Reply {
    Reply::new(Value::from_iter(items).to_string(), "stop").with_usage(Usage::new(10, 1))
}

fn charges(window: &str) -> Vec<Value> {
    static CHARGE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"Café [a-z]+\s+costs \$(\d+)").unwrap());
    CHARGE.captures_iter(window).map(|it| json!({"evidence": it[0], "amount": it[1].parse::<u32>().unwrap()})).collect()
}

fn honest(request: &Request) -> Reply {
    list(charges(&shown(request)))
}

/// Lines, paragraphs or one endless sentence. Few names and amounts, so that whole items repeat.
fn document(rng: &mut Rng, items: usize) -> (Source, Vec<Range<usize>>) {
    let between: &[&str] = match rng.u8(..5) {
        0 => &["\n"],
        1 => &[".\r\n", "\r\n\r\n", "\n\x0c"],
        2 => &[". ", ". And 月曜日 is free. ", ".\n\n"],
        3 => &[" and ", ", "],
        _ => &["\nNothing here.\n", "\n\n\n"],
    };
    let (mut text, mut spans) = (String::new(), Vec::new());
    for _ in 0..items {
        let (name, space) = (["tea", "cake", "soup"][rng.usize(..3)], [" ", " ", " ", "\n"][rng.usize(..4)]);
        let item = format!("Café {name}{space}costs ${}", rng.u32(1..4) * 50);
        spans.push(text.len()..text.len() + item.len());
        text = text + &item + between[rng.usize(..between.len())];
    }
    (text.into(), spans)
}

fn spans(found: &Extraction<Charge>) -> Vec<Range<usize>> {
    found.items.iter().map(|item| item.as_ref().unwrap().evidence.span()).collect()
}

fn lines(count: usize) -> Source {
    (0..count).map(|line| format!("Café tea costs ${line}\n")).collect::<String>().into()
}

#[test]
fn at_any_window_size_every_item_comes_out_once_in_order_with_its_span() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let ((source, expected), size) = (document(&mut rng, 40), [rng.usize(50..200), rng.usize(200..1500)]);
        let size = size[rng.usize(..2)];
        let found = Charge::extract(&source).window(size).run(honest).unwrap();
        assert_eq!(spans(&found), expected, "seed {seed}, window {size}");
        assert!(found.windows.iter().all(|window| source.text()[window.span.clone()].chars().count() <= size));
    }
}

#[test]
fn with_failures_planted_every_item_is_there_or_in_a_gap() {
    let mut gaps_seen = 0;
    for seed in 0..100 {
        let mut rng = Rng::with_seed(seed);
        let ((source, expected), size) = (document(&mut rng, 100), rng.usize(100..2000));
        let model = |request: &Request| -> Result<_, BoxError> {
            match rng.u8(..10) {
                0 => Err("the connection was lost".into()),
                1 | 2 => Ok(Reply::new("[", "length")),
                3 => Ok(Reply::new("", "refusal")),
                _ => Ok(honest(request)),
            }
        };
        let (found, gaps) = match Charge::extract(&source).window(size).run(model) {
            Ok(found) => (spans(&found), Vec::new()),
            Err(incomplete) => (spans(&incomplete.found), incomplete.gaps),
        };
        let in_gap =
            |span: &Range<usize>| gaps.iter().any(|gap| gap.span.start <= span.start && span.end <= gap.span.end);
        let kept: Vec<_> = expected.into_iter().filter(|span| found.contains(span) || !in_gap(span)).collect();
        assert_eq!(found, kept, "seed {seed}");
        assert!(gaps.iter().all(|gap| gap.error.evidence().is_some()));
        gaps_seen += gaps.len();
    }
    assert!(gaps_seen > 50);
}

#[test]
fn a_window_that_is_too_long_either_way_is_split() {
    let source = lines(200);
    let overflow = br#"{"error": {"message": "prompt is too long: 9 tokens > 8 maximum"}}"#;
    let failures: [&dyn Fn() -> Result<Reply, BoxError>; 4] = [
        &|| Ok(Reply::new("[", "max_tokens")),
        &|| Ok(Reply::new("[{", "stop")),
        &|| Err(ProviderError::from_body(400, overflow).into()),
        &|| Err("this model's maximum context length is 8 tokens".into()),
    ];
    for failure in failures {
        let model = |request: &Request| {
            assert_eq!(request.messages().len(), 1, "a cut list is never repaired");
            if shown(request).chars().count() > 500 { failure() } else { Ok(honest(request)) }
        };
        let policy = Policy::default().repair(Kind::Malformed, 2);
        assert_eq!(spans(&Charge::extract(&source).policy(policy).run(model).unwrap()).len(), 200);

        let incomplete = Charge::extract(&source).run(|_: &Request| failure()).unwrap_err();
        assert!(incomplete.gaps.iter().all(|gap| source.text()[gap.span.clone()].chars().count() <= 500));
        assert!(!format!("{incomplete} {incomplete:?}").contains("Café"));
    }
}

#[test]
fn items_merge_by_value_and_place_and_a_rejected_one_keeps_its_place() {
    let source = Source::new("Tea $1\nCake $2 or $3\nSoup $4\nPie $5");
    let charge = |evidence, amount| json!({"evidence": evidence, "amount": amount});
    let model = Script::new()
        .reply(list([charge("Tea $1", 1), charge("Cake $2 or $3", 2), charge("Bun $9", 9), charge("$4", 4)]))
        .reply(list([charge("Cake $2 or $3", 3), charge("Bun $9", 9), charge("Soup $4", 4), charge("Pie $5", 6)]));
    let found = Charge::extract(&source).windows([0..28, 7..35]).run(&model).unwrap();
    let outline = |item: &Result<Charge, Rejection>| match item {
        Ok(charge) => format!("{}: {}", charge.evidence, charge.amount),
        Err(rejection) => rejection.faults()[0].code().to_string(),
    };
    assert_eq!(
        found.items.iter().map(outline).collect::<Vec<_>>(),
        ["Tea $1: 1", "Cake $2 or $3: 2", "Cake $2 or $3: 3", "ungrounded", "Soup $4: 4", "not_stated"]
    );
    assert_eq!(found.usage(), Usage::new(20, 2));
}

#[test]
fn what_an_edge_left_of_an_item_yields_to_the_whole_item() {
    let source = Source::new("Tea $1\nFee $5\nrising to $7");
    let charge = |evidence, amount| json!({"evidence": evidence, "amount": amount});
    let model = Script::new()
        .reply(list([charge("Tea $1", 1), charge("Fee $5", 5)]))
        .reply(list([charge("Fee $5 rising to $7", 7)]));
    let found = Charge::extract(&source).windows([0..13, 7..26]).run(&model).unwrap();
    assert_eq!(spans(&found), [0..6, 7..26]);
}

#[test]
fn a_window_reads_numbers_as_the_whole_source_writes_them_and_cuts_none() {
    #[derive(Debug, Contract)]
    #[contract(context(Source))]
    struct Price(#[contract(stated_in(ctx))] f64);

    let source = Source::new("1.999,50 and 2,75\nthen 1,250");
    let found = Price::extract(&source).windows(Some(18..28)).run(&Script::new().say("[1.25, 1250]")).unwrap();
    assert_eq!(found.items.iter().map(Result::is_ok).collect::<Vec<_>>(), [true, false]);

    let source = Source::new("we paid 1 500 000 € and 2 million € ".repeat(9));
    for size in 14..40 {
        let model = |request: &Request| {
            let window = shown(request);
            assert_eq!(window.matches("500").count(), window.matches("1 500 000").count(), "{window}");
            assert_eq!(window.matches('2').count(), window.matches("2 million").count(), "{window}");
            list([])
        };
        Price::extract(&source).window(size).run(model).unwrap();
    }
}

#[test]
fn facts_are_built_for_each_window_and_examples_are_shown_as_lists() {
    struct Facts {
        text: Source,
        most: u32,
    }
    #[derive(Debug, Contract)]
    #[contract(context(Facts), example(input = "Gum $1", reply = r#"{"evidence": "Gum $1", "amount": 1}"#))]
    struct Small {
        #[contract(quote_from(ctx.text))]
        evidence: Quote,
        #[contract(range(max = ctx.most))]
        amount: u32,
    }
    let source = lines(30);
    let model = |request: &Request| {
        assert_eq!(request.messages()[1].text(), r#"[{"evidence": "Gum $1", "amount": 1}]"#);
        honest(request)
    };
    let facts = |window: &Source| Facts { text: window.clone(), most: 19 };
    let found = Small::extract(&source).window(100).context(facts).run(model).unwrap();
    assert_eq!((found.items.len(), found.items.iter().flatten().count()), (30, 20));
    assert!(found.items.iter().flatten().all(|it| source.text()[it.evidence.span()] == *it.evidence));
}

#[test]
fn each_window_has_the_settings_of_a_request() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("journal.jsonl");
    let (journal, source, mut seen) = (Journal::open(&path).unwrap(), lines(4), Vec::new());
    let first = |request: &Request| {
        assert!(request.system().starts_with("Be brief.") && request.max_tokens() == Some(99));
        list([])
    };
    let found = Charge::extract(&source)
        .windows([0..38, 38..76])
        .system("Be brief.")
        .max_tokens(99)
        .trace_id("job")
        .journal(&journal)
        .verify(|items| Ok::<_, BoxError>(Vec::from_iter(items.is_empty().then(|| Fault::new("", Code::Rule, "none")))))
        .fallback(honest)
        .progress(|Progress { done, total, usage, .. }| seen.push((done, total, usage.input)))
        .run(first)
        .unwrap();
    assert_eq!((found.items.len(), found.windows[1].evidence.trace_id()), (4, "job/38-76"));
    assert_eq!(seen, [(0, 2, 0), (1, 2, 20), (2, 2, 40)]);
    let cases = Cases::open(&path).unwrap();
    assert_eq!(cases.replay_with::<Vec<Result<Charge, Rejection>>, _>(&source).into_result().unwrap().cases(), 2);
}

#[test]
fn a_wrong_key_ends_the_run_and_a_bad_window_is_named() {
    let (source, model) = (lines(100), Script::new().fail(ProviderError::from_body(401, b"no")));
    let gaps = Charge::extract(&source).window(100).run(&model).unwrap_err().gaps;
    assert_eq!((model.requests().len(), gaps.last().unwrap().span.end + 1), (1, source.text().len()));

    let gaps = Charge::extract(&source).windows(Some(0..4)).run(honest).unwrap_err().gaps;
    assert!(matches!(*gaps[0].error, Error::Setup(SetupError::BadWindow(_))));
    assert!(Charge::extract(&Source::new(" \n")).window(0).run(&Script::new()).unwrap().items.is_empty());
}

#[test]
fn blocking_calls_run_side_by_side() {
    // No call passes the barrier unless all four are in flight.
    let (source, barrier) = (lines(4), Barrier::new(4));
    let model = |request: &Request| {
        barrier.wait();
        honest(request)
    };
    assert_eq!(
        spans(
            &Charge::extract(&source)
                .windows((0..4).map(|line| line * 19..line * 19 + 19))
                .concurrency(4)
                .run(model)
                .unwrap()
        )
        .len(),
        4
    );
}

#[tokio::test]
async fn concurrency_is_bounded_and_the_order_of_replies_does_not_show() {
    static ACTIVE: AtomicUsize = AtomicUsize::new(0);
    static MOST: AtomicUsize = AtomicUsize::new(0);
    let (source, expected) = document(&mut Rng::with_seed(1), 200);
    let model = |request: Request| async move {
        MOST.fetch_max(ACTIVE.fetch_add(1, SeqCst) + 1, SeqCst);
        tokio::time::sleep(Duration::from_millis(fastrand::u64(1..5))).await;
        ACTIVE.fetch_sub(1, SeqCst);
        honest(&request)
    };
    let found = tokio::spawn(Charge::extract(&source).window(300).concurrency(5).run_async(model)).await.unwrap();
    assert_eq!((spans(&found.unwrap()), MOST.load(SeqCst)), (expected, 5));
}

//! The rules that hold a reply to its context.

#![allow(dead_code, reason = "most contracts here are only checked, and never read")]

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::{Arc, RwLock};

use contract_core::{Contract, Kind, Quote, Source};
use serde_json::json;
use uuid::Uuid;

use crate::contracts::{Facts, Grounded, Level, Row};
use crate::support::{assert_has, found};

const ID: Uuid = Uuid::from_u128(7);

#[derive(PartialEq, Eq, Hash, Contract)]
struct UserId(String);

type Test = Box<dyn Fn(&str) -> bool + Send + Sync>;

struct Known<'a> {
    set: BTreeSet<String>,
    borrowed: &'a HashSet<&'a str>,
    map: HashMap<u32, Row>,
    slice: &'a [&'a str],
    array: [i64; 2],
    list: Vec<Uuid>,
    shared: Arc<BTreeMap<Uuid, ()>>,
    locked: RwLock<Vec<String>>,
    users: HashSet<UserId>,
    stored: Test,
    counted: Arc<dyn Fn(&u8) -> bool>,
}

impl Known<'_> {
    fn names(&self) -> Vec<String> {
        self.set.iter().cloned().collect()
    }
}

fn with_known(test: impl FnOnce(&Known<'_>)) {
    test(&Known {
        set: ["a".into()].into(),
        borrowed: &["a"].into(),
        map: [(1, Row { n: 1 })].into(),
        slice: &["a"],
        array: [1, -1],
        list: vec![ID],
        shared: Arc::new([(ID, ())].into()),
        locked: RwLock::new(vec!["a".into()]),
        users: [UserId("a".into())].into(),
        stored: Box::new(|id| id == "a"),
        counted: Arc::new(|id| *id == 1),
    });
}

/// For each collection and type: the known value passes, alone and in a list, and the other does not.
macro_rules! members {
    ($rule:ident, $code:literal: $($ids:expr, $ty:ty, $known:expr, $other:expr;)*) => {with_known(|known| {$({
        #[derive(Contract)]
        #[contract(context(Known<'_>))]
        struct Subject(#[contract($rule($ids))] Option<$ty>, #[contract(inner($rule($ids)))] Vec<$ty>);

        let check = |raw: serde_json::Value| found(Subject::check_with(&raw.to_string(), "stop", known));
        assert_eq!(check(json!([$known, [$known, $other]])), [concat!($code, " /1/1")], stringify!($ty));
        assert_eq!(check(json!([$other, []])), [concat!($code, " /0")]);
    })*})};
}

#[test]
fn both_rules_take_any_collection() {
    macro_rules! both {
        ($($cases:tt)*) => {
            members!(exists_in, "unknown_id": $($cases)*);
            members!(one_of, "not_allowed": $($cases)*);
        };
    }
    both! {
        ctx.set, String, "a", "A";
        &ctx.set, Box<str>, "a", "a ";
        ctx.borrowed, String, "a", "b";
        ctx.map, u32, 1, 2;
        ctx.slice, String, "a", "b";
        ctx.array, i64, -1, 0;
        ctx.list, Uuid, ID, Uuid::nil();
        ctx.shared, Uuid, ID, Uuid::nil();
        ctx.locked.read().unwrap(), String, "a", "b";
        ctx.users, UserId, "a", "b";
        ctx.names(), String, "a", "b";
        ["a", "c"], String, "a", "b";
        [1, 3], u16, 1, 2;
        [Level::Low], Level, "low", "high";
    }
}

#[test]
fn exists_in_takes_functions() {
    fn is_a(id: &str) -> bool {
        id == "a"
    }
    members! { exists_in, "unknown_id":
        ctx.stored, String, "a", "b";
        ctx.counted, u8, 1, 2;
        is_a, String, "a", "b";
        |id| ctx.set.contains(id), String, "a", "b";
        |id: &u32| ctx.map.contains_key(id), u32, 1, 2;
        |id| *id == ID, Uuid, ID, Uuid::nil();
    }
}

#[test]
fn one_of_is_shown_and_exists_in_never() {
    let facts = Facts { owners: ["doc-17".into()].into(), ..Facts::new() };
    let rejection =
        Grounded::check_with(r#"{"page": 13, "team": "x", "owner": "doc-71"}"#, "stop", &facts).unwrap_err();
    assert_has(&rejection.to_string(), "from 1 to 12");
    for text in [rejection.to_string(), Grounded::prompt_with(&facts), json!(Grounded::schema_with(&facts)).to_string()]
    {
        assert_has(&text, "\"blue\"");
        assert!(!text.contains("doc-17"), "{text}");
    }
}

#[test]
fn a_schema_follows_its_context() {
    for pages in [3, 4] {
        let schema = Grounded::schema_with(&Facts { pages, ..Facts::new() });
        assert_eq!(schema.as_value()["properties"]["page"]["maximum"], pages);
    }
}

#[test]
fn two_lists_of_values_both_hold() {
    #[derive(Contract)]
    struct Letter(#[contract(one_of(["a", "b"]))] String);

    #[derive(Contract)]
    struct Subject(#[contract(one_of([Letter("b".into()), Letter("c".into())]))] Letter);

    impl PartialEq for Letter {
        fn eq(&self, other: &Self) -> bool {
            self.0 == other.0
        }
    }
    assert_eq!(Subject::schema().as_value()["enum"], json!(["b"]));
}

#[test]
fn user_code_never_sees_an_invented_id() {
    fn look_up(id: &str, facts: &Facts) -> Result<(), &'static str> {
        assert!(facts.owners.contains(id));
        Ok(())
    }

    #[derive(Contract)]
    #[contract(context(Facts), rule(look_up(&id, ctx).is_ok(), "unreachable"))]
    struct Subject {
        #[contract(custom(look_up), exists_in(ctx.owners))]
        id: String,
    }
    assert_eq!(found(Subject::check_with(r#"{"id": "z"}"#, "stop", &Facts::new())), ["unknown_id /id"]);
}

#[test]
fn a_quote_is_optional_but_never_blank() {
    let check =
        |quote| found(Grounded::check_with(&json!({"page": 1, "quote": quote}).to_string(), "stop", &Facts::new()));
    assert!(check(json!(null)).is_empty());
    assert_eq!(check(json!(" ")), ["empty /quote"]);
    assert_eq!(check(json!("a b c")), ["length /quote"]);
    assert_eq!(check(json!("four")), ["length /quote", "ungrounded /quote"]);
    assert_has(&Grounded::prompt_with(&Facts::new()), "or be null if that has no such words");
}

struct Library {
    docs: HashMap<String, Source>,
    pages: Vec<Source>,
}

#[derive(Debug, Contract)]
#[contract(context(Library))]
struct Citation {
    doc: String,
    #[contract(quote_from(ctx.docs, by = doc))]
    quote: Quote,
    page: Option<u32>,
    #[serde(default)]
    #[contract(inner(quote_from(ctx.pages, by = page)))]
    more: Vec<Quote>,
}

fn cite(raw: &str) -> Result<Vec<Citation>, contract_core::Rejection> {
    let docs = [("a".into(), Source::new("Cats purr.")), ("b".into(), Source::new("All dogs bark."))].into();
    Vec::check_with(&format!("[{raw}]"), "stop", &Library { docs, pages: vec![Source::new("one"), Source::new("two")] })
}

#[test]
fn a_quote_is_held_to_the_document_that_a_sibling_names() {
    for raw in [r#"{"doc": "b", "quote": "dogs"}"#, r#"{"quote": "dogs", "doc": "b"}"#] {
        assert_eq!(cite(raw).unwrap()[0].quote.span(), 4..8);
        assert_eq!(found(cite(&raw.replace("\"b\"", "\"a\""))), ["ungrounded /0/quote"]);
        assert_eq!(found(cite(&raw.replace("\"b\"", "\"c\""))), ["unknown_id /0/doc"]);
    }
    let raw = r#"{"more": ["two", "one"], "quote": "dogs", "page": 1, "doc": "b"}"#;
    assert_eq!(found(cite(raw)), ["ungrounded /0/more/1"]);
    assert_eq!(found(cite(r#"{"doc": "b", "quote": "dogs", "more": ["one"]}"#)), ["missing_field /0/page"]);
}

#[test]
fn a_slip_in_the_sibling_does_not_launder_an_invented_quote() {
    for raw in [r#"{"quote": "fish"}"#, r#"{"doc": 1, "quote": "fish"}"#, r#"{"quote": "fish", "doc": "c"}"#] {
        assert_eq!(cite(raw).unwrap_err().kind(), Kind::Ungrounded, "{raw}");
    }
    assert_eq!(found(cite(r#"{"quote": "dogs"}"#)), ["missing_field /0/doc"]);
}

#[test]
fn an_unknown_document_is_reported_once() {
    let raw = r#"{"doc": "b", "quote": "dogs", "page": 2, "more": ["one", "two"]}"#;
    assert_eq!(found(cite(raw)), ["unknown_id /0/page"]);
}

#[test]
fn an_unknown_page_does_not_launder_an_invented_quote() {
    let raw = r#"{"doc": "b", "quote": "dogs", "page": 2, "more": ["three"]}"#;
    assert_eq!(found(cite(raw)), ["unknown_id /0/page", "ungrounded /0/more/0"]);
}

#[derive(Debug, Contract)]
#[contract(context(Source))]
struct Excerpt {
    #[serde(default = "greeting")]
    #[contract(quote_from(ctx))]
    words: String,
}

fn greeting() -> String {
    "Hello".into()
}

#[test]
fn a_quote_in_a_string_stays_as_the_model_wrote_it() {
    let excerpt = Excerpt::check_with(r#"{"words": "it's final"}"#, "stop", &Source::new("So it’s ﬁnal."));
    assert_eq!(excerpt.unwrap().words, "it's final");
}

#[test]
fn a_default_quote_must_be_in_the_source_too() {
    assert_eq!(Excerpt::check_with("{}", "stop", &Source::new("Hello there.")).unwrap().words, "Hello");
    assert_eq!(found(Excerpt::check_with("{}", "stop", &Source::new("Goodbye."))), ["ungrounded /words"]);
}

#[test]
fn an_altered_quote_is_shown_the_nearest_passage() {
    let source = Source::new("Welcome. The fee is 40 euros a month. Pay by card.");
    let rejection = Excerpt::check_with(r#"{"words": "The fee is 90 euros a month."}"#, "stop", &source).unwrap_err();
    assert_has(&rejection.to_string(), r#"The nearest passage is "The fee is 40 euros a month.""#);
}

#[test]
fn a_default_cannot_bring_in_a_quote_that_no_document_has() {
    #[derive(Contract)]
    #[contract(context(Vec<Source>))]
    struct Cited {
        page: u8,
        #[contract(quote_from(ctx, by = page))]
        words: String,
    }

    fn invented() -> Cited {
        Cited { page: 0, words: greeting() }
    }

    #[derive(Contract)]
    #[contract(context(Vec<Source>))]
    struct Subject {
        #[serde(default = "invented")]
        cited: Cited,
    }
    assert_eq!(found(Subject::check_with("{}", "stop", &vec![Source::new("Goodbye.")])), ["ungrounded /cited"]);
}

#[derive(Debug, Contract)]
#[contract(context(Source))]
struct Passages(#[contract(unique, inner(quote_from(ctx), length(min = 6)))] Vec<Quote>);

#[test]
fn padding_makes_a_quote_neither_longer_nor_different() {
    let source = Source::new("The fee is due today.");
    let check = |raw: &str| found(Passages::check_with(raw, "stop", &source));
    assert_eq!(check(r#"["fee is", "due today"]"#), [""; 0]);
    for short in [r#"["fee"]"#, r#"["fee   "]"#, r#"["f\u200b\u200b\u200bee"]"#] {
        assert_eq!(check(short), ["length /0"], "{short}");
    }
    for twice in [r#"["fee is", "fee is"]"#, r#"["fee is", "due today", "fee  is "]"#] {
        assert_eq!(check(twice), ["not_unique"], "{twice}");
    }
}

#[test]
fn fields_that_lock_one_mutex_do_not_wait_for_each_other() {
    type Names = std::sync::Mutex<Vec<String>>;

    #[derive(Debug, Contract)]
    #[contract(context(Names), order(from, to))]
    struct Handover {
        #[contract(one_of(ctx.try_lock().unwrap()))]
        from: String,
        #[contract(one_of(ctx.try_lock().unwrap()))]
        to: String,
    }

    #[derive(Debug, Contract)]
    #[contract(context(Names))]
    struct Pair(
        #[contract(one_of(ctx.try_lock().unwrap()))] String,
        #[contract(one_of(ctx.try_lock().unwrap()))] String,
    );

    let names = Names::new(vec!["a".to_owned()]);
    assert_eq!(found(Handover::check_with(r#"{"to": "a", "from": "a"}"#, "stop", &names)), ["order /to"]);
    assert_eq!(Pair::schema_with(&names).as_value()["prefixItems"][1]["enum"], json!(["a"]));
}

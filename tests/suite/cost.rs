//! Replies that are costly to judge get the right answer. Any of these would outlast a test run, or
//! overflow the stack, if its cost were out of proportion.

#![allow(dead_code, reason = "the contracts here are only checked, and never read")]

use std::collections::BTreeMap;

use contract_core::{Contract, Decode, Limits};
use serde_json::Value;

use crate::contracts::{Expr, Folder, Open, Row, Tree};
use crate::support::{faults, found, nested};

const MANY: usize = 100_000;

fn list(item: impl Fn(usize) -> String) -> String {
    format!("[{}]", (0..MANY).map(item).collect::<Vec<_>>().join(","))
}

/// Each variant reads the whole of `next` before it can fail.
#[derive(Contract)]
#[serde(untagged)]
enum Chain {
    A { next: Box<Self>, a: bool },
    B { next: Box<Self>, b: bool },
    C { next: Box<Self>, c: bool },
    End(Vec<u8>),
}

#[derive(Contract)]
#[serde(tag = "t", content = "c")]
enum Late {
    In(Box<Self>),
}

#[derive(Contract)]
struct Layer {
    #[serde(flatten)]
    inner: Inner,
}

#[derive(Contract)]
struct Inner {
    next: Option<Box<Layer>>,
    data: Option<Vec<u8>>,
}

#[derive(Contract)]
struct Distinct(#[contract(unique)] Vec<Distinct>);

#[test]
fn endless_brackets_are_too_deep() {
    for raw in [nested("[", "", "]", MANY), nested("{\"x\":", "", "", MANY)] {
        assert_eq!([faults::<Value>(&raw), faults::<Row>(&raw), faults::<Open>(&raw)], [["too_deep"]; 3]);
    }
}

#[test]
fn a_reply_over_the_size_limit_is_not_read() {
    assert_eq!(faults::<Value>(&"x".repeat((16 << 20) + 1)), ["too_large"]);
}

#[test]
fn many_faults_under_a_long_key_are_counted() {
    let raw = format!("{{\"{}\": {}}}", "k".repeat(MANY), list(|_| "null".into()));
    let rejection = BTreeMap::<String, Vec<u8>>::check(&raw, "stop").unwrap_err();
    assert_eq!((rejection.faults().len(), rejection.omitted()), (50, MANY - 50));
    assert!(rejection.to_string().len() <= 4096);
}

#[test]
fn unique_finds_one_repeat_among_many_objects() {
    #[derive(Contract)]
    struct Objects(#[contract(unique)] Vec<BTreeMap<char, usize>>);

    assert!(Objects::check(&list(|n| format!("{{\"n\":{n}}}")), "stop").is_ok());
    assert_eq!(faults::<Objects>(&list(|n| format!("{{\"n\":{}}}", n % (MANY - 1)))), ["not_unique"]);
}

#[test]
fn nested_untagged_enums_are_not_exponential() {
    assert!(Chain::check(&nested("{\"next\":", "[]", ",\"c\":true}", 100), "stop").is_ok());
    assert_eq!(faults::<Chain>(&nested("{\"next\":", "[-1]", ",\"a\":true}", 100)).len(), 1);
}

#[test]
fn reading_the_same_text_again_and_again_runs_out_of_budget() {
    let text = format!("\"{}\"", "x".repeat(1 << 20));
    let late_tags = nested("{\"of\":", &text, ",\"op\":\"not\"}", 100);
    assert_eq!(faults::<Expr>(&late_tags), ["too_large"]);
    assert_eq!(faults::<Late>(&nested("{\"c\":", &text, ",\"t\":\"In\"}", 100)), ["too_large"]);
    assert_eq!(faults::<Layer>(&nested("{\"next\":", &text, "}", 100)), ["too_large"]);
    assert_eq!(faults::<Distinct>(&nested("[", &text, ",[]]", 100)), ["too_large"]);
}

#[test]
fn an_enum_that_holds_itself_directly_is_too_deep() {
    #[derive(Contract)]
    #[serde(untagged)]
    enum Loop {
        Again(Box<Self>),
    }
    assert_eq!(faults::<Loop>("1"), ["too_deep"]);
}

#[test]
fn a_newtype_that_holds_itself_directly_is_too_deep() {
    #[derive(Contract)]
    struct Count(Option<Box<Count>>);

    assert_eq!(faults::<Count>("1"), ["too_deep"]);
}

#[test]
fn the_greatest_depth_fits_a_small_stack() {
    fn passes<T: Contract + Decode>(raw: &str) {
        assert_eq!(found(T::check_within(raw, "stop", &(), &Limits::default().depth(usize::MAX))), [""; 0]);
    }
    let deep = || {
        passes::<Value>(&nested("{\"a\":", "1", "}", 256));
        passes::<Open>(&nested("{\"a\":", "1", "}", 256));
        passes::<Tree>(&nested(r#"{"name":"a","kids":["#, "", "]}", 128));
        passes::<Folder>(&nested(r#"{"entries":{"a":{"Folder":"#, "null", "}}}", 85));
        passes::<Expr>(&nested("{\"of\":", r#"{"op":"number","value":1}"#, ",\"op\":\"not\"}", 255));
        passes::<Chain>(&nested("{\"next\":", "[]", ",\"b\":true}", 255));
        passes::<Layer>(&nested("{\"next\":", "null", "}", 256));
        passes::<Distinct>(&nested("[", "", "]", 256));
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(deep).unwrap().join().unwrap();
}

#[test]
fn invented_quotes_past_the_cap_are_not_searched_for() {
    #[derive(Debug, Contract)]
    #[contract(context(contract_core::Source))]
    struct Quotes(#[contract(inner(quote_from(ctx)))] Vec<String>);
    let raw = format!("[{}\"e\"]", "\"e\",".repeat(100_000));
    let rejection = Quotes::check_with(&raw, "stop", &"the rest ".repeat(1000).into()).unwrap_err();
    assert_eq!((rejection.kind().as_str(), rejection.faults().len(), rejection.omitted()), ("ungrounded", 50, 0));
}

#[test]
fn siblings_do_not_add_up_to_depth() {
    let many = |item| format!("[{}]", vec![item; 300].join(","));
    assert_eq!(Vec::<Vec<u8>>::check(&many("[]"), "stop").unwrap().len(), 300);
    assert_eq!(Vec::<Box<u8>>::check(&many("1"), "stop").unwrap().len(), 300);
    assert_eq!(Vec::<Chain>::check(&many("[]"), "stop").unwrap().len(), 300);
}

#[test]
fn a_list_is_charged_for_its_own_text_only() {
    #[derive(Contract)]
    struct Short(#[contract(unique, length(max = 2))] Vec<u8>);

    #[derive(Contract)]
    struct Padded(String, Vec<Short>);

    let late = |list| format!("[\"{}\", [{}]]", "x".repeat(200_000), vec![list; 100].join(","));
    assert!(Padded::check(&late("[1, 2]"), "stop").is_ok());
    assert_eq!(faults::<Padded>(&late("[null]"))[0], "wrong_type /1/0/0");
}

#[test]
fn a_level_may_pass_through_several_pointers_and_enums() {
    #[derive(Contract)]
    #[serde(untagged)]
    enum Outer {
        Only(Box<Middle>),
    }

    #[derive(Contract)]
    #[serde(untagged)]
    enum Middle {
        Only(Box<Bottom>),
    }

    #[derive(Contract)]
    struct Bottom(Vec<Outer>);

    assert_eq!(faults::<Outer>(&nested("[", "", "]", 60)), [""; 0]);
}

#[test]
fn a_variant_on_trial_stops_searching_at_its_first_invented_quote() {
    use std::cell::Cell;

    use contract_core::Source;

    #[derive(Debug, Contract)]
    #[contract(context((Source, Cell<usize>)))]
    #[serde(untagged)]
    enum Cited {
        Many(#[contract(inner(quote_from(ctx.0), custom(count)))] Vec<String>),
    }

    fn count(_: &impl Sized, ctx: &(Source, Cell<usize>)) -> Result<(), String> {
        ctx.1.set(ctx.1.get() + 1);
        Ok(())
    }

    let ctx = (Source::new("the rest"), Cell::new(0));
    assert_eq!(found(Cited::check_with(r#"["none", "rest", "rest"]"#, "stop", &ctx)), ["ungrounded /0"]);
    assert_eq!(ctx.1.get(), 2, "each true quote is found once, after the trial");
    assert!(matches!(Cited::check_with(r#"["the", "rest"]"#, "stop", &ctx), Ok(Cited::Many(all)) if all.len() == 2));
}

/// Counts how many values are alive at once.
#[derive(Contract)]
#[serde(from = "BTreeMap<String, u8>")]
struct Counted;

thread_local!(static ALIVE_AND_MOST: std::cell::Cell<(usize, usize)> = const { std::cell::Cell::new((0, 0)) });

impl From<BTreeMap<String, u8>> for Counted {
    fn from(_: BTreeMap<String, u8>) -> Self {
        let (alive, most) = ALIVE_AND_MOST.get();
        ALIVE_AND_MOST.set((alive + 1, most.max(alive + 1)));
        Self
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        let (alive, most) = ALIVE_AND_MOST.get();
        ALIVE_AND_MOST.set((alive - 1, most));
    }
}

#[test]
fn a_collection_stores_no_more_items_than_may_pass() {
    #[derive(Debug, Contract)]
    struct List<T>(#[contract(non_empty, length(max = 100))] Option<Vec<T>>);

    #[derive(Contract)]
    struct Map(#[contract(length(max = 100))] BTreeMap<usize, Counted>);

    let members = list(|n| format!("\"{n}\":{{}}")).replace('[', "{").replace(']', "}");
    assert_eq!(faults::<List<Counted>>(&list(|_| "{}".into())), ["length"]);
    assert_eq!(faults::<[Counted; 100]>(&list(|_| "{}".into())), ["length"]);
    assert_eq!(faults::<Map>(&members), ["length"]);
    assert_eq!(ALIVE_AND_MOST.get(), (0, 101));
    assert!(crate::support::complaint::<List<u8>>(&list(|_| "1".into())).contains("found 100000"));
}

#[test]
fn a_small_reply_cannot_fill_memory_with_wide_items() {
    type Wide = Option<[u64; 1024]>;
    let (raw, limits) = (list(|_| "null".into()), Limits::default().value_bytes(1 << 20));
    assert_eq!(found(Vec::<Wide>::check_within(&raw, "stop", &(), &limits)), ["too_large"]);
    assert_eq!(found(Vec::<Box<Wide>>::check_within(&raw, "stop", &(), &limits)), ["too_large"]);
    assert_eq!(found(Vec::<Option<u8>>::check_within(&raw, "stop", &(), &limits)), [""; 0]);
}

#[test]
fn a_flat_list_of_an_enum_with_many_variants_is_accepted() {
    macro_rules! variants {
        ($($name:ident)*) => {
            #[derive(Contract)]
            #[serde(untagged)]
            #[allow(non_camel_case_types)]
            enum Wide { $($name { text: String, $name: bool }),* }
        };
    }
    variants!(a b c d e f g h i j k l m n o p q r s t u v w x);
    let item = format!(r#"{{"text": "{}", "x": true}}"#, "x".repeat(1000));
    assert_eq!(Vec::<Wide>::check(&format!("[{}]", vec![item; 4000].join(",")), "stop").unwrap().len(), 4000);
}

#[test]
fn ids_in_a_long_vec_are_not_compared_with_every_item() {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    static COMPARED: AtomicUsize = AtomicUsize::new(0);

    #[derive(Debug, Contract)]
    struct Id(usize);

    impl PartialEq for Id {
        fn eq(&self, other: &Self) -> bool {
            COMPARED.fetch_add(1, Relaxed);
            self.0 == other.0
        }
    }

    #[derive(Debug, Contract)]
    #[contract(context(Vec<Id>))]
    struct Ids(#[contract(inner(exists_in(ctx)))] Vec<Id>, #[contract(inner(one_of(ctx)))] Vec<Id>);

    let known: Vec<_> = (0..5000).map(Id).collect();
    for (first, faults) in [(0, 0), (5000, 50)] {
        let ids = format!("{:?}", Vec::from_iter((first..first + 5000).rev()));
        assert_eq!(found(Ids::check_with(&format!("[{ids}, {ids}]"), "stop", &known)).len(), faults);
        assert!(COMPARED.swap(0, Relaxed) < 60 * known.len());
    }
}

//! `Result<T, Rejection>`: faults that stay inside one value.

use std::collections::BTreeMap;

use contract_core::journal::Cases;
use contract_core::provider::Checked;
use contract_core::stream::{Checker, Items};
use contract_core::{Call, Contract, Journal, Kind, Limits, Quote, Rejection, Script, Source, Tools};
use serde::Serialize;

use crate::support::{faults, found};

type Each<T> = Vec<Result<T, Rejection>>;

fn all<T>(items: impl IntoIterator<Item = Result<T, Rejection>>) -> Vec<String> {
    items.into_iter().flat_map(found).collect()
}

#[derive(Debug, Contract)]
#[contract(partial)]
struct Sheet {
    #[contract(min_ok(1), length(max = 4), inner(range(max = 9)))]
    rows: Each<u8>,
    #[contract(range(max = 9))]
    total: Result<u8, Rejection>,
    #[contract(non_empty)]
    note: Option<Result<String, Rejection>>,
    #[contract(non_empty)]
    tag: Result<Option<String>, Rejection>,
}

#[derive(Debug, Serialize, Contract)]
#[contract(context(Source))]
struct Cited {
    #[contract(min_ok(1), unique, inner(quote_from(ctx)))]
    quotes: Each<Quote>,
    #[contract(stated_in(quotes))]
    fee: Result<u8, Rejection>,
}

#[test]
fn faults_stay_inside_with_paths_from_the_root() {
    let sheet = Sheet::check(r#"{"rows": [1, 10 , {"a": 1}], "total": 10, "note": ""}"#, "stop").unwrap();
    assert_eq!((&sheet.rows[0], sheet.rows[1].as_ref().unwrap_err().raw()), (&Ok(1), "10"));
    assert_eq!(all(sheet.rows), ["out_of_range /rows/1", "wrong_type /rows/2"]);
    assert_eq!(found(sheet.total), ["out_of_range /total"]);
    assert_eq!((all(sheet.note), sheet.tag), (vec!["empty /note".to_owned()], Ok(None)));

    let raw = r#"{"a": [[1], [2, "x"], [3]], "b": [[-1], [4], 5], "c": [[true]]}"#;
    let mut map = BTreeMap::<String, Result<(Each<u8>, Each<u8>, Vec<u8>), Rejection>>::check(raw, "stop").unwrap();
    assert_eq!(all(map.remove("a").unwrap().unwrap().1), ["wrong_type /a/1/1"]);
    assert_eq!(all(map.into_values()), ["wrong_type /b/2", "length /c"]);
}

#[test]
fn what_is_outside_rejects_the_whole_reply() {
    assert_eq!(faults::<Sheet>(r#"{"rows": [1]}"#), ["missing_field /total"]);
    assert_eq!(faults::<Sheet>(r#"{"rows": [1, 10, 10, 10, 10], "total": 1}"#), ["length /rows"]);
    assert_eq!(faults::<Sheet>(r#"{"rows": [10], "total": 1}"#), ["length /rows", "out_of_range /rows/0"]);
    assert_eq!(faults::<Each<u8>>("[1, {oops}]"), ["not_json"]);
    assert_eq!(found(Each::<u8>::check("[1]", "length")), ["truncated"]);
}

#[test]
fn the_cap_holds_for_each_item_and_their_count_is_bounded() {
    let items = Each::<Vec<u8>>::check_within("[[-1, -1], [-1, -1]]", "stop", &(), &Limits::default().faults(1));
    assert_eq!(all(items.unwrap()), ["out_of_range /0/0", "out_of_range /1/0"]);
    let bad = |count| format!("[{}1]", "-1,".repeat(count));
    assert_eq!(all(Each::<u8>::check(&bad(10_000), "stop").unwrap())[9_999], "out_of_range /9999");
    assert_eq!(faults::<Each<u8>>(&bad(10_001)), ["too_large"]);
}

#[test]
fn quotes_are_judged_one_by_one_and_survive_storage() {
    let source = Source::new("The fee is 40 euros.");
    let cited = Cited::check_with(r#"{"fee": 41, "quotes": ["fee is 41", "fee is 40"]}"#, "stop", &source).unwrap();
    let stored = Cited::check_stored(&serde_json::to_string(&cited).unwrap(), &source).unwrap();
    assert_eq!((&stored.quotes, &stored.fee), (&cited.quotes, &cited.fee));
    assert_eq!([all(cited.quotes), found(cited.fee)].concat(), ["ungrounded /quotes/0", "not_stated /fee"]);
    let none = Cited::check_with(r#"{"quotes": ["fee is 41"], "fee": 41}"#, "stop", &source);
    assert_eq!(none.unwrap_err().kind(), Kind::Ungrounded);
}

#[test]
fn an_untagged_enum_takes_the_variant_with_the_fewest_malformed_items() {
    #[derive(Debug, Contract)]
    #[serde(untagged)]
    enum Column {
        Numbers(Each<u8>),
        Words(Each<String>),
    }
    let model = Script::new().say(r#"[["a"], ["a", "b", 1], [1, null]]"#);
    let accepted = Vec::<Column>::request("Go.").run(&model).unwrap();
    let [Column::Words(_), Column::Words(words), Column::Numbers(numbers)] = &accepted.value[..] else { panic!() };
    assert_eq!([all(words.clone()), all(numbers.clone())].concat(), ["wrong_type /1/2", "wrong_type /2/1"]);
    assert_eq!(accepted.evidence.rejected_items().len(), 2);
}

#[derive(Debug, Contract)]
struct Rows {
    rows: Each<u8>,
}

const ROWS: &str = r#""rows": [1, "x"]"#;

#[test]
fn a_shape_that_reads_its_text_twice_rejects_an_item_once() {
    #[derive(Debug, Contract)]
    #[serde(tag = "t")]
    enum Internal {
        Own { rows: Each<u8> },
        Wrapped(Rows),
    }
    #[derive(Debug, Contract)]
    #[serde(tag = "t", content = "c")]
    enum Adjacent {
        Wrapped(Rows),
    }
    #[derive(Debug, Contract)]
    struct Flat {
        total: Result<u8, Rejection>,
        #[serde(flatten)]
        rest: Rows,
    }
    /// The value, and the faults of its rejected items as the evidence has them.
    fn ask<T: contract_core::ContextFree>(reply: String) -> (T, Vec<String>) {
        let accepted = T::request("Go.").run(&Script::new().say(reply)).unwrap();
        let mut rejected = all(accepted.evidence.rejected_items().iter().cloned().map(Err::<(), _>));
        rejected.sort();
        (accepted.value, rejected)
    }

    for tag in [r#""t": "Own""#, r#""t": "Wrapped""#] {
        for reply in [format!("{{{tag}, {ROWS}}}"), format!("{{{ROWS}, {tag}}}")] {
            let (Internal::Own { rows } | Internal::Wrapped(Rows { rows }), rejected) = ask(reply);
            assert_eq!(rows[0], Ok(1));
            assert_eq!([all(rows), rejected], [["wrong_type /rows/1"]; 2]);
        }
    }
    let (Adjacent::Wrapped(Rows { rows }), rejected) = ask(format!(r#"{{"c": {{{ROWS}}}, "t": "Wrapped"}}"#));
    assert_eq!([all(rows), rejected], [["wrong_type /c/rows/1"]; 2]);
    let (Flat { total, rest }, rejected) = ask(format!(r#"{{{ROWS}, "total": 300}}"#));
    assert_eq!([[found(total), all(rest.rows)].concat(), rejected], [["out_of_range /total", "wrong_type /rows/1"]; 2]);
}

#[test]
fn a_bad_item_stays_inside_the_arguments_of_a_tool() {
    #[derive(Debug, Tools)]
    enum Tool {
        Save(Rows),
    }
    let arguments = format!("{{{ROWS}}}");
    let call = Call::new("1", Tool::definitions().unwrap()[0].name(), &arguments);
    let Tool::Save(alone) = Tool::check_call(call.clone(), "tool_use").unwrap().tool;
    let model = Script::new().reply(contract_core::Reply::calling([call], "tool_use"));
    let accepted = Tool::request("Go.").run(&model).unwrap();
    assert_eq!(accepted.evidence.rejected_items().len(), 1);
    let Tool::Save(asked) = accepted.value.tool;
    let by_serde = serde_json::from_str::<Checked<Rows>>(&arguments).unwrap().into_inner();
    let parsed = serde_json::from_value::<Checked<Rows>>(arguments.parse().unwrap()).unwrap().into_inner();
    for Rows { rows } in [alone, asked, by_serde, parsed] {
        assert_eq!(rows[0], Ok(1));
        assert_eq!(all(rows), ["wrong_type /rows/1"]);
    }
}

#[test]
fn a_stream_yields_a_bad_item_and_goes_on() {
    let (mut checker, mut watch) = (Checker::<Sheet>::new(), Items::of(|sheet: PartialSheet| sheet.rows));
    let mut shown = Vec::new();
    for byte in r#"{"total": "x", "rows": [1, [2], 3, 10]}"#.bytes() {
        checker.push([byte]).unwrap();
        shown.extend(checker.flush(&mut watch).into_iter().map(|item| item.into_inner()));
    }
    assert_eq!(shown.len(), 4);
    assert_eq!(all(shown), ["wrong_type /rows/1", "out_of_range /rows/3"]);
    assert!(checker.finish("stop").is_ok());
}

#[test]
fn a_bad_item_spends_no_repair_and_is_kept_and_replayed() {
    let path = std::env::temp_dir().join(format!("contract-results-{}.jsonl", std::process::id()));
    let model = Script::new().say(r#"[1, 300, "x"]"#);
    let evidence = Each::<u8>::request("Go.").journal(&Journal::open(&path).unwrap()).run(&model).unwrap().evidence;
    assert_eq!((evidence.attempts().len(), evidence.rejected_items().len()), (1, 2));
    let stored: contract_core::exchange::Evidence =
        serde_json::from_str(&serde_json::to_string(&evidence).unwrap()).unwrap();
    assert_eq!(stored.rejected_items(), evidence.rejected_items());

    let cases = Cases::open(&path).unwrap();
    std::fs::remove_file(path).unwrap();
    assert_eq!(cases.replay::<Each<u8>>().into_result().unwrap().cases(), 1);
    let name = cases.iter().next().unwrap().contract().unwrap().to_owned();
    assert_eq!(cases.named(name).replay::<Each<u16>>().changes()[0].items, [("/1".to_owned(), None)]);
}

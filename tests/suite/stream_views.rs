//! Partial views, and the items of a list as they come.

use std::collections::BTreeMap;
use std::fmt::Debug;

use contract_core::stream::Draft::{Growing, Waiting, Whole};
use contract_core::stream::{Checker, Items, Preview, Provisional, Views, Watch};
use contract_core::{Contract, Decode, Source};
use fastrand::Rng;

use crate::stream_agreement::split;

#[derive(Debug, PartialEq, Contract)]
#[contract(partial)]
struct Page<T> {
    #[contract(length(min = 3))]
    title: String,
    #[contract(range(max = 500))]
    number: Option<i32>,
    #[contract(length(min = 3), unique)]
    rows: Vec<T>,
    #[contract(partial)]
    footer: Option<Footer>,
}

#[derive(Debug, PartialEq, Contract)]
#[contract(partial)]
struct Footer {
    text: Option<String>,
    notes: Option<Vec<String>>,
}

fn view<T: Decode + Preview>(prefix: &str) -> T::View {
    let mut checker = Checker::<T>::new();
    // A doomed reply can still be looked at.
    checker.push(prefix).ok();
    checker.flush(&mut Views::new()).pop().unwrap()
}

fn page(prefix: &str) -> PartialPage<i32> {
    view::<Page<i32>>(prefix)
}

#[test]
fn a_string_grows_by_whole_characters_and_escapes() {
    let written = r#"a\"b\\\u00e9\ud83d\ude00é\n"#;
    let mut shown: Vec<_> = (0..=written.len())
        .filter_map(|end| written.get(..end))
        .map(|start| page(&format!(r#"{{"title": "{start}"#)).title)
        .collect();
    shown.dedup();
    let value = "a\"b\\é😀é\n";
    let expected: Vec<_> =
        (0..=value.len()).filter_map(|end| value.get(..end)).map(String::from).map(Growing).collect();
    assert_eq!(shown, expected);
    assert_eq!(page(&format!(r#"{{"title": "{written}""#)).title, Whole(value.to_owned()));
}

#[test]
fn a_number_waits_for_its_delimiter_and_wipes_nothing() {
    for end in ["-", "-1", "-12"] {
        let page = page(&format!(r#"{{"title": "abc", "rows": [7, {end}"#));
        assert_eq!((page.title, page.rows), (Whole("abc".into()), Growing(vec![7])));
    }
    assert_eq!(page(r#"{"rows": [7, 8, -12]"#).rows, Whole(vec![7, 8, -12]));
    let numbers = ["12", "12,", "nu", "null"].map(|end| page(&format!(r#"{{"number": {end}"#)).number);
    assert_eq!(numbers, [Waiting, Whole(Some(12)), Waiting, Whole(None)]);
}

#[test]
fn a_value_with_a_fault_is_never_whole() {
    let page = page(r#"{"title": "ab", "number": 501, "rows": [1, "two", 3], "#);
    assert_eq!((page.title, page.number, page.rows), (Waiting, Waiting, Growing(vec![1])));
}

#[test]
fn a_nested_field_has_a_view_of_its_own() {
    let footer = page(r#"{"footer": {"notes": ["a"], "text": "So f"#).footer.unwrap();
    assert_eq!((footer.notes, footer.text), (Whole(Some(vec!["a".into()])), Growing(Some("So f".into()))));
    assert!(page(r#"{"footer": null, "#).footer.is_none());
    assert_eq!(view::<Vec<Footer>>(r#"[{}, {"text": "a""#), Growing(vec![Footer { text: None, notes: None }]));
}

#[test]
fn a_quote_is_not_shown_until_it_is_grounded() {
    let desk = contract_examples::Desk::new("It broke today.");
    let (mut checker, mut views) = (Checker::<contract_examples::Ticket, _>::with(&desk), Views::new());
    checker.push(r#"{"quote": "It broke"#).unwrap();
    assert_eq!(checker.watch(&mut views)[0].quote, Waiting);
    checker.push("\"").unwrap();
    assert_eq!(checker.watch(&mut views).remove(0).quote.into_inner().flatten().unwrap().span(), 0..8);
}

/// Asserts that under many splits `text` shows `expected`, each item once and in order.
#[track_caller]
fn assert_items<T, C, W, I>(context: &C, text: &str, watch: impl Fn() -> W, expected: &[I])
where
    T: Decode<C>,
    W: Watch<T, C, Progress = Provisional<I>>,
    I: Debug + PartialEq,
{
    for seed in 0..60 {
        let (mut checker, mut watch, mut shown) = (Checker::<T, _>::with(context), watch(), Vec::new());
        for chunk in split(text.as_bytes(), &mut Rng::with_seed(seed)) {
            checker.push(chunk).ok();
            shown.extend(checker.watch(&mut watch));
        }
        shown.extend(checker.flush(&mut watch));
        assert!(shown.iter().map(Provisional::index).eq(0..shown.len()));
        assert_eq!(shown.into_iter().map(Provisional::into_inner).collect::<Vec<_>>(), expected, "seed {seed}");
    }
}

#[test]
fn each_item_comes_once_whichever_list_is_followed() {
    let rows: Vec<_> = (0..40).map(|row| vec![row; row as usize % 3 + 1]).collect();
    let notes = ["é],", "", "\"[", "é],"].map(String::from);
    let text = format!("{:#}", serde_json::json!({"footer": {"notes": notes}, "rows": rows, "title": "[1, 2]"}));
    type Table = Page<Vec<i32>>;
    assert_items::<Table, _, _, _>(&(), &text, || Items::of(|page: PartialPage<_>| page.rows), &rows);
    let of_the_footer = || Items::of(|page: PartialPage<_>| page.footer.map_or(Waiting, |footer| footer.notes));
    assert_items::<Table, _, _, _>(&(), &text, of_the_footer, &notes);
}

#[test]
fn a_root_list_gives_its_items_up_to_the_first_fault() {
    assert_items::<Vec<u8>, _, _, _>(&(), "[ ]", Items::root, &[]);
    assert_items::<Vec<u8>, _, _, _>(&(), "[1,12 , 123]", Items::root, &[1, 12, 123]);
    assert_items::<Vec<u8>, _, _, _>(&(), "[1, 2, 300, 4, 5]", Items::root, &[1, 2]);
}

#[test]
fn a_repeated_key_adds_no_items() {
    let text = r#"{"rows": [1, 2, 3], "rows": [4, 5, 6, 7]}"#;
    assert_items::<Page<i32>, _, _, _>(&(), text, || Items::of(|page: PartialPage<_>| page.rows), &[1, 2, 3]);
}

#[test]
fn items_wait_for_the_document_that_grounds_them() {
    type Documents = BTreeMap<String, Source>;

    #[derive(Debug, PartialEq, Contract)]
    #[contract(partial, context(Documents))]
    struct Cited {
        doc: String,
        #[contract(inner(quote_from(ctx, by = doc)))]
        quotes: Vec<String>,
    }

    let documents = Documents::from([("a".into(), Source::new("One red box."))]);
    let quotes = ["One", "red", "box"].map(String::from);
    for text in [format!(r#"{{"doc": "a", "quotes": {quotes:?}}}"#), format!(r#"{{"quotes": {quotes:?}, "doc": "a"}}"#)]
    {
        assert_items::<Cited, _, _, _>(&documents, &text, || Items::of(|cited: PartialCited| cited.quotes), &quotes);
    }
}

#[test]
fn the_last_item_of_a_long_list_comes_as_promptly_as_the_first() {
    let (mut checker, mut items) = (Checker::<Vec<u32>>::new(), Items::root());
    checker.push("[").unwrap();
    for item in 0..3000 {
        checker.push(format!("{item},")).unwrap();
        assert_eq!(checker.watch(&mut items).iter().map(|item| *item.get()).collect::<Vec<_>>(), [item]);
    }
}

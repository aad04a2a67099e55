use contract_core::{Call, Reply, Script};

use super::*;

/// The id of each result in the saved history, whether it is an error, and its text.
fn results(file: &Path) -> Vec<(String, bool, String)> {
    let of_message = |message| if let Message::ToolResults(results) = message { results } else { Vec::new() };
    let results = history::load(file).unwrap().into_iter().flat_map(of_message);
    results.map(|result| (result.id, result.is_error, result.content)).collect()
}

fn listing_orders(turns: usize) -> Script {
    let turn = |index| Reply::calling([Call::new(format!("c{index}"), "list_orders", "{}")], "tool_use");
    (0..turns).map(turn).fold(Script::new(), Script::reply)
}

#[test]
fn the_scripted_conversation_is_resolved() {
    let (model, folder, mut out) = (scripted::model(), tempfile::tempdir().unwrap(), Vec::new());
    let file = folder.path().join("history.json");
    let endings = scripted::CUSTOMER.map(|message| respond(&model, &file, message, &mut out).unwrap());
    let summary = "It comes on 3 May, with a voucher for 15%.".to_owned();
    assert_eq!(endings, [Ending::Asked, Ending::Resolved(Resolution { summary, needs_follow_up: false })]);

    let requests = model.requests();
    assert_eq!(requests[1].messages()[0].text(), scripted::CUSTOMER[0]);
    let offered: Vec<_> = requests[0].wanted().definitions().iter().map(|tool| tool.name()).collect();
    assert!(offered.len() == 9 && offered.contains(&"resolve") && !offered.contains(&"refund"), "{offered:?}");

    let expected = [
        ("c1", false, "at the depot"),
        ("c2", true, "from 1 to 15, found 50"),
        ("c3", true, r#"there is no tool "refund""#),
        ("c4", false, "voucher for 15%"),
        ("c5", false, "confirms book_delivery"),
        ("c6", false, "accepted"),
    ];
    let results = results(&file);
    assert_eq!(results.len(), expected.len());
    for (result, (id, is_error, text)) in results.iter().zip(expected) {
        assert!(result.0 == id && result.1 == is_error && result.2.contains(text), "{result:?}");
    }

    let out = String::from_utf8(out).unwrap();
    for shown in ["Which order is it?", "Let me look.", "+ track_order", "- give_voucher", "- refund", "\n.."] {
        assert!(out.contains(shown), "{shown:?} is not in {out}");
    }
}

#[test]
fn a_model_that_never_stops_runs_out_of_steps() {
    let (model, folder) = (listing_orders(MAX_STEPS + 1), tempfile::tempdir().unwrap());
    let ending = respond(&model, &folder.path().join("history.json"), "Hello.", &mut Vec::new()).unwrap();
    assert_eq!((ending, model.requests().len()), (Ending::OutOfSteps, MAX_STEPS));
}

#[test]
fn what_was_run_before_an_error_is_saved() {
    let (model, folder) = (listing_orders(1).fail("the line dropped"), tempfile::tempdir().unwrap());
    let file = folder.path().join("history.json");
    assert!(respond(&model, &file, "Hello.", &mut Vec::new()).is_err());
    assert_eq!(results(&file), [("c0".to_owned(), false, "[7731, 7802]".to_owned())]);
}

#[test]
fn a_file_that_is_no_history_is_left_alone() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "notes").unwrap();
    let error = respond(&scripted::model(), file.path(), "Hello.", &mut Vec::new()).unwrap_err();
    assert!(error.to_string().starts_with("cannot read the history"), "{error}");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "notes");
}

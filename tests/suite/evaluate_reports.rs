//! Files of cases, saved reports, and one report against another.

use contract_core::evaluate::Report;
use serde_json::{Value, json};

use crate::evaluate::{ask, open};

/// A report on cases of a name, a reply and a label. Each answer is an unordered list.
fn report(cases: &[(&str, &str, &str)]) -> Report {
    let line = |(name, reply, label): &(&str, &str, &str)| {
        format!("{{\"name\": {}, \"input\": \"\", \"reply\": {}, \"expected\": {label}}}\n", json!(name), json!(reply))
    };
    let evaluation = open(cases.iter().map(line).collect::<String>()).unwrap().unordered("");
    evaluation.run(|case| ask::<Vec<u8>>(case.get("reply").unwrap().as_str().unwrap()))
}

#[test]
fn a_file_as_people_save_it_gives_the_same_report() {
    let lines = [r#"{"input": "1", "expected": 1}"#, r#"{"input": "2", "expected": 3, "by": "me"}"#];
    let run = |text: String| open(text).unwrap().run(|case| ask::<Value>(case.input()));
    assert_eq!(run(format!("\u{feff}\r\n{}\r\n \r\n", lines.join(" \r\n\r\n"))), run(lines.join("\n")));
}

#[test]
fn a_slip_names_its_line() {
    let deep = format!(r#"{{"input": "a", "expected": {}{}}}"#, "[".repeat(9999), "]".repeat(9999));
    for (line, words) in [
        (r#"{"input": "a", "expected": 1,}"#, "one JSON object"),
        (r#"{"input": "a", "expectd": 1}"#, "\"expectd\""),
        (r#"{"input": "a", "Name": "b", "expected": 1}"#, "\"Name\""),
        (r#"{"input": "a", "expected": {"n": 1, "n": 2}}"#, "\"n\" is written twice"),
        (r#"{"input": "a", "input": "b", "expected": 1}"#, "\"input\" is written twice"),
        (r#"{"input": "a", "name": "one", "expected": 1}"#, "also on line 1"),
        (r#"{"input": "a", "expected": {}}"#, "is empty"),
        (r#"{"input": "a"}"#, "no `expected`"),
        (r#"{"expected": 1}"#, "no `input`"),
        (&deep, "nested"),
    ] {
        let error = open(format!("{{\"name\": \"one\", \"input\": \"a\", \"expected\": 1}}\n\n{line}"))
            .unwrap_err()
            .to_string();
        assert!(error.contains("line 3: ") && error.contains(words), "{error}");
    }
    assert!(open("\n").unwrap_err().to_string().contains("no cases"));
}

#[test]
fn a_saved_report_opens_again() {
    let (file, report) = (tempfile::NamedTempFile::new().unwrap(), report(&[("a", "[1]", "[2]"), ("b", "x", "[]")]));
    report.save(&file).unwrap();
    let text = std::fs::read_to_string(&file).unwrap();
    std::fs::write(&file, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    assert_eq!(Report::open(&file).unwrap(), report);
    std::fs::write(&file, text.replace("\"format\": 1", "\"format\": 2")).unwrap();
    assert!(Report::open(&file).unwrap_err().to_string().contains("has format 2"));
}

#[test]
fn any_worse_case_fails_whatever_else_got_better() {
    let before = report(&[("a", "x", "[1]"), ("b", "x", "[1]"), ("c", "[2]", "[1]")]);
    let after = report(&[("c", "x", "[1]"), ("b", "[1]", "[1]"), ("a", "[2]", "[1]")]);
    let comparison = after.against(&before);
    assert_eq!((comparison.better(), comparison.worse()), (vec!["c", "b"], vec!["a"]));
    assert!(comparison.to_string().contains("a: refused -> accepted but wrong"));
    assert!(comparison.clone().allow_chance().into_result().is_ok());
    assert_eq!(comparison.into_result().unwrap_err().to_string(), "the evaluation does not pass: worse (1): a");
    assert!(after.against(&after).into_result().is_ok());
}

#[test]
fn lost_recall_fails_though_no_case_was_right() {
    let before = report(&[("a", "[1, 2, 3]", "[1, 2, 3, 4, 5]")]);
    let comparison = report(&[("a", "[2, 1]", "[1, 2, 3, 4, 5]")]).against(&before);
    assert_eq!(comparison.worse(), ["a"]);
    assert!(comparison.to_string().contains("recall of (answer)"));
    let refused = report(&[("a", "x", "[1, 2, 3, 4, 5]")]).against(&before);
    assert!(refused.into_result().unwrap_err().to_string().contains("fell from 3 to 0"));
}

#[test]
fn chance_is_judged_by_the_sign_test() {
    let compare = |worse: usize, better: usize| {
        let names: Vec<_> = (0..worse + better).map(|n| n.to_string()).collect();
        let side = |first, rest| {
            let cases =
                names.iter().enumerate().map(|(n, name)| (&**name, if n < worse { first } else { rest }, "[1]"));
            report(&cases.collect::<Vec<_>>())
        };
        side("[2]", "[1]").against(&side("[1]", "[2]")).allow_chance()
    };
    assert!((compare(9, 1).p_value() - 22.0 / 1024.0).abs() < 1e-12);
    assert!(compare(600, 600).p_value() > 0.999);
    assert_eq!(
        [(5, 0), (6, 0), (0, 6)].map(|(worse, better)| compare(worse, better).into_result().is_ok()),
        [true, false, true]
    );
}

#[test]
fn lost_items_fail_once_they_are_more_than_chance() {
    let passes = |cases: usize| {
        let names = &["a", "b", "c", "d", "e", "f"][..cases];
        let side = |reply| report(&Vec::from_iter(names.iter().map(|name| (*name, reply, "[1, 2]"))));
        side("x").against(&side("[1]")).allow_chance().into_result().is_ok()
    };
    assert_eq!([passes(5), passes(6)], [true, false]);
}

#[test]
fn all_tokens_are_shared_among_the_right_cases() {
    let report = report(&[("a", "[1]", "[1]"), ("b", "[2]", "[2]"), ("c", "[3]", "[4]")]);
    assert_eq!((report.usage().total(), report.tokens_per_right()), (30, Some(15.0)));
}

#[test]
fn cases_that_cannot_be_compared_are_told() {
    let before = report(&[("same", "[1]", "[1]"), ("old", "[1]", "[1]"), ("mended", "[1]", "[1]")]);
    let comparison =
        report(&[("new", "[1]", "[2]"), ("mended", "[1]", "[2]"), ("same", "[1]", "[1]")]).against(&before);
    assert_eq!([comparison.added(), comparison.removed(), comparison.relabelled()], [["new"], ["old"], ["mended"]]);
    assert!(comparison.into_result().is_ok());

    let fails = |after: Report| after.against(&before).allow_chance().into_result().unwrap_err().to_string();
    assert!(fails(report(&[("new", "[1]", "[1]")])).contains("no case has a verdict in both"));
    assert!(
        fails(report(&[("same", "[1]", "[1]"), ("old", "down", "[1]")])).contains("no verdict in this report (1): old")
    );
}

#[test]
fn unnamed_cases_are_paired_by_their_input() {
    let run = |inputs: &[u8], reply: fn(&str) -> &str| {
        let text: String = inputs.iter().map(|n| format!("{{\"input\": \"{n}\", \"expected\": {n}}}\n")).collect();
        open(text).unwrap().run(|case| ask::<Value>(reply(case.input())))
    };
    let comparison =
        run(&[3, 2, 1], |input| if input == "1" { "9" } else { input }).against(&run(&[1, 2], |input| input));
    assert_eq!((comparison.worse(), comparison.added()), (vec!["case 3"], &["case 1".to_owned()][..]));
}

#[test]
fn values_stay_text_and_stay_out_of_errors() {
    let evaluation = open(json!({ "name": "a\n\u{1b}[2J", "input": "secret", "expected": "x" }).to_string()).unwrap();
    let run = |reply: String| evaluation.run(|_| ask::<Value>(&json!(reply).to_string()));
    let report = run(format!("secret\u{9b}\u{202e}{}", "y".repeat(9999)));
    let comparison = report.against(&run("x".to_owned()));
    for text in [report.to_string(), comparison.to_string()] {
        assert!(
            text.contains("secret") && text.len() < 1500 && !text.contains(['\u{1b}', '\u{9b}', '\u{202e}']),
            "{text}"
        );
    }
    let quiet = format!(
        "{:?} {report:?} {:?} {comparison:?} {:?}",
        evaluation.cases(),
        report.cases(),
        comparison.clone().into_result()
    );
    assert!(!quiet.contains("secret") && !quiet.contains('\u{1b}'), "{quiet}");
}

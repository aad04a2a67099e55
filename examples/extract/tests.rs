use std::fs;

use contract_core::{Reply, Request};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use super::*;

const LEASE: &str = include_str!("../data/lease.txt");

fn options(folder: &TempDir, files: &[&[u8]]) -> Options {
    let mut options = Options::parse_from(["extract", "--window=300"]);
    (options.jsonl, options.html) = (folder.path().join("out.jsonl"), folder.path().join("out.html"));
    for (index, bytes) in files.iter().enumerate() {
        options.files.push(folder.path().join(format!("{index}.txt")));
        fs::write(&options.files[index], bytes).unwrap();
    }
    options
}

fn outputs(files: &[&[u8]], model: impl Model + Clone + Send) -> (ExitCode, Vec<Value>, String) {
    let folder = tempdir().unwrap();
    let options = options(&folder, files);
    let code = run(&options, model).unwrap();
    let [lines, page] = [options.jsonl, options.html].map(|path| fs::read_to_string(path).unwrap());
    (code, lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect(), page)
}

#[test]
fn the_sample_gives_each_charge_once_however_it_is_saved() {
    for text in [LEASE.to_owned(), format!("\u{feff}{}", LEASE.replace('\n', "\r\n"))] {
        let (code, lines, page) = outputs(&[text.as_bytes()], scripted::model);
        let found: Value = lines.iter().map(|line| json!([line["amount"], line["page"], line["line"]])).collect();
        #[rustfmt::skip]
        assert_eq!(found, json!([
            ["2400.00", 1, 5], ["45.00", 1, 6], ["1850.00", 1, 9], ["38.50", 1, 10], ["112.00", 1, 10],
            ["75.00", 1, 11], ["90.00", 2, 2], ["160.00", 2, 3], ["75.00", 2, 4], [null, 2, 7], ["220.00", 2, 10],
        ]));
        assert_eq!(lines[9]["faults"][0]["code"], "not_stated");
        assert_eq!(lines[0]["start"], text.find("Security").unwrap());
        assert_eq!(code, ExitCode::SUCCESS);
        assert!(page.contains("scripted model"));
    }
}

#[test]
fn overlapping_quotes_are_marked_and_text_stays_text() {
    let reply = r#"[{"evidence": "Tea $2 and", "label": "<img>", "amount": 2, "due": null},
        {"evidence": "and cake $3", "label": "Cake", "amount": 3, "due": null},
        {"evidence": "<img>", "label": "Pie", "amount": 4, "due": null}]"#;
    let (_, lines, page) = outputs(&[b"<script> Tea $2 and cake $3"], |_: &Request| Reply::new(reply, "stop"));
    assert_eq!(lines.len(), 3);
    assert!(page.contains(r#"<mark class="accepted overlap">and</mark><mark class="accepted"> cake $3</mark>"#));
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("<img"));
}

#[test]
fn a_gap_or_a_bad_file_fails_the_run_and_loses_nothing_else() {
    let model = |request: &Request| match request.messages().last().unwrap().text().contains("Tea") {
        true => scripted::model(request),
        false => Reply::new("No.", "stop"),
    };
    for (bad, status) in [(&b"Pie $4"[..], "gap"), (b"\xff\xfeP\0", "unreadable")] {
        let (code, lines, page) = outputs(&[bad, b"Tea $2"], model);
        assert_eq!(lines.iter().map(|line| &line["status"]).collect::<Vec<_>>(), [status, "accepted"]);
        assert_eq!(code, ExitCode::FAILURE);
        assert!(page.contains("stayed unread"));
    }
}

#[test]
fn an_input_is_never_replaced_and_an_output_only_by_force() {
    let folder = tempdir().unwrap();
    let mut options = options(&folder, &[b"Tea $2"]);
    let error = |options: &Options| run(options, scripted::model).unwrap_err().to_string();
    run(&options, scripted::model).unwrap();
    assert!(error(&options).ends_with("pass --force"));
    (options.force, options.html) = (true, folder.path().join("link"));
    fs::hard_link(&options.files[0], &options.html).unwrap();
    assert!(error(&options).ends_with("it is an input"));
    assert_eq!(fs::read(&options.files[0]).unwrap(), b"Tea $2");
    assert!(fs::read_to_string(&options.jsonl).unwrap().contains("Tea"));
}

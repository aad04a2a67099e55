//! A stand-in for a model, so that the tool runs with no key. Its replies are checked like any other's.

use std::sync::LazyLock;

use contract_core::{Reply, Request};
use regex::{Captures, Regex};
use serde_json::{Value, json};

pub const NOTICE: &str = "This run uses a scripted model, not a real one. It only matches words followed by a sum \
    such as $12.50, so it misses other charges. For a real one, name a provider and a model.";

static CHARGE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x)
        \b(?:and\ )? (?<label>\pL[\pL\ ]*?) (?::|\ is|\ costs?)? \ +
        [$€£] (?<amount>[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?) (?:\ [mb]illion)?
        (?:,[\pL\ ]*due\ (?<due>[0-9]{4}-[0-9]{2}-[0-9]{2}))?";
    Regex::new(pattern).expect("the pattern is valid")
});

/// It takes `$1.5 million` for 1.5, as a careless model might.
pub fn model(request: &Request) -> Reply {
    let window = request.messages().last().map(|message| message.text()).unwrap_or_default();
    let charge = |found: Captures| {
        let (amount, due) = (found["amount"].replace(',', ""), found.name("due").map(|due| due.as_str()));
        json!({ "evidence": &found[0], "label": &found["label"], "amount": amount, "due": due })
    };
    Reply::new(CHARGE.captures_iter(&window).map(charge).collect::<Value>().to_string(), "stop")
}

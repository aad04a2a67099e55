//! The messages of `tickets.jsonl` through the server at `OPENAI_BASE_URL`, at temperature 0.
//! `python/tickets.py` does the same with Instructor, and prints rows for the same table.

use std::collections::BTreeMap;

use contract_core::exchange::Ask;
use contract_core::http::Client;
use contract_core::provider::Provider;
use contract_core::{Contract, Error, Kind, Usage};
use contract_examples::{Desk, Ticket, data};

#[derive(serde::Deserialize)]
struct Labelled {
    text: String,
    owner: String,
}

fn row(name: &str, prompt: Option<&str>, client: &Client) {
    let (mut accepted, mut wrong_owner, mut calls, mut usage) = (0, 0, 0, Usage::default());
    let mut refused = BTreeMap::new();
    for line in std::fs::read_to_string(data("tickets.jsonl")).unwrap().lines() {
        let Labelled { text, owner } = serde_json::from_str(line).unwrap();
        let desk = Desk::new(&text);
        let ask = Ticket::request(text).context(&desk).max_tokens(200).option("temperature", 0);
        let evidence = match prompt.into_iter().fold(ask, Ask::prompt).run(client) {
            Ok(ticket) => {
                accepted += 1;
                wrong_owner += usize::from(ticket.value.owner != owner);
                ticket.evidence
            }
            Err(Error::Refused(refusal)) => {
                *refused.entry(refusal.kind()).or_insert(0) += 1;
                refusal.evidence().clone()
            }
            Err(error) => panic!("{error:?}"),
        };
        calls += evidence.attempts().len();
        usage = usage + evidence.usage();
    }
    let refused = [Kind::Malformed, Kind::Invalid, Kind::Ungrounded]
        .map(|kind| refused.get(&kind).unwrap_or(&0).to_string())
        .join(" / ");
    let (tokens, each) = (usage.total(), usage.total() as f64 / f64::from(accepted));
    println!("| {name} | {accepted} | {refused} | {wrong_owner} | {calls} | {tokens} | {each:.0} |");
}

fn main() {
    let client = Client::from_env(Provider::OpenAiCompatible, "smollm2").unwrap();
    println!(
        "| Library | Accepted | Refused: malformed / invalid / ungrounded | Wrong owner | Calls | Tokens | Per accepted |"
    );
    println!("|---|{}", "---:|".repeat(6));
    row("contract", None, &client);
    // Instructor shows the model nothing of the contract when a schema constrains it.
    row("contract, with an empty prompt", Some(""), &client);
}

//! `Dynamic` on recorded replies, against serde_json and the `jsonschema` crate.
//!
//! `dynamic FILE` prints the times. Each line of the file is an object with a `schema`, and with
//! `replies`, an object of texts. A second argument does something else:
//! - `verdicts` prints the codes of each reply's faults, for `python/dynamic.py`.
//! - `ours`, `verdict` or `errors` runs one side once, inside `measured`, for
//!   `valgrind --tool=callgrind --toggle-collect='*measured*'`.

use std::error::Error;
use std::hint::black_box;

use contract_benches::timing::{race, show};
use contract_core::Dynamic;
use jsonschema::Validator;
use serde_json::{Value, json};

struct Page {
    ours: Dynamic,
    peer: Validator,
    replies: Vec<String>,
}

impl Page {
    fn ours(&self, reply: &str) {
        drop(black_box(self.ours.check(reply, "stop")));
    }

    fn verdict(&self, reply: &str) {
        black_box(serde_json::from_str(reply).is_ok_and(|value| self.peer.is_valid(&value)));
    }

    /// The same job as ours: the verdict, and for a reply that fails, each error in words.
    fn errors(&self, reply: &str) {
        black_box(match serde_json::from_str(reply) {
            Ok(value) if self.peer.is_valid(&value) => Vec::new(),
            Ok(value) => self.peer.iter_errors(&value).map(|e| format!("{}: {e}", e.instance_path())).collect(),
            Err(error) => vec![error.to_string()],
        });
    }
}

#[inline(never)]
fn measured(replies: &[(&Page, &str)], side: fn(&Page, &str)) {
    replies.iter().for_each(|(page, reply)| side(page, black_box(reply)));
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().ok_or("usage: dynamic FILE [verdicts | ours | verdict | errors]")?;
    let mut pages = Vec::new();
    for line in std::fs::read_to_string(path)?.lines().filter(|line| !line.trim().is_empty()) {
        let page: Value = serde_json::from_str(line)?;
        let replies = page["replies"].as_object().ok_or("a line has no `replies`")?.values();
        pages.push(Page {
            ours: Dynamic::new("page", page["schema"].clone())?,
            peer: jsonschema::options().should_validate_formats(true).build(&page["schema"])?,
            replies: replies.map(|reply| reply.as_str().unwrap_or_default().to_owned()).collect(),
        });
    }
    let all: Vec<_> = pages.iter().flat_map(|page| page.replies.iter().map(move |reply| (page, &**reply))).collect();
    match arguments.next().as_deref() {
        Some("ours") => measured(&all, Page::ours),
        Some("verdict") => measured(&all, Page::verdict),
        Some("errors") => measured(&all, Page::errors),
        Some("verdicts") => {
            for (page, reply) in all {
                let rejection = page.ours.check(reply, "stop").err();
                let codes: Vec<_> = rejection.iter().flat_map(|why| why.faults()).map(|fault| fault.code()).collect();
                println!("{}", json!(codes));
            }
        }
        Some(other) => return Err(format!("`{other}` is not a mode").into()),
        None => {
            let (passing, failing) = all.iter().partition(|(page, reply)| page.ours.check(reply, "stop").is_ok());
            println!("| Replies | `Dynamic` | Peer, with errors | Ours ÷ it | Peer, verdict only | Ours ÷ it |");
            println!("|---|---|---|---|---|---|");
            for (name, replies) in [("in all", all), ("that pass", passing), ("that fail", failing)] {
                let side = |side: fn(&Page, &str)| {
                    let replies = &replies;
                    move || measured(replies, side)
                };
                let times = race([&mut side(Page::ours), &mut side(Page::errors), &mut side(Page::verdict)]);
                let [ours, errors, verdict] = times.map(|time| show(time / replies.len() as f64));
                let (count, to_errors, to_verdict) = (replies.len(), times[0] / times[1], times[0] / times[2]);
                println!("| {count} {name} | {ours} | {errors} | {to_errors:.2} | {verdict} | {to_verdict:.2} |");
            }
        }
    }
    Ok(())
}

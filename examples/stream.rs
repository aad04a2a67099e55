//! Fills in a ticket on the terminal as it arrives. It has the arguments and exit codes of `live`.
//!
//! ```sh
//! OPENAI_BASE_URL=http://127.0.0.1:8080/v1 cargo run --features http --example stream -- \
//!     --provider openai-compatible --model smollm2 "I was charged twice. Please tell Priya."
//! ```

use std::fmt::Debug;
use std::io::{IsTerminal, Write};

use contract_core::stream::{Draft, Update, Views};
use contract_examples::PartialTicket;

fn main() -> std::process::ExitCode {
    contract_examples::cli::main(|ask, client| {
        let mut shown = String::new();
        let result = ask.run_streaming(client, Views::new(), |update| match update {
            Update::Progress(ticket) => show(line(&ticket), &mut shown),
            Update::Restart(why) => {
                end_line(&mut shown);
                println!("starting again{}", why.map(|why| format!(": {}", why.faults()[0])).unwrap_or_default());
            }
        });
        end_line(&mut shown);
        result
    })
}

fn line(ticket: &PartialTicket) -> String {
    // `Debug` escapes the model's text, so that it cannot drive the terminal.
    fn cell<T: Debug>(draft: &Draft<T>) -> String {
        draft.get().map_or("…".to_owned(), |value| format!("{value:?}"))
    }
    let quote =
        ticket.quote.get().map_or("…".to_owned(), |quote| format!("{:?}", quote.as_deref().unwrap_or_default()));
    format!(
        "category {} | urgency {} | owner {} | quote {quote}",
        cell(&ticket.category),
        cell(&ticket.urgency),
        cell(&ticket.owner)
    )
}

/// Redraws the line on a terminal, with wrapping off, and elsewhere prints one line for each change.
fn show(line: String, shown: &mut String) {
    if line != *shown {
        if std::io::stdout().is_terminal() {
            print!("\r\x1b[K\x1b[?7l{line}\x1b[?7h")
        } else {
            println!("{line}")
        }
        std::io::stdout().flush().ok();
        *shown = line;
    }
}

fn end_line(shown: &mut String) {
    if !std::mem::take(shown).is_empty() && std::io::stdout().is_terminal() {
        println!();
    }
}

//! A support agent: seven derived tools and two run-time ones, of which one is withheld from the customer.
//! Each message loads the history, runs the loop and saves the history, as a web handler would.
//!
//! ```sh
//! cargo run --features agent --example agent
//! cargo run --features agent --example agent -- --live PROVIDER MODEL history.json "My order is late."
//! ```

mod history;
mod scripted;
#[cfg(test)]
mod tests;
mod tools;

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use contract_core::exchange::BoxError;
use contract_core::http::Client;
use contract_core::provider::Wire;
use contract_core::stream::{Event, StreamModel, TurnProgress, TurnWatch, Views};
use contract_core::{Contract, Message, ToolList, TurnOutcome};

use tools::{Shop, Tool};

const SYSTEM: &str = "You work in a shop's support. Ask when you are not sure what the customer means.";

/// The most turns that one message of the customer may cost.
const MAX_STEPS: usize = 8;

/// Close the ticket, once nothing is left to do.
#[derive(Debug, PartialEq, Contract)]
#[contract(name = "resolve", partial)]
struct Resolution {
    /// What was done, for the customer.
    #[contract(non_empty, length(max = 500))]
    summary: String,
    needs_follow_up: bool,
}

/// Why the agent handed the conversation back.
#[derive(Debug, PartialEq)]
enum Ending {
    Asked,
    Resolved(Resolution),
    OutOfSteps,
}

/// The loop. Whatever it returns, every call in the history has its result.
fn converse(
    model: impl StreamModel + Copy,
    tools: &ToolList<Tool>,
    history: &mut Vec<Message>,
    out: &mut impl Write,
) -> Result<Ending, BoxError> {
    for _ in 0..MAX_STEPS {
        let turn = tools.turn_with_answer::<Resolution>(&*history).system(SYSTEM).max_tokens(4096);
        let mut accepted = None;
        for event in turn.stream(model, TurnWatch::with_answer(Views::new())) {
            match event {
                Event::Progress(progress) => show(progress, out)?,
                Event::Restart(_) => writeln!(out, "\n  (starting again)")?,
                Event::Accepted(turn) => accepted = Some(turn),
                Event::Refused(refusal) => return Err(refusal.into()),
                Event::Failed(error) => return Err(error.into()),
            }
        }
        let accepted = accepted.ok_or("the stream ended early")?;
        history.extend(accepted.to_messages());
        let calls = match accepted.value {
            TurnOutcome::Said(_) => return Ok(Ending::Asked),
            TurnOutcome::Answered(resolution) => return Ok(Ending::Resolved(resolution)),
            TurnOutcome::Called { calls, .. } => calls,
        };
        let results = calls.into_iter().map(|call| match call {
            Ok(call) => call.result(call.tool.run()),
            Err(bad) => bad.result(),
        });
        history.push(Message::ToolResults(results.collect()));
    }
    Ok(Ending::OutOfSteps)
}

/// Prints one step of a stream. Control characters are left out, so that the model cannot drive the terminal.
fn show(progress: TurnProgress<Tool, PartialResolution>, out: &mut impl Write) -> std::io::Result<()> {
    let text = match progress {
        TurnProgress::Said(prose) => prose,
        TurnProgress::Called(call) => match call.get() {
            Ok(call) => format!("\n  + {}\n", call.name),
            Err(bad) => format!("\n  - {}: {}\n", bad.name, bad.rejection.faults()[0]),
        },
        // Each view holds the whole summary so far, so one dot stands for it.
        TurnProgress::Answer(_) => ".".to_owned(),
    };
    write!(out, "{}", text.replace(|c: char| c.is_control() && c != '\n', ""))?;
    out.flush()
}

/// Answers one message of the conversation that is kept in `file`.
fn respond(
    model: impl StreamModel + Copy,
    file: &Path,
    message: &str,
    out: &mut impl Write,
) -> Result<Ending, BoxError> {
    // Only staff may refund. The model is not told of the tool, and a call of it is never accepted.
    let tools = tools::all(Arc::new(Shop { orders: vec![7731, 7802] }))?.without(["refund"])?;
    let mut history = history::load(file)?;
    history.push(Message::user(message));
    let ending = converse(model, &tools, &mut history, out);
    // Tools may have run before an error, so the history is saved then too.
    history::save(file, &history)?;
    ending
}

fn chat(model: impl StreamModel + Copy, file: &Path, message: &str) -> Result<(), BoxError> {
    println!("> {message}");
    let ending = respond(model, file, message, &mut std::io::stdout())?;
    println!("\n{ending:?}\n");
    Ok(())
}

fn run() -> Result<(), BoxError> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => {
            let (model, folder) = (scripted::model(), tempfile::tempdir()?);
            let file = folder.path().join("history.json");
            scripted::CUSTOMER.iter().try_for_each(|message| chat(&model, &file, message))
        }
        [flag, provider, model, file, message] if flag == "--live" => {
            let client = Client::builder(Wire::new(provider.parse()?, model)).env().build()?;
            chat(&client, file.as_ref(), message)
        }
        _ => Err("usage: agent [--live PROVIDER MODEL HISTORY_FILE MESSAGE]".into()),
    }
}

fn main() -> std::process::ExitCode {
    run().map_or_else(|error| contract_examples::cli::fail(&*error), |()| std::process::ExitCode::SUCCESS)
}

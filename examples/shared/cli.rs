//! The command line of the `live` and `stream` examples.

use std::process::ExitCode;

use contract_core::exchange::{Ask, BoxError, Evidence};
use contract_core::http::Client;
use contract_core::provider::{Mode, Wire};
use contract_core::{Accepted, Contract, Error};

use crate::{Desk, Ticket};

const USAGE: &str = "usage: --provider anthropic|openai|openai-chat|openai-compatible|gemini --model NAME \
    [--mode native|tool|prompt] [--max-tokens N] [--temperature T] MESSAGE";

/// Reads the arguments, lets `send` run the request, and reports how that ended. The exit code is
/// 0 for an accepted ticket, 3 for a refusal and 1 for any other error.
pub fn main(send: impl FnOnce(Ask<Ticket, &Desk>, &Client) -> Result<Accepted<Ticket>, Error>) -> ExitCode {
    run(send).unwrap_or_else(|error| fail(&*error))
}

/// Prints an error with its causes.
pub fn fail(error: &dyn std::error::Error) -> ExitCode {
    let causes: String =
        std::iter::successors(error.source(), |&cause| cause.source()).map(|cause| format!(": {cause}")).collect();
    eprintln!("error: {error}{causes}");
    ExitCode::FAILURE
}

fn run(
    send: impl FnOnce(Ask<Ticket, &Desk>, &Client) -> Result<Accepted<Ticket>, Error>,
) -> Result<ExitCode, BoxError> {
    let Arguments { wire, max_tokens, temperature, message } = Arguments::parse()?;
    let client = Client::builder(wire).env().build()?;
    let desk = Desk::new(&message);
    let mut ask = Ticket::request(message).context(&desk).max_tokens(max_tokens);
    if let Some((key, value)) = temperature {
        ask = ask.option(key, value);
    }
    match send(ask, &client) {
        Ok(Accepted { value: Ticket { category, urgency, owner, quote }, evidence, .. }) => {
            println!("accepted\ncategory: {category:?}\nurgency:  {urgency}\nowner:    {owner}");
            println!(
                "quote:    {}",
                quote.map_or("none".to_owned(), |quote| format!("{:?} at bytes {:?}", quote.as_str(), quote.span()))
            );
            print_cost(&evidence);
            Ok(ExitCode::SUCCESS)
        }
        Err(Error::Refused(refusal)) => {
            println!("{refusal}\nreply: {:?}\n{}", refusal.rejection().raw(), refusal.rejection());
            print_cost(refusal.evidence());
            Ok(ExitCode::from(3))
        }
        Err(error) => Err(error.into()),
    }
}

fn print_cost(evidence: &Evidence) {
    let (calls, usage) = (evidence.attempts().len(), evidence.usage());
    println!("calls: {calls}, input tokens: {}, output tokens: {}", usage.input, usage.output);
}

struct Arguments {
    wire: Wire,
    max_tokens: u32,
    /// As an option of the provider's own. Recent hosted models refuse it, so it has no default.
    temperature: Option<(&'static str, serde_json::Value)>,
    message: String,
}

impl Arguments {
    fn parse() -> Result<Self, BoxError> {
        let (mut provider, mut model, mut mode, mut max_tokens, mut temperature, mut message) = Default::default();
        let mut arguments = std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
        while let Some(argument) = arguments.next() {
            let (name, inline) =
                argument.split_once('=').map_or((&*argument, None), |(name, value)| (name, Some(value.to_owned())));
            let slot: &mut Option<String> = match name {
                "--provider" => &mut provider,
                "--model" => &mut model,
                "--mode" => &mut mode,
                "--max-tokens" => &mut max_tokens,
                "--temperature" => &mut temperature,
                _ if argument.starts_with("--") || Option::is_some(&message) => return Err(USAGE.into()),
                _ => {
                    message = Some(argument);
                    continue;
                }
            };
            *slot = Some(inline.or_else(|| arguments.next()).ok_or(USAGE)?);
        }
        let (Some(provider), Some(model), Some(message)) = (provider, model, message) else { return Err(USAGE.into()) };
        let mode = match mode.as_deref() {
            None | Some("native") => Mode::Native,
            Some("tool") => Mode::Tool,
            Some("prompt") => Mode::Prompt,
            Some(_) => return Err(USAGE.into()),
        };
        let temperature =
            temperature.map(|text| text.parse::<f64>()).transpose().map_err(|_| USAGE)?.map(|value| match &*provider {
                "gemini" => ("generationConfig", serde_json::json!({ "temperature": value })),
                _ => ("temperature", value.into()),
            });
        // A hosted model needs room to think. A small local one needs stopping when it loops.
        let default_cap = if provider == "openai-compatible" { 512 } else { 4096 };
        let max_tokens = max_tokens.map_or(Ok(default_cap), |text| text.parse()).map_err(|_| USAGE)?;
        Ok(Self { wire: Wire::new(provider.parse()?, model).mode(mode), max_tokens, temperature, message })
    }
}

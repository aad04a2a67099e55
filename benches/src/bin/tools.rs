//! How many real tools load as a `Dynamic`, encode in a turn for each provider, and go strict.
//!
//! `tools FILE [--list]` reads JSON Lines, each an MCP tool with its `name`, `description` and `inputSchema`.
//! `--list` prints the body of each request with one tool.

use std::error::Error;

use contract_core::provider::{Dialect, Provider, Wire};
use contract_core::{Dynamic, ToolList};
use serde_json::Value;

const PROVIDERS: [(Provider, Dialect); 5] = [
    (Provider::Anthropic, Dialect::Anthropic),
    (Provider::OpenAi, Dialect::OpenAi),
    (Provider::OpenAiChat, Dialect::OpenAi),
    (Provider::OpenAiCompatible, Dialect::LlamaCpp),
    (Provider::Gemini, Dialect::Gemini),
];

fn load(line: &str) -> Result<Dynamic, Box<dyn Error>> {
    let mut tool: Value = serde_json::from_str(line)?;
    let schema = tool.get_mut("inputSchema").ok_or("there is no `inputSchema`")?.take();
    let contract = Dynamic::new(tool["name"].as_str().ok_or("there is no `name`")?, schema)?;
    Ok(match tool["description"].as_str() {
        Some(description) => contract.description(description),
        None => contract,
    })
}

/// The body of a turn that offers `tools`, and how many of them are strict.
fn encode(tools: &[Dynamic], provider: Provider, dialect: Dialect) -> Result<(String, usize), Box<dyn Error>> {
    let list = tools.iter().try_fold(ToolList::empty(), |list, tool| list.with_dynamic(tool, drop))?;
    let exchange = list.turn("Hello.").max_tokens(1024).start()?;
    let body = Wire::new(provider, "model").encode(exchange.request())?;
    let adapted = dialect.for_tools(exchange.request().wanted().definitions())?;
    Ok((body, adapted.iter().filter(|tool| tool.is_strict()).count()))
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: tools FILE [--list]")?;
    let list = std::env::args().any(|argument| argument == "--list");
    let text = std::fs::read_to_string(path)?;
    let lines = text.trim_start_matches('\u{feff}').lines().enumerate().filter(|(_, line)| !line.trim().is_empty());
    let loaded =
        lines.clone().map(|(index, line)| load(line).inspect_err(|error| eprintln!("line {}: {error}", index + 1)));
    let tools: Vec<_> = loaded.flatten().collect();
    println!("{} of {} tools load.\n", tools.len(), lines.count());

    println!("| Provider | Encoded alone | Strict alone | Encoded in sets of 20 | Strict in sets of 20 |");
    println!("|---|--:|--:|--:|--:|");
    for (provider, dialect) in PROVIDERS {
        let cells = [1, 20].map(|size| {
            let (mut encoded, mut strict) = (0, 0);
            for set in tools.chunks(size) {
                match encode(set, provider, dialect) {
                    Ok((body, count)) => {
                        (encoded, strict) = (encoded + set.len(), strict + count);
                        if list && size == 1 {
                            eprintln!("{provider:?} {} {body}", set[0].name());
                        }
                    }
                    Err(error) => eprintln!("{provider:?}, {} from {}: {error}", set.len(), set[0].name()),
                }
            }
            format!("{encoded} | {strict}")
        });
        println!("| {provider:?} | {} |", cells.join(" | "));
    }
    Ok(())
}

//! Lists the charges in text files of any length, as JSON Lines and as a page for a reviewer.
//!
//! `cargo run --features extract --example extract -- --provider anthropic --model NAME lease.txt`
//!
//! Without a provider it runs on a scripted model, and without files on a sample. To extract something else,
//! change [`Charge`], its record in `findings.rs` and its card in `page.html`.

mod files;
mod findings;
mod page;
mod scripted;
#[cfg(test)]
mod tests;

use std::io::{BufWriter, Write};
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::process::ExitCode;

use chrono::NaiveDate;
use clap::Parser;
use contract_core::exchange::{BoxError, Model};
use contract_core::http::Client;
use contract_core::provider::Provider;
use contract_core::{Contract, Quote, Source};
use indicatif::{ProgressBar, ProgressStyle};
use rust_decimal::Decimal;

use findings::{Document, causes};

/// A sum of money that the text asks someone to pay.
#[derive(Debug, Contract)]
#[contract(context(Source))]
#[contract(example(
    input = "The course lasts 12 weeks. Tuition is $1,320.00, payable by 5 May 2026.",
    reply = r#"{"evidence": "Tuition is $1,320.00, payable by 5 May 2026", "label": "Tuition",
        "amount": 1320.00, "due": "2026-05-05"}"#
))]
#[contract(example(
    input = "Lockers are on floor 2. A lost badge costs $8.",
    reply = r#"{"evidence": "A lost badge costs $8", "label": "Lost badge", "amount": 8, "due": null}"#
))]
struct Charge {
    /// The words that name the charge, its amount and any due date.
    #[contract(quote_from(ctx))]
    evidence: Quote,
    /// What it is for, in a few words.
    #[contract(non_empty)]
    label: String,
    #[contract(stated_in(evidence))]
    amount: Decimal,
    /// Null unless the evidence gives a day, a month and a year.
    #[contract(stated_in(evidence))]
    due: Option<NaiveDate>,
}

/// Lists the charges in text files, as JSON Lines and as a page for a reviewer.
#[derive(Parser)]
#[command(name = "extract", after_help = "The exit code is 1 if a file, or a part of one, stayed unread.")]
struct Options {
    /// UTF-8 text, in which a form feed starts a page [default: a sample lease]
    files: Vec<PathBuf>,
    /// anthropic, openai, gemini, openai-compatible, ... Its usual environment variables give the key and URL
    /// [default: a scripted model]
    #[arg(long, requires = "model")]
    provider: Option<Provider>,
    /// The provider's name for the model
    #[arg(long, requires = "provider")]
    model: Option<String>,
    /// The most characters in one request
    #[arg(long, value_name = "CHARS", default_value = "8000")]
    window: NonZeroUsize,
    /// How many requests run at a time
    #[arg(long, value_name = "N", default_value = "4")]
    concurrency: NonZeroUsize,
    /// The most tokens in one reply
    #[arg(long, value_name = "N", default_value = "4096")]
    max_tokens: NonZeroU32,
    /// Where to write a line for each charge, rejected item, gap and unreadable file
    #[arg(long, value_name = "PATH", default_value = "charges.jsonl")]
    jsonl: PathBuf,
    /// Where to write the page
    #[arg(long, value_name = "PATH", default_value = "charges.html")]
    html: PathBuf,
    /// Replace outputs that exist. An input is never replaced
    #[arg(long)]
    force: bool,
}

fn main() -> ExitCode {
    start(Options::parse()).unwrap_or_else(|error| {
        eprintln!("error: {}", causes(&*error));
        ExitCode::FAILURE
    })
}

fn start(mut options: Options) -> Result<ExitCode, BoxError> {
    if options.files.is_empty() {
        options.files.push(contract_examples::data("lease.txt"));
    }
    if let (Some(provider), Some(model)) = (options.provider, &options.model) {
        return run(&options, Client::from_env(provider, model)?);
    }
    eprintln!("{}", scripted::NOTICE);
    run(&options, scripted::model)
}

fn run(options: &Options, model: impl Model + Clone + Send) -> Result<ExitCode, BoxError> {
    // Before any call, so that a bad path costs no tokens.
    let [jsonl, mut html] = files::create([&options.jsonl, &options.html], &options.files, options.force)?;
    let (mut jsonl, mut documents) = (BufWriter::new(jsonl), Vec::new());
    for path in &options.files {
        let name = path.display().to_string();
        let document = match files::read(path) {
            Ok(text) => extract(name, Source::new(text), options, model.clone())?,
            Err(error) => Document::unreadable(name, &error),
        };
        eprintln!("{document}");
        document.write_lines(&mut jsonl, options.model.as_deref().unwrap_or("scripted"))?;
        documents.push(document);
    }
    html.write_all(page::render(&documents, options.model.as_deref())?.as_bytes())?;
    eprintln!("wrote {} and {}", options.jsonl.display(), options.html.display());
    Ok(if documents.iter().all(Document::is_complete) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn extract(
    name: String,
    source: Source,
    options: &Options,
    model: impl Model + Clone + Send,
) -> Result<Document, BoxError> {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len} windows, {msg} tokens")?;
    let bar = ProgressBar::no_length().with_style(style).with_prefix(name.clone());
    let outcome = Charge::extract(&source)
        .window(options.window.get())
        .max_tokens(options.max_tokens.get())
        .concurrency(options.concurrency.get())
        .progress(|progress| {
            bar.set_length(progress.total as u64);
            bar.set_position(progress.done as u64);
            bar.set_message(progress.usage.input.saturating_add(progress.usage.output).to_string());
        })
        .run(model);
    bar.finish_and_clear();
    Ok(match outcome {
        Ok(found) => Document::new(name, source, &found, &[]),
        Err(incomplete) => Document::new(name, source, &incomplete.found, &incomplete.gaps),
    })
}

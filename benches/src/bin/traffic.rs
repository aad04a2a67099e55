//! How many recorded responses of each vendor are read right.
//!
//! `traffic FILE [--list]` reads JSON Lines. Each has the `host` that answered, its format as `provider`, the `status`,
//! whether it is a `stream`, the `body` (in `base64` if that is true), and the reading to `want`: `text`, `calls`,
//! `stop` and `usage`; or the kind of `error`; or `bad_generation`, for an error that holds the model's attempt.

use std::collections::BTreeMap;
use std::error::Error;

use base64::prelude::{BASE64_STANDARD, Engine};
use contract_core::provider::{ProviderError, Wire};
use contract_core::stream::Delta;
use contract_core::{Contract, Reply, Request};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Contract)]
struct Anything {}

#[derive(Deserialize)]
struct Recording {
    host: String,
    provider: String,
    status: u16,
    stream: bool,
    base64: bool,
    body: String,
    want: Value,
}

/// A part of a host's name, and the vendor that it tells. The first that fits wins.
const VENDORS: [(&str, &str); 20] = [
    ("azure", "azure"),
    ("aiplatform", "vertex"),
    ("bedrock", "bedrock"),
    ("anthropic", "anthropic"),
    ("google", "gemini"),
    ("gemini", "gemini"),
    ("openrouter", "openrouter"),
    ("groq", "groq"),
    ("mistralrs", "other"),
    ("mistral", "mistral"),
    ("deepseek", "deepseek"),
    ("x.ai", "xai"),
    ("xai", "xai"),
    ("together", "together"),
    ("cerebras", "cerebras"),
    ("ollama", "ollama"),
    ("vllm", "vllm"),
    ("llamacpp", "llama.cpp"),
    ("compatible", "other"),
    ("openai", "openai"),
];

impl Recording {
    fn vendor(&self) -> &'static str {
        let host = self.host.to_lowercase();
        VENDORS.iter().find(|(part, _)| host.contains(part)).map_or("other", |(_, vendor)| vendor)
    }

    /// The vendor's own wire, if it has one in the recording's format.
    fn wire(&self) -> Result<Wire, ProviderError> {
        let action = |wire: &Wire| wire.path().split('?').next()?.rsplit(['/', ':']).next().map(str::to_owned);
        let general = Wire::new(self.provider.parse()?, "model");
        let names = [self.vendor().to_owned(), format!("{}-chat", self.vendor())];
        let mut named = names.iter().filter_map(|name| Some(Wire::new(name.parse().ok()?, "model")));
        Ok(named.find(|wire| action(wire) == action(&general)).unwrap_or(general))
    }

    fn read(&self, request: &Request) -> Result<Result<Reply, ProviderError>, Box<dyn Error>> {
        let wire = self.wire()?;
        let body = if self.base64 { BASE64_STANDARD.decode(&self.body)? } else { self.body.clone().into_bytes() };
        if !self.stream || self.status >= 300 {
            return Ok(wire.decode(request, self.status, &body));
        }
        let mut reader = wire.stream_reader(request);
        let mut items: Vec<_> = body.chunks(61).flat_map(|chunk| reader.push(chunk)).collect();
        items.extend(reader.finish());
        match items.pop() {
            Some(Ok(Delta::Done(reply))) => Ok(Ok(reply)),
            Some(Err(error)) => Ok(Err(error)),
            _ => Err("a stream ended with neither a reply nor an error".into()),
        }
    }
}

/// A reading, in the form of `want`.
fn reading(read: &Result<Reply, ProviderError>) -> Value {
    let reply = match read {
        Ok(reply) => reply,
        Err(error) => return json!({ "error": format!("{:?}", error.kind()) }),
    };
    let arguments = |text: &str| text.parse().unwrap_or_else(|_| Value::from(text));
    json!({
        "text": reply.text(),
        "calls": reply.calls().iter().map(|call| json!([call.name, arguments(&call.arguments)])).collect::<Value>(),
        "stop": format!("{:?}", reply.stop().class()).to_lowercase(),
        "usage": [reply.usage().input, reply.usage().output],
        "bad_generation": !reply.raw().is_empty(),
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: traffic FILE [--list]")?;
    let list = std::env::args().any(|argument| argument == "--list");
    let exchange = Anything::request("?").start()?;
    let mut counts = BTreeMap::<_, (u32, u32)>::new();
    let file = std::fs::read_to_string(path)?;
    for (index, line) in
        file.trim_start_matches('\u{feff}').lines().enumerate().filter(|(_, line)| !line.trim().is_empty())
    {
        let recording: Recording =
            serde_json::from_str(line).map_err(|error| format!("line {}: {error}", index + 1))?;
        let read = recording.read(exchange.request())?;
        let got = reading(&read);
        let want = recording.want.as_object().filter(|want| !want.is_empty()).ok_or("a line's `want` is empty")?;
        let miss = want.iter().find(|&(key, wanted)| got[key] != *wanted);
        if let Some((key, wanted)) = miss.filter(|_| list) {
            let got = read.map_or_else(|error| format!("{error:?}"), |_| got[key].to_string());
            let (line, wanted) = (index + 1, wanted.to_string());
            eprintln!(
                "line {line}: {} as {}: {key}: want {wanted:.120}, got {got:.120}",
                recording.host, recording.provider
            );
        }
        let (right, all) = counts.entry(recording.vendor()).or_default();
        *right += u32::from(miss.is_none());
        *all += 1;
    }
    let total = counts.values().fold((0, 0), |sum, count| (sum.0 + count.0, sum.1 + count.1));
    println!("| Vendor | Read right | Responses |\n|---|--:|--:|");
    for (vendor, (right, all)) in counts.into_iter().chain([("all", total)]) {
        println!("| {vendor} | {right} | {all} |");
    }
    Ok(())
}

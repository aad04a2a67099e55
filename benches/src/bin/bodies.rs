//! Writes our request bodies for every provider and mode, for `python/sdk_types.py` to hold to the official types.
//!
//! `bodies FILE` writes JSON Lines, each with the `provider`, the `case`, the `path` and the `body`.

use std::error::Error;
use std::io::Write;

use contract_core::exchange::{Part, ToolResult};
use contract_core::provider::{Mode, Provider, ProviderError, Wire};
use contract_core::{Contract, Message, Reply, Request, ToolList, Tools};
use serde_json::{Value, json};

const PROVIDERS: &str = "anthropic openai openai-chat openai-compatible gemini bedrock vertex azure \
    openrouter groq mistral deepseek xai together cerebras ollama vllm llama.cpp";

/// Rate the product.
#[derive(Contract)]
#[contract(name = "rate")]
#[allow(dead_code, reason = "only its schema is used")]
struct Rating {
    /// Five is best.
    #[contract(range(min = 1, max = 5))]
    stars: u8,
    remark: Option<String>,
}

/// Ask a person.
#[derive(Contract)]
struct Escalate {}

#[derive(Tools)]
#[allow(dead_code, reason = "only its schema is used")]
enum Action {
    Rate(Rating),
    Escalate(Escalate),
}

/// A response in the wire's format, with reasoning, whose answer breaks the contract.
fn bad_response(wire: &Wire, as_call: bool) -> Value {
    let (path, input) = (wire.path(), json!({ "stars": 9, "remark": null }));
    let text = input.to_string();
    let either = |call: Value, said: Value| if as_call { call } else { said };
    if path.contains("/messages") {
        let call = json!({ "type": "tool_use", "id": "toolu_1", "name": "rate", "input": input });
        let thought = json!({ "type": "thinking", "thinking": "Hm.", "signature": "c2ln" });
        json!({ "content": [thought, either(call, json!({ "type": "text", "text": text }))], "stop_reason": "end_turn" })
    } else if path.contains("/responses") {
        let call =
            json!({ "type": "function_call", "id": "fc_1", "call_id": "call_1", "name": "rate", "arguments": text });
        let content = json!([{ "type": "output_text", "text": text, "annotations": [] }]);
        let said =
            json!({ "type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": content });
        let thought = json!({ "type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "c2ln" });
        json!({ "status": "completed", "output": [thought, either(call, said)] })
    } else if path.contains(":generateContent") {
        let mut part = either(json!({ "functionCall": { "name": "rate", "args": input } }), json!({ "text": text }));
        part["thoughtSignature"] = "c2ln".into();
        json!({ "candidates": [{ "content": { "role": "model", "parts": [part] }, "finishReason": "STOP" }] })
    } else if path.contains("/converse") {
        let call =
            json!({ "toolUse": { "toolUseId": "tooluse_1", "name": "rate", "input": input, "type": "tool_use" } });
        let thought = json!({ "reasoningContent": { "reasoningText": { "text": "Hm.", "signature": "c2ln" } } });
        json!({ "output": { "message": { "content": [thought, either(call, json!({ "text": text }))] } }, "stopReason": "end_turn" })
    } else {
        let call =
            json!({ "id": "functions.rate:0", "type": "function", "function": { "name": "rate", "arguments": text } });
        let message = either(
            json!({ "role": "assistant", "tool_calls": [call] }),
            json!({ "role": "assistant", "content": text }),
        );
        json!({ "choices": [{ "message": message, "finish_reason": "stop" }] })
    }
}

fn bad_reply(wire: &Wire, request: &Request, as_call: bool) -> Result<Reply, ProviderError> {
    wire.decode(request, 200, bad_response(wire, as_call).to_string().as_bytes())
}

/// The requests to write for one wire, by name.
fn cases(wire: &Wire, mode: Mode, scheme: &str) -> Result<Vec<(String, Request)>, Box<dyn Error>> {
    let first = |history: &[Message]| Rating::request(history).start().map(|exchange| exchange.request().clone());
    let mut cases = Vec::new();
    let model = |request: &Request| {
        cases.push((if cases.is_empty() { "first" } else { "repair" }.to_owned(), request.clone()));
        bad_reply(wire, request, mode == Mode::Tool)
    };
    if Rating::request("Good, but late.").max_tokens(500).run(model).is_ok() || cases.len() < 2 {
        return Err("the bad reply was not repaired".into());
    }
    let files = vec!["Rate it.".into(), Part::image("image/png", *b"png"), Part::pdf(*b"pdf")];
    cases.push(("files".into(), first(&[Message::User(files)])?));
    let urls = vec![
        Part::image_url(format!("{scheme}://files.example/a.png")),
        Part::pdf_url(format!("{scheme}://files.example/a.pdf")),
    ];
    cases.push(("urls".into(), first(&[Message::User(urls)])?));
    cases.push(("tools".into(), Action::request_many("Good, but late.").start()?.request().clone()));
    for origin in [Provider::Anthropic, Provider::OpenAi, Provider::OpenAiChat, Provider::Gemini, Provider::Bedrock] {
        let reply = bad_reply(&Wire::new(origin, "model"), &cases[0].1, true)?;
        let results = reply.calls().iter().map(|call| ToolResult::new(&call.id, &call.name, "Too many.").error());
        let history = [
            Message::user("Rate it."),
            reply.to_message(),
            Message::ToolResults(results.collect()),
            Message::user("Again."),
        ];
        cases.push((format!("history from {origin:?}"), first(&history)?));
        let turn = ToolList::<Action>::new()?.turn(history).start()?;
        cases.push((format!("turn from {origin:?}"), turn.request().clone()));
    }
    Ok(cases)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut file = std::fs::File::create(std::env::args().nth(1).ok_or("usage: bodies FILE")?)?;
    for name in PROVIDERS.split_whitespace() {
        let Ok(provider) = name.parse().inspect_err(|_| eprintln!("{name} is not a provider")) else { continue };
        let (models, scheme): (&[_], _) = match provider {
            Provider::Bedrock => (&["anthropic.claude-haiku-4-5", "amazon.nova-pro", "meta.llama4"], "s3"),
            _ => (&["model"], "https"),
        };
        for (model, mode) in
            models.iter().flat_map(|model| [Mode::Native, Mode::Tool, Mode::Prompt].map(|mode| (model, mode)))
        {
            let wire = Wire::new(provider, *model).mode(mode);
            for (case, request) in cases(&wire, mode, scheme)? {
                let cached = wire.clone().cache_prompt();
                for (form, body) in
                    [("whole", wire.encode(&request)), ("streamed and cached", cached.encode_stream(&request))]
                {
                    let case = format!("{model}, {mode:?}, {case}, {form}");
                    let line = match body {
                        Ok(body) => {
                            json!({ "provider": name, "case": case, "path": wire.path(), "body": body.parse::<Value>()? })
                        }
                        Err(error) => json!({ "provider": name, "case": case, "not_sent": error.to_string() }),
                    };
                    writeln!(file, "{line}")?;
                }
            }
        }
    }
    Ok(())
}

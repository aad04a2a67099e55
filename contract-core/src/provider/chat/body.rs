//! Writing a request.

use schemars::Schema;
use schemars::transform::{RecursiveTransform, Transform};
use serde_json::{Value, json};

use super::vendors::Output;
use super::{Chat, NAME, messages};
use crate::provider::ProviderError;
use crate::provider::format::{Body, NamedSchema, Plan};
use crate::schema::Edit;
use crate::schema::phrase::phrase;

pub fn write(mut plan: Plan<'_>, server: &Chat) -> Result<Body, ProviderError> {
    let mut body = Body::new(NAME, "messages");
    body.set("model", plan.model);
    body.set(server.max_tokens_key, plan.max_tokens);
    body.set("store", server.takes("store").then_some(false));
    if plan.stream {
        body.set("stream", true);
        body.set("stream_options", server.takes("stream_options").then(|| json!({ "include_usage": true })));
    }
    match (&plan.output, server.output) {
        (None, _) => {}
        (Some(contract), Output::SchemaWithout(keywords)) => {
            let write = || response_format(contract, keywords, server);
            body.set_written("response_format", contract.written((keywords, server.checks_strict), write));
        }
        (Some(contract), Output::Object) => {
            body.set("response_format", json!({ "type": "json_object" }));
            // The caller's prompt may name neither the keys nor JSON, and the server insists on that word.
            if plan.has_own_prompt {
                let shape = format!("Reply with only a JSON object that follows this schema: {}", contract.schema());
                plan.system = Some(plan.system.take().map(|system| system + "\n\n").unwrap_or_default() + &shape);
            }
        }
    }
    if !plan.tools.is_empty() {
        let settings = (server.output, server.takes("strict"), server.checks_strict);
        let tools = Vec::from_iter(plan.tools.iter().map(|tool| tool.written(settings, || function(tool, server))));
        body.set_written("tools", format!("[{}]", tools.join(",")).into());
        body.set("tool_choice", if plan.must_call { server.must_call } else { "auto" });
        body.set("parallel_tool_calls", server.takes("parallel_tool_calls").then_some(plan.parallel_calls));
    }
    messages::write(plan, server, &mut body)?;
    Ok(body)
}

fn response_format(contract: &NamedSchema<'_>, without: &[&str], server: &Chat) -> Value {
    let schema = visit(contract, |schema| without.iter().for_each(|keyword| drop(schema.take(keyword))));
    let named = json!({ "name": contract.name(), "strict": is_strict(contract, server), "schema": schema });
    json!({ "type": "json_schema", "json_schema": named })
}

fn function(tool: &NamedSchema<'_>, server: &Chat) -> Value {
    let mut function = tool.declaration("parameters");
    if let (Output::SchemaWithout(keywords), Ok(schema)) =
        (server.output, <&mut Schema>::try_from(&mut function["parameters"]))
    {
        RecursiveTransform(|schema: &mut Schema| put_in_words(schema, keywords)).transform(schema);
    }
    if server.takes("strict") {
        function["strict"] = is_strict(tool, server).into();
    }
    json!({ "type": "function", "function": function })
}

fn is_strict(contract: &NamedSchema<'_>, server: &Chat) -> bool {
    let mut is_valid = true;
    if server.checks_strict {
        visit(contract, |schema| is_valid &= is_closed(schema.as_value()));
    }
    contract.is_strict() && is_valid
}

/// Whether a schema says what its value is and, of an object, requires every key and allows no other.
fn is_closed(schema: &Value) -> bool {
    let is_object =
        schema["type"] == "object" || schema["type"].as_array().is_some_and(|all| all.contains(&json!("object")));
    if is_object {
        let keys = schema["properties"].as_object().map_or(0, |keys| keys.len());
        return schema["additionalProperties"] == false && schema["required"].as_array().map_or(0, Vec::len) == keys;
    }
    *schema == false || ["type", "anyOf", "$ref", "enum", "const"].iter().any(|keyword| schema.get(keyword).is_some())
}

/// For a tool, whose limits no prompt states.
fn put_in_words(schema: &mut Schema, keywords: &[&str]) {
    let words: Vec<_> = keywords.iter().filter_map(|keyword| phrase(keyword, &schema.take(keyword)?)).collect();
    if !words.is_empty() {
        schema.note(&format!("Must be {}.", words.join(", ")));
    }
}

/// The contract's schema, after `each` has had it and every schema in it.
fn visit(contract: &NamedSchema<'_>, each: impl FnMut(&mut Schema)) -> Value {
    let mut schema = Schema::try_from(contract.schema()).unwrap_or_default();
    RecursiveTransform(each).transform(&mut schema);
    schema.into()
}

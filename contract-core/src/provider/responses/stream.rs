//! Reading a response's events.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::{RawValue, to_raw_value};

use super::reply::{Item, read_with};
use crate::exchange::Unfinished;
use crate::model::Reply;
use crate::provider::ProviderError;
use crate::provider::format::reply::{parse, unless_error};
use crate::provider::format::sse::Events;
use crate::provider::format::{Flow, Sink};

/// The last event holds the whole response, though some servers leave its items out.
#[derive(Default)]
pub struct Response {
    in_commentary: bool,
    finished: Vec<Box<RawValue>>,
    /// The bytes counted for items that have yet to finish.
    counted: usize,
    reply: Option<Reply>,
}

#[derive(Deserialize)]
struct Event<'a> {
    r#type: Option<String>,
    #[serde(borrow)]
    item: Option<&'a RawValue>,
    #[serde(borrow)]
    delta: Option<&'a RawValue>,
    #[serde(borrow)]
    response: Option<&'a RawValue>,
    error: Option<IgnoredAny>,
}

impl Events for Response {
    const NAMES: &[&str] = &[
        "response.output_",
        "response.function_call_",
        "response.completed",
        "response.incomplete",
        "response.failed",
    ];

    fn read(&mut self, data: &str, sink: &mut Sink) -> Result<Flow, ProviderError> {
        let event: Event<'_> = parse(data)?;
        unless_error(event.error, data)?;
        let added = event.delta.map_or(0, |delta| delta.get().len().saturating_sub(r#""""#.len()));
        sink.size += added;
        self.counted += added;
        let delta = || parse::<String>(event.delta.map_or(r#""""#, RawValue::get));
        match (event.r#type.as_deref().unwrap_or_default(), event.item) {
            ("response.output_item.added", Some(item)) => {
                sink.size += data.len();
                self.counted += data.len();
                let item: Item<'_> = parse(item.get())?;
                self.in_commentary = !item.is_answer();
                if let Some(call) = item.call()? {
                    sink.call(&call.id, &call.name);
                }
            }
            ("response.output_item.done", Some(item)) => {
                let known = self.counted.min(item.get().len());
                self.counted -= known;
                sink.size += item.get().len() - known;
                self.finished.push(item.to_owned());
            }
            ("response.output_text.delta", _) if !self.in_commentary => sink.text(&delta()?),
            ("response.output_text.delta", _) => sink.prose(&delta()?),
            ("response.function_call_arguments.delta", _) => sink.arguments(&delta()?),
            ("response.completed" | "response.incomplete" | "response.failed", _) => {
                let finished = (!self.finished.is_empty()).then(|| to_raw_value(&self.finished)).transpose()?;
                let mut reply = read_with(event.response.map_or("{}", RawValue::get), finished.as_deref());
                // The text has been passed on already, and would otherwise count as a second attempt.
                if let Some(Unfinished(failed)) = reply.as_mut().err().and_then(|error| error.0.unfinished.take()) {
                    sink.usage(failed.usage);
                    sink.stop(&failed.stop);
                }
                self.reply = Some(reply?);
                return Ok(Flow::End);
            }
            ("error", _) => return Err(ProviderError::from_body(200, data.as_bytes())),
            _ => {}
        }
        Ok(Flow::More)
    }

    fn finish(self) -> Result<Reply, ProviderError> {
        self.reply.ok_or_else(ProviderError::cut_off)
    }
}

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::{Events, Flow, Out, cut_off};
use crate::exchange::{Reply, Unfinished};
use crate::provider::ProviderError;
use crate::provider::wire::responses::{Item, read};
use crate::provider::wire::{parse, unless_error};

/// The last event holds the whole response, so nothing needs putting together.
#[derive(Default)]
pub struct Response {
    in_commentary: bool,
    reply: Option<Reply>,
}

#[derive(Deserialize)]
struct Event<'a> {
    r#type: Option<String>,
    #[serde(borrow)]
    item: Option<Item<'a>>,
    #[serde(borrow)]
    delta: Option<&'a RawValue>,
    #[serde(borrow)]
    response: Option<&'a RawValue>,
    error: Option<IgnoredAny>,
}

impl Events for Response {
    fn read(&mut self, data: &str, out: &mut Out) -> Result<Flow, ProviderError> {
        let event: Event<'_> = parse(data)?;
        unless_error(event.error, data)?;
        out.held += event.delta.map_or(0, |delta| delta.get().len().saturating_sub(r#""""#.len()));
        let delta = || parse::<String>(event.delta.map_or(r#""""#, RawValue::get));
        match (event.r#type.as_deref().unwrap_or_default(), &event.item) {
            ("response.output_item.added", Some(item)) => {
                out.held += data.len();
                self.in_commentary = !item.is_answer();
                if let Some(call) = item.call()? {
                    out.new_call(&call.id, &call.name);
                }
            }
            ("response.output_text.delta", _) if !self.in_commentary => out.text(&delta()?),
            ("response.function_call_arguments.delta", _) => out.arguments(&delta()?),
            ("response.completed" | "response.incomplete" | "response.failed", _) => {
                let mut reply = read(event.response.map_or("{}", RawValue::get));
                // The text has been passed on already, and would otherwise count as a second attempt.
                if let Some(Unfinished(failed)) = reply.as_mut().err().and_then(|error| error.0.unfinished.take()) {
                    out.usage(failed.usage);
                    out.stop(&failed.stop);
                }
                self.reply = Some(reply?);
                return Ok(Flow::End);
            }
            ("error", _) => return Err(ProviderError::from_body(200, data.as_bytes())),
            _ => {}
        }
        Ok(Flow::More)
    }

    fn finish(self: Box<Self>) -> Result<Reply, ProviderError> {
        self.reply.ok_or_else(cut_off)
    }
}

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Events, Flow, Out, cut_off};
use crate::exchange::Reply;
use crate::provider::ProviderError;
use crate::provider::wire::parse;
use crate::provider::wire::responses::{Item, read};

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
}

impl Events for Response {
    fn read(&mut self, data: &str, out: &mut Out) -> Result<Flow, ProviderError> {
        let event: Event<'_> = parse(data)?;
        let delta = || parse::<String>(event.delta.map_or(r#""""#, RawValue::get));
        match (event.r#type.as_deref().unwrap_or("error"), &event.item) {
            ("response.output_item.added", Some(item)) => {
                self.in_commentary = !item.is_answer();
                if let Some(call) = item.call()? {
                    out.new_call(&call.id, &call.name);
                }
            }
            ("response.output_text.delta", _) if !self.in_commentary => out.text(&delta()?),
            ("response.function_call_arguments.delta", _) => out.arguments(&delta()?),
            ("response.completed" | "response.incomplete" | "response.failed", _) => {
                self.reply = Some(read(event.response.map_or("{}", RawValue::get))?);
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

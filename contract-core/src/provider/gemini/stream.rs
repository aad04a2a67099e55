//! Reading a response's events.

use super::reply::ReplyBuilder;
use crate::model::Reply;
use crate::provider::ProviderError;
use crate::provider::format::sse::Events;
use crate::provider::format::{Flow, Sink};

/// Each event is a whole response with the parts that are new, and the stream ends by closing.
impl Events for ReplyBuilder {
    fn read(&mut self, data: &str, sink: &mut Sink) -> Result<Flow, ProviderError> {
        let (text, calls) = (self.reply.text().len(), self.reply.calls().len());
        sink.size += self.add(data)?;
        sink.usage(self.reply.usage);
        sink.stop(&self.stop());
        sink.text(self.reply.text().get(text..).unwrap_or_default());
        for call in self.reply.calls().iter().skip(calls) {
            sink.call(&call.id, &call.name);
            sink.arguments(&call.arguments);
        }
        Ok(Flow::More)
    }

    fn finish(self) -> Result<Reply, ProviderError> {
        Ok(self.build())
    }
}

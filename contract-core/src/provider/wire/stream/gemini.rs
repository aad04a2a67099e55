use super::{Events, Flow, Out};
use crate::exchange::Reply;
use crate::provider::ProviderError;
use crate::provider::wire::gemini::Gathered;

/// Each event is a whole response with the parts that are new, and the stream ends by closing.
impl Events for Gathered {
    fn read(&mut self, data: &str, out: &mut Out) -> Result<Flow, ProviderError> {
        let (text, calls) = (self.reply.text().len(), self.reply.calls().len());
        out.held += self.add(data)?;
        out.usage(self.reply.usage);
        out.stop(&self.stop());
        out.text(self.reply.text().get(text..).unwrap_or_default());
        for call in self.reply.calls().iter().skip(calls) {
            out.new_call(&call.id, &call.name);
            out.arguments(&call.arguments);
        }
        Ok(Flow::More)
    }

    fn finish(self: Box<Self>) -> Result<Reply, ProviderError> {
        Ok((*self).finish())
    }
}

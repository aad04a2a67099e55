//! Putting a message together from the frames of an AWS event stream.

use std::collections::BTreeMap;

use aws_smithy_eventstream::frame::{DecodedFrame, MessageFrameDecoder};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;

use super::reply::{Block, Tokens, ToolUse, assemble};
use crate::model::{Reply, Usage};
use crate::provider::ProviderError;
use crate::provider::format::{Flow, Sink, StreamDecoder, base64};
use crate::report::Stop;

#[derive(Default)]
pub struct Frames {
    framing: MessageFrameDecoder,
    /// The start of a frame whose end has yet to come.
    pending: Vec<u8>,
    blocks: BTreeMap<u64, Block>,
    /// Each block's encrypted reasoning. Its pieces are joined as bytes, since each has base64's padding.
    redacted: BTreeMap<u64, Vec<u8>>,
    latest_call: Option<u64>,
    stop: Stop,
    usage: Option<Usage>,
}

/// The fields of all the events that we read. No two events use one name differently.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Event {
    #[serde(default)]
    content_block_index: u64,
    start: Option<Block>,
    delta: Option<Piece>,
    stop_reason: Option<String>,
    usage: Option<Tokens>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Piece {
    text: Option<String>,
    tool_use: Option<InputPiece>,
    reasoning_content: Option<ReasoningPiece>,
}

#[derive(Deserialize)]
struct InputPiece {
    #[serde(default)]
    input: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ReasoningPiece {
    text: String,
    signature: String,
    redacted_content: Option<String>,
}

impl StreamDecoder for Frames {
    fn push(&mut self, bytes: &[u8], sink: &mut Sink) -> Result<Flow, ProviderError> {
        let mut pending = std::mem::take(&mut self.pending);
        pending.extend_from_slice(bytes);
        let (mut rest, mut flow) = (&pending[..], Flow::More);
        while flow == Flow::More {
            let frame = self.framing.decode_frame(&mut rest).map_err(ProviderError::unreadable)?;
            let DecodedFrame::Complete(frame) = frame else { break };
            let header = |name: &str| {
                let header = frame.headers().iter().find(|header| header.name().as_str() == name)?;
                Some(header.value().as_string().ok()?.as_str())
            };
            flow = match (header(":message-type"), header(":event-type")) {
                (Some("event"), Some(name)) => self.read(name, frame.payload(), sink)?,
                (Some("exception"), _) => return Err(exception(header(":exception-type"), frame.payload())),
                (Some("error"), _) => {
                    return Err(exception(header(":error-code"), header(":error-message").unwrap_or("").as_bytes()));
                }
                _ => return Err(ProviderError::unreadable("a frame has no type")),
            };
        }
        // A frame can be a hundred times its text, so once it is read only what it adds is counted.
        let consumed = pending.len() - rest.len();
        sink.size -= consumed;
        pending.drain(..consumed);
        self.pending = pending;
        Ok(flow)
    }

    fn finish(mut self: Box<Self>) -> Result<Reply, ProviderError> {
        for (index, data) in &self.redacted {
            let reasoning = self.blocks.entry(*index).or_default().reasoning_content.get_or_insert_default();
            reasoning.redacted_content = Some(base64(data));
        }
        Ok(assemble(self.blocks.into_values(), self.stop, self.usage))
    }
}

impl Frames {
    fn read(&mut self, name: &str, payload: &[u8], sink: &mut Sink) -> Result<Flow, ProviderError> {
        if !matches!(name, "contentBlockStart" | "contentBlockDelta" | "messageStop" | "metadata") {
            return Ok(Flow::More);
        }
        let event: Event = serde_json::from_slice(payload)?;
        let (index, blocks) = (event.content_block_index, self.blocks.len());
        if let Some(tool) = event.start.and_then(|start| start.tool_use) {
            sink.size += payload.len();
            self.start(index, tool, sink)?;
        }
        if let Some(piece) = event.delta {
            self.extend(index, piece, sink)?;
        }
        sink.size += (self.blocks.len() - blocks) * size_of::<Block>();
        self.stop.update(event.stop_reason.into());
        sink.stop(&self.stop);
        if let Some(tokens) = event.usage {
            sink.usage(*self.usage.insert(tokens.into()));
        }
        // The tokens come after the stop reason.
        Ok(if self.usage.is_some() && self.stop != Stop::default() { Flow::End } else { Flow::More })
    }

    fn start(&mut self, index: u64, tool: ToolUse, sink: &mut Sink) -> Result<(), ProviderError> {
        if tool.is_call() {
            self.latest_call = Some(index);
            sink.call(&tool.tool_use_id, &tool.name);
        }
        match self.blocks.entry(index).or_default().tool_use.replace(tool) {
            Some(_) => Err(ProviderError::unreadable("two calls have one index")),
            None => Ok(()),
        }
    }

    fn extend(&mut self, index: u64, piece: Piece, sink: &mut Sink) -> Result<(), ProviderError> {
        let block = self.blocks.entry(index).or_default();
        if let Some(text) = piece.text {
            block.text.get_or_insert_default().push_str(&text);
            sink.size += text.len();
            sink.text(&text);
        }
        if let Some(InputPiece { input }) = piece.tool_use {
            let tool = block.tool_use.as_mut().ok_or_else(|| ProviderError::unreadable("arguments have no call"))?;
            tool.input += &input;
            sink.size += input.len();
            if self.latest_call == Some(index) {
                sink.arguments(&input);
            }
        }
        if let Some(ReasoningPiece { text, signature, redacted_content }) = piece.reasoning_content {
            let thought = block.reasoning_content.get_or_insert_default().reasoning_text.get_or_insert_default();
            thought.text += &text;
            thought.signature.get_or_insert_default().push_str(&signature);
            sink.size += text.len() + signature.len();
            if let Some(data) = redacted_content {
                sink.size += data.len();
                let joined = self.redacted.entry(index).or_default();
                BASE64_STANDARD.decode_vec(data, joined).map_err(ProviderError::unreadable)?;
            }
        }
        Ok(())
    }
}

/// An exception is read as the response that it would have been before the stream began.
fn exception(name: Option<&str>, payload: &[u8]) -> ProviderError {
    let status = match name {
        Some("validationException") => 400,
        Some("throttlingException") => 429,
        _ => 500,
    };
    let mut error = ProviderError::from_body(status, payload);
    error.0.status = Some(200);
    error
}

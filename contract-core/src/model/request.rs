//! What is sent to a model, and the contracts or tools that it asks for.

use std::borrow::Cow;
use std::sync::Arc;

use schemars::Schema;
use serde_json::{Map, Value};

use super::{Message, Options, RequestedForm, SetupError};
use crate::decode::Limits;
use crate::decode::check::check;
use crate::decode::{Decode, Root};
use crate::grounding::Source;
use crate::schema::Described;

/// The contract's prompt where the model reads the schema, which has the task and the fields.
const SCHEMA_PROMPT: &str = "Reply with only the JSON object that the schema describes, and follow its descriptions.";

/// One call to a model, in no provider's format.
#[derive(Clone, Debug)]
pub struct Request {
    pub(crate) wanted: Wanted,
    /// The caller's system prompt.
    pub(crate) system: Option<String>,
    /// The caller's replacement for the contract's prompt.
    pub(crate) prompt: Option<String>,
    /// Worked examples, the caller's messages, and then any repairs.
    pub(crate) messages: Vec<Message>,
    pub(crate) example_turns: usize,
    /// Whether `order(...)` will be checked.
    pub(crate) in_order: bool,
    pub(crate) max_tokens: Option<u32>,
    pub(crate) options: Options,
    #[cfg_attr(not(feature = "recording"), allow(dead_code))]
    pub(crate) sent: Sent,
}

/// What an exchange has had for a request so far. A recording tells equal requests apart by it.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(not(feature = "recording"), allow(dead_code))]
pub(crate) struct Sent {
    /// Replies that were judged.
    pub repeats: usize,
    /// Recorded streams that ran out before they could be judged.
    pub cuts: usize,
}

/// What a request asks for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Wanted {
    /// One value of a contract.
    Value(Definition),
    /// Exactly one call of one of these tools.
    Call(Vec<Definition>),
    /// One call or more.
    Calls(Vec<Definition>),
    /// Prose, or any calls of these tools.
    #[non_exhaustive]
    Turn {
        /// There may be none.
        tools: Vec<Definition>,
        /// The name of the one among them that gives the final answer, and must be called alone.
        answer: Option<String>,
    },
}

impl Wanted {
    /// The contract, or the tools.
    pub fn definitions(&self) -> &[Definition] {
        match self {
            Self::Value(definition) => std::slice::from_ref(definition),
            Self::Call(tools) | Self::Calls(tools) | Self::Turn { tools, .. } => tools,
        }
    }

    /// Changes when any schema does.
    pub(crate) fn fingerprint(&self) -> String {
        let parts = self.definitions().iter().map(|definition| definition.described.fingerprint());
        format!("{:016x}", parts.fold(0, |all: u64, one| all.rotate_left(7) ^ one))
    }

    /// What to tell a model that is to answer by calling.
    fn call_prompt(&self, wrapping: bool) -> String {
        let mut prompt = match self {
            Self::Value(definition) => format!("Answer by calling the tool {}, exactly once.", definition.name),
            Self::Call(_) => "Answer by calling exactly one of the tools.".to_owned(),
            Self::Calls(_) => "Answer by calling one or more of the tools.".to_owned(),
            Self::Turn { answer: None, .. } => String::new(),
            Self::Turn { answer: Some(name), .. } => {
                format!("Give your final answer by calling the tool {name}, with no other call beside it.")
            }
        };
        // Examples go in the prompt and not in turns, as Gemini refuses a call in the history that lacks its signature.
        for definition in self.definitions() {
            for (input, reply) in &definition.examples {
                let (name, input) = (definition.name(), Value::from(*input));
                let reply = if wrapping { definition.described.wrap(reply) } else { (&**reply).into() };
                prompt += &format!("\n\nFor the message {input}, call {name} with:\n{reply}");
            }
        }
        prompt.trim_start().to_owned()
    }
}

impl Request {
    /// What the request asks for.
    pub fn wanted(&self) -> &Wanted {
        &self.wanted
    }

    /// The schema of the reply's text. A request for tool calls has none.
    pub fn schema(&self) -> Option<&Schema> {
        if let Wanted::Value(definition) = &self.wanted { Some(definition.schema()) } else { None }
    }

    /// The system prompt: the caller's, and then the contract's.
    pub fn system(&self) -> String {
        self.system_as(RequestedForm::default())
    }

    /// The system prompt for a reply that is asked for in this way.
    pub(crate) fn system_as(&self, asked: RequestedForm) -> String {
        let wrapping = asked.wrapped == Some(true);
        let prompt: Cow<'_, str> = match (&self.prompt, &self.wanted) {
            (Some(own), _) => own.into(),
            (None, Wanted::Value(_)) if asked.schema_shown => SCHEMA_PROMPT.into(),
            (None, Wanted::Value(Definition { described, .. })) if !asked.as_call => {
                if wrapping { described.wrapped().prompt() } else { described.prompt() }.into()
            }
            (None, wanted) => wanted.call_prompt(wrapping).into(),
        };
        match self.system.as_deref().filter(|system| !system.is_empty()) {
            Some(system) if !prompt.is_empty() => format!("{system}\n\n{prompt}"),
            Some(system) => system.to_owned(),
            None => prompt.into_owned(),
        }
    }

    /// The turns to send: worked examples, the caller's messages, and then any repairs.
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    /// The caller's system prompt, and the text of each message.
    pub(crate) fn texts(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.system.iter().map(Cow::from).chain(self.messages.iter().map(Message::text))
    }

    /// The cap on output tokens, if the caller set one.
    pub fn max_tokens(&self) -> Option<u32> {
        self.max_tokens
    }

    /// The caller's own fields for the provider's request body. A fallback model gets none.
    pub fn options(&self) -> &Map<String, Value> {
        &self.options.0
    }
}

/// A contract as a provider is told of it.
#[derive(Clone, Debug)]
pub struct Definition {
    pub(crate) name: Cow<'static, str>,
    pub(crate) described: Arc<Described>,
    /// The input and the reply of each.
    pub(crate) examples: Vec<(&'static str, Cow<'static, str>)>,
}

impl Definition {
    /// The definition of `T`. Pass `&()` for no context. It fails if one of the type's worked
    /// examples does not meet the contract.
    pub fn of<T: Root + Decode<C>, C: ?Sized>(context: &C) -> Result<Self, SetupError> {
        let examples = T::examples();
        for (index, (input, reply)) in examples.iter().enumerate() {
            let input = Source::new(*input);
            let checked = check(reply, "stop".into(), &Limits::DEFAULT, |cursor| {
                cursor.lookups.example = Some(&input);
                T::decode(cursor, context)
            });
            checked.map_err(|rejection| SetupError::BadExample { contract: T::NAME, index, rejection })?;
        }
        Ok(Self { name: T::NAME.into(), described: Described::of::<T, C>(context), examples })
    }

    /// A name that every provider accepts.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The type's doc comment, and its rules.
    pub fn description(&self) -> Option<&str> {
        self.described.annotated.get("description")?.as_str()
    }

    /// The full schema, before any provider's dialect.
    pub fn schema(&self) -> &Schema {
        self.described.schema()
    }
}

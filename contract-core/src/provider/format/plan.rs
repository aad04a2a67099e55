//! A request, prepared for a format to write. No other file of the formats knows how an answer is
//! asked for, or that a root which is not an object is wrapped in one.

use std::borrow::Cow;
use std::sync::Arc;

use serde_json::{Value, json};

use super::history::is_blank;
use crate::model::{Definition, Message, Reply, Request, RequestedForm, Wanted};
use crate::provider::{Adapted, Dialect, SchemaError};

/// How a contract is asked for. An enum of tools is always asked for as tools.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// As the reply's text, with the provider's structured output.
    #[default]
    Native,
    /// As the arguments of a tool call.
    Tool,
    /// By the prompt alone, for a server or a contract that allows neither.
    Prompt,
}

/// All that a request must say, with the mode and the dialect already applied.
#[non_exhaustive]
pub struct Plan<'r> {
    /// The model's name.
    pub model: &'r str,
    /// The system prompt. It is never blank, which providers refuse.
    pub system: Option<String>,
    /// Worked examples, the caller's messages, and then any repairs.
    pub messages: Vec<Cow<'r, Message>>,
    /// The cap on output tokens, if the caller set one.
    pub max_tokens: Option<u32>,
    /// The schema of the reply's text, if structured output is asked for.
    pub output: Option<NamedSchema<'r>>,
    /// The tools, if any are offered.
    pub tools: Vec<NamedSchema<'r>>,
    /// Whether the model must call one. If not, it may answer in prose.
    pub must_call: bool,
    /// Whether it may make more than one call.
    pub parallel_calls: bool,
    /// Whether the response is to be streamed.
    pub stream: bool,
    /// Whether the prompt is to be marked for the provider's cache, if it needs that.
    pub cache: bool,
    /// Whether the caller's prompt stands in place of the one that describes the reply.
    pub(crate) has_own_prompt: bool,
}

impl<'r> Plan<'r> {
    pub(crate) fn new(
        request: &'r Request,
        model: &'r str,
        form: AnswerForm,
        dialect: Dialect,
    ) -> Result<Self, SchemaError> {
        let (examples, history) = request.messages.split_at_checked(request.example_turns).unwrap_or_default();
        let mut plan = Self {
            model,
            system: Some(request.system_as(form.asked)).filter(|system| !is_blank(system)),
            messages: examples.iter().chain(history).map(Cow::Borrowed).collect(),
            max_tokens: request.max_tokens,
            output: None,
            tools: Vec::new(),
            must_call: !matches!(request.wanted, Wanted::Turn { .. }),
            parallel_calls: matches!(request.wanted, Wanted::Calls(_) | Wanted::Turn { .. }),
            stream: false,
            cache: false,
            has_own_prompt: request.prompt.is_some(),
        };
        match (&request.wanted, form.mode) {
            (Wanted::Value(_), Mode::Prompt) => {}
            (Wanted::Value(definition), Mode::Native) => {
                for answer in plan.messages.iter_mut().take(examples.len()).skip(1).step_by(2) {
                    *answer = Cow::Owned(Message::assistant(definition.described.wrap(&answer.text())));
                }
                plan.output = Some(NamedSchema { definition, adapted: dialect.for_text(definition)? });
            }
            (wanted, _) => {
                // For calls, the worked examples are in the system prompt.
                plan.messages.drain(..examples.len());
                let tools =
                    wanted.definitions().iter().zip(dialect.for_tools_checked(wanted.definitions(), request.in_order)?);
                plan.tools = tools.map(|(definition, adapted)| NamedSchema { definition, adapted }).collect();
            }
        }
        Ok(plan)
    }
}

/// A contract or a tool, with its schema in the format's dialect.
pub struct NamedSchema<'r> {
    definition: &'r Definition,
    adapted: Arc<Adapted>,
}

impl NamedSchema<'_> {
    /// A name that every provider accepts.
    pub fn name(&self) -> &str {
        self.definition.name()
    }

    /// The schema to send. Its root is an object.
    pub fn schema(&self) -> Value {
        self.adapted.schema().as_value().clone()
    }

    /// Whether the provider can be asked to enforce it. Only a tool's may not be.
    pub fn is_strict(&self) -> bool {
        self.adapted.is_strict()
    }

    /// The text of what `write` makes of this. It is kept with the schema, so `settings` must hold all else that it reads.
    pub(crate) fn written<K>(&self, settings: K, write: impl FnOnce() -> Value) -> Arc<str>
    where
        K: PartialEq + Send + Sync + 'static,
    {
        self.adapted.memo.get_or_insert((self.definition.name.clone(), settings), || write().to_string().into())
    }

    /// As a tool: an object with `name`, any `description`, and the rest of the schema under `key`.
    pub fn declaration(&self, key: &str) -> Value {
        let (mut schema, mut tool) = (self.schema(), json!({ "name": self.name() }));
        if let Some(description) = schema.as_object_mut().and_then(|schema| schema.shift_remove("description")) {
            tool["description"] = description;
        }
        tool[key] = schema;
        tool
    }
}

/// How the answer was asked for. Its reply is marked with this, so that the check looks in the right place.
#[derive(Clone, Copy, Default)]
pub struct AnswerForm {
    pub(crate) asked: RequestedForm,
    mode: Mode,
    /// Whether prose is wanted beside any calls.
    #[cfg_attr(not(feature = "sse"), expect(dead_code))]
    pub(super) is_turn: bool,
}

impl AnswerForm {
    pub fn of(request: &Request, mode: Mode, dialect: Dialect, shows_schema: bool) -> Self {
        let output = match (request.wanted(), mode) {
            (Wanted::Value(definition), Mode::Native) => Some(dialect.for_text(definition)),
            _ => None,
        };
        // A contract that is too complex for the provider's grammar is asked for in words, and gets the same check.
        // The caller's own prompt may not name the keys, so with one it stays an error.
        let in_words = request.prompt.is_none() && matches!(&output, Some(Err(error)) if error.too_complex);
        let mode = if in_words { Mode::Prompt } else { mode };
        let schema_shown = shows_schema && matches!(&output, Some(Ok(adapted)) if adapted.has_every_field());
        let as_call = mode == Mode::Tool || !matches!(request.wanted(), Wanted::Value(_));
        let asked = RequestedForm { as_call, wrapped: Some(as_call || mode == Mode::Native), schema_shown };
        Self { asked, mode, is_turn: matches!(request.wanted(), Wanted::Turn { .. }) }
    }

    #[cfg(feature = "sse")]
    pub fn is_call(self) -> bool {
        self.asked.as_call
    }

    pub fn mark(self, reply: Reply) -> Reply {
        Reply { asked: self.asked, ..reply }
    }
}

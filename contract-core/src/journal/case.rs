//! One case: a line of a journal, or one that a person typed.

use std::fmt;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::record::{Record, VERSION, Verdicts};
use crate::exchange::{Call, Message, Reply};
use crate::jsonl::{describe, members, no_mistyped_key};
use crate::report::text::quoted;
use crate::report::{Code, Kind, Rejection, Stop, StopClass};

/// How a check ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The reply passes.
    Accept,
    /// It is rejected with this kind.
    Reject(Kind),
    /// It is rejected, and this code is among its faults. Only a typed case expects this.
    Fault(Code),
}

impl Outcome {
    pub(super) fn of(rejection: Option<&Rejection>) -> Self {
        rejection.map_or(Self::Accept, |rejection| Self::Reject(rejection.kind()))
    }

    pub(super) fn is_met_by(self, rejection: Option<&Rejection>) -> bool {
        match (self, rejection) {
            (Self::Fault(code), Some(rejection)) => rejection.faults().iter().any(|fault| fault.code() == code),
            _ => self == Self::of(rejection),
        }
    }

    fn parse(word: &str) -> Result<Self, String> {
        let name = Value::from(word.trim().to_lowercase());
        if name == "accept" {
            return Ok(Self::Accept);
        }
        Kind::deserialize(&name).map(Self::Reject).or_else(|_| Code::deserialize(&name).map(Self::Fault)).map_err(
            |_| {
                format!(
                    "`expect` is {}; write accept, malformed, invalid, ungrounded, declined or a fault's code",
                    quoted(word)
                )
            },
        )
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Accept => f.pad("accept"),
            Self::Reject(kind) => kind.fmt(f),
            Self::Fault(code) => code.fmt(f),
        }
    }
}

/// A reply, and the outcome that is expected of its check.
#[derive(Clone, Debug)]
pub struct Case {
    pub(super) line: usize,
    pub(super) name: Option<String>,
    pub(super) contract: Option<String>,
    pub(super) reply: Reply,
    pub(super) expect: Outcome,
    /// The items that are expected to be rejected, if the reply passes.
    pub(super) rejected_items: Verdicts,
    /// The schema's fingerprint and the faults, as a journal has them.
    pub(super) recorded: Option<(String, Vec<(String, Code)>)>,
    /// Whether the recorded faults are all that may be found. They are not if a person has set the outcome.
    pub(super) pins_faults: bool,
    input: Vec<Message>,
    fields: Map<String, Value>,
}

#[derive(Deserialize)]
struct Typed {
    name: Option<String>,
    contract: Option<String>,
    /// Text, or for convenience the JSON itself, exactly as it is typed.
    reply: Box<RawValue>,
    tool: Option<String>,
    /// Null says that there was none, so the key must still be there.
    #[serde(deserialize_with = "Option::deserialize")]
    stop: Option<String>,
    expect: String,
    #[serde(default)]
    rejected_items: Verdicts,
}

impl Case {
    /// The line in its file, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The name that it was given, or the trace id and attempt from a journal.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The contract that it names.
    pub fn contract(&self) -> Option<&str> {
        self.contract.as_deref()
    }

    /// The reply to check.
    pub fn reply(&self) -> &Reply {
        &self.reply
    }

    /// What the check should say. A reply that only a verify step rejected should pass.
    pub fn expect(&self) -> Outcome {
        self.expect
    }

    /// The caller's messages, if the case is from a journal.
    pub fn input(&self) -> &[Message] {
        &self.input
    }

    /// Any field of a typed case, such as the source to build its context from.
    pub fn field(&self, key: &str) -> Option<&Value> {
        self.fields.get(key)
    }

    pub(super) fn parse(line: usize, text: &[u8]) -> Result<Self, String> {
        let (text, fields) = members(text)?;
        no_mistyped_key(&fields, &[("expect", 2), ("contract", 1), ("tool", 1)])?;
        // A bad reply can be JSON that no `Value` holds, such as `1e999`.
        let fields: Map<_, _> =
            fields.into_iter().map(|(key, raw)| (key, raw.get().parse().unwrap_or_default())).collect();
        match fields.get("version").filter(|_| fields.contains_key("trace_id") || !fields.contains_key("expect")) {
            None => Self::typed(line, serde_json::from_str(text).map_err(|error| describe(&error))?, fields),
            Some(version) if version == VERSION => {
                let mut case = Self::recorded(line, serde_json::from_str(text).map_err(|error| describe(&error))?);
                if let Some(expect) = fields.get("expect") {
                    case.expect = Outcome::parse(expect.as_str().ok_or("`expect` must be a string")?)?;
                    case.pins_faults = false;
                }
                Ok(case)
            }
            Some(version) if version.as_u64() > Some(VERSION.into()) => {
                Err(format!("the journal format {version} is newer than this library, which reads format {VERSION}"))
            }
            Some(_) => Err("`version` is no journal format, and a typed case needs `expect`".to_owned()),
        }
    }

    fn typed(line: usize, typed: Typed, fields: Map<String, Value>) -> Result<Self, String> {
        let Typed { name, contract, reply, tool, stop, expect, rejected_items } = typed;
        let (has_word, stop, expect) = (stop.is_some(), Stop::from(stop), Outcome::parse(&expect)?);
        // A mistyped stop word is itself malformed, so a case that expects that would pass with its reply unread.
        if has_word && stop.class() == StopClass::Unknown && expect != Outcome::Fault(Code::UnknownStop) {
            let word = quoted(stop.as_str());
            return Err(format!("`stop` is {word}; write a listed reason such as end_turn, or expect unknown_stop"));
        }
        let raw = reply_text(reply.get());
        let reply = match tool {
            Some(tool) => Reply::calling([Call::new("", tool, raw)], stop),
            None => Reply::new(raw, stop),
        };
        let (recorded, input) = (None, Vec::new());
        Ok(Self { line, name, contract, reply, expect, rejected_items, recorded, pins_faults: false, input, fields })
    }

    fn recorded(line: usize, record: Record<'_>) -> Self {
        let mut reply =
            Reply::new(record.reply, Stop::new(record.stop_class, record.stop.into_owned())).with_usage(record.usage);
        (reply.turn.calls, reply.asked, reply.model) =
            (record.calls.into_owned(), record.asked, record.model.map(Into::into));
        reply.refusal = record.refusal.map(Into::into);
        let has_passed = record.by_verify || !record.rejected_items.is_empty();
        let faults = record.faults.into_iter().filter(|_| !record.by_verify).map(|fault| (fault.path, fault.code));
        Self {
            line,
            name: Some(format!("{} #{}", record.trace_id, record.attempt)),
            contract: Some(record.contract.into_owned()),
            reply,
            expect: if has_passed { Outcome::Accept } else { Outcome::Reject(record.kind) },
            rejected_items: record.rejected_items,
            recorded: Some((record.schema, faults.collect())),
            pins_faults: !record.by_verify,
            input: record.input.into_owned(),
            fields: Map::new(),
        }
    }
}

/// The text of a string, or any other JSON as it is typed. Text cannot hold a lone surrogate, so in
/// a string that has one, surrogates stay the escapes that a model would have written.
fn reply_text(json: &str) -> String {
    let keep_escapes = |part: &str| part.replace(r"\ud", r"\\ud").replace(r"\uD", r"\\uD");
    serde_json::from_str(json)
        .or_else(|_| serde_json::from_str(&json.split(r"\\").map(keep_escapes).collect::<Vec<_>>().join(r"\\")))
        .unwrap_or_else(|_| json.to_owned())
}

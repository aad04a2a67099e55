//! The serde form of a [`Reply`]. Stored evidence has it, so keys may only be added, with defaults.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Call, Native, Reply, RequestedForm, Turn, Usage};
use crate::report::{Stop, StopClass};

/// The last four keys are written only where the others do not imply them.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Reply")]
struct Stored<'a> {
    raw: Cow<'a, str>,
    calls: Cow<'a, [Call]>,
    stop: Cow<'a, str>,
    refusal: Option<Cow<'a, str>>,
    model: Option<Cow<'a, str>>,
    usage: Usage,
    /// The text beside calls, whose arguments `raw` then holds.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    text: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stop_class: Option<StopClass>,
    #[serde(skip_serializing_if = "Option::is_none")]
    asked: Option<RequestedForm>,
    #[serde(skip_serializing_if = "Option::is_none")]
    native: Option<Cow<'a, Native>>,
}

fn implied_class(word: &str, has_refusal: bool) -> StopClass {
    match Stop::from(word).class() {
        StopClass::Clean if has_refusal => StopClass::Declined,
        _ if word == Stop::ABORTED.as_str() => StopClass::Aborted,
        class => class,
    }
}

fn implied_asked(calls: &[Call]) -> RequestedForm {
    RequestedForm { as_call: !calls.is_empty(), ..RequestedForm::default() }
}

impl Serialize for Reply {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (word, class) = (self.stop.as_str(), self.stop.class());
        let stored = Stored {
            raw: self.raw(),
            calls: self.calls().into(),
            stop: word.into(),
            refusal: self.refusal().map(Cow::Borrowed),
            model: self.model().map(Cow::Borrowed),
            usage: self.usage,
            text: if self.calls().is_empty() { "" } else { self.text() }.into(),
            stop_class: (class != implied_class(word, self.refusal.is_some())).then_some(class),
            asked: (self.asked != implied_asked(self.calls())).then_some(self.asked),
            native: self.turn.native.as_ref().map(Cow::Borrowed),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Reply {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { raw, calls, stop, refusal, model, usage, text, stop_class, asked, native } =
            Stored::deserialize(deserializer)?;
        let class = stop_class.unwrap_or_else(|| implied_class(&stop, refusal.is_some()));
        let text = if calls.is_empty() { raw } else { text };
        Ok(Self {
            asked: asked.unwrap_or_else(|| implied_asked(&calls)),
            turn: Turn { text: text.into(), calls: calls.into(), native: native.map(Cow::into_owned) },
            stop: Stop::new(class, stop.into_owned()),
            usage,
            model: model.map(Into::into),
            refusal: refusal.map(Into::into),
        })
    }
}

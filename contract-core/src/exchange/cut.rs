//! Replies that were cut short. Asked again, a model makes its answer fit by leaving items out,
//! and no check can tell that a list has lost some.

use serde::de::IgnoredAny;
use serde_json::Value;

use super::{Reply, Wanted, repair};
use crate::decode::Limits;
use crate::report::{Code, Rejection, StopClass};

/// What a reply that ran out of room was to hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cut {
    /// Any number of items.
    List,
    /// A fixed set of values, all of which a shorter reply must still have.
    Fixed,
}

impl Cut {
    pub(super) fn of(reply: &Reply, rejection: &Rejection, wanted: &Wanted, limits: &Limits) -> Option<Self> {
        is_cut(reply, rejection, wanted, limits).then(|| if holds_a_list(wanted) { Self::List } else { Self::Fixed })
    }
}

/// Whether `reply` ran out of room, or shows signs of it.
fn is_cut(reply: &Reply, rejection: &Rejection, wanted: &Wanted, limits: &Limits) -> bool {
    let mut codes = rejection.faults().iter().map(|fault| fault.code());
    let ends_unfinished = || match reply.calls() {
        [] => is_unfinished(reply.text()),
        calls => calls.iter().any(|call| is_unfinished(&call.arguments)),
    };
    if codes.clone().any(|code| code == Code::TooLarge) {
        // Whitespace after a whole value can go with no loss.
        let (all, written) = (rejection.raw().len(), rejection.raw().trim_ascii_end().len());
        return all - written <= limits.whitespace || written > limits.reply_bytes || ends_unfinished();
    }
    match reply.stop.class() {
        StopClass::Truncated => true,
        StopClass::Clean => ends_unfinished(),
        // We ended it ourselves, so only the fault that made us do so tells.
        StopClass::Aborted => codes.all(|code| code == Code::Truncated),
        StopClass::Declined => false,
        StopClass::Unknown if repair::is_sent_again(reply) => false,
        // A list of calls has no closing bracket to show that it is whole.
        StopClass::Unknown => matches!(wanted, Wanted::Calls(_)) && !reply.calls().is_empty() || ends_unfinished(),
    }
}

/// Whether `text` ends inside its first array or object, be that after prose or a code fence.
fn is_unfinished(text: &str) -> bool {
    let json = text.find(['[', '{']).map(|start| text[start..].trim_end_matches(|c: char| c == '`' || c <= ' '));
    json.is_some_and(|json| serde_json::from_str::<IgnoredAny>(json).is_err_and(|error| error.is_eof()))
}

/// Whether an answer could leave items out and still pass.
fn holds_a_list(wanted: &Wanted) -> bool {
    matches!(wanted, Wanted::Calls(_))
        || wanted.definitions().iter().any(|definition| can_shrink(definition.schema().as_value(), false))
}

/// `typed` tells that `schema` only adds conditions to another, which gives the type.
fn can_shrink(schema: &Value, typed: bool) -> bool {
    const BRANCHES: [&str; 3] = ["anyOf", "oneOf", "allOf"];
    let has = |keyword: &&str| schema.get(keyword).is_some();
    let items = |keyword: &str| schema[keyword].as_array().into_iter().flatten();
    let is = |name: &str| schema["type"] == name || items("type").any(|kind| kind == name);

    let (typed_here, branches) = (["type", "enum", "const"].iter().any(has), BRANCHES.iter().any(has));
    // A type that holds itself is a list too: a chain can end at any link.
    let is_recursive = has(&"$ref");
    let is_free = !(typed || typed_here || branches || *schema == false);
    let is_list = is("array") && (!has(&"maxItems") || schema["minItems"] != schema["maxItems"]);
    let is_map = has(&"patternProperties")
        || match schema.get("additionalProperties") {
            Some(others) => *others != false,
            None => is("object") && !has(&"properties") && !branches,
        };
    let parts = schema["properties"].as_object().into_iter().flat_map(|properties| properties.values());
    is_free
        || is_recursive
        || is_list
        || is_map
        || parts.chain(items("prefixItems")).chain(schema.get("items")).any(|part| can_shrink(part, false))
        || BRANCHES.into_iter().flat_map(items).any(|branch| can_shrink(branch, typed || typed_here))
}

//! Putting streamed calls together. Some servers give all calls one index, leave out or change their ids,
//! repeat a name, or send it in pieces.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::stream::{IN_PIECES, merge};
use crate::model::Call;
use crate::provider::format::Sink;

#[derive(Default)]
pub struct Calls {
    calls: Vec<Partial>,
    /// For each index on the wire, the call that it stands for now.
    places: BTreeMap<u64, usize>,
}

#[derive(Default)]
struct Partial {
    id: String,
    name: String,
    /// Its other fields, the arguments among them.
    fields: Map<String, Value>,
    progress: Progress,
    is_announced: bool,
}

impl Calls {
    /// `call` is what we know of the fields of `piece`.
    pub fn add(&mut self, mut piece: Value, call: &Call, sink: &mut Sink) {
        if let Some(given) = piece.pointer_mut("/function/arguments") {
            *given = call.arguments.as_str().into();
        }
        let Value::Object(mut piece) = piece else { return };
        let index = piece.shift_remove("index").and_then(|index| index.as_u64()).unwrap_or(0);
        let open = self.places.get(&index).copied().filter(|&place| !self.calls[place].ends_at(call, &sink.tools));
        let place = open.unwrap_or(self.calls.len());
        if open.is_none() {
            self.announce(sink);
            sink.size += size_of::<Partial>();
            self.calls.push(Partial::default());
            self.places.insert(index, place);
        }
        let is_latest = place + 1 == self.calls.len();
        let partial = &mut self.calls[place];
        if partial.id.is_empty() {
            partial.id.clone_from(&call.id);
        }
        if partial.name != call.name {
            partial.name += &call.name;
            sink.size += call.name.len();
        }
        partial.progress.read(&call.arguments);
        sink.size += merge(&mut partial.fields, piece, IN_PIECES);
        // A name that may yet grow would be taken for an unknown tool.
        let is_named = sink.tools.iter().filter(|tool| tool.starts_with(&partial.name)).eq([&partial.name]);
        if is_latest && (is_named || !call.arguments.is_empty()) {
            self.announce(sink);
            sink.arguments(&call.arguments);
        }
    }

    /// Tells `sink` of the latest call, unless it knows.
    pub fn announce(&mut self, sink: &mut Sink) {
        if let Some(call) = self.calls.last_mut().filter(|call| !call.is_announced) {
            call.is_announced = true;
            sink.call(&call.id, &call.name);
        }
    }

    pub fn finish(self) -> Vec<Value> {
        let finish = |Partial { id, name, mut fields, .. }| {
            fields.insert("id".into(), id.into());
            if let Some(Value::Object(function)) = fields.get_mut("function") {
                function.insert("name".into(), name.into());
            }
            fields.into()
        };
        self.calls.into_iter().map(finish).collect()
    }
}

impl Partial {
    /// Whether `next`, a piece at this call's index, starts another call.
    fn ends_at(&self, next: &Call, tools: &[String]) -> bool {
        let is_new = |new: &str, old: &str| !new.is_empty() && !old.is_empty() && new != old;
        let (new_id, new_name) = (is_new(&next.id, &self.id), is_new(&next.name, &self.name));
        let (has_name, has_arguments) = (!next.name.is_empty(), !next.arguments.trim().is_empty());
        let same_id = !next.id.is_empty() && !new_id;
        if !self.progress.has_begun {
            let continues =
                |tool: &String| tool.strip_prefix(&self.name).is_some_and(|rest| rest.starts_with(&next.name));
            let is_other_tool = new_name && tools.contains(&self.name);
            return (new_id && has_name || is_other_tool) && !tools.iter().any(continues);
        }
        new_name
            || self.progress.is_whole() && if has_name { has_arguments || !same_id } else { has_arguments && new_id }
    }
}

/// How far a call's arguments have come. Parsing them anew for each piece would take quadratic time.
#[derive(Default)]
struct Progress {
    has_begun: bool,
    depth: usize,
    in_string: bool,
    is_escaped: bool,
}

impl Progress {
    fn read(&mut self, more: &str) {
        for byte in more.bytes() {
            self.has_begun |= !byte.is_ascii_whitespace();
            match (byte, self.in_string) {
                _ if self.is_escaped => self.is_escaped = false,
                (b'\\', true) => self.is_escaped = true,
                (b'"', _) => self.in_string = !self.in_string,
                (b'{' | b'[', false) => self.depth += 1,
                (b'}' | b']', false) => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
        }
    }

    fn is_whole(&self) -> bool {
        self.depth == 0 && !self.in_string
    }
}

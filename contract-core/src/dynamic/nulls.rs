//! A strict dialect requires every key, so a model writes null for one that it would leave out. Such
//! nulls are dropped here. Nothing here accepts a value: what is left is judged by the whole schema.

use std::collections::{BTreeSet, HashMap};
use std::ops::AddAssign;

use serde_json::Value;

use super::bounds;
use super::graph::{Graph, Id, Node, ROOT};

/// Drops each null at a key that is optional and not nullable, and tells whether there was one.
/// The text of `value` has `bytes`.
pub(super) fn drop_forced(graph: &Graph, value: &mut Value, bytes: usize) -> bool {
    let mut walk = Walk { graph, distances: HashMap::new(), steps_left: bounds::steps(bytes), has_dropped: false };
    walk.drop_in(value, vec![ROOT]);
    walk.has_dropped
}

struct Walk<'g> {
    graph: &'g Graph,
    /// By node and by the address of a value. A value's members move only once the walk has left them.
    distances: HashMap<(Id, *const Value), Distance>,
    /// When they run out, nothing more is dropped.
    steps_left: usize,
    has_dropped: bool,
}

/// How far a value is from one form of a union. The nearest form is the one that was meant.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    /// Wrong types, wrong tags and missing keys.
    misfits: usize,
    unlisted_keys: usize,
    doubtful_nulls: usize,
}

impl AddAssign for Distance {
    fn add_assign(&mut self, other: Self) {
        self.misfits = self.misfits.saturating_add(other.misfits);
        self.unlisted_keys = self.unlisted_keys.saturating_add(other.unlisted_keys);
        self.doubtful_nulls = self.doubtful_nulls.saturating_add(other.doubtful_nulls);
    }
}

impl<'g> Walk<'g> {
    /// `value` must meet all of `schemas`.
    fn drop_in(&mut self, value: &mut Value, schemas: Vec<Id>) {
        if !(value.is_object() || value.is_array()) {
            return;
        }
        let nodes = self.applying(value, schemas);
        let parts = value.as_object().map(|members| members.len()).or(value.as_array().map(Vec::len));
        if nodes.is_empty() || !self.spend(nodes.len() * parts.unwrap_or(0)) {
            return;
        }
        for (index, item) in value.as_array_mut().into_iter().flatten().enumerate() {
            self.drop_in(item, nodes.iter().filter_map(|node| node.item(index)).collect());
        }
        let Some(members) = value.as_object_mut() else { return };
        for (key, member) in &mut *members {
            self.drop_in(member, nodes.iter().flat_map(|node| node.member(key)).collect());
        }
        members.retain(|key, member| {
            let is_forced = member.is_null()
                && !nodes.iter().any(|node| node.required.contains(key))
                && nodes.iter().filter_map(|node| node.properties.get(key)).any(|&id| !self.is_nullable(id))
                && self.steps_left > 0;
            self.has_dropped |= is_forced;
            !is_forced
        });
    }

    /// `schemas`, all that they bring in, and the nearest form of each union.
    fn applying(&mut self, value: &Value, mut schemas: Vec<Id>) -> Vec<&'g Node> {
        let (graph, mut seen) = (self.graph, BTreeSet::new());
        while let Some(id) = schemas.pop() {
            if seen.insert(id) && self.spend(1) {
                let node = &graph.nodes[id];
                schemas.extend(node.also());
                for forms in node.unions() {
                    schemas.extend(forms.iter().min_by_key(|&&form| self.distance(form, value)));
                }
            }
        }
        seen.into_iter().map(|id| &graph.nodes[id]).collect()
    }

    fn distance(&mut self, id: Id, value: &Value) -> Distance {
        let node = &self.graph.nodes[id];
        if !self.spend(1) || !admits(node, value) {
            return Distance { misfits: 1, ..Distance::default() };
        }
        if let Some(&known) = self.distances.get(&(id, std::ptr::from_ref(value))) {
            return known;
        }
        let mut sum = Distance::default();
        for next in node.also() {
            sum += self.distance(next, value);
        }
        for forms in node.unions() {
            sum += forms.iter().map(|&form| self.distance(form, value)).min().unwrap_or_default();
        }
        if let Some(items) = value.as_array() {
            for (next, item) in items.iter().enumerate().map_while(|(index, item)| Some((node.item(index)?, item))) {
                sum += self.distance(next, item);
            }
        } else if let Some(members) = value.as_object() {
            self.spend(members.len() + node.required.len());
            sum.misfits += node.required.iter().filter(|key| !members.contains_key(*key)).count();
            for (key, member) in members {
                let (listed, is_required) = (node.properties.get(key), node.required.contains(key));
                sum.unlisted_keys += usize::from(listed.is_none());
                if member.is_null() && listed.map_or(is_required, |&id| !is_required && !self.is_nullable(id)) {
                    sum.doubtful_nulls += 1;
                } else {
                    node.member(key).for_each(|next| sum += self.distance(next, member));
                }
            }
        } else {
            return sum;
        }
        self.distances.insert((id, std::ptr::from_ref(value)), sum);
        sum
    }

    /// Few keywords say anything of null, so this is exact.
    fn is_nullable(&mut self, id: Id) -> bool {
        let node = &self.graph.nodes[id];
        if !self.spend(1) || !admits(node, &Value::Null) {
            return false;
        }
        let mut meets = |keyword: &str| {
            node.conditions.iter().find(|(name, _)| name == keyword).map(|&(_, id)| self.is_nullable(id))
        };
        meets("not") != Some(true)
            && meets("if").and_then(|holds| meets(if holds { "then" } else { "else" })) != Some(false)
            && node.also().all(|id| self.is_nullable(id))
            && (node.any_of.is_empty() || node.any_of.iter().any(|&id| self.is_nullable(id)))
            && (node.one_of.is_empty() || node.one_of.iter().filter(|&&id| self.is_nullable(id)).count() == 1)
    }

    fn spend(&mut self, steps: usize) -> bool {
        self.steps_left = self.steps_left.saturating_sub(steps);
        self.steps_left > 0
    }
}

/// Whether `value` has a type that `node` allows, and is among the values that it lists.
fn admits(node: &Node, value: &Value) -> bool {
    let is_of = |name: &String| match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(_) => name == "number" || name == "integer",
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    };
    let is_same = |listed: &Value| listed == value || value.is_number() && listed.as_f64() == value.as_f64();
    !node.is_never
        && (node.types.is_empty() || node.types.iter().any(is_of))
        && node.listed.as_ref().is_none_or(|listed| listed.iter().any(is_same))
}

//! The limits on a schema, and on the work of a check. `docs/reference/limits.md` states them.
//!
//! The `jsonschema` crate remembers what each `$ref` made of each value, which keeps a verdict cheap.
//! It lists errors for every way to every value, so that work is counted before it is asked for.

use serde_json::Value;

use super::DynamicError::{self, Invalid, TooLarge};
use super::graph::{Graph, Id, ROOT};
use crate::decode::Limits;
use crate::decode::judge::{Detail, PATTERN_BYTES};

const MAX_BYTES: usize = 1 << 20;
const MAX_DEPTH: usize = 100;
pub(super) const MAX_SUBSCHEMAS: usize = 10_000;
/// How many schemas may be applied to one value, one inside the other.
const MAX_CHAIN: u32 = 32;
/// How many schemas may be open at once, over all the levels of a reply. Each takes stack.
const MAX_OPEN: u32 = 512;
/// How often `unevaluated...` beside a combination may nest. Each time can double the work.
const MAX_DOUBLINGS: u32 = 8;
/// How many times a schema may be applied to a value, if each could leave an error in memory.
const MAX_ERRORS: usize = 100_000;

/// How large each of `count` compiled patterns may be.
pub(super) fn pattern_bytes(count: usize) -> usize {
    PATTERN_BYTES.min((128 << 20) / count.max(1))
}

/// The steps that a walk over a reply of `bytes` may take.
pub(super) fn steps(bytes: usize) -> usize {
    MAX_ERRORS.saturating_add(bytes.saturating_mul(16))
}

/// Comes before anything that recurses over `schema`.
pub(super) fn check_size(schema: &Value) -> Result<(), DynamicError> {
    let mut pending = vec![(schema, 0)];
    while let Some((value, depth)) = pending.pop() {
        if depth > MAX_DEPTH {
            return Err(TooLarge(format!("it nests over {MAX_DEPTH} levels deep")));
        }
        let members = value.as_object().into_iter().flat_map(|members| members.values());
        pending.extend(members.chain(value.as_array().into_iter().flatten()).map(|part| (part, depth + 1)));
    }
    match schema.to_string().len() {
        ..=MAX_BYTES => Ok(()),
        bytes => Err(TooLarge(format!("it has {bytes} bytes, and the limit is {MAX_BYTES}"))),
    }
}

/// What a schema allows its replies to cost.
pub(super) struct Bounds {
    reply_depth: u32,
    /// Whether two schemas can be applied to one value, neither inside the other.
    forks: bool,
}

/// What one node does to one value, before any member or item is looked at.
#[derive(Clone, Copy)]
struct InPlace {
    applications: usize,
    chain: u32,
}

impl Bounds {
    pub fn new(graph: &Graph) -> Result<Self, DynamicError> {
        let (mut known, mut chain) = (vec![None; graph.nodes.len()], 1);
        for id in 0..graph.nodes.len() {
            chain = chain.max(in_place(graph, id, &mut Vec::new(), &mut known)?.chain);
        }
        check_doublings(graph)?;
        let forks = graph
            .nodes
            .iter()
            .any(|node| node.in_place().next().is_some() || !node.by_pattern.is_empty() || !node.part_tests.is_empty());
        Ok(Self { reply_depth: MAX_OPEN / chain, forks })
    }

    pub fn narrow(&self, limits: &Limits) -> Limits {
        Limits { depth: limits.depth.min(self.reply_depth), ..*limits }
    }

    /// How much can be said of what is wrong with `value`, whose text has `bytes`.
    pub fn detail(&self, graph: &Graph, value: &Value, bytes: usize) -> Detail {
        let required = || graph.nodes.iter().map(|node| node.required.len()).max().unwrap_or(0);
        if !self.forks && bytes.saturating_mul(1 + required()) / 3 <= MAX_ERRORS {
            return Detail::All;
        }
        let mut left = steps(bytes);
        match spend(graph, ROOT, value, &mut left) {
            Some(()) if steps(bytes) - left <= MAX_ERRORS => Detail::All,
            None if self.forks => Detail::Verdict,
            _ => Detail::First,
        }
    }
}

/// `open` has the nodes that led to `id` without a step into the value.
fn in_place(graph: &Graph, id: Id, open: &mut Vec<Id>, known: &mut [Option<InPlace>]) -> Result<InPlace, DynamicError> {
    if let Some(cost) = known[id] {
        return Ok(cost);
    }
    let node = &graph.nodes[id];
    let place = &node.place;
    let too_long = || TooLarge(format!("over {MAX_CHAIN} references and combinations nest at {place}"));
    if open.contains(&id) {
        return Err(Invalid(format!("{place} refers to itself, with no property or item in between")));
    }
    if open.len() >= MAX_CHAIN as usize {
        return Err(too_long());
    }
    open.push(id);
    let mut cost = InPlace { applications: 1, chain: 1 };
    for next in node.in_place() {
        let next = in_place(graph, next, open, known)?;
        cost.applications += next.applications * (1 + usize::from(node.has_unevaluated));
        cost.chain = cost.chain.max(next.chain + 1);
    }
    open.pop();
    if cost.chain > MAX_CHAIN {
        return Err(too_long());
    }
    if cost.applications > MAX_SUBSCHEMAS {
        return Err(TooLarge(format!("{place} applies over {MAX_SUBSCHEMAS} schemas to one value")));
    }
    known[id] = Some(cost);
    Ok(cost)
}

/// Follows the nesting as it is written, since only the result of a `$ref` is remembered.
fn check_doublings(graph: &Graph) -> Result<(), DynamicError> {
    let mut above = vec![0; graph.nodes.len()];
    let mut pending: Vec<_> = (0..graph.nodes.len()).collect();
    while let Some(id) = pending.pop() {
        let node = &graph.nodes[id];
        let doublings = above[id] + u32::from(node.has_unevaluated && node.in_place().next().is_some());
        if doublings > MAX_DOUBLINGS {
            return Err(TooLarge(format!("`unevaluated...` nests over {MAX_DOUBLINGS} times at {}", node.place)));
        }
        let by_pattern = node.by_pattern.iter().map(|(_, id)| id);
        let parts = node.properties.values().chain(by_pattern).chain(&node.first_items).chain(&node.part_tests);
        let parts = parts.chain(&node.other_properties).chain(&node.other_items).copied();
        for child in node.in_place().skip(node.references.len()).chain(parts) {
            if above[child] < doublings {
                above[child] = doublings;
                pending.push(child);
            }
        }
    }
    Ok(())
}

/// Takes from `left` a step for each way that a schema can be applied to a part of `value`, and for
/// each key that can be missing there. Gives `None` if they run out.
fn spend(graph: &Graph, id: Id, value: &Value, left: &mut usize) -> Option<()> {
    let node = &graph.nodes[id];
    *left = left.checked_sub(1 + value.as_object().map_or(0, |members| node.required.len() + members.len()))?;
    for next in node.in_place() {
        spend(graph, next, value, left)?;
    }
    for (key, member) in value.as_object().into_iter().flatten() {
        let unsure = node.by_pattern.iter().map(|(_, id)| id).chain(&node.part_tests);
        for &next in node.properties.get(key).or(node.other_properties.as_ref()).into_iter().chain(unsure) {
            spend(graph, next, member, left)?;
        }
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        *left = left.checked_sub(1)?;
        for next in node.item(index).into_iter().chain(node.part_tests.iter().copied()) {
            spend(graph, next, item, left)?;
        }
    }
    Some(())
}

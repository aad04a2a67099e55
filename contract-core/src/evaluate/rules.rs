//! The user's rules for comparing, by path.

use std::collections::BTreeMap;

use serde_json::Value;

use super::node::Node;
use crate::report::Segment;
use crate::report::text::quoted;

/// The step of a path that stands for every item of a list.
pub const ITEM: &str = "*";

type IsRight = Box<dyn Fn(&Value, &Value) -> bool + Send + Sync>;

/// The rules for a value and for its parts.
#[derive(Default)]
pub struct Rules {
    pub is_unordered: bool,
    pub is_right: Option<IsRight>,
    parts: BTreeMap<String, Rules>,
}

impl Rules {
    pub fn at(&mut self, path: &str) -> &mut Self {
        steps(path).fold(self, |rules, step| rules.parts.entry(step).or_default())
    }

    pub fn of(&self, step: &str) -> &Self {
        static NONE: Rules = Rules { is_unordered: false, is_right: None, parts: BTreeMap::new() };
        self.parts.get(step).unwrap_or(&NONE)
    }
}

fn steps(path: &str) -> impl Iterator<Item = String> {
    let steps = path.strip_prefix('/').unwrap_or(path).split('/').filter(|_| !path.is_empty());
    steps.map(|step| step.replace("~1", "/").replace("~0", "~"))
}

pub fn join(path: &str, step: &str) -> String {
    format!("{path}/{}", Segment::Key(step.into()))
}

/// Whether `label` has a value at `path` that `fits`.
pub fn reaches(label: &Node, path: &str, fits: &dyn Fn(&Node) -> bool) -> bool {
    let mut nodes = vec![label];
    for step in steps(path) {
        let items = nodes.iter().filter_map(|node| node.items()).flatten().filter(|_| step == ITEM);
        nodes = items.chain(nodes.iter().filter_map(|node| node.members()?.get(&step))).collect();
    }
    nodes.into_iter().any(fits)
}

pub fn unmatched(method: &str, path: &str, what: &str) -> String {
    format!("`{method}` was given {}, but no case expects {what} there; a path is like \"/items/*/name\"", quoted(path))
}

//! Comparing an answer with its label.

use std::collections::{BTreeMap, HashSet};
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::node::Node;
use super::outcome::Answer;
use super::pairing::pair;
use super::rules::{ITEM, Rules, join};
use super::{Case, Difference, Field, Scored, Verdict};
use crate::report::text::{one_line, quoted};

/// How many differences a case keeps, and how many characters of a value.
const DIFFERENCES: usize = 20;
const SHOWN: usize = 160;

/// The labelled values of an answer, by verdict. An item that no label asks for is one more wrong.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Points {
    pub right: usize,
    pub wrong: usize,
    pub refused: usize,
    /// The right items of unordered lists.
    pub found: usize,
}

impl Points {
    pub fn is_right(&self) -> bool {
        self.wrong == 0 && self.refused == 0
    }

    fn one(got: &Node, is_right: bool) -> Self {
        let (refused, wrong) = (got.is_rejected(), !is_right && !got.is_rejected());
        Self { right: is_right.into(), wrong: wrong.into(), refused: refused.into(), found: 0 }
    }

    fn verdict(&self) -> Verdict {
        match (self.wrong, self.refused) {
            (0, 0) => Verdict::Right,
            (0, _) => Verdict::Refused,
            _ => Verdict::Wrong,
        }
    }
}

impl AddAssign for Points {
    fn add_assign(&mut self, other: Self) {
        self.right += other.right;
        self.wrong += other.wrong;
        self.refused += other.refused;
        self.found += other.found;
    }
}

/// What a run learns besides each case's verdict.
#[derive(Default)]
pub struct Notes {
    pub fields: BTreeMap<String, Field>,
    /// The paths of keys that some answer had.
    answered: HashSet<String>,
    /// The paths of labelled keys that some answer lacked, and whether its type cannot have them.
    lacking: BTreeMap<String, bool>,
    /// Of the case in hand.
    differences: Vec<Difference>,
}

impl Notes {
    pub fn case(&mut self, case: &Case, answer: Answer, rules: &Rules) -> Scored {
        let (verdict, points, reason) = match answer.value {
            Ok(got) => {
                let is_shown = answer.refusal.is_none();
                let place = Place { notes: self, field: String::new(), path: String::new(), is_shown };
                let points = score(&got, &case.expected, rules, answer.is_unordered, Some(place));
                (points.verdict(), points, answer.refusal)
            }
            Err(error) => (Verdict::Failed, Points::default(), Some(error)),
        };
        Scored {
            name: case.name().to_owned(),
            id: case.id.clone(),
            content: case.content.clone(),
            verdict,
            points,
            usage: answer.usage,
            reason,
            differences: std::mem::take(&mut self.differences),
        }
    }

    /// The labelled keys that no answer had: as slips where the type cannot have them, and else as paths.
    pub fn unanswered(&self) -> (Vec<String>, Vec<String>) {
        let never = |is_slip| {
            self.lacking.iter().filter(move |&(path, slip)| *slip == is_slip && !self.answered.contains(path))
        };
        let slips = never(true).map(|(path, _)| format!("{} is expected, but the type has no such key", quoted(path)));
        (slips.collect(), never(false).map(|(path, _)| path.clone()).collect())
    }
}

/// Where a value is, and where to note how it did. A trial of a pair has none.
struct Place<'a> {
    notes: &'a mut Notes,
    /// The path with `*` for each index.
    field: String,
    path: String,
    /// Not below a value that is shown as a difference itself.
    is_shown: bool,
}

impl Place<'_> {
    fn enter(&mut self, field: &str, step: &str) -> Place<'_> {
        let (field, path) = (join(&self.field, field), join(&self.path, step));
        Place { notes: self.notes, field, path, is_shown: self.is_shown }
    }

    fn count(&mut self, points: Points) -> &mut Field {
        let field = self.notes.fields.entry(self.field.clone()).or_default();
        field.counts.add(points.verdict());
        field
    }

    fn differs(&mut self, got: &Node, label: &Node) {
        if std::mem::take(&mut self.is_shown) && self.notes.differences.len() < DIFFERENCES {
            let [expected, got] = [label, got].map(|node| one_line(node, SHOWN).to_string());
            self.notes.differences.push(Difference { path: self.path.clone(), expected, got });
        }
    }

    fn keys(&mut self, got: &Node, members: &BTreeMap<String, Node>, labels: &BTreeMap<String, Node>) {
        self.notes.answered.extend(members.keys().map(|key| join(&self.field, key)));
        // A variant of a tagged enum looks like a struct, and a string that differs may be its tag.
        let may_be_a_tag =
            |(key, label)| members.get(key).is_some_and(|got| matches!(got, Node::Text(_)) && !got.meets(label));
        let is_closed = matches!(got, Node::Struct(_)) && !labels.iter().any(may_be_a_tag);
        for key in labels.keys().filter(|key| !members.contains_key(*key)) {
            *self.notes.lacking.entry(join(&self.field, key)).or_default() |= is_closed;
        }
    }
}

/// How `got` would do as the answer to `label`.
pub fn points(got: &Node, label: &Node, rules: &Rules) -> Points {
    score(got, label, rules, false, None)
}

fn score(got: &Node, label: &Node, rules: &Rules, is_unordered: bool, mut place: Option<Place<'_>>) -> Points {
    let is_none = |node: &Node| matches!(node, Node::Null | Node::Skipped | Node::Missing | Node::Rejected);
    let is_right = match (&rules.is_right, label) {
        (Some(is_right), _) if !is_none(got) && !is_none(label) => is_right(&got.to_value(), &label.to_value()),
        (Some(_), _) => got.meets(label),
        (None, Node::List(labels)) => return list(got, label, labels, rules, is_unordered, place),
        (None, Node::Map(labels)) if !labels.is_empty() => return object(got, label, labels, rules, place),
        (None, _) => got.meets(label),
    };
    let points = Points::one(got, is_right);
    if let Some(place) = &mut place {
        place.count(points);
        if !is_right {
            place.differs(got, label);
        }
    }
    points
}

/// What stands for each part of a value that has none.
fn part_of(got: &Node) -> &'static Node {
    static PARTS: [Node; 2] = [Node::Missing, Node::Rejected];
    &PARTS[usize::from(got.is_rejected())]
}

fn object(
    got: &Node,
    label: &Node,
    labels: &BTreeMap<String, Node>,
    rules: &Rules,
    mut place: Option<Place<'_>>,
) -> Points {
    match (&mut place, got.members()) {
        (Some(place), Some(members)) => place.keys(got, members, labels),
        (Some(place), None) => place.differs(got, label),
        (None, _) => {}
    }
    let mut sum = Points::default();
    for (key, label) in labels {
        let member = got.members().map_or(part_of(got), |members| members.get(key).unwrap_or(&Node::Null));
        sum += score(member, label, rules.of(key), false, place.as_mut().map(|place| place.enter(key, key)));
    }
    sum
}

fn list(
    got: &Node,
    label: &Node,
    labels: &[Node],
    rules: &Rules,
    is_unordered: bool,
    mut place: Option<Place<'_>>,
) -> Points {
    if let (Some(place), None) = (&mut place, got.items()) {
        place.differs(got, label);
    }
    let (is_unordered, rules) = (is_unordered || rules.is_unordered, rules.of(ITEM));
    let items = got.items().unwrap_or_default();
    let item_of = match is_unordered && !items.is_empty() {
        true => pair(items, labels, rules),
        false => (0..labels.len()).map(|at| (at < items.len()).then_some(at)).collect(),
    };

    let (mut sum, mut matched) = (Points::default(), 0);
    let mut is_extra: Vec<_> = items.iter().map(|item| !item.is_rejected()).collect();
    let given = is_extra.iter().filter(|is_given| **is_given).count();
    for (at, (label, item)) in labels.iter().zip(item_of).enumerate() {
        let place = place.as_mut().map(|place| place.enter(ITEM, &at.to_string()));
        let points = score(item.map_or(part_of(got), |item| &items[item]), label, rules, false, place);
        item.into_iter().for_each(|item| is_extra[item] = false);
        matched += usize::from(points.is_right());
        sum += points;
    }
    for (item, _) in items.iter().zip(is_extra).filter(|(_, is_extra)| *is_extra) {
        sum.wrong += 1;
        place.iter_mut().for_each(|place| place.enter(ITEM, "-").differs(item, &Node::Missing));
    }
    if labels.is_empty() && given == 0 {
        sum += Points::one(got, got.items().is_some());
    }
    sum.found += if is_unordered { matched } else { 0 };
    if let Some(place) = &mut place {
        let items = place.count(sum).items.get_or_insert_default();
        items.expected += labels.len();
        items.given += given;
        items.right += matched;
    }
    sum
}

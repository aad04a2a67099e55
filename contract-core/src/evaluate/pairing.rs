//! Pairing the items of an unordered list with their labels.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::node::Node;
use super::rules::Rules;
use super::score::{Points, points};

/// How many pairs of leftovers are all tried. Past that, each label tries its likeliest items.
const PAIRS: usize = 100_000;
const LIKELIEST: usize = 32;

/// The item of each label. No item is used twice, and the order of neither list matters.
pub fn pair(items: &[Node], labels: &[Node], rules: &Rules) -> Vec<Option<usize>> {
    let sorted = |nodes: &[Node]| {
        let mut order: Vec<_> = (0..nodes.len()).collect();
        order.sort_by_cached_key(|&at| nodes[at].to_string());
        order
    };
    let (rejected, accepted): (Vec<_>, Vec<_>) = sorted(items).into_iter().partition(|&at| items[at].is_rejected());
    let (item_of, label_of) = (vec![None; labels.len()], vec![None; items.len()]);
    let mut pairs = Pairs { items, labels, rules, order: sorted(labels), item_of, label_of };

    pairs.most(accepted.clone(), Points::is_right);
    let mut in_part = pairs.free(&accepted);
    in_part.retain(|&item| items[item].holds_a_rejection());
    pairs.most(in_part, |points| points.wrong == 0);
    pairs.nearest(pairs.free(&accepted));
    for (label, item) in pairs.unpaired().into_iter().zip(rejected) {
        pairs.join(label, item);
    }
    pairs.item_of
}

struct Pairs<'a> {
    items: &'a [Node],
    labels: &'a [Node],
    rules: &'a Rules,
    order: Vec<usize>,
    item_of: Vec<Option<usize>>,
    label_of: Vec<Option<usize>>,
}

impl Pairs<'_> {
    fn unpaired(&self) -> Vec<usize> {
        self.order.iter().copied().filter(|&label| self.item_of[label].is_none()).collect()
    }

    fn free(&self, pool: &[usize]) -> Vec<usize> {
        pool.iter().copied().filter(|&item| self.label_of[item].is_none()).collect()
    }

    fn points(&self, label: usize, item: usize) -> Points {
        points(&self.items[item], &self.labels[label], self.rules)
    }

    /// Returns the item that `label` had.
    fn join(&mut self, label: usize, item: usize) -> Option<usize> {
        self.label_of[item] = Some(label);
        self.item_of[label].replace(item)
    }

    /// Makes as many pairs that fit as there can be. A label may take another's item if that one can
    /// move on to a free item, which a breadth-first search for an augmenting path finds out.
    fn most(&mut self, pool: Vec<usize>, fits: fn(&Points) -> bool) {
        let index = Index::new(self.items, pool, self.rules);
        // The label that reached each item. A search that fails keeps its marks: those lead to no free item.
        let mut reached_by = vec![None; self.items.len()];
        for start in self.unpaired() {
            let (mut queue, mut reached) = (VecDeque::from([start]), Vec::new());
            while let Some(label) = queue.pop_front() {
                let candidates = index.sharing(&self.labels[label]).first().copied().unwrap_or(&index.all);
                let is_free = |item: usize| self.label_of[item].is_none();
                if let Some(&item) = candidates.iter().find(|&&item| is_free(item) && fits(&self.points(label, item))) {
                    let mut next = Some((label, item));
                    while let Some((label, item)) = next {
                        next = self.join(label, item).and_then(|left| Some((reached_by[left]?, left)));
                    }
                    reached.into_iter().for_each(|item: usize| reached_by[item] = None);
                    break;
                }
                for &item in candidates {
                    if let Some(owner) = self.label_of[item]
                        && reached_by[item].is_none()
                        && fits(&self.points(label, item))
                    {
                        reached_by[item] = Some(label);
                        reached.push(item);
                        queue.push_back(owner);
                    }
                }
            }
        }
    }

    /// Pairs what is left by the number of right fields, so that a wrong item shows which field is wrong.
    fn nearest(&mut self, pool: Vec<usize>) {
        let (labels, index) = (self.unpaired(), Index::new(self.items, pool, self.rules));
        let tries = (PAIRS / labels.len().max(1)).max(LIKELIEST);
        let mut near = Vec::new();
        for label in labels {
            let mut lists = if index.all.len() > tries { index.sharing(&self.labels[label]) } else { Vec::new() };
            lists.push(&index.all);
            let tried =
                lists.into_iter().flatten().take(tries).map(|&item| (self.points(label, item).right, label, item));
            near.extend(tried.filter(|(right, ..)| *right > 0));
        }
        near.sort_by_key(|(right, ..)| Reverse(*right));
        for (_, label, item) in near {
            if self.item_of[label].is_none() && self.label_of[item].is_none() {
                self.join(label, item);
            }
        }
    }
}

/// Items by the hashes of their plain fields, so that a label need not be tried with each of them.
struct Index<'a> {
    rules: &'a Rules,
    all: Vec<usize>,
    by_field: HashMap<u64, Vec<usize>>,
    /// Places where some item can fit a label that it does not equal.
    loose: HashSet<u64>,
}

impl<'a> Index<'a> {
    fn new(items: &[Node], all: Vec<usize>, rules: &'a Rules) -> Self {
        let (mut by_field, mut loose) = (HashMap::<_, Vec<_>>::new(), HashSet::new());
        for &item in &all {
            visit(&items[item], rules, 0, &mut |place, node| {
                if matches!(node, Node::Quote(_) | Node::Rejected | Node::Skipped) {
                    loose.insert(place);
                } else if let Some(field) = field(place, node) {
                    by_field.entry(field).or_default().push(item);
                }
                true
            });
        }
        Self { rules, all, by_field, loose }
    }

    /// For each plain field of `label`, the items that share it. The shortest list is first.
    fn sharing(&self, label: &Node) -> Vec<&[usize]> {
        let mut lists = Vec::new();
        visit(label, self.rules, 0, &mut |place, node| {
            let is_exact = !self.loose.contains(&place);
            if is_exact && let Some(field) = field(place, node) {
                lists.push(self.by_field.get(&field).map_or(&[][..], Vec::as_slice));
            }
            is_exact
        });
        lists.sort_by_key(|list| list.len());
        lists
    }
}

/// Visits `node` and its members, with a hash of the path to each, for as long as `enter` agrees.
fn visit(node: &Node, rules: &Rules, place: u64, enter: &mut impl FnMut(u64, &Node) -> bool) {
    if rules.is_right.is_none() && enter(place, node) {
        for (key, member) in node.members().into_iter().flatten() {
            visit(member, rules.of(key), hash((place, key)), enter);
        }
    }
}

/// The same for any two plain values that could be equal.
fn field(place: u64, node: &Node) -> Option<u64> {
    match (node.digits(), node) {
        (Some(number), _) => Some(hash((place, number.point, number.digits().collect::<Vec<_>>()))),
        (_, Node::Text(text)) => Some(hash((place, text.as_str()))),
        (_, Node::Bool(value)) => Some(hash((place, value))),
        _ => None,
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

//! Pairing the items of an unordered list with their labels.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::index::Index;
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
                let sharing = index.sharing(&self.labels[label]);
                let candidates = sharing.first().map_or(&index.all[..], |list| list);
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
            lists.push(index.all[..].into());
            let tried = lists
                .iter()
                .flat_map(|list| &**list)
                .take(tries)
                .map(|&item| (self.points(label, item).right, label, item));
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

//! Finding the items that a label could fit, so that it need not be tried with each of them.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::node::Node;
use super::overlap::Quotes;
use super::rules::{ITEM, Rules};

/// Items by their plain fields and their quotes. A place is the hash of a path in an item.
pub struct Index<'a> {
    rules: &'a Rules,
    pub all: Vec<usize>,
    by_field: HashMap<u64, Vec<usize>>,
    /// By place. A quote's number is its item's position in `all`.
    quotes: HashMap<u64, Quotes>,
    /// Places where some item can fit labels that it does not resemble.
    loose: HashSet<u64>,
}

impl<'a> Index<'a> {
    pub fn new(items: &[Node], all: Vec<usize>, rules: &'a Rules) -> Self {
        let (mut by_field, mut quotes) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        let mut loose = HashSet::new();
        for (position, &item) in all.iter().enumerate() {
            visit(&items[item], rules, 0, &mut |place, node| {
                match node {
                    Node::Quote(quote) => quotes.entry(place).or_default().push((position, quote.letters())),
                    Node::Rejected | Node::Skipped => loose.extend([place]),
                    _ => field(place, node).into_iter().for_each(|field| by_field.entry(field).or_default().push(item)),
                }
                true
            });
        }
        let quotes = quotes.into_iter().map(|(place, quotes)| (place, Quotes::new(&quotes))).collect();
        Self { rules, all, by_field, quotes, loose }
    }

    /// For each field of `label` that tells, the items that could share it. The shortest list is first.
    pub fn sharing(&self, label: &Node) -> Vec<Cow<'_, [usize]>> {
        let mut lists = Vec::new();
        visit(label, self.rules, 0, &mut |place, node| {
            let tells = !self.loose.contains(&place);
            lists.extend(tells.then(|| self.at(place, node)).flatten());
            tells
        });
        lists.sort_by_key(|list| list.len());
        lists
    }

    fn at(&self, place: u64, label: &Node) -> Option<Cow<'_, [usize]>> {
        let equal = self.by_field.get(&field(place, label)?).map_or(&[][..], Vec::as_slice);
        let (Some(quotes), Node::Text(text)) = (self.quotes.get(&place), label) else { return Some(equal.into()) };
        let mut near = quotes.near(text.letters())?;
        near.sort_unstable();
        near.dedup();
        Some(near.into_iter().map(|position| self.all[position]).chain(equal.iter().copied()).collect())
    }
}

/// Visits `node`, its members and its ordered items, with a hash of the path to each, for as long as `enter` agrees.
fn visit<'a>(node: &'a Node, rules: &Rules, place: u64, enter: &mut impl FnMut(u64, &'a Node) -> bool) {
    if rules.is_right.is_none() && enter(place, node) {
        for (key, member) in node.members().into_iter().flatten() {
            visit(member, rules.of(key), hash((place, key)), enter);
        }
        for (at, item) in node.items().filter(|_| !rules.is_unordered).into_iter().flatten().enumerate() {
            visit(item, rules.of(ITEM), hash((place, at)), enter);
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

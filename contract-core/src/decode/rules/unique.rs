//! `unique`: no two items mean the same. Values are compared by their [`Identity`]. Where there is no
//! value, or it cannot be looked into, the text is compared as JSON.

use std::ops::Range;

use schemars::Schema;
use smallvec::SmallVec;

use super::Rule;
use crate::decode::cursor::{Cursor, NOWHERE};
use crate::decode::identity::Identity;
use crate::decode::reader::{Ruled, Rules};
use crate::json::{Digits, Lexer};
use crate::report::Code;

#[diagnostic::on_unimplemented(message = "`unique` does not fit `{Self}`", label = "not a list")]
pub trait List {
    type Item;

    fn items(&self) -> impl Iterator<Item = &Self::Item>;
}

/// Holds the function that identifies an item.
pub struct Unique<F>(F);

impl<T, R, const OPTIONS: u8> Rules<T, R, OPTIONS> {
    #[inline]
    pub fn unique<I, F>(self, identify: F) -> Rules<T, Ruled<R, Unique<F>>, OPTIONS>
    where
        T: List<Item = I>,
        F: Fn(&I, &mut Identity),
    {
        self.with(Unique(identify))
    }
}

impl<T: List, F: Fn(&T::Item, &mut Identity)> Rule<T> for Unique<F> {
    fn check(&self, value: &T, cursor: &mut Cursor<'_>, at: usize) {
        let mut items = Items::default();
        value.items().for_each(|item| items.push(|identity| (self.0)(item, identity)));
        cursor.charge(cursor.json.since(at).len());
        match items.first_repeat() {
            Some(repeat) => report(cursor, at, repeat),
            None if items.identity.is_complete() || at == NOWHERE => {}
            None => drop(check_written(cursor, at)),
        }
    }

    fn check_unread(&self, cursor: &mut Cursor<'_>, at: usize) {
        check_written(cursor, at);
    }

    fn describe(&self, schema: &mut Schema) {
        schema.insert("uniqueItems".into(), true.into());
    }
}

/// The identities of a list's items.
#[derive(Default)]
struct Items {
    identity: Identity,
    /// Each item's bytes and index.
    ranges: SmallVec<[(Range<usize>, usize); 16]>,
}

impl Items {
    fn push(&mut self, identify: impl FnOnce(&mut Identity)) {
        let from = self.identity.bytes().len();
        identify(&mut self.identity);
        self.ranges.push((from..self.identity.bytes().len(), self.ranges.len()));
    }

    /// The indices of the first item that repeats an earlier one, and of that one, in order.
    fn first_repeat(&mut self) -> Option<[usize; 2]> {
        let bytes = |range: &Range<usize>| &self.identity.bytes()[range.clone()];
        self.ranges.sort_unstable_by_key(|(range, index)| (bytes(range), *index));
        let repeats = self.ranges.windows(2).filter(|pair| bytes(&pair[0].0) == bytes(&pair[1].0));
        repeats.map(|pair| [pair[0].1, pair[1].1]).min_by_key(|&[_, second]| second)
    }
}

#[cold]
fn report(cursor: &mut Cursor<'_>, at: usize, [first, second]: [usize; 2]) {
    cursor.fault(at, Code::NotUnique, |cursor| match cursor.json.items(at).nth(second) {
        Some(item) => format!("items must not repeat, but items {first} and {second} are both {}", cursor.found(item)),
        None => "items must not repeat".to_owned(),
    });
}

/// Reports the first repeat in the array at `at`, and tells whether there was one.
pub(crate) fn check_written(cursor: &mut Cursor<'_>, at: usize) -> bool {
    let (mut scan, mut items) = (cursor.json.fork(at), Items::default());
    if cursor.json.byte(at) != b'[' || scan.open().is_none() {
        return false;
    }
    scan.until(b']', |scan| items.push(|identity| identify_written(scan, identity, &|_| false)));
    cursor.charge(scan.pos() - at);
    items.first_repeat().map(|repeat| report(cursor, at, repeat)).is_some()
}

/// Adds the next value as it is written, apart from the strings at the offsets that `is_left_out` picks.
pub(crate) fn identify_written(scan: &mut Lexer<'_>, identity: &mut Identity, is_left_out: &dyn Fn(usize) -> bool) {
    let kind = scan.peek();
    identity.add(&if kind == b'-' || kind.is_ascii_digit() { b'0' } else { kind });
    match kind {
        b'"' if is_left_out(scan.pos()) => scan.skip(),
        b'"' => identity.add(&scan.string()),
        b'[' if scan.open().is_some() => {
            scan.until(b']', |scan| identify_written(scan, identity, is_left_out));
            identity.add(&b']');
        }
        b'{' if scan.open().is_some() => {
            let (scan, mut first) = (std::cell::RefCell::new(scan), true);
            let members = std::iter::from_fn(|| scan.borrow_mut().more(std::mem::take(&mut first), b'}').then_some(()));
            identity.add_unordered(members, |identity, ()| {
                let scan = &mut scan.borrow_mut();
                identify_written(scan, identity, is_left_out);
                scan.colon();
                identify_written(scan, identity, is_left_out);
            });
        }
        b't' | b'f' | b'n' => scan.skip(),
        _ => {
            let number = Digits::new(scan.number().unwrap_or("0"));
            identity.add(&(number.negative, number.point));
            number.digits().chain([b';']).for_each(|digit| identity.add(&digit));
        }
    }
}

//! `unique`: no two items are equal as JSON values. That asks nothing of the item's type.

use std::any::{Any, TypeId};
use std::ops::Range;

use schemars::Schema;
use smallvec::SmallVec;

use super::Rule;
use crate::contract::cursor::{Cursor, NOWHERE};
use crate::contract::digits::Digits;
use crate::contract::reader::{Ruled, Rules};
use crate::contract::source::Quote;
use crate::report::Code;
use crate::report::text::quoted;

#[diagnostic::on_unimplemented(message = "`unique` does not fit `{Self}`", label = "not a list")]
pub trait List {
    type Item;

    fn items(&self) -> Items<'_, Self::Item>;
}

/// The items of a list that has no text, such as a default. An inherent method wins over a trait's,
/// so they are compared if their type allows it.
pub struct Items<'l, T>(pub(crate) Vec<&'l T>);

impl<T: PartialEq> Items<'_, T> {
    pub fn has_repeats(self) -> bool {
        self.0.iter().enumerate().any(|(index, item)| self.0[..index].contains(item))
    }
}

pub trait Incomparable: Sized {
    fn has_repeats(self) -> bool {
        false
    }
}

impl<T> Incomparable for Items<'_, T> {}

pub struct Unique<I>(fn(Items<'_, I>) -> bool);

impl<T, R, const OPTIONAL: bool> Rules<T, R, OPTIONAL> {
    #[inline]
    pub fn unique<I>(self, has_repeats: fn(Items<'_, I>) -> bool) -> Rules<T, Ruled<R, Unique<I>>, OPTIONAL>
    where
        T: List<Item = I>,
        I: 'static,
    {
        self.with(Unique(has_repeats))
    }
}

impl<T: List<Item: 'static>> Rule<T> for Unique<T::Item> {
    fn check(&self, value: &T, cx: &mut Cursor<'_>, at: usize) {
        if at == NOWHERE {
            if (self.0)(value.items()) {
                cx.fault(at, Code::NotUnique, |_| "items must not repeat".to_owned());
            }
        } else if !check_written(cx, at) && TypeId::of::<T::Item>() == TypeId::of::<Quote>() {
            let quotes = value.items().0.into_iter().filter_map(|item| (item as &dyn Any).downcast_ref());
            check_passages(quotes.collect(), cx, at);
        }
    }

    fn check_unread(&self, cx: &mut Cursor<'_>, at: usize) {
        check_written(cx, at);
    }

    fn describe(&self, schema: &mut Schema) {
        schema.insert("uniqueItems".into(), true.into());
    }
}

/// One passage can be quoted in many spellings.
fn check_passages(mut quotes: Vec<&Quote>, cx: &mut Cursor<'_>, at: usize) {
    quotes.sort_unstable();
    if let Some(pair) = quotes.windows(2).find(|pair| pair[0] == pair[1]) {
        cx.fault(at, Code::NotUnique, |_| format!("items must not repeat, but two of them quote {}", quoted(pair[0])));
    }
}

/// Normal forms, one after the other. Two values are equal exactly when their forms are.
type Forms = SmallVec<[u8; 256]>;

/// Reports the first repeat in the array at `at`, and tells whether there was one.
pub(crate) fn check_written(cx: &mut Cursor<'_>, at: usize) -> bool {
    let mut scan = cx.fork(at);
    if cx.byte(at) != b'[' || scan.open(b'[').is_none() {
        return false;
    }
    let (mut forms, mut items) = (Forms::new(), SmallVec::<[_; 16]>::new());
    scan.until(b']', |scan| {
        let (item, from) = (scan.pos(), forms.len());
        write_form(scan, &mut forms);
        items.push((from..forms.len(), items.len(), item));
    });
    cx.charge(scan.pos() - at);
    let form = |range: &Range<usize>| &forms[range.clone()];
    items.sort_unstable_by_key(|(range, index, _)| (form(range), *index));
    let repeats = items.windows(2).filter(|pair| form(&pair[0].0) == form(&pair[1].0));
    let Some([(_, first, _), (_, second, item)]) = repeats.min_by_key(|pair| pair[1].1) else { return false };
    cx.fault(at, Code::NotUnique, |cx| {
        format!("items must not repeat, but items {first} and {second} are both {}", cx.found(*item))
    });
    true
}

fn write_form(scan: &mut Cursor<'_>, forms: &mut Forms) -> Option<()> {
    /// No UTF-8 text has this byte.
    const END: u8 = 0xff;

    let kind = scan.peek();
    match kind {
        b'"' => {
            forms.push(kind);
            forms.extend_from_slice(scan.string("")?.as_bytes());
        }
        b'[' => {
            forms.push(kind);
            scan.open(kind)?;
            scan.until(b']', |scan| {
                write_form(scan, forms);
            });
        }
        b'{' => {
            forms.push(kind);
            write_members(scan, forms)?;
        }
        b't' | b'f' | b'n' => {
            forms.push(kind);
            scan.skim();
        }
        _ => {
            let number = Digits::new(scan.number("")?);
            forms.push(if number.negative { b'-' } else { b'+' });
            forms.extend_from_slice(&number.point.to_le_bytes());
            forms.extend(number.digits());
        }
    }
    forms.push(END);
    Some(())
}

/// Writes an object's members in sorted order.
fn write_members(scan: &mut Cursor<'_>, forms: &mut Forms) -> Option<()> {
    let (start, mut members) = (forms.len(), SmallVec::<[_; 8]>::new());
    scan.open(b'{')?;
    scan.until(b'}', |scan| {
        let from = forms.len() - start;
        write_form(scan, forms);
        scan.colon();
        write_form(scan, forms);
        members.push(from..forms.len() - start);
    });
    let unsorted = Forms::from_slice(&forms[start..]);
    forms.truncate(start);
    members.sort_unstable_by_key(|member| &unsorted[member.clone()]);
    members.into_iter().for_each(|member| forms.extend_from_slice(&unsorted[member]));
    Some(())
}

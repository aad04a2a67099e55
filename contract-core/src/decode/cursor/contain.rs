//! Keeping the faults of one value apart from those of the reply.

use std::mem::replace;

use super::faults::FaultLog;
use super::{Cursor, Interruption, Mark, Mismatch};
use crate::json::Locator;
use crate::report::{Kind, Rejection};

/// The values that were rejected on their own, and are part of what has been read.
pub(crate) struct RejectedItems<'a> {
    /// Each with its offset.
    items: Vec<(usize, Rejection)>,
    /// Shared, so that all their paths take one pass over the text.
    locator: Locator<'a>,
}

impl<'a> Cursor<'a> {
    /// Runs `read` with a fault log of its own. A halt is still the whole reply's.
    pub(crate) fn contain<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<Result<T, Rejection>> {
        let (at, heap_left, earlier) = (self.value_start(), self.memory.heap_left, self.rejected_count());
        let outer = replace(&mut self.faults, FaultLog::new(self.limits.faults));
        let on_trial = replace(&mut self.backtracking.on_trial, false);
        let faults_before = self.backtracking.faults_before;
        let value = read(self).filter(|_| self.clean_since(Mark(0)));
        (self.backtracking.on_trial, self.backtracking.faults_before) = (on_trial, faults_before);
        let own = replace(&mut self.faults, outer);
        if let Some(value) = value {
            return Some(Ok(value));
        }
        self.memory.heap_left = heap_left;
        self.forget_rejected(earlier);
        self.reject_item(at, own).map(Err)
    }

    #[cold]
    fn reject_item(&mut self, at: usize, mut faults: FaultLog) -> Option<Rejection> {
        // With no fault of its own, the value depends on a sibling that has one.
        if self.json.halted() || faults.is_empty() {
            return None;
        }
        if self.rejected_count() >= self.limits.rejected_items {
            // Another variant may take these items.
            let mismatch = Interruption::Mismatch(Mismatch { reach: at, expected: None });
            self.interrupt(if self.backtracking.on_trial { mismatch } else { Interruption::TooManyRejected });
            return None;
        }
        let rejected = self.rejected.get_or_insert_with(|| {
            let left_out = self.view.as_ref().map(|view| view.left_out.clone()).unwrap_or_default();
            Box::new(RejectedItems { items: Vec::new(), locator: Locator::new(&self.json).leaving_out(left_out) })
        });
        let raw = self.json.since(at).trim_ascii_end();
        let rejection = faults.take(&mut rejected.locator, raw, self.stop.clone(), self.limits.complaint_bytes);
        rejected.items.push((at, rejection.clone()));
        self.allocate(rejection.heap_bytes()).then_some(rejection)
    }

    #[inline]
    pub(crate) fn rejected_count(&self) -> usize {
        self.rejected.as_ref().map_or(0, |rejected| rejected.items.len())
    }

    /// How many of the items that were rejected after the first `earlier` are malformed.
    #[inline]
    pub(crate) fn malformed_items_since(&self, earlier: usize) -> usize {
        let items = self.rejected.as_ref().and_then(|rejected| rejected.items.get(earlier..)).unwrap_or_default();
        items.iter().filter(|(_, item)| item.kinds().any(|kind| kind == Kind::Malformed)).count()
    }

    /// Keeps the first `count` rejected items, since what held the others has been dropped.
    #[inline]
    pub(crate) fn forget_rejected(&mut self, count: usize) {
        if let Some(rejected) = &mut self.rejected {
            rejected.items.truncate(count);
        }
    }

    /// The rejected items in text order.
    pub(crate) fn take_rejected(&mut self) -> Vec<Rejection> {
        let mut items = self.rejected.take().map(|rejected| rejected.items).unwrap_or_default();
        items.sort_by_key(|(at, _)| *at);
        items.into_iter().map(|(_, item)| item).collect()
    }
}

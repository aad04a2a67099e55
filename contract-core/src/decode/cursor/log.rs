//! Faults that reading survives.

use std::borrow::Cow;
use std::fmt::Display;

use jiter::Jiter;
use smallvec::SmallVec;

use super::locate::Locator;
use super::trial::Misfit;
use super::{Cursor, Halt};
use crate::decode::slips;
use crate::report::text::{EXCERPT, head, is_one_line, one_line};
use crate::report::{Code, Fault, Kind, Kinds, Path, Rejection, Stop};

/// The offset of a value that is not in the text, such as a default.
pub const NOWHERE: usize = usize::MAX;

/// Where a fault points, and where it sorts.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    /// The offset of a value, or of its key.
    pub at: usize,
    /// A key that the object at `at` lacks.
    pub key: Option<&'static str>,
    pub rank: usize,
}

impl From<usize> for Place {
    fn from(at: usize) -> Self {
        Self { at, key: None, rank: at }
    }
}

struct Finding {
    place: Place,
    /// Worked out from the place when reading is over.
    path: Path,
    code: Code,
    message: String,
}

#[derive(Default)]
pub(super) struct Log {
    /// The first findings in text order.
    stored: Vec<Finding>,
    count: usize,
    kinds: Kinds,
    /// Set while a value that is not in the text is vetted: all its faults point here.
    stand_in: Option<Place>,
}

impl<'a> Cursor<'a> {
    /// Notes a fault. `message` is called only if the fault is stored.
    #[cold]
    pub(crate) fn fault(&mut self, place: impl Into<Place>, code: Code, message: impl FnOnce(&Self) -> String) {
        let place = self.log.stand_in.unwrap_or(place.into());
        if let Some(index) = self.count(place, code) {
            let mut message = message(self);
            if self.log.stand_in.is_some_and(|place| place.key.is_some()) {
                message = format!("give a value here, since the default will not do: {message}");
            }
            self.log.stored.insert(index, Finding { place, path: Path::root(), code, message });
            self.log.stored.truncate(self.limits.faults);
        }
    }

    /// Counts a fault, and gives its index if it is to be stored.
    fn count(&mut self, place: Place, code: Code) -> Option<usize> {
        self.troubles += 1;
        if self.halted() {
            return None;
        }
        if self.on_trial() {
            self.fault_on_trial(code);
            return None;
        }
        let index = self.log.stored.partition_point(|finding| finding.place.rank <= place.rank);
        // Two rules can come upon the same thing, as `non_empty` and `quote_from` do on a blank quote.
        let mut nearby = self.log.stored[..index].iter().rev().take_while(|found| found.place.rank >= place.at);
        let same = |found: &Finding| found.code == code && (found.place.at, found.place.key) == (place.at, place.key);
        if code != Code::Rule && nearby.any(same) {
            return None;
        }
        self.log.count += 1;
        self.log.kinds.insert(code.kind());
        (index < self.limits.faults).then_some(index)
    }

    /// Notes that the value at `at` is not what `expected` says.
    #[cold]
    pub(crate) fn expected(&mut self, at: usize, code: Code, expected: impl Display) {
        self.fault(at, code, |cx| format!("expected {expected}, found {}", cx.found(at)));
    }

    /// Gives the fault just noted at `at` a more exact expectation, if it has that code.
    #[cold]
    pub(crate) fn reword(&mut self, at: usize, code: Code, expected: impl Display) {
        let index = self.log.stored.partition_point(|finding| finding.place.rank < at);
        if self.log.stored.get(index).is_some_and(|finding| (finding.place.at, finding.code) == (at, code)) {
            self.log.stored[index].message = format!("expected {expected}, found {}", self.found(at));
        }
    }

    /// Reports and skips a value that is not of the `expected` JSON type.
    #[cold]
    pub(crate) fn wrong_type<T>(&mut self, expected: &'static str) -> Option<T> {
        let at = self.pos;
        // A value that has not begun may yet fit.
        if self.on_trial() && at < self.text.len() {
            self.stop(Halt::Misfit(Misfit::of_type(at, expected)));
            return None;
        }
        self.reject_value(Code::WrongType, |cx| slips::wrong_type(cx, at, expected));
        None
    }

    /// Reports the next value and skips it.
    pub(crate) fn reject_value(&mut self, code: Code, message: impl FnOnce(&Self) -> String) {
        let at = self.pos;
        // A bracket settles the matter. A scalar is judged only once it is whole.
        if matches!(self.peek(), b'[' | b'{') {
            self.fault(at, code, message);
            self.skip();
        } else {
            self.skip();
            self.fault(at, code, message);
        }
    }

    /// Runs `vet` on a value that is not in the text, and tells whether it passed.
    pub(crate) fn vetting(&mut self, place: Place, vet: impl FnOnce(&mut Self)) -> bool {
        let (mark, outer) = (self.mark(), self.log.stand_in.replace(place));
        vet(self);
        self.log.stand_in = outer;
        self.clean_since(mark)
    }

    /// A short excerpt of the value at `at`.
    pub(crate) fn found(&self, at: usize) -> Cow<'a, str> {
        // A value that is vetted in place of a key has that key's text.
        let at = self.log.stand_in.filter(|place| place.key.is_none()).map_or(at, |place| place.at);
        let Some(rest) = self.text.get(at..) else { return "another value".into() };
        let mut value = head(rest, EXCERPT * 8);
        let mut jiter = Jiter::new(value.as_bytes());
        if jiter.next_skip().is_ok() {
            value = head(value, jiter.current_index());
        }
        if is_one_line(value, EXCERPT) {
            return value.into();
        }
        one_line(value.lines().map(str::trim_ascii).collect::<Vec<_>>().join(" "), EXCERPT).to_string().into()
    }

    /// Whether a fault of `kind` at `at` would be neither stored nor the first of its kind.
    pub(crate) fn is_past_telling(&self, at: usize, kind: Kind) -> bool {
        let last = self.log.stored.get(self.limits.faults - 1);
        self.is_failing_trial()
            || last.is_some_and(|last| last.place.rank < at) && self.log.kinds.iter().any(|present| present == kind)
    }

    pub(crate) fn has_logged(&self) -> bool {
        self.log.count > 0
    }

    pub(crate) fn has_logged_before(&self, at: usize) -> bool {
        self.log.stored.first().is_some_and(|finding| finding.place.rank < at)
    }

    /// Everything that was found wrong, apart from a halt.
    pub(crate) fn logged(&mut self, stop: Stop) -> Rejection {
        let Log { mut stored, count, kinds, .. } = std::mem::take(&mut self.log);
        let (omitted, mut locator) = (count - stored.len(), Locator::new(self));
        let mut by_offset: SmallVec<[_; 8]> = stored.iter_mut().collect();
        by_offset.sort_unstable_by_key(|finding| finding.place.at);
        for Finding { place, path, .. } in by_offset {
            *path = place.key.into_iter().fold(locator.path(place.at), Path::key);
        }
        let faults = stored.into_iter().map(|Finding { path, code, message, .. }| Fault::new(path, code, message));
        Rejection::new(self.text, stop, faults.collect(), self.limits.complaint_bytes).omitting(omitted, kinds.iter())
    }
}

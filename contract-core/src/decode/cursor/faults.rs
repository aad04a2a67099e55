//! The faults found so far. Each is noted with its offset, and paths are worked out at the end, so a
//! valid reply never pays for them.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::json::Locator;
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
    /// The key of the place, or one that is known only at run time.
    key: Option<Cow<'static, str>>,
    /// Worked out from the place when reading is over, unless it is known.
    path: Option<Path>,
    code: Code,
    message: String,
}

pub(crate) struct FaultLog {
    /// How many faults there have been, those of a variant on trial included.
    pub seen: usize,
    /// The first findings in text order.
    stored: Vec<Finding>,
    cap: usize,
    /// How many faults the rejection will have, stored or not.
    logged: usize,
    kinds: Kinds,
    /// Set while a value that is not in the text is validated: all its faults point here.
    pub(super) stand_in: Option<Place>,
}

impl FaultLog {
    #[inline]
    pub(super) fn new(cap: usize) -> Self {
        Self { seen: 0, stored: Vec::new(), cap, logged: 0, kinds: Kinds::default(), stand_in: None }
    }

    /// Logs a fault, and gives its index if it is to be stored.
    pub(super) fn log(&mut self, place: Place, key: Option<&str>, code: Code) -> Option<usize> {
        let index = self.stored.partition_point(|finding| finding.place.rank <= place.rank);
        // Two rules can come upon the same thing, as `non_empty` and `quote_from` do on a blank quote.
        let mut nearby = self.stored[..index].iter().rev().take_while(|found| found.place.rank >= place.at);
        let same = |found: &Finding| found.code == code && (found.place.at, found.key.as_deref()) == (place.at, key);
        if code != Code::Rule && nearby.any(same) {
            return None;
        }
        self.logged += 1;
        self.kinds.insert(code.kind());
        (index < self.cap).then_some(index)
    }

    pub(super) fn store(
        &mut self,
        index: usize,
        place: Place,
        key: Option<Cow<'static, str>>,
        code: Code,
        message: String,
    ) {
        self.stored.insert(index, Finding { place, key, path: None, code, message });
        self.stored.truncate(self.cap);
    }

    /// Counts faults that are of a kind already logged, and were not looked into.
    #[cfg(feature = "jsonschema")]
    pub fn omit(&mut self, count: usize) {
        self.logged += count;
    }

    /// Takes over the faults of the item at `at`.
    pub(super) fn adopt(&mut self, at: usize, item: &Rejection) {
        self.logged += item.faults().len() + item.omitted();
        item.kinds().for_each(|kind| self.kinds.insert(kind));
        let index = self.stored.partition_point(|finding| finding.place.rank <= at);
        let findings = item.faults().iter().take(self.cap - index).map(|fault| Finding {
            place: at.into(),
            key: None,
            path: Some(fault.path().clone()),
            code: fault.code(),
            message: fault.message().to_owned(),
        });
        self.stored.splice(index..index, findings);
        self.stored.truncate(self.cap);
    }

    /// The message of the first fault at `at`, if it has that code.
    pub(super) fn message_at(&mut self, at: usize, code: Code) -> Option<&mut String> {
        let index = self.stored.partition_point(|finding| finding.place.rank < at);
        let finding = self.stored.get_mut(index).filter(|finding| (finding.place.at, finding.code) == (at, code))?;
        Some(&mut finding.message)
    }

    /// Whether a fault of `kind` at `at` would be neither stored nor the first of its kind.
    pub(super) fn would_omit(&self, at: usize, kind: Kind) -> bool {
        let last = self.stored.get(self.cap - 1);
        last.is_some_and(|last| last.place.rank < at) && self.kinds.iter().any(|present| present == kind)
    }

    pub fn is_empty(&self) -> bool {
        self.logged == 0
    }

    pub fn has_any_before(&self, at: usize) -> bool {
        self.stored.first().is_some_and(|finding| finding.place.rank < at)
    }

    /// Moves all that was logged into a rejection.
    pub fn take(&mut self, locator: &mut Locator<'_>, raw: &str, stop: Stop, complaint_bytes: usize) -> Rejection {
        let mut stored = std::mem::take(&mut self.stored);
        let omitted = self.logged - stored.len();
        let mut by_offset: SmallVec<[_; 8]> = stored.iter_mut().filter(|finding| finding.path.is_none()).collect();
        by_offset.sort_unstable_by_key(|finding| finding.place.at);
        for Finding { place, key, path, .. } in by_offset {
            *path = Some(key.as_deref().into_iter().fold(locator.path(place.at), Path::key));
        }
        // Collecting would reuse the buffer and then shrink it, which is slower.
        let mut faults = Vec::with_capacity(stored.len());
        for Finding { path, code, message, .. } in stored {
            faults.push(Fault::new(path.unwrap_or_default(), code, message));
        }
        let rejection = Rejection::new(raw, stop, faults, complaint_bytes);
        if omitted == 0 { rejection } else { rejection.omitting(omitted, self.kinds.iter()) }
    }
}

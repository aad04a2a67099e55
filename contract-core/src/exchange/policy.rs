//! Which rejections get another try, and how many.

use crate::report::Kind;

/// What to do about each kind of wrong, and how often.
///
/// The default repairs a `Malformed` reply once and refuses any other. A model is asked again only
/// if every kind in its reply has a try left, so an invented quote gets no second chance
/// from a format error beside it.
/// A fallback model gets the same tries anew.
///
/// The default does not repair a reply that was cut short or is too large if the contract holds a
/// list, set, map or free JSON, or if many calls were asked for: a second reply could fit by leaving
/// items out. Tries that you set for `Malformed` yourself hold for such a reply too.
///
/// ```
/// use contract_core::{Kind, Policy};
///
/// let policy = Policy::default().repair(Kind::Malformed, 2).ask_afresh(Kind::Ungrounded, 1);
/// assert_eq!(policy.max_calls(), 4);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Policy {
    tries: [(Retry, u32); Kind::ALL.len()],
    /// Whether a list that was cut off may be asked for again. Any explicit policy for `Malformed` turns this
    /// on.
    retries_cut_lists: bool,
}

/// Ordered so that the more cautious wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Retry {
    Repair,
    Afresh,
}

impl Policy {
    /// Shows the model its reply and the complaint, up to `times` times.
    pub fn repair(self, kind: Kind, times: u32) -> Self {
        self.set(kind, Retry::Repair, times)
    }

    /// Sends the first request again, with no trace of the bad reply, up to `times` times.
    pub fn ask_afresh(self, kind: Kind, times: u32) -> Self {
        self.set(kind, Retry::Afresh, times)
    }

    /// Does not ask the model again.
    pub fn refuse(self, kind: Kind) -> Self {
        self.repair(kind, 0)
    }

    /// The most calls that one model can get.
    pub fn max_calls(&self) -> u64 {
        1 + self.tries.iter().map(|&(_, times)| u64::from(times)).sum::<u64>()
    }

    fn set(mut self, kind: Kind, retry: Retry, times: u32) -> Self {
        self.tries[kind as usize] = (retry, times);
        self.retries_cut_lists |= kind == Kind::Malformed;
        self
    }

    #[cfg(feature = "documents")]
    pub(crate) fn refusing_cut_lists(self) -> Self {
        Self { retries_cut_lists: false, ..self }
    }

    pub(super) fn retries_cut_lists(&self) -> bool {
        self.retries_cut_lists
    }

    /// Takes one try from each of `kinds`, and tells how to go on if each had one.
    pub(super) fn spend(&mut self, kinds: impl Iterator<Item = Kind>) -> Option<Retry> {
        let mut chosen = None;
        for kind in kinds {
            let (retry, left) = &mut self.tries[kind as usize];
            *left = left.checked_sub(1)?;
            chosen = chosen.max(Some(*retry));
        }
        chosen
    }
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            tries: Kind::ALL.map(|kind| (Retry::Repair, u32::from(kind == Kind::Malformed))),
            retries_cut_lists: false,
        }
    }
}

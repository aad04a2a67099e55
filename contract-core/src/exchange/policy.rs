use crate::report::Kind;

/// What to do about each kind of wrong, and how often.
///
/// The default repairs a `Malformed` reply once and refuses any other. A model is asked again only
/// if every kind in its reply has a try left, so a format slip cannot launder an invented quote.
/// A fallback model gets the same tries anew.
///
/// ```
/// use contract_core::{Kind, Policy};
///
/// let policy = Policy::default().repair(Kind::Malformed, 2).ask_afresh(Kind::Ungrounded, 1);
/// assert_eq!(policy.max_calls(), 4);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Policy([(Retry, u32); Kind::ALL.len()]);

/// Ordered so that the more cautious wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Retry {
    Repair,
    Afresh,
}

impl Policy {
    /// Shows the model its reply and the complaint, up to `times` times.
    pub fn repair(mut self, kind: Kind, times: u32) -> Self {
        self.0[kind as usize] = (Retry::Repair, times);
        self
    }

    /// Sends the first request again, with no trace of the bad reply, up to `times` times.
    pub fn ask_afresh(mut self, kind: Kind, times: u32) -> Self {
        self.0[kind as usize] = (Retry::Afresh, times);
        self
    }

    /// Does not ask the model again.
    pub fn refuse(self, kind: Kind) -> Self {
        self.repair(kind, 0)
    }

    /// The most calls that one model can get.
    pub fn max_calls(&self) -> u64 {
        1 + self.0.iter().map(|&(_, times)| u64::from(times)).sum::<u64>()
    }

    /// Takes one try from each of `kinds`, and tells how to go on if each had one.
    pub(super) fn spend(&mut self, kinds: impl Iterator<Item = Kind>) -> Option<Retry> {
        let mut chosen = None;
        for kind in kinds {
            let (retry, left) = &mut self.0[kind as usize];
            *left = left.checked_sub(1)?;
            chosen = chosen.max(Some(*retry));
        }
        chosen
    }
}

impl Default for Policy {
    fn default() -> Self {
        Self([(Retry::Repair, 0); Kind::ALL.len()]).repair(Kind::Malformed, 1)
    }
}

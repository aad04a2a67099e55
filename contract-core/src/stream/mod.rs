//! Checking a reply as it arrives, and showing it before it is whole.
//!
//! Start at [`Ask::run_streaming`](crate::exchange::Ask::run_streaming), or at
//! [`Ask::stream`](crate::exchange::Ask::stream) for an iterator of [`Event`]s. Each feeds a reply to a
//! [`Checker`], and a [`Watch`] chooses what is shown.

mod arriving;
mod attempt;
mod checker;
mod drive;
mod events;
mod turn;
mod watch;

pub use crate::decode::partial::{Draft, Partial, Preview};
pub use crate::model::{AsyncStreamModel, BoxAsyncStreamModel, BoxStreamModel, Delta, StreamModel};
#[cfg(feature = "recording")]
pub(crate) use arriving::assemble;
pub use checker::Checker;
pub use drive::Streamable;
pub use events::{Event, Update};
pub use turn::{TurnProgress, TurnWatch};
pub use watch::{Items, Provisional, Text, Views, Watch};

/// Tells when a text has grown enough to be read again: by a fortieth. The lengths that are read
/// then form a geometric series, so the work is linear in total, and nothing is seen later than
/// 2.5% of the text.
#[derive(Clone, Copy, Debug, Default)]
struct Pace {
    read: usize,
}

impl Pace {
    fn is_due(&mut self, len: usize, at_once: bool) -> bool {
        let due = len > self.read + if at_once { 0 } else { self.read / 40 };
        if due {
            self.read = len;
        }
        due
    }
}

//! The state of reading the same text more than once: trying the variants of an untagged enum, looking
//! ahead, and going over a flattened object or a `unique` list again. All of it shares one budget.

use std::any::TypeId;
use std::collections::HashMap;

use crate::decode::shape::Host;
use crate::report::{Code, Kind};

/// Bytes that may be read in vain: this many for each byte reached and each pass that one type asks
/// for, and a floor. A type bounds its own passes, so only nesting can use this up.
const BUDGET_PER_BYTE: usize = 16;
const BUDGET_FLOOR: usize = 16 << 20;

#[derive(Default)]
pub(crate) struct Backtracking {
    /// Whether a variant is being tried. No fault is logged meanwhile.
    pub on_trial: bool,
    /// The count of faults when the outermost trial began.
    pub faults_before: usize,
    /// Whether the variant on trial has the right shape so far, but a value that it does not allow.
    pub has_bad_value: bool,
    /// How many untagged enums are being read, one inside the other.
    pub nesting: u32,
    /// The choice made for each nested enum, by type and offset. Without it, each level would double the work.
    pub choices: Option<Box<Choices>>,
    /// The structs whose flattened enum or map is being read, outermost first.
    pub hosts: Vec<Host>,
    spent: usize,
    furthest: usize,
    /// The most variants or flattened structs that one type has had.
    passes: usize,
}

#[derive(Default)]
pub(crate) struct Choices(pub HashMap<(TypeId, usize), Choice>);

/// How a variant failed its trial.
#[derive(Clone, Copy)]
pub(crate) struct Mismatch {
    /// The offset that it got to.
    pub reach: usize,
    /// Set if the value at `reach` has the wrong JSON type.
    pub expected: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub(crate) enum Choice {
    Fits(usize),
    /// No variant fits, and this one got furthest.
    Nearest(usize, Mismatch),
}

impl Backtracking {
    /// Whether what is being read will be thrown away, or read again.
    pub(super) fn is_failing(&self, faults: usize) -> bool {
        self.on_trial && faults > self.faults_before
    }

    /// A fault of shape ends the trial. With any other it goes on, so that the variant that was
    /// meant gets furthest, and its faults are the ones reported.
    pub(super) fn ends_trial(&mut self, code: Code) -> bool {
        let is_of_shape = matches!(code, Code::WrongType | Code::MissingField | Code::UnknownField | Code::NotAllowed);
        self.has_bad_value |= !is_of_shape && code.kind() == Kind::Malformed;
        is_of_shape
    }

    /// Says that a type is about to read its text `passes` times.
    #[inline]
    pub fn expect_passes(&mut self, passes: usize) {
        self.passes = self.passes.max(passes);
    }

    /// Tells whether the budget holds. It grows with `reach`, and not with the length of the text, or
    /// a stream could fail where the whole reply would pass.
    #[inline]
    pub(super) fn spend(&mut self, bytes: usize, reach: usize) -> bool {
        self.spent = self.spent.saturating_add(bytes + 1);
        self.furthest = self.furthest.max(reach);
        self.spent <= self.furthest.saturating_mul(BUDGET_PER_BYTE * self.passes.max(1)).saturating_add(BUDGET_FLOOR)
    }
}

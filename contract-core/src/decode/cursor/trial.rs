//! Reading the same text more than once: trying the variants of an untagged enum, looking ahead,
//! and going over a flattened object or a `unique` list again. All such work is charged to one budget.

use std::any::TypeId;
use std::collections::HashMap;

use super::{Cursor, Halt, Spot};
use crate::report::{Code, Kind};

/// Bytes that may be read in vain: this many for each byte reached and each pass that one type asks
/// for, and a floor. A type bounds its own passes, so only nesting can use this up.
const BUDGET_PER_BYTE: usize = 16;
const BUDGET_FLOOR: usize = 16 << 20;

#[derive(Default)]
pub(super) struct Trials {
    /// While set, nothing is logged.
    running: bool,
    /// The count of troubles when the outermost trial began.
    troubles: usize,
    /// Whether the variant on trial has the right shape so far, but a value that it does not allow.
    blemished: bool,
    /// How many untagged enums are being read, one inside the other.
    nesting: u32,
    /// How many pointers are being read, one behind the other.
    pointers: u32,
    spent: usize,
    furthest: usize,
    /// The most variants or flattened structs that one type has had.
    passes: usize,
    /// What was settled for nested enums. Without it, each level would double the work.
    settled: Option<Box<Settled>>,
}

#[derive(Default)]
struct Settled(HashMap<(TypeId, usize), Choice>);

/// How a variant failed its trial.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Misfit {
    reach: usize,
    /// Set if the value at `reach` has the wrong JSON type.
    expected: Option<&'static str>,
}

impl Misfit {
    fn new(reach: usize) -> Self {
        Self { reach, expected: None }
    }

    pub(super) fn of_type(reach: usize, expected: &'static str) -> Self {
        Self { reach, expected: Some(expected) }
    }
}

#[derive(Clone, Copy)]
enum Choice {
    Fits(usize),
    /// No variant fits, and this one got furthest.
    Nearest(usize, Misfit),
}

/// Reads the variant with the given index.
type Attempt<'f, 'a> = &'f mut dyn FnMut(&mut Cursor<'a>, usize);

impl<'a> Cursor<'a> {
    #[inline]
    pub(crate) fn on_trial(&self) -> bool {
        self.trials.running
    }

    /// Whether what is being read will be thrown away, or read again.
    pub(super) fn is_failing_trial(&self) -> bool {
        self.on_trial() && self.troubles > self.trials.troubles
    }

    /// A fault of shape ends the trial. With any other it goes on, so that the variant that was
    /// meant gets furthest, and its faults are the ones reported.
    pub(super) fn fault_on_trial(&mut self, code: Code) {
        match code {
            Code::WrongType | Code::MissingField | Code::UnknownField | Code::NotAllowed => {
                self.stop(Halt::Misfit(Misfit::new(self.pos)));
            }
            _ => self.trials.blemished |= code.kind() == Kind::Malformed,
        }
    }

    /// Goes back to `spot`, and pays for the text up to `reach`.
    pub(crate) fn rewind(&mut self, spot: Spot, reach: usize) {
        self.trials.furthest = self.trials.furthest.max(reach);
        self.seek(spot);
        self.charge(reach.saturating_sub(spot.pos));
    }

    /// Says that a type is about to read its text `passes` times.
    #[inline]
    pub(crate) fn expect_passes(&mut self, passes: usize) {
        self.trials.passes = self.trials.passes.max(passes);
    }

    /// Pays for text that is read more than once.
    #[inline]
    pub(crate) fn charge(&mut self, bytes: usize) {
        self.trials.spent += bytes + 1;
        // Not the length of the text, or a stream could fail where the whole reply would pass.
        self.trials.furthest = self.trials.furthest.max(self.pos);
        let per_byte = BUDGET_PER_BYTE * self.trials.passes.max(1);
        if self.trials.spent > self.trials.furthest.saturating_mul(per_byte).saturating_add(BUDGET_FLOOR) {
            self.stop(Halt::OverBudget);
        }
    }

    /// Reads the value behind a pointer. A type that holds itself directly would recur without
    /// ever opening a bracket.
    #[inline]
    pub(crate) fn indirect<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.trials.pointers > 32 + 4 * self.depth || self.is_out_of_stack() {
            self.stop(Halt::TooDeep);
            return None;
        }
        self.trials.pointers += 1;
        let value = read(self);
        self.trials.pointers -= 1;
        value.filter(|_| self.allocate(size_of::<T>()))
    }

    /// Reads the next value as the first of `count` variants that has no `Malformed` fault. If
    /// there is none, the faults of the nearest are reported.
    pub(crate) fn first_fit(&mut self, id: TypeId, count: usize, attempt: Attempt<'_, 'a>) {
        let key = (id, self.pos);
        // An enum that holds itself directly would recur without ever opening a bracket.
        if self.trials.nesting > 32 + 4 * self.depth {
            return self.stop(Halt::TooDeep);
        }
        self.trials.nesting += 1;
        self.expect_passes(count);
        let mut types = Vec::new();
        let settled = self.trials.settled.as_ref().and_then(|settled| settled.0.get(&key).copied());
        let unread = settled.or_else(|| self.search(key, count, attempt, &mut types));
        match unread {
            None => {}
            Some(Choice::Nearest(_, misfit)) if self.on_trial() => self.stop(Halt::Misfit(misfit)),
            Some(Choice::Nearest(..)) if types.len() == count => {
                types.dedup();
                let message = |cx: &Self| format!("expected {}, found {}", types.join(" or "), cx.found(key.1));
                self.reject_value(Code::WrongType, message);
            }
            Some(Choice::Fits(index) | Choice::Nearest(index, _)) => attempt(self, index),
        }
        self.trials.nesting -= 1;
        if self.trials.nesting == 0 {
            self.trials.settled = None;
        }
    }

    /// Tries each variant. Gives `None` if that has dealt with the value, and otherwise leaves the
    /// cursor before it. If every variant wants another JSON type, `types` lists them.
    fn search(
        &mut self,
        key: (TypeId, usize),
        count: usize,
        attempt: Attempt<'_, 'a>,
        types: &mut Vec<&'static str>,
    ) -> Option<Choice> {
        let (spot, mark, nested, allocated) = (self.spot(), self.mark(), self.on_trial(), self.allocated());
        let mut wanted = smallvec::SmallVec::<[_; 8]>::new();
        let mut choice = Choice::Nearest(0, Misfit::new(0));
        if !nested {
            self.trials.troubles = self.troubles;
        }
        for index in 0..count {
            self.trials.running = true;
            let outer = std::mem::take(&mut self.trials.blemished);
            attempt(self, index);
            self.trials.running = nested;
            if std::mem::replace(&mut self.trials.blemished, outer) && (!self.halted() || self.ended()) {
                // One further than a variant that fails at the closing bracket.
                self.halt = Some(Halt::Misfit(Misfit::new(self.pos + 1)));
            }
            let reach = match self.halt {
                Some(Halt::Misfit(misfit)) => {
                    wanted.extend(misfit.expected.filter(|_| misfit.reach == spot.pos));
                    if matches!(choice, Choice::Nearest(_, best) if index == 0 || misfit.reach > best.reach) {
                        choice = Choice::Nearest(index, misfit);
                    }
                    misfit.reach
                }
                Some(_) => return None,
                None => {
                    choice = Choice::Fits(index);
                    if nested || self.clean_since(mark) {
                        self.settle(key, choice);
                        return None;
                    }
                    // Its graver faults were only counted, so it must be read once more.
                    self.pos
                }
            };
            (self.halt, self.troubles) = (None, mark.0);
            self.free_to(allocated);
            self.rewind(spot, reach);
            if self.halted() {
                return None;
            }
            if let Choice::Fits(_) = choice {
                break;
            }
        }
        types.extend(wanted);
        self.settle(key, choice);
        Some(choice)
    }

    fn settle(&mut self, key: (TypeId, usize), choice: Choice) {
        // Only an inner enum is met again, and only brackets can hold more of them.
        if self.trials.nesting > 1 && matches!(self.byte(key.1), b'[' | b'{') {
            self.trials.settled.get_or_insert_default().0.insert(key, choice);
        }
    }
}

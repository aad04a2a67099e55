//! One pass over a reply. [`Cursor`] joins the lexer to a few small parts, each in its own file.

mod backtrack;
mod contain;
mod faults;
mod lookups;
mod memory;
mod report;
mod view;

use std::borrow::Cow;

pub(crate) use backtrack::{Backtracking, Choice, Mismatch};
pub use faults::NOWHERE;
pub(crate) use faults::Place;
pub(crate) use view::View;

use super::Limits;
use super::shape::Entry;
use crate::json::{Error, KeySet, Lexer, Position};
use crate::report::Stop;

/// A position in a reply, and all that has been found wrong so far. Every decoder is given one.
///
/// A decoder takes a [`mark`](Self::mark), and reads its tokens with `open`,
/// `string` or `number`, which report a value of another type. It
/// notes anything else that is wrong with `fault`, and reads on to the end of its
/// value. [`clean_since`](Self::clean_since) then tells whether the value passed.
pub struct Cursor<'a> {
    pub(crate) json: Lexer<'a>,
    pub(crate) limits: &'a Limits,
    pub(crate) faults: faults::FaultLog,
    pub(crate) backtracking: Backtracking,
    pub(crate) memory: memory::Memory,
    pub(crate) lookups: lookups::Lookups<'a>,
    /// Set while a partial view is drawn.
    pub(crate) view: Option<Box<View>>,
    /// Set once a `Result` has been given a rejection.
    rejected: Option<Box<contain::RejectedItems<'a>>>,
    /// Why the model stopped, if it has.
    pub(crate) stop: Stop,
    /// How the next object is entered.
    pub(crate) entry: Entry,
    /// Why the lexer was interrupted, if it was.
    pub(crate) interruption: Option<Interruption>,
}

/// A reason to stop that is not the lexer's own.
#[derive(Clone, Copy)]
pub(crate) enum Interruption {
    OverBudget,
    OutOfMemory,
    TooManyRejected,
    /// The variant on trial does not fit. This never leaves the trial.
    Mismatch(Mismatch),
}

/// The count of faults before a value was read.
#[derive(Clone, Copy)]
pub struct Mark(pub(super) usize);

impl<'a> Cursor<'a> {
    /// A cursor before any whitespace that the text starts with.
    #[inline]
    pub(crate) fn new(text: &'a str, limits: &'a Limits) -> Self {
        Self {
            json: Lexer::new(text, limits.depth, limits.whitespace),
            limits,
            faults: faults::FaultLog::new(limits.faults),
            backtracking: Backtracking::default(),
            memory: memory::Memory::new(limits),
            lookups: lookups::Lookups::default(),
            view: None,
            rejected: None,
            stop: Stop::default(),
            entry: Entry::Fresh,
            interruption: None,
        }
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark(self.faults.seen)
    }

    /// Whether everything read since `mark` passed.
    #[inline]
    pub fn clean_since(&self, mark: Mark) -> bool {
        self.faults.seen == mark.0 && !self.json.halted()
    }

    /// Where the next value starts, which may be the object whose tag has just been read.
    #[inline]
    pub fn value_start(&self) -> usize {
        if let Entry::Tagged { start, .. } = self.entry { start } else { self.json.pos() }
    }

    /// Steps into the next value, which should start with `bracket`. Gives the bracket's offset.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn open(&mut self, bracket: u8) -> Option<usize> {
        if self.json.peek() != bracket {
            return self.wrong_type(if bracket == b'[' { "an array" } else { "an object" });
        }
        if self.memory.is_out_of_stack() {
            self.json.halt(Error::TooDeep);
            return None;
        }
        self.json.open()
    }

    /// Calls `each` for what is left of an array or object that has just been opened.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn until(&mut self, bracket: u8, mut each: impl FnMut(&mut Self)) {
        let mut first = true;
        while self.json.more(std::mem::take(&mut first), bracket) {
            each(self);
        }
    }

    /// The next value, which should be a string.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn string(&mut self, expected: &'static str) -> Option<Cow<'a, str>> {
        if self.json.peek() == b'"' { self.json.string() } else { self.wrong_type(expected) }
    }

    /// The next value, which should be a number, as it is written.
    pub(crate) fn number(&mut self, expected: &'static str) -> Option<&'a str> {
        if matches!(self.json.peek(), b'-' | b'0'..=b'9') { self.json.number() } else { self.wrong_type(expected) }
    }

    /// Consumes a value that no type reads. Its duplicate keys are still faults.
    pub(crate) fn skip(&mut self) {
        match self.json.peek() {
            b'[' => self.json.open().into_iter().for_each(|_| self.until(b']', Self::skip)),
            b'{' => self.json.open().into_iter().for_each(|_| self.skip_members()),
            _ => self.json.skip(),
        }
    }

    fn skip_members(&mut self) {
        let mut keys = KeySet::default();
        self.until(b'}', |cursor| {
            if let Some((at, key)) = cursor.json.key()
                && !keys.insert(key)
            {
                cursor.duplicate_key(at);
            }
            cursor.json.colon();
            cursor.skip();
        });
    }

    /// Goes back to `position`, and pays for the text up to `reach`.
    pub(crate) fn rewind(&mut self, position: Position, reach: usize) {
        self.json.seek(position);
        if !self.backtracking.spend(reach.saturating_sub(position.pos), reach.max(self.json.pos())) {
            self.interrupt(Interruption::OverBudget);
        }
    }

    /// Pays for text that is read more than once.
    #[inline]
    pub(crate) fn charge(&mut self, bytes: usize) {
        if !self.backtracking.spend(bytes, self.json.pos()) {
            self.interrupt(Interruption::OverBudget);
        }
    }

    /// Accounts for `bytes` that are about to be allocated, and tells whether they may be.
    #[inline]
    pub(crate) fn allocate(&mut self, bytes: usize) -> bool {
        self.memory.allocate(bytes) || {
            self.interrupt(Interruption::OutOfMemory);
            false
        }
    }

    /// Halts, unless that has happened already.
    #[cold]
    pub(crate) fn interrupt(&mut self, reason: Interruption) {
        if !self.json.halted() {
            self.interruption = Some(reason);
        }
        self.json.halt(Error::Interrupted);
    }

    /// Runs `judge` even if the text has run out, so that a stream can be refused early.
    pub(crate) fn ignoring_end<T>(&mut self, judge: impl FnOnce(&mut Self) -> T) -> T {
        let ended = self.json.ran_out();
        if ended {
            self.json.resume();
        }
        let result = judge(self);
        if ended {
            self.json.halt(Error::Ended);
        }
        result
    }
}

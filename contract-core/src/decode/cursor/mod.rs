//! One pass over a reply's text.
//!
//! The cursor owns punctuation and whitespace, and guesses at keys and at the plain forms of strings
//! and numbers. Where a guess misses, the token is jiter's. A fault is noted with its offset and
//! reading goes on; paths are worked out afterwards, so a valid reply never pays for them.
//!
//! Whitespace is consumed with the punctuation before it, so a decoder starts on its value's first byte.
//!
//! The hot path is inlined by force, but only in release builds, so that debug builds stay quick.

mod draft;
mod halt;
mod locate;
mod log;
mod memory;
mod name;
mod nest;
mod plain;
mod scalar;
mod scan;
mod string;
mod trial;

pub(crate) use halt::Halt;
pub use log::NOWHERE;
pub(crate) use log::Place;
pub use name::Name;
pub(crate) use nest::Keys;

use super::Limits;
use super::rules::index::Indexes;
use super::shape::Entry;
use crate::grounding::Source;

/// A position in a reply, and all that has been found wrong so far.
pub struct Cursor<'a> {
    text: &'a str,
    pos: usize,
    depth: u32,
    pub(crate) limits: &'a Limits,
    /// Counts faults and halts, so that one comparison tells whether a value had any.
    troubles: usize,
    halt: Option<Halt>,
    log: log::Log,
    trials: trial::Trials,
    memory: memory::Memory,
    pub(crate) indexes: Indexes,
    /// Where strings with escapes are decoded.
    scratch: String,
    /// Whether the text is the start of a stream, so that more may follow.
    pub(crate) unfinished: bool,
    /// Set while a partial view is drawn.
    drafting: Option<Box<draft::Drafting>>,
    /// How the next object is entered.
    pub(crate) entry: Entry,
    /// The input of the worked example that is being checked, which its quotes are held to.
    pub(crate) example: Option<&'a Source>,
}

/// A place to come back to.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub pos: usize,
    pub depth: u32,
}

/// The count of troubles before a value was read.
#[derive(Clone, Copy)]
pub struct Mark(usize);

impl<'a> Cursor<'a> {
    /// A cursor before any whitespace that the text starts with.
    #[inline]
    pub(crate) fn new(text: &'a str, limits: &'a Limits) -> Self {
        Self {
            text,
            pos: 0,
            depth: 0,
            limits,
            troubles: 0,
            halt: None,
            log: log::Log::default(),
            trials: trial::Trials::default(),
            memory: memory::Memory::new(),
            indexes: Indexes::default(),
            scratch: String::new(),
            unfinished: false,
            drafting: None,
            entry: Entry::Fresh,
            example: None,
        }
    }

    /// A second cursor for another look at the value at `start`. What it finds is not reported.
    #[inline]
    pub(crate) fn fork(&self, start: usize) -> Self {
        Self { pos: start.min(self.text.len()), ..Self::new(self.text, self.limits) }
    }

    #[inline]
    pub(crate) fn text(&self) -> &'a str {
        self.text
    }

    #[inline]
    pub(crate) fn pos(&self) -> usize {
        self.pos
    }

    #[inline]
    pub(crate) fn spot(&self) -> Spot {
        Spot { pos: self.pos, depth: self.depth }
    }

    /// Moves to `spot`, unless reading has halted.
    pub(crate) fn seek(&mut self, spot: Spot) {
        if !self.halted() {
            (self.pos, self.depth) = (spot.pos, spot.depth);
        }
    }

    /// The byte at `at`, or NUL past the end. NUL is no JSON token, so it never matches one.
    #[inline]
    pub(crate) fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    #[inline]
    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.pos..).unwrap_or_default()
    }

    /// The text from `start` to the cursor. It is empty for a value that was never written.
    #[inline]
    pub(crate) fn since(&self, start: usize) -> &'a str {
        self.text.get(start..self.pos).unwrap_or_default()
    }

    /// The byte at the cursor.
    #[inline]
    pub(crate) fn peek(&self) -> u8 {
        self.byte(self.pos)
    }

    /// Where the next value starts, which may be the object whose tag has just been read.
    #[inline]
    pub fn value_start(&self) -> usize {
        if let Entry::Tagged { start, .. } = self.entry { start } else { self.pos }
    }

    /// Steps over a bracket, comma or colon, to the token after it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step(&mut self) {
        self.pos += 1;
        self.skip_whitespace();
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn skip_whitespace(&mut self) {
        let byte = self.peek();
        if byte <= b' ' {
            let is_one_space = byte == b' ' && self.byte(self.pos + 1) > b' ';
            self.pos = if is_one_space { self.pos + 1 } else { self.end_of_whitespace() };
        }
    }

    #[inline(never)]
    fn end_of_whitespace(&mut self) -> usize {
        let mut end = self.pos;
        while let b' ' | b'\n' | b'\r' | b'\t' = self.byte(end) {
            end += 1 + self.spaces(end + 1);
        }
        if end - self.pos > self.limits.whitespace {
            self.stop(Halt::Flood { to_the_end: end == self.text.len() });
            return self.pos;
        }
        end
    }

    /// Nothing but whitespace may follow the reply's value.
    #[inline]
    pub(crate) fn finish(&mut self) {
        if self.pos < self.text.len() {
            self.skip_whitespace();
            if self.pos < self.text.len() {
                self.stop(Halt::Trailing { at: self.pos });
            }
        }
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark(self.troubles)
    }

    /// Whether everything read since `mark` passed.
    #[inline]
    pub fn clean_since(&self, mark: Mark) -> bool {
        self.troubles == mark.0
    }

    /// Whether everything read so far passed.
    #[inline]
    pub(crate) fn clean(&self) -> bool {
        self.troubles == 0
    }
}

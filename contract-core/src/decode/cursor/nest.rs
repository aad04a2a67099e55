//! The punctuation of arrays and objects, and skipping.

use std::borrow::Cow;
use std::collections::HashSet;

use smallvec::SmallVec;

use super::{Cursor, Halt};
use crate::report::Code;

impl<'a> Cursor<'a> {
    /// Steps into the next value, which should start with `bracket`. Gives the bracket's offset.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn open(&mut self, bracket: u8) -> Option<usize> {
        if self.peek() != bracket {
            return self.wrong_type(if bracket == b'[' { "an array" } else { "an object" });
        }
        if self.depth >= self.limits.depth || self.is_out_of_stack() {
            self.stop(Halt::TooDeep);
            return None;
        }
        let at = self.pos;
        self.depth += 1;
        self.step();
        Some(at)
    }

    /// Moves to the next item or member, or past `bracket` if there is none.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn more(&mut self, first: bool, bracket: u8) -> bool {
        if !first && self.eat(b',') {
            return true;
        }
        if self.peek() == bracket {
            self.pos += 1;
            self.depth -= 1;
            return false;
        }
        if !first {
            self.unexpected::<()>(if bracket == b']' { "expected `,` or `]`" } else { "expected `,` or `}`" });
        }
        first
    }

    /// Moves to the next token, and steps over it if it is `separator`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn eat(&mut self, separator: u8) -> bool {
        if self.peek() != separator {
            if self.peek() > b' ' {
                return false;
            }
            self.pos = self.end_of_whitespace();
            if self.peek() != separator {
                return false;
            }
        }
        self.step();
        true
    }

    /// Calls `each` for what is left of an array or object that has just been opened.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn until(&mut self, bracket: u8, mut each: impl FnMut(&mut Self)) {
        let mut first = true;
        while self.more(std::mem::take(&mut first), bracket) {
            each(self);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn at_key(&mut self) -> Option<usize> {
        if self.peek() == b'"' { Some(self.pos) } else { self.unexpected("expected a key in double quotes") }
    }

    /// The next key, unescaped, and its offset.
    #[inline]
    pub(crate) fn key(&mut self) -> Option<(usize, Cow<'a, str>)> {
        Some((self.at_key()?, self.string("")?))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn colon(&mut self) {
        if !self.eat(b':') {
            self.unexpected::<()>("expected `:`");
        }
    }

    #[cold]
    pub(crate) fn duplicate_key(&mut self, at: usize) {
        self.fault(at, Code::DuplicateKey, |_| "this key is given more than once; write it once".to_owned());
    }

    /// Consumes a value that no type reads. Its duplicate keys are still faults.
    pub(crate) fn skip(&mut self) {
        self.pass(true);
    }

    /// Consumes a value that is read at another time, and so reports only its syntax.
    #[inline]
    pub(crate) fn skim(&mut self) {
        self.pass(false);
    }

    fn pass(&mut self, duplicates: bool) -> Option<()> {
        match self.peek() {
            b'"' => self.skip_string(),
            b'-' | b'0'..=b'9' => self.plain_number(|_| Some(())).or_else(|| self.number("").map(drop)),
            b't' => self.literal("true"),
            b'f' => self.literal("false"),
            b'n' => self.literal("null"),
            b'[' => self.open(b'[').map(|_| {
                self.until(b']', |cx| {
                    cx.pass(duplicates);
                });
            }),
            b'{' => self.open(b'{').map(|_| self.pass_members(duplicates)),
            _ => self.unexpected("expected a value"),
        }
    }

    fn pass_members(&mut self, duplicates: bool) {
        let mut keys = Keys::default();
        self.until(b'}', |cx| {
            if let Some((at, key)) = cx.key()
                && duplicates
                && !keys.insert(key)
            {
                cx.duplicate_key(at);
            }
            cx.colon();
            cx.pass(duplicates);
        });
    }
}

/// The keys seen in one object. Most objects are small, and need no allocation.
#[derive(Default)]
pub(crate) struct Keys<'a> {
    few: SmallVec<[Cow<'a, str>; 8]>,
    many: Option<HashSet<Cow<'a, str>>>,
}

impl<'a> Keys<'a> {
    pub fn is_empty(&self) -> bool {
        self.few.is_empty()
    }

    pub fn contains(&self, key: &str) -> bool {
        self.few.iter().any(|seen| seen == key) || self.many.as_ref().is_some_and(|many| many.contains(key))
    }

    /// Tells whether `key` is new.
    pub fn insert(&mut self, key: Cow<'a, str>) -> bool {
        if self.few.contains(&key) {
            false
        } else if self.few.len() < self.few.inline_size() {
            self.few.push(key);
            true
        } else {
            self.many.get_or_insert_default().insert(key)
        }
    }
}

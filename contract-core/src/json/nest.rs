//! The punctuation of arrays and objects, and skipping.

use std::borrow::Cow;
use std::collections::HashSet;

use smallvec::SmallVec;

use super::{Error, Lexer};

impl<'a> Lexer<'a> {
    /// Steps into the array or object that is next, and gives its bracket's offset.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn open(&mut self) -> Option<usize> {
        if self.depth >= self.max_depth {
            self.halt(Error::TooDeep);
            return None;
        }
        let at = self.pos;
        self.depth += 1;
        self.step();
        Some(at)
    }

    /// Moves to the next item or member, or past `bracket` if there is none.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn more(&mut self, first: bool, bracket: u8) -> bool {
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
    pub fn until(&mut self, bracket: u8, mut each: impl FnMut(&mut Self)) {
        let mut first = true;
        while self.more(std::mem::take(&mut first), bracket) {
            each(self);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn at_key(&mut self) -> Option<usize> {
        if self.peek() == b'"' { Some(self.pos) } else { self.unexpected("expected a key in double quotes") }
    }

    /// The next key, unescaped, and its offset.
    #[inline]
    pub fn key(&mut self) -> Option<(usize, Cow<'a, str>)> {
        Some((self.at_key()?, self.string()?))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn colon(&mut self) {
        if !self.eat(b':') {
            self.unexpected::<()>("expected `:`");
        }
    }

    /// Each key of the object at `at`, if that is one, with the offset of its value.
    pub fn members(&self, at: usize) -> impl Iterator<Item = (Cow<'a, str>, usize)> + use<'a> {
        let (mut scan, mut first) = (self.fork(at), true);
        scan.skip_whitespace();
        let is_object = scan.peek() == b'{' && scan.open().is_some();
        std::iter::from_fn(move || {
            if !first {
                scan.skip();
            }
            (is_object && scan.more(std::mem::take(&mut first), b'}')).then_some(())?;
            let (_, key) = scan.key()?;
            scan.colon();
            Some((key, scan.pos))
        })
    }

    /// The offset of each item of the array at `at`, if that is one.
    pub fn items(&self, at: usize) -> impl Iterator<Item = usize> + use<'a> {
        let (mut scan, mut first) = (self.fork(at), true);
        let is_array = scan.peek() == b'[' && scan.open().is_some();
        std::iter::from_fn(move || {
            if !first {
                scan.skip();
            }
            (is_array && scan.more(std::mem::take(&mut first), b']')).then_some(scan.pos)
        })
        .fuse()
    }

    /// Consumes a value, and checks only its syntax.
    pub fn skip(&mut self) {
        match self.peek() {
            b'"' => self.skip_string(),
            b'-' | b'0'..=b'9' => self.plain_number(|_| Some(())).or_else(|| self.number().map(drop)),
            b't' => self.literal("true"),
            b'f' => self.literal("false"),
            b'n' => self.literal("null"),
            b'[' => self.open().map(|_| self.until(b']', Self::skip)),
            b'{' => self.open().map(|_| self.until(b'}', Self::skip_member)),
            _ => self.unexpected("expected a value"),
        };
    }

    /// Consumes a key and its value.
    pub fn skip_member(&mut self) {
        self.at_key().and_then(|_| self.skip_string());
        self.colon();
        self.skip();
    }
}

/// The keys seen in one object. Most objects are small, and need no allocation.
#[derive(Default)]
pub(crate) struct KeySet<'a> {
    few: SmallVec<[Cow<'a, str>; 8]>,
    many: Option<HashSet<Cow<'a, str>>>,
}

impl<'a> KeySet<'a> {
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

//! Drawing a partial view with the ordinary decoders. For the one value that is being drafted, a
//! string or a list gives what it has when the text runs out.

use std::borrow::Cow;
use std::ops::Range;

use super::string::unescape;
use super::{Cursor, Halt, NOWHERE};
use crate::decode::reader::Reader;

pub(super) struct Drafting {
    /// The offset of the value that is being drafted.
    at: usize,
    /// The offsets of the values that were given although they have not passed as a whole.
    growing: Vec<usize>,
    /// For each drafted list, the text of all its complete items but the last.
    behind: Vec<Range<usize>>,
}

impl<'a> Cursor<'a> {
    /// Runs `preview`, and gives as well the stretches of text that hold only items it has shown.
    pub(crate) fn drafting<V>(
        mut self,
        preview: impl FnOnce(&mut Self) -> Option<V>,
    ) -> (Option<V>, Vec<Range<usize>>) {
        self.unfinished = true;
        self.skip_whitespace();
        self.drafting = Some(Box::new(Drafting { at: NOWHERE, growing: Vec::new(), behind: Vec::new() }));
        (preview(&mut self), self.drafting.map(|drafting| drafting.behind).unwrap_or_default())
    }

    /// Reads a value that has passed, or as much of a string or a list as there is.
    pub fn draft<C: ?Sized, R: Reader<C>>(&mut self, ctx: &C, reader: &R) -> Option<R::Value> {
        let (at, mark) = (self.pos, self.mark());
        self.drafting.as_mut()?.at = at;
        let value = reader.read(self, ctx);
        if self.clean_since(mark) {
            return value;
        }
        self.drafting.as_mut()?.growing.push(at);
        // A list holds only items that have passed, whatever is wrong with it as a whole.
        value.filter(|_| self.byte(at) == b'[' || self.ended() && self.byte(at) == b'"')
    }

    /// Tells whether a view is being drawn, and if so draws nothing from the rest of the text.
    pub(crate) fn end_draft(&mut self) -> bool {
        if self.drafting.is_some() {
            self.stop(Halt::Ended);
        }
        self.drafting.is_some()
    }

    #[inline]
    pub(crate) fn is_drafting(&self) -> bool {
        self.drafting.is_some()
    }

    pub(crate) fn is_growing(&self, at: usize) -> bool {
        self.drafting.as_ref().is_some_and(|drafting| drafting.growing.contains(&at))
    }

    /// The text so far of the string that could not be read, if that is the drafted value.
    #[cold]
    pub(crate) fn growing_string(&self) -> Option<Cow<'a, str>> {
        let at = self.drafting.as_ref()?.at;
        (self.byte(at) == b'"' && self.ended() && !self.on_trial()).then_some(())?;
        let mut value = String::new();
        unescape(self.text, at + 1, &mut value);
        Some(value.into())
    }

    /// Whether the list at `at` is the drafted value. `last` is where its last complete item starts.
    #[inline]
    pub(crate) fn drafts_list(&mut self, at: usize, last: usize) -> bool {
        let on_trial = self.on_trial();
        let Some(drafting) = self.drafting.as_mut().filter(|drafting| drafting.at == at && !on_trial) else {
            return false;
        };
        drafting.behind.push(at + 1..last);
        true
    }
}

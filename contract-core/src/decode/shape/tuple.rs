//! Reading the items of an array into the fields of a tuple.

use crate::decode::cursor::Cursor;
use crate::decode::reader::Reader;
use crate::report::Code;

/// An array of fixed length that is being read.
pub struct Tuple {
    start: usize,
    count: usize,
    ended: bool,
}

impl Tuple {
    #[inline]
    pub fn open(cx: &mut Cursor<'_>) -> Option<Self> {
        Some(Self { start: cx.open(b'[')?, count: 0, ended: false })
    }

    /// Reads the next item, if the array has one and it passes.
    #[inline]
    pub fn read<C: ?Sized, R: Reader<C>>(&mut self, cx: &mut Cursor<'_>, ctx: &C, reader: &R) -> Option<R::Value> {
        self.advance(cx).then(|| reader.read_clean(cx, ctx))?
    }

    /// Reports any length but `len`. Gives the array's offset, or `None` if it never closed.
    #[inline]
    pub fn close(&mut self, cx: &mut Cursor<'_>, len: usize) -> Option<usize> {
        while self.advance(cx) {
            cx.skip();
        }
        if self.count != len {
            wrong_count(cx, self.start, len, self.count);
        }
        (!cx.json.halted()).then_some(self.start)
    }

    #[inline]
    fn advance(&mut self, cx: &mut Cursor<'_>) -> bool {
        self.ended = self.ended || !cx.json.more(self.count == 0, b']');
        self.count += usize::from(!self.ended);
        !self.ended
    }
}

#[cold]
pub(crate) fn wrong_count(cx: &mut Cursor<'_>, at: usize, expected: usize, found: usize) {
    cx.fault(at, Code::Length, |cx| format!("expected exactly {expected} items, found {found}: {}", cx.found(at)));
}

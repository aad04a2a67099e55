//! Reading the items of an array into the fields of a tuple.

use crate::decode::cursor::Cursor;
use crate::decode::reader::Reader;
use crate::report::Code;
use crate::schema::Measure;

/// An array of fixed length that is being read.
pub struct Tuple {
    start: usize,
    count: usize,
    ended: bool,
}

impl Tuple {
    #[inline]
    pub fn open(cursor: &mut Cursor<'_>) -> Option<Self> {
        Some(Self { start: cursor.open(b'[')?, count: 0, ended: false })
    }

    /// Reads the next item, if the array has one and it passes.
    #[inline]
    pub fn read<C: ?Sized, R: Reader<C>>(&mut self, cursor: &mut Cursor<'_>, ctx: &C, reader: &R) -> Option<R::Value> {
        self.advance(cursor).then(|| reader.read_clean(cursor, ctx))?
    }

    /// Reports any length but `len`. Gives the array's offset, or `None` if it never closed.
    #[inline]
    pub fn close(&mut self, cursor: &mut Cursor<'_>, len: usize) -> Option<usize> {
        while self.advance(cursor) {
            cursor.skip();
        }
        if self.count != len {
            wrong_count(cursor, self.start, len, self.count);
        }
        (!cursor.json.halted()).then_some(self.start)
    }

    #[inline]
    fn advance(&mut self, cursor: &mut Cursor<'_>) -> bool {
        self.ended = self.ended || !cursor.json.more(self.count == 0, b']');
        self.count += usize::from(!self.ended);
        !self.ended
    }
}

#[cold]
pub(crate) fn wrong_count(cursor: &mut Cursor<'_>, at: usize, expected: usize, found: usize) {
    cursor.fault(at, Code::Length, |cursor| {
        format!("expected {}, found {found}: {}", Measure::ITEMS.between(expected, expected), cursor.found(at))
    });
}

//! `order(a, b, ...)`, judged on where each value stands in the text.

use super::Object;
use crate::decode::cursor::Cursor;
use crate::report::Code;
use crate::report::text::quoted;

impl<'a> Object<'_, 'a> {
    /// `optional` tells which of the ordered fields may be absent or null.
    #[inline]
    pub fn check_order<const N: usize>(&self, cursor: &mut Cursor<'a>, optional: impl FnOnce() -> [bool; N]) {
        // A null may stand anywhere, so keys out of order need a closer look before they are a fault.
        let in_order = self.shape.order.iter().map(|&index| self.offset(index)).filter(|&at| at != 0).is_sorted();
        if (!in_order || cursor.json.halted()) && cursor.limits.in_order {
            self.report_order(cursor, &optional());
        }
    }

    #[cold]
    fn report_order(&self, cursor: &mut Cursor<'a>, optional: &[bool]) {
        let more_to_come = cursor.json.halted();
        let is_late = |cursor: &Cursor<'a>, earlier: usize, optional: bool, field: usize| match self.offset(earlier) {
            at if self.is_given(cursor, earlier) => at > self.offset(field),
            // In a stream, a required key that has not come yet can only come too late.
            // After a fault there is no need to guess, and the guess is wrong if the key was misspelled.
            at => {
                more_to_come
                    && !optional
                    && (at == 0 || at == cursor.json.text().len())
                    && !cursor.faults.has_any_before(self.offset(field))
            }
        };
        cursor.ignoring_end(|cursor| {
            for (rank, &field) in self.shape.order.iter().enumerate() {
                let mut earlier = self.shape.order.iter().zip(optional).take(rank);
                if self.is_given(cursor, field)
                    && let Some((&late, _)) =
                        earlier.find(|&(&earlier, &optional)| is_late(cursor, earlier, optional, field))
                {
                    cursor.fault(self.offset(field), Code::Order, |_| {
                        format!("this key came too early; write {} before it", quoted(self.key(late)))
                    });
                }
            }
        });
    }
}

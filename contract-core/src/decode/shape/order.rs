//! `order(a, b, ...)`, judged on where each value stands in the text.

use super::Object;
use crate::decode::cursor::Cursor;
use crate::report::Code;
use crate::report::text::quoted;

impl<'a> Object<'_, 'a> {
    /// `optional` tells which of the ordered fields may be absent or null.
    #[inline]
    pub fn check_order<const N: usize>(&self, cx: &mut Cursor<'a>, optional: impl FnOnce() -> [bool; N]) {
        // A null may stand anywhere, so keys out of order need a closer look before they are a fault.
        let in_order = self.shape.order.iter().map(|&index| self.offset(index)).filter(|&at| at != 0).is_sorted();
        if (!in_order || cx.json.halted()) && cx.limits.in_order {
            self.report_order(cx, &optional());
        }
    }

    #[cold]
    fn report_order(&self, cx: &mut Cursor<'a>, optional: &[bool]) {
        let more_to_come = cx.json.halted();
        let is_late = |cx: &Cursor<'a>, earlier: usize, optional: bool, field: usize| match self.offset(earlier) {
            at if self.is_given(cx, earlier) => at > self.offset(field),
            // In a stream, a required key that has not come yet can only come too late.
            // After a fault there is no need to guess, and the guess is wrong if the key was misspelled.
            at => {
                more_to_come
                    && !optional
                    && (at == 0 || at == cx.json.text().len())
                    && !cx.faults.has_any_before(self.offset(field))
            }
        };
        cx.ignoring_end(|cx| {
            for (rank, &field) in self.shape.order.iter().enumerate() {
                let mut earlier = self.shape.order.iter().zip(optional).take(rank);
                if self.is_given(cx, field)
                    && let Some((&late, _)) =
                        earlier.find(|&(&earlier, &optional)| is_late(cx, earlier, optional, field))
                {
                    cx.fault(self.offset(field), Code::Order, |_| {
                        format!("this key came too early; write {} before it", quoted(self.key(late)))
                    });
                }
            }
        });
    }
}

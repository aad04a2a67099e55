//! Looking at many bytes at once.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32, u8x64};

/// How many bytes are looked at in a short step, and in a long one.
pub(super) const BLOCK: usize = 32;
const LINE: usize = 64;

/// A bit for each byte of `$bytes` that is not plain. Flipping one bit turns `"` into a space, and keeps
/// control characters below that.
macro_rules! stops {
    ($bytes:expr) => {{
        let bytes = $bytes;
        ((bytes ^ 2).simd_le(b' ') | bytes.simd_eq(b'\\')).to_bitmask()
    }};
}

/// The offset of the first quote, backslash or control character from `start` on, or the end of `bytes`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn plain_end(bytes: &[u8], start: usize) -> usize {
    let at = match stops_at(bytes, start) {
        Some(0) => start + BLOCK,
        Some(stops) => return start + stops.trailing_zeros() as usize,
        None => start,
    };
    far_plain_end(bytes, at)
}

/// Its rare cases are tail calls, so that it saves no registers.
#[inline(never)]
fn far_plain_end(bytes: &[u8], mut at: usize) -> usize {
    // Text that has been plain for so long is likely to go on.
    let long = at + 3 * BLOCK;
    while let Some(stops) = stops_at(bytes, at) {
        if stops != 0 {
            return at + stops.trailing_zeros() as usize;
        }
        at += BLOCK;
        if at == long {
            return long_plain_end(bytes, at);
        }
    }
    let Some(last) = bytes.last_chunk() else { return short_plain_end(bytes, at) };
    let left = bytes.len().saturating_sub(at);
    at + left.min(block_stops(last).unbounded_shr((BLOCK - left) as u32).trailing_zeros() as usize)
}

#[inline(never)]
fn long_plain_end(bytes: &[u8], at: usize) -> usize {
    far_plain_end(bytes, at + plain_lines(&bytes[at..]))
}

#[inline(never)]
fn short_plain_end(bytes: &[u8], at: usize) -> usize {
    at + block_stops(&padded(bytes.get(at..).unwrap_or_default())).trailing_zeros() as usize
}

/// [`plain_end`] for text with many escapes: one look at a line finds them all.
#[derive(Default)]
pub(super) struct PlainEnds {
    line: usize,
    stops: u64,
}

impl PlainEnds {
    /// `start` must not go back from one call to the next.
    #[inline]
    pub fn next(&mut self, bytes: &[u8], start: usize) -> usize {
        let ahead = if start - self.line < LINE { self.stops >> (start - self.line) } else { 0 };
        if ahead != 0 {
            return start + ahead.trailing_zeros() as usize;
        }
        let Some(line) = bytes.get(start..).and_then(<[u8]>::first_chunk) else { return far_plain_end(bytes, start) };
        let stops = dispatch!(Level::baseline(), simd => stops!(u8x64::load_array_ref(simd, line)));
        *self = Self { line: start, stops };
        if stops == 0 { far_plain_end(bytes, start + LINE) } else { start + stops.trailing_zeros() as usize }
    }
}

/// How many bytes are in the plain lines that `bytes` starts with.
fn plain_lines(bytes: &[u8]) -> usize {
    dispatch!(Level::new(), simd => {
        let mut len = 0;
        for line in bytes.as_chunks().0 {
            if stops!(u8x64::load_array_ref(simd, line)) != 0 {
                break;
            }
            len += line.len();
        }
        len
    })
}

#[inline]
fn stops_at(bytes: &[u8], at: usize) -> Option<u32> {
    bytes.get(at..)?.first_chunk().map(block_stops)
}

#[inline]
fn block_stops(block: &[u8; BLOCK]) -> u32 {
    // Asking what the processor can do would cost more than one block takes.
    dispatch!(Level::baseline(), simd => stops!(u8x32::load_array_ref(simd, block))) as u32
}

/// The first `N` of `bytes`, with NUL for those that it lacks.
fn padded<const N: usize>(bytes: &[u8]) -> [u8; N] {
    bytes.first_chunk().copied().unwrap_or_else(|| {
        let mut block = [0; N];
        block[..bytes.len()].copy_from_slice(bytes);
        block
    })
}

/// Calls `each` with every comma and bracket in `range` that is outside a string, and its offset.
/// The range must start outside one.
#[inline]
pub(super) fn each_punctuation(bytes: &[u8], range: Range<usize>, mut each: impl FnMut(u8, usize)) {
    // What one line leaves to the next: whether it ends inside a string, and inside an escape.
    let (mut in_string, mut in_escape) = (false, false);
    let mut at = range.start;
    while at < range.end {
        let line = padded(bytes.get(at..).unwrap_or_default());
        let Marks { mut quotes, mut backslashes, punctuation } = Marks::of(&line);
        let mut escaped = u64::from(std::mem::take(&mut in_escape));
        loop {
            (quotes, backslashes) = (quotes & !escaped, backslashes & !escaped);
            if backslashes == 0 {
                break;
            }
            let first = 1 << backslashes.trailing_zeros();
            (escaped, in_escape) = (first | first << 1, first << 1 == 0);
        }
        // A byte is in a string if an odd number of quotes come before it.
        let strings = [1, 2, 4, 8, 16, 32].iter().fold(quotes ^ u64::from(in_string), |odd, by| odd ^ odd << by);
        in_string = strings >> 63 == 1;
        let mut left = punctuation & !strings & u64::MAX >> (at + LINE).saturating_sub(range.end);
        while left != 0 {
            let offset = left.trailing_zeros() as usize;
            each(line[offset], at + offset);
            left &= left - 1;
        }
        at += LINE;
        if strings == u64::MAX && !in_escape && at < range.end {
            at = far_plain_end(bytes, at);
        }
    }
}

/// A bit for each byte of a line.
struct Marks {
    quotes: u64,
    backslashes: u64,
    punctuation: u64,
}

impl Marks {
    #[inline]
    fn of(line: &[u8; LINE]) -> Self {
        dispatch!(Level::baseline(), simd => {
            let bytes = u8x64::load_array_ref(simd, line);
            // One bit tells a square bracket from a curly one.
            let brackets = (bytes | 0x20).simd_eq(b'{') | (bytes | 0x20).simd_eq(b'}');
            Self {
                quotes: bytes.simd_eq(b'"').to_bitmask(),
                backslashes: bytes.simd_eq(b'\\').to_bitmask(),
                punctuation: (brackets | bytes.simd_eq(b',')).to_bitmask(),
            }
        })
    }
}

//! Looking at many bytes at once.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32, u8x64};

/// How many bytes are looked at in one step.
pub(super) const BLOCK: usize = 32;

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
    match stops_at(bytes, start) {
        Some(stops @ 1..) => start + stops.trailing_zeros() as usize,
        _ => far_plain_end(bytes, start),
    }
}

#[inline(never)]
fn far_plain_end(bytes: &[u8], start: usize) -> usize {
    /// Text that has been plain for so long is likely to go on.
    const LONG: usize = 4 * BLOCK;
    let mut at = start;
    while let Some(stops) = stops_at(bytes, at) {
        if stops != 0 {
            return at + stops.trailing_zeros() as usize;
        }
        at += BLOCK;
        if at == start + LONG {
            at += plain_lines(&bytes[at..]);
        }
    }
    let left = bytes.len().saturating_sub(at);
    let stops = match bytes.last_chunk() {
        Some(last) => block_stops(last).unbounded_shr((BLOCK - left) as u32),
        None => block_stops(&std::array::from_fn(|index| bytes.get(at + index).copied().unwrap_or(0))),
    };
    at + left.min(stops.trailing_zeros() as usize)
}

/// How many bytes are in the plain 64-byte lines that `bytes` starts with.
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

/// Calls `each` with the offset of every quote, backslash, comma and bracket.
#[inline]
pub(super) fn each_mark(bytes: &[u8], mut each: impl FnMut(usize)) {
    let (blocks, tail) = bytes.as_chunks();
    let mut last = [0; BLOCK];
    last[..tail.len()].copy_from_slice(tail);
    for (index, block) in blocks.iter().chain([&last]).enumerate() {
        let mut marks = block_marks(block);
        while marks != 0 {
            each(index * BLOCK + marks.trailing_zeros() as usize);
            marks &= marks - 1;
        }
    }
}

#[inline]
fn block_marks(block: &[u8; BLOCK]) -> u64 {
    dispatch!(Level::baseline(), simd => {
        let bytes = u8x32::load_array_ref(simd, block);
        // One bit tells a square bracket from a curly one.
        let brackets = (bytes | 0x20).simd_eq(b'{') | (bytes | 0x20).simd_eq(b'}');
        (brackets | bytes.simd_eq(b'"') | bytes.simd_eq(b'\\') | bytes.simd_eq(b',')).to_bitmask()
    })
}

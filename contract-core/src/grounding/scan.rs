//! Runs of text that need no attention, found a block of bytes at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32};

const BLOCK: usize = 32;

/// The offset of the first `$byte` that meets `$test`, or the length of `$bytes`. `$next` is the byte after it, or 0.
macro_rules! position {
    ($bytes:expr, |$byte:ident, $next:ident| $test:expr) => {
        dispatch!(Level::new(), simd => first($bytes, #[inline(always)] |bytes, nexts| {
            let ($byte, $next) = (u8x32::load_array_ref(simd, bytes), u8x32::load_array_ref(simd, nexts));
            $test.to_bitmask()
        }))
    };
}

#[inline(always)]
fn first(bytes: &[u8], hits: impl Fn(&[u8; BLOCK], &[u8; BLOCK]) -> u64) -> usize {
    let mut rest = bytes;
    while let Some(window @ [block @ .., _]) = rest.first_chunk::<{ BLOCK + 1 }>() {
        let [_, nexts @ ..] = window;
        match hits(block, nexts) {
            0 => rest = &rest[BLOCK..],
            hits => return bytes.len() - rest.len() + hits.trailing_zeros() as usize,
        }
    }
    let mut last = [0; BLOCK + 1];
    last[..rest.len()].copy_from_slice(rest);
    let ([block @ .., _], [_, nexts @ ..]) = (&last, &last);
    bytes.len() - rest.len().saturating_sub(hits(block, nexts).trailing_zeros() as usize)
}

/// The length of the leading ASCII without control characters, hyphens, or a double or final space.
#[inline]
pub(super) fn ascii_len(bytes: &[u8]) -> usize {
    let len = position!(bytes, |byte, next| {
        byte.simd_lt(b' ') | byte.simd_ge(0x80) | byte.simd_eq(b'-') | (byte.simd_eq(b' ') & next.simd_eq(b' '))
    });
    len - usize::from(bytes[..len].ends_with(b" "))
}

/// The length of the leading run of U+4E00 to U+9FFF, told from the bytes without decoding them.
#[inline]
pub(super) fn ideographs_len(bytes: &[u8]) -> usize {
    position!(bytes, |byte, next| {
        let is_other_script = byte.simd_ge(0xC0) & byte.simd_le(0xE3) | byte.simd_ge(0xEA);
        byte.simd_le(0x7F) | is_other_script | (byte.simd_eq(0xE4) & next.simd_le(0xB7))
    })
}

/// The length of the text before the first bytes that may open `&`, U+0002, a soft hyphen, a tatweel, a radical or U+FFFE.
pub(super) fn unedited_len(bytes: &[u8]) -> usize {
    position!(bytes, |byte, next| {
        let is = |first: u8, second: u8| byte.simd_eq(first) & next.simd_eq(second);
        let is_radical = byte.simd_eq(0xE2) & next.simd_ge(0xBA);
        byte.simd_eq(b'&') | byte.simd_eq(2) | is(0xC2, 0xAD) | is(0xD9, 0x80) | is_radical | is(0xEF, 0xBF)
    })
}

#[cfg(test)]
mod tests {
    use super::{BLOCK, ascii_len, ideographs_len, unedited_len};

    #[test]
    fn a_run_ends_at_the_same_character_wherever_the_blocks_fall() {
        for count in 0..3 * BLOCK {
            let after = |filler: &str, rest: &str| (filler.repeat(count) + rest).into_bytes();
            for rest in ["", " ", "  a", "-a", " -", "\n", "é"] {
                assert_eq!(ascii_len(&after("a", rest)), count, "{rest:?}");
            }
            for rest in ["", "a", "é", "。", "\u{4DFF}", "\u{A000}", "😀"] {
                assert_eq!(ideographs_len(&after("\u{4E00}\u{9FFF}", rest)), 6 * count, "{rest:?}");
            }
            for rest in ["", "&", "\u{2}", "\u{AD}", "\u{640}", "\u{2E80}", "\u{2FD5}", "\u{FFFE}"] {
                assert_eq!(unedited_len(&after("é’", rest)), 5 * count, "{rest:?}");
            }
        }
    }
}

//! Bounds on the stack and the heap that a reply can take. Its size bounds neither: `{}` can stand
//! for a struct of any width.

use super::{Cursor, Halt};

pub(super) struct Memory {
    /// An address on the stack from before reading began.
    stack_start: usize,
    /// Bytes allocated for the items of collections and behind pointers.
    heap: usize,
}

impl Memory {
    #[inline]
    pub fn new() -> Self {
        Self { stack_start: stack_position(), heap: 0 }
    }
}

#[inline]
fn stack_position() -> usize {
    let marker = std::mem::MaybeUninit::<u8>::uninit();
    marker.as_ptr().addr()
}

impl Cursor<'_> {
    #[inline]
    pub(super) fn is_out_of_stack(&self) -> bool {
        self.memory.stack_start.abs_diff(stack_position()) > self.limits.stack_bytes
    }

    /// Accounts for `bytes` that are about to be allocated, and tells whether they may be.
    #[inline]
    pub(crate) fn allocate(&mut self, bytes: usize) -> bool {
        self.memory.heap = self.memory.heap.saturating_add(bytes);
        let allowed = self.memory.heap <= self.limits.value_bytes;
        if !allowed {
            self.stop(Halt::OutOfMemory);
        }
        allowed
    }

    #[inline]
    pub(crate) fn allocated(&self) -> usize {
        self.memory.heap
    }

    /// Says that all that was allocated since [`allocated`](Self::allocated) gave `bytes` has been dropped.
    #[inline]
    pub(crate) fn free_to(&mut self, bytes: usize) {
        self.memory.heap = bytes;
    }
}

//! Bounds on the stack and the heap that a reply can take. Its size bounds neither: `{}` can stand
//! for a struct of any width.

use crate::decode::Limits;

pub(crate) struct Memory {
    /// The lowest address that the stack may reach. Stacks grow downwards on every target of Rust's.
    stack_floor: usize,
    /// Bytes left for the items of collections and the values behind pointers. Put back an earlier
    /// count when all that was read since has been dropped.
    pub heap_left: usize,
    /// How many pointers are being read, one behind the other.
    pub pointers: u32,
    /// The size of the last object in a `Value`. Only one other is given that much room in advance.
    pub last_members: usize,
}

impl Memory {
    #[inline]
    pub fn new(limits: &Limits) -> Self {
        Self {
            stack_floor: stack_address().saturating_sub(limits.stack_bytes),
            heap_left: limits.value_bytes,
            pointers: 0,
            last_members: 0,
        }
    }

    #[inline]
    pub fn is_out_of_stack(&self) -> bool {
        stack_address() < self.stack_floor
    }

    #[inline]
    pub(super) fn allocate(&mut self, bytes: usize) -> bool {
        self.heap_left.checked_sub(bytes).map(|left| self.heap_left = left).is_some()
    }
}

#[inline]
fn stack_address() -> usize {
    let marker = std::mem::MaybeUninit::<u8>::uninit();
    marker.as_ptr().addr()
}

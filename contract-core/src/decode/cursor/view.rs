//! The state of drawing a partial view. `decode::partial` does the drawing.

use std::ops::Range;

use super::NOWHERE;

pub(crate) struct View {
    /// The offset of the field that is being drawn.
    pub field: usize,
    /// The offsets of the values that are shown although they have not passed as a whole.
    pub growing: Vec<usize>,
    /// For each list that is shown, the text of all its complete items but the last.
    pub shown_items: Vec<Range<usize>>,
    /// The offsets of the lists whose first items were cut from the text, and how many those were.
    pub left_out: Vec<(usize, usize)>,
}

impl View {
    pub fn new() -> Self {
        Self { field: NOWHERE, growing: Vec::new(), shown_items: Vec::new(), left_out: Vec::new() }
    }

    /// Whether the list at `at` is the field that is being drawn. `last` is where its last complete item starts.
    pub fn shows_list(&mut self, at: usize, last: usize) -> bool {
        if self.field == at {
            self.shown_items.push(at + 1..last);
        }
        self.field == at
    }
}

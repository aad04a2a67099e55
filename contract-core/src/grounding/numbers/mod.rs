//! The one reader of numbers in prose.

use std::ops::Range;

use super::Source;

/// How the user says that the source writes its numbers.
#[derive(Clone, Copy, Default)]
pub(super) struct Notation;

/// What has been worked out of a source's numbers.
#[derive(Default)]
pub(super) struct Numbers;

impl Source {
    /// Whether `number`, in JSON's syntax, is a reading of a number in `span`, or with `None` anywhere.
    pub(crate) fn states_number(&self, _span: Option<Range<usize>>, _number: &str) -> bool {
        todo!()
    }

    /// The first readings of the numbers in `span`, in plain digits, for a message.
    pub(crate) fn numbers_in(&self, _span: Range<usize>) -> Vec<String> {
        todo!()
    }
}

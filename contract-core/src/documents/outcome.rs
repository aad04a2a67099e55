//! What an extraction found, and what it could not read.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use super::Items;
use crate::exchange::{Error, Evidence, Usage};

/// The items of a document.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Extraction<T> {
    /// Each item once, in the order of its quotes. Their spans are in the whole source.
    pub items: Items<T>,
    /// Every window that got an exchange, in order: also those that were then split, or stayed unread.
    pub windows: Vec<Window>,
}

impl<T> Extraction<T> {
    /// The tokens of all windows, failed attempts included.
    pub fn usage(&self) -> Usage {
        self.windows.iter().map(|window| window.evidence.usage()).sum()
    }
}

/// A part of the source, and what the model made of it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Window {
    /// A byte range of the source's text.
    pub span: Range<usize>,
    /// Its exchange.
    pub evidence: Evidence,
}

/// A part of the source that stayed unread. Items in it may be missing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Gap {
    /// A byte range of the source's text.
    pub span: Range<usize>,
    /// Why, with the evidence. An error that no window can escape, such as a wrong key, ends the run, and
    /// all windows that were still waiting share it.
    pub error: Arc<Error>,
}

/// An extraction with gaps. Its `Display` and `Debug` have no text of the source or of a reply.
#[derive(Clone)]
#[non_exhaustive]
pub struct Incomplete<T> {
    /// What the other windows held.
    pub found: Extraction<T>,
    /// At least one, in order.
    pub gaps: Vec<Gap>,
}

impl<T> fmt::Display for Incomplete<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of the source's windows stayed unread", self.gaps.len())?;
        self.gaps.first().map_or(Ok(()), |gap| write!(f, ", the first at bytes {:?}", gap.span))
    }
}

impl<T> fmt::Debug for Incomplete<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let items = self.found.items.len();
        f.debug_struct("Incomplete").field("items", &items).field("gaps", &self.gaps).finish_non_exhaustive()
    }
}

impl<T> std::error::Error for Incomplete<T> {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&*self.gaps.first()?.error)
    }
}

/// How far an extraction has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The windows that have been read, split or given up.
    pub done: usize,
    /// All windows. It grows when one is split.
    pub total: usize,
    /// The tokens so far.
    pub usage: Usage,
}

use std::fmt;
use std::sync::Arc;

use super::text::head;
use super::{Fault, Kind, Kinds, Stop};

/// Why a reply did not become a value. It displays as the complaint, worded for the model.
/// Clones share the reply and the faults.
#[derive(Clone, PartialEq, Eq)]
pub struct Rejection(Arc<Inner>);

#[derive(Clone, PartialEq, Eq)]
struct Inner {
    raw: String,
    stop: Stop,
    faults: Vec<Fault>,
    omitted: usize,
    kinds: Kinds,
    complaint_bytes: usize,
}

impl Rejection {
    pub(crate) fn new(raw: &str, stop: Stop, faults: Vec<Fault>, complaint_bytes: usize) -> Self {
        let mut kinds = Kinds::default();
        faults.iter().for_each(|fault| kinds.insert(fault.kind()));
        Self(Arc::new(Inner { raw: raw.to_owned(), stop, faults, omitted: 0, kinds, complaint_bytes }))
    }

    /// Accounts for faults that were found but not stored.
    pub(crate) fn omitting(mut self, count: usize, kinds: impl Iterator<Item = Kind>) -> Self {
        let inner = Arc::make_mut(&mut self.0);
        inner.omitted += count;
        kinds.for_each(|kind| inner.kinds.insert(kind));
        self
    }

    /// Keeps the first `cap` faults, and counts the rest.
    pub(crate) fn capped(mut self, cap: usize) -> Self {
        let inner = Arc::make_mut(&mut self.0);
        inner.omitted += inner.faults.len().saturating_sub(cap);
        inner.faults.truncate(cap);
        self
    }

    /// The kinds and the first fault, without the reply: its size does not depend on the reply's.
    pub(crate) fn abridged(&self) -> Self {
        let first = self.faults().iter().take(1).map(Fault::abridged).collect();
        let omitted = self.omitted() + self.faults().len().saturating_sub(1);
        Self::new("", self.stop().clone(), first, self.0.complaint_bytes).omitting(omitted, self.kinds())
    }

    /// About how much memory it takes.
    pub(crate) fn heap_bytes(&self) -> usize {
        let of_fault =
            |fault: &Fault| size_of::<Fault>() + size_of_val(fault.path().segments()) + fault.message().len();
        size_of::<Inner>() + self.raw().len() + self.faults().iter().map(of_fault).sum::<usize>()
    }

    /// Each code once, in order of first appearance.
    pub(crate) fn codes(&self) -> String {
        let mut codes = Vec::new();
        for code in self.faults().iter().map(|fault| fault.code().as_str()) {
            if !codes.contains(&code) {
                codes.push(code);
            }
        }
        codes.join(",")
    }

    /// The kind and the codes, for errors: those end up in logs, and a fault's path and message quote
    /// the reply and the source.
    pub(crate) fn summary(&self) -> String {
        format!("{} ({})", self.kind(), self.codes())
    }

    /// The gravest kind present, faults past the cap included.
    pub fn kind(&self) -> Kind {
        self.kinds().last().unwrap_or(Kind::Malformed)
    }

    /// Every kind present, mildest first, faults past the cap included.
    pub fn kinds(&self) -> impl Iterator<Item = Kind> + use<> {
        self.0.kinds.iter()
    }

    /// The faults in text order, up to the cap. There is at least one.
    pub fn faults(&self) -> &[Fault] {
        &self.0.faults
    }

    /// How many faults were past the cap.
    pub fn omitted(&self) -> usize {
        self.0.omitted
    }

    /// The reply as received.
    pub fn raw(&self) -> &str {
        &self.0.raw
    }

    /// Why the model stopped.
    pub fn stop(&self) -> &Stop {
        &self.0.stop
    }
}

/// The faults come first, since this is what `unwrap` prints and a reply can be long.
impl fmt::Debug for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rejection")
            .field("kind", &self.kind())
            .field("faults", &self.faults())
            .field("omitted", &self.omitted())
            .field("stop", self.stop())
            .field("raw", &self.raw())
            .finish()
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// Kept free for the line that counts the rest.
        const TAIL: usize = 32;

        let room = self.0.complaint_bytes.saturating_sub(TAIL);
        let mut text = String::from("The reply was rejected:");
        let mut left = self.faults().len().saturating_add(self.omitted());
        for (index, fault) in self.faults().iter().enumerate() {
            let line = format!("\n- {fault}");
            // Part of the first fault is better than none.
            if index > 0 && text.len() + line.len() > room {
                break;
            }
            text.push_str(head(&line, room.saturating_sub(text.len())));
            left -= 1;
        }
        if left > 0 {
            text.push_str(&format!("\n- and {left} more"));
        }
        f.write_str(head(&text, self.0.complaint_bytes))
    }
}

impl std::error::Error for Rejection {}

//! Writing failed attempts to a journal.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::record::Record;
use crate::exchange::{Ask, Failed, Recorder};
use crate::jsonl::Log;

/// A JSON Lines file that gets one line for each failed attempt, prompts included.
///
/// Clones share the file, and any number of threads and processes may write to it. None waits
/// for a file lock. A write that fails is logged and noted on its [`Attempt`](crate::exchange::Attempt);
/// it changes no verdict.
#[derive(Clone, Debug)]
pub struct Journal(Arc<Log>);

impl Journal {
    /// Opens the file for appending, or creates it. On Unix only its owner can then read it.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        Ok(Self(Arc::new(Log::open(path.as_ref())?)))
    }
}

impl<A, X, V, F> Ask<A, X, V, F> {
    /// Appends each failed attempt to `journal`, whether it is then repaired or not.
    pub fn journal(mut self, journal: &Journal) -> Self {
        self.settings.recorder = Some(journal.0.clone());
        self
    }
}

impl Recorder for Log {
    fn record(&self, failed: &Failed<'_>) -> io::Result<()> {
        self.append(&Record::new(failed)).map(drop)
    }
}

//! Appending to a journal, safely among threads, processes and crashes.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::record::Record;
use crate::exchange::{Ask, Failed, Recorder};

/// A JSON Lines file that gets one line for each failed attempt, prompts included.
///
/// Clones share the file, and any number of threads and processes may write to it. None waits
/// for a file lock. A write that fails is logged and noted on its [`Attempt`](crate::exchange::Attempt);
/// it changes no verdict.
#[derive(Clone, Debug)]
pub struct Journal(Arc<Log>);

#[derive(Debug)]
struct Log(PathBuf);

/// Keeps a thread from taking another's write in progress for a torn line.
static WRITING: Mutex<()> = Mutex::new(());

impl Journal {
    /// Opens the file for appending, or creates it. On Unix only its owner can then read it.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let absolute = open_private(path).and_then(|_| path::absolute(path));
        Ok(Self(Arc::new(Log(absolute.map_err(|error| super::cases::about(path, &error))?))))
    }
}

impl<A, X, V, F> Ask<A, X, V, F> {
    /// Appends each failed attempt to `journal`, whether it is then repaired or not.
    pub fn journal(mut self, journal: &Journal) -> Self {
        self.settings.recorder = Some(journal.0.clone());
        self
    }
}

fn open_private(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    options.read(true).append(true).create(true);
    #[cfg(unix)]
    {
        use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};

        let file = options.mode(0o600).open(path)?;
        // The mode above holds only for a new file. A device is not ours to change.
        let metadata = file.metadata()?;
        if metadata.is_file() && metadata.permissions().mode() & 0o077 != 0 {
            file.set_permissions(PermissionsExt::from_mode(0o600))?;
        }
        Ok(file)
    }
    #[cfg(not(unix))]
    options.open(path)
}

impl Recorder for Log {
    fn record(&self, failed: &Failed<'_>) -> io::Result<()> {
        let mut line = Vec::with_capacity(2048);
        line.push(b'\n');
        serde_json::to_writer(&mut line, &Record::new(failed))?;
        line.push(b'\n');
        // A handle that was kept would go on writing to a file that has been deleted or rotated.
        let mut file = open_private(&self.0)?;
        let _guard = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
        // A torn line, ours or another process's, must not take this one with it.
        let torn = ends_in_a_torn_line(&mut file)?;
        // The system keeps one appending write whole. A file lock would let any process stall this one.
        file.write_all(&line[usize::from(!torn)..])
    }
}

fn ends_in_a_torn_line(file: &mut File) -> io::Result<bool> {
    if file.metadata()?.len() == 0 {
        return Ok(false);
    }
    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    Ok(last != *b"\n")
}

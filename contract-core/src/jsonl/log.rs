//! Appending to a private file, safely among threads, processes and crashes.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{self, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use serde::de::IgnoredAny;

use super::about;

#[derive(Debug)]
pub(crate) struct Log(PathBuf);

/// Keeps a thread from taking another's write in progress for a torn line.
static WRITING: Mutex<()> = Mutex::new(());

impl Log {
    /// Opens the file for appending, or creates it. On Unix only its owner can then read it.
    pub fn open(path: &Path) -> io::Result<Self> {
        open_private(path).and_then(|_| path::absolute(path)).map(Self).map_err(|error| about(path, &error))
    }

    /// As [`open`](Self::open), but fails if the file exists.
    #[cfg(feature = "recording")]
    pub fn create(path: &Path) -> io::Result<Self> {
        private().create_new(true).open(path).map_err(|error| about(path, &error))?;
        path::absolute(path).map(Self)
    }

    /// Gives the offset at which the line starts.
    pub fn append(&self, record: &impl Serialize) -> io::Result<u64> {
        let mut line = Vec::with_capacity(2048);
        line.push(b'\n');
        serde_json::to_writer(&mut line, record)?;
        line.push(b'\n');
        // A handle that was kept would go on writing to a file that has been deleted or rotated.
        let mut file = open_private(&self.0)?;
        let _guard = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
        // A torn line, ours or another process's, must not take this one with it.
        let torn = ends_in_a_torn_line(&mut file)?;
        // The system keeps one appending write whole. A file lock would let any process stall this one.
        file.write_all(&line[usize::from(!torn)..])?;
        // A pipe has no offsets.
        Ok(file.stream_position().map_or(0, |end| (end + 1).saturating_sub(line.len() as u64)))
    }
}

/// What was written of `line`, if it is what a crash leaves of one that begins with `start`: unfinished JSON,
/// and on some file systems NULs in place of the rest.
pub(crate) fn torn<'a>(line: &'a [u8], start: &[u8]) -> Option<&'a [u8]> {
    let written = &line[..line.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let is_torn = (written.starts_with(start) || start.starts_with(written))
        && serde_json::from_slice::<IgnoredAny>(written).is_err_and(|error| error.is_eof());
    is_torn.then_some(written)
}

fn private() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.read(true).append(true).create(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

fn open_private(path: &Path) -> io::Result<File> {
    let file = private().open(path)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;

        // The mode above holds only for a new file. A device is not ours to change.
        let metadata = file.metadata()?;
        if metadata.is_file() && metadata.permissions().mode() & 0o077 != 0 {
            file.set_permissions(PermissionsExt::from_mode(0o600))?;
        }
    }
    Ok(file)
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

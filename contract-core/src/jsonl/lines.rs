//! Reading a file a line at a time, as often as it is needed.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

/// How many bytes of a file are kept in memory.
const HEAD: usize = 256 << 10;

/// A file as it was when it was opened, even if it is then moved, deleted or appended to.
pub(crate) struct Lines {
    head: Vec<u8>,
    /// The file and its length, if `head` is not all of it.
    long: Option<(Mutex<File>, u64)>,
}

impl Lines {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        // A pipe can be read only once.
        let is_long = metadata.is_file() && metadata.len() > HEAD as u64;
        let mut head = Vec::new();
        (&file).take(if is_long { HEAD as u64 } else { u64::MAX }).read_to_end(&mut head)?;
        if head.starts_with(b"\xff\xfe") || head.starts_with(b"\xfe\xff") {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "the file is UTF-16; save it as UTF-8"));
        }
        Ok(Self { head, long: is_long.then(|| (Mutex::new(file), metadata.len())) })
    }

    /// Visits each line that is not blank, with its number from 1, and without a byte order mark or
    /// space at its ends. A read that fails ends them with its problem.
    pub fn for_each(&self, mut visit: impl FnMut(usize, Result<&[u8], String>)) {
        self.for_each_at(|line, _, text| visit(line, text));
    }

    /// [`for_each`](Self::for_each), with the offset at which each line starts.
    pub fn for_each_at(&self, mut visit: impl FnMut(usize, u64, Result<&[u8], String>)) {
        let mut reader: Box<dyn BufRead> = match &self.long {
            Some((file, len)) => {
                Box::new(BufReader::with_capacity(64 << 10, Pass { file, head: &self.head, at: 0 }.take(*len)))
            }
            None => Box::new(&self.head[..]),
        };
        let (mut text, mut at) = (Vec::new(), 0);
        for line in 1.. {
            at += text.len() as u64;
            text.clear();
            match reader.read_until(b'\n', &mut text) {
                Ok(0) => return,
                Ok(_) => match trimmed(&text) {
                    [] => {}
                    text => visit(line, at, Ok(text)),
                },
                Err(error) => return visit(line, at, Err(format!("the file cannot be read from here on: {error}"))),
            }
        }
    }

    /// Visits the line that starts at `offset` of the file as it is at this moment.
    #[cfg(feature = "recording")]
    pub fn visit_at<T>(path: &Path, offset: u64, visit: impl FnOnce(&[u8]) -> T) -> io::Result<T> {
        let (mut file, mut text) = (File::open(path)?, Vec::new());
        file.seek(SeekFrom::Start(offset))?;
        BufReader::new(file).read_until(b'\n', &mut text)?;
        Ok(visit(trimmed(&text)))
    }
}

fn trimmed(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii()
}

/// Leaves the text out.
impl fmt::Debug for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lines").finish_non_exhaustive()
    }
}

/// One reading of a long file. It keeps its own place, as other threads may be reading too.
struct Pass<'a> {
    file: &'a Mutex<File>,
    /// What is still to come of the head. A file that starts otherwise has been written anew.
    head: &'a [u8],
    at: u64,
}

impl Read for Pass<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.at))?;
        let count = file.read(buffer)?;
        let (known, rest) = self.head.split_at(count.min(self.head.len()));
        if count == 0 || !buffer.starts_with(known) {
            return Err(io::Error::other("it was overwritten after it was opened"));
        }
        (self.head, self.at) = (rest, self.at + count as u64);
        Ok(count)
    }
}

//! The file, and where in it each entry is.

use std::collections::HashMap;
use std::io;
use std::path::{self, Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::key::{Key, Outline};
use super::line::{Entry, Head, Line, Outcome};
use super::miss::{Change, Outlines};
use crate::jsonl::{Lines, Log, about};
use crate::model::Reply;

/// Which of a key's entries.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Slot {
    Reply,
    /// A stream that is read past its end is asked again, and may be cut again. They count from 0.
    Cut(usize),
    Batched,
    TooLong,
}

#[derive(Default)]
struct Index {
    offsets: HashMap<(Key, Slot), u64>,
    replies: usize,
    /// Read only once a miss has to be explained.
    outlines: Option<Outlines>,
}

impl Index {
    /// Of two replies to one request, as after a merge, the first holds.
    fn add<R, P>(&mut self, key: Key, outcome: &Outcome<R, P>, offset: u64) {
        let slot = match outcome {
            Outcome::Reply(_) => Slot::Reply,
            Outcome::Cut(_) => {
                Slot::Cut((0..).take_while(|&n| self.offsets.contains_key(&(key, Slot::Cut(n)))).count())
            }
            Outcome::Batched(_) => Slot::Batched,
            Outcome::TooLong => Slot::TooLong,
        };
        self.offsets.entry((key, slot)).or_insert_with(|| {
            self.replies += usize::from(slot == Slot::Reply);
            offset
        });
    }
}

pub(super) struct Store {
    pub path: PathBuf,
    index: Index,
    log: Option<Log>,
    /// A failed write that no call could report, for the next one to.
    pub unreported: Option<io::Error>,
}

impl Store {
    pub fn open(path: &Path) -> io::Result<Self> {
        let path = path::absolute(path).map_err(|error| about(path, &error))?;
        Ok(Self { index: read_index(&path)?, path, log: None, unreported: None })
    }

    pub fn len(&self) -> usize {
        self.index.replies
    }

    pub fn has(&self, key: Key, slot: Slot) -> bool {
        self.index.offsets.contains_key(&(key, slot))
    }

    /// The line that is not where the index says shows that the file was replaced, so that is read anew.
    pub fn get(&mut self, key: Key, slot: Slot) -> io::Result<Option<Line<Outline, Entry<'static>>>> {
        self.read(key, slot).or_else(|_| {
            self.index = read_index(&self.path)?;
            self.read(key, slot).map_err(|error| about(&self.path, &error))
        })
    }

    fn read(&self, key: Key, slot: Slot) -> io::Result<Option<Line<Outline, Entry<'static>>>> {
        let Some(&offset) = self.index.offsets.get(&(key, slot)) else { return Ok(None) };
        let invalid = |problem| invalid(format!("the line with the key {}: {problem}", hex::encode(key.0)));
        let line = Lines::visit_at(&self.path, offset, |text| Line::read(text))?.map_err(invalid)?;
        let is_it = |line: &Line<_, _>| {
            let is_of_slot = matches!(
                (&line.outcome, slot),
                (Outcome::Reply(_), Slot::Reply)
                    | (Outcome::Cut(_), Slot::Cut(_))
                    | (Outcome::Batched(_), Slot::Batched)
                    | (Outcome::TooLong, Slot::TooLong)
            );
            line.key == key && is_of_slot
        };
        line.filter(is_it).map(Some).ok_or_else(|| invalid("it moved while it was read".to_owned()))
    }

    pub fn reply(&mut self, key: Key) -> io::Result<Option<Reply>> {
        Ok(match self.get(key, Slot::Reply)? {
            Some(Line { outcome: Outcome::Reply(reply), .. }) => Some(reply.into_owned()),
            _ => None,
        })
    }

    /// Fails if the file cannot be written, which is best known before a reply is paid for.
    pub fn writable(&mut self) -> io::Result<&Log> {
        Ok(self.log.insert(Log::open(&self.path)?))
    }

    pub fn add(&mut self, key: Key, outline: &Outline, entry: &Entry<'_>) -> io::Result<()> {
        let line = Line::new(key, outline, entry);
        let offset = match &self.log {
            Some(log) => log.append(&line),
            None => self.writable()?.append(&line),
        };
        self.index.add(key, entry, offset.map_err(|error| about(&self.path, &error))?);
        if let Some(outlines) = &mut self.index.outlines {
            outlines.add(outline.clone(), entry);
        }
        Ok(())
    }

    /// How a request differs from the nearest that has been answered.
    pub fn changes(&mut self, request: &Outline) -> io::Result<Vec<Change>> {
        let outlines = match self.index.outlines.take() {
            Some(outlines) => outlines,
            None => {
                let mut outlines = Outlines::default();
                scan(&self.path, |line: Line<Outline, Head>, _| outlines.add(line.request, &line.outcome))?;
                outlines
            }
        };
        Ok(self.index.outlines.insert(outlines).changes(request))
    }
}

fn read_index(path: &Path) -> io::Result<Index> {
    let mut index = Index::default();
    scan(path, |line: Line<IgnoredAny, Head>, offset| index.add(line.key, &line.outcome, offset))?;
    Ok(index)
}

/// Visits each whole line, with its offset.
fn scan<O: for<'a> Deserialize<'a>>(path: &Path, mut visit: impl FnMut(Line<O, Head>, u64)) -> io::Result<()> {
    let lines = match Lines::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        lines => lines.map_err(|error| about(path, &error))?,
    };
    let mut failure = None;
    lines.for_each_at(|number, offset, text| match text.and_then(Line::read) {
        Ok(Some(line)) => visit(line, offset),
        Ok(None) => tracing::warn!(path = %path.display(), line = number, "a torn line of a recording is left out"),
        Err(problem) => drop(failure.get_or_insert_with(|| format!("line {number}: {problem}"))),
    });
    failure.map_or(Ok(()), |problem| Err(about(path, &invalid(problem))))
}

fn invalid(problem: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, problem)
}

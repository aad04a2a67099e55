//! Writing a recording's misses as a provider's batch files.

use std::collections::HashSet;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, fs, io};

use serde::Serialize;
use serde_json::value::RawValue;

use super::key::Key;
use super::lookup::OnMiss;
use super::{Identity, Recorded, Recording};
use crate::jsonl::{Log, about};
use crate::model::{BoxError, NoFallback, Request};
use crate::provider::{ErrorKind, ProviderError, Wire};

/// A model of every kind that answers from a [`Recording`], and writes any other request to a batch file. That
/// exchange ends with a [`Miss`](super::Miss) that [`is_batched`](super::Miss::is_batched).
///
/// Have the [`files`](Self::files) run, [`import`](Self::import) their results, and run the program again.
#[derive(Clone)]
#[must_use]
pub struct Batch {
    pub(super) recorded: Recorded,
    pub(super) queue: Arc<Queue>,
}

impl Recording {
    /// A [`Batch`] for a `&Wire` or a `&Client`, whose files go into `folder`. It fails unless the provider speaks
    /// one of OpenAI's formats or Anthropic's.
    pub fn batch(&self, model: impl Into<Identity>, folder: impl AsRef<Path>) -> io::Result<Batch> {
        let (identity, folder) = (model.into(), folder.as_ref());
        let unsupported = |message: String| io::Error::new(io::ErrorKind::Unsupported, message);
        let wire = identity.wire.clone();
        let wire = wire.ok_or_else(|| unsupported("a batch needs a `&Wire` or a `&Client`, not a name".to_owned()))?;
        let form = match wire.format.name() {
            "openai-chat" | "openai-responses" => Form::OpenAi,
            "anthropic" => Form::Anthropic,
            name => return Err(unsupported(format!("batches are in OpenAI's form or Anthropic's, and not `{name}`"))),
        };
        let folder =
            fs::create_dir_all(folder).and_then(|()| path::absolute(folder)).map_err(|error| about(folder, &error))?;
        let queue = Arc::new(Queue { wire, form, limits: form.limits(), folder, written: Mutex::default() });
        Ok(Batch { recorded: Recorded::new(self, identity, OnMiss::Batch(Arc::clone(&queue)), NoFallback), queue })
    }
}

impl Batch {
    /// The files written so far, each within the provider's limits on a batch. They are called `batch-1.jsonl` and
    /// so on, and none takes the place of an earlier file.
    pub fn files(&self) -> Vec<PathBuf> {
        self.queue.written().files.clone()
    }

    /// The number of requests in them.
    pub fn len(&self) -> usize {
        self.queue.written().keys.len()
    }

    /// Whether the recording has answered every request so far.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("wire", &self.queue.wire).field("files", &self.files()).finish_non_exhaustive()
    }
}

#[derive(Clone, Copy)]
enum Form {
    OpenAi,
    Anthropic,
}

impl Form {
    /// The most requests and bytes in one batch.
    fn limits(self) -> (usize, usize) {
        match self {
            Self::OpenAi => (50_000, 200_000_000),
            Self::Anthropic => (100_000, 256_000_000),
        }
    }
}

/// More than a line has beside its body.
const ENVELOPE: usize = 160;

/// In hex, a key has the 64 characters that Anthropic allows a `custom_id`.
#[derive(Serialize)]
#[serde(untagged)]
enum Line<'a> {
    OpenAi { custom_id: Key, method: &'a str, url: String, body: &'a RawValue },
    Anthropic { custom_id: Key, params: &'a RawValue },
}

pub(super) struct Queue {
    pub wire: Wire,
    form: Form,
    limits: (usize, usize),
    folder: PathBuf,
    written: Mutex<Written>,
}

#[derive(Default)]
struct Written {
    keys: HashSet<Key>,
    files: Vec<PathBuf>,
    last: Option<Filling>,
}

struct Filling {
    log: Log,
    requests: usize,
    bytes: usize,
}

impl Queue {
    pub fn push(&self, key: Key, request: &Request) -> Result<(), BoxError> {
        let mut written = self.written();
        if written.keys.contains(&key) {
            return Ok(());
        }
        // A turn that goes back as its provider sent it may be indented.
        let body = &RawValue::from_string(self.wire.encode(request)?.replace(['\n', '\r'], " "))?;
        let (bytes, (most_requests, most_bytes)) = (body.get().len() + ENVELOPE, self.limits);
        if bytes > most_bytes {
            let message = format!("the request has {bytes} bytes, and a whole batch may have {most_bytes}");
            return Err(ProviderError::new(ErrorKind::BadRequest, message).into());
        }
        let last = written.last.take().filter(|last| last.requests < most_requests && last.bytes + bytes <= most_bytes);
        let last = match last {
            Some(last) => last,
            None => self.next_file(&mut written.files)?,
        };
        let last = written.last.insert(last);
        let line = match self.form {
            Form::OpenAi => {
                Line::OpenAi { custom_id: key, method: "POST", url: format!("/v1{}", self.wire.path()), body }
            }
            Form::Anthropic => Line::Anthropic { custom_id: key, params: body },
        };
        last.log.append(&line).map_err(|error| about(&self.folder, &error))?;
        (last.requests, last.bytes) = (last.requests + 1, last.bytes + bytes);
        written.keys.insert(key);
        Ok(())
    }

    fn next_file(&self, files: &mut Vec<PathBuf>) -> io::Result<Filling> {
        let mut number = 0_u64;
        loop {
            number += 1;
            let path = self.folder.join(format!("batch-{number}.jsonl"));
            match Log::create(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                created => {
                    let log = created?;
                    files.push(path);
                    return Ok(Filling { log, requests: 0, bytes: 0 });
                }
            }
        }
    }

    fn written(&self) -> MutexGuard<'_, Written> {
        self.written.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Contract;
    use crate::provider::Provider;

    #[test]
    fn a_file_stays_within_both_limits_and_no_request_is_lost() {
        let folder = std::env::temp_dir().join(format!("contract-batch-limits-{}", std::process::id()));
        fs::create_dir_all(&folder).unwrap();
        let wire = Wire::new(Provider::OpenAiChat, "m");
        let request = Vec::<u8>::request("a").start().unwrap().request().clone();
        let bytes = wire.encode(&request).unwrap().len() + ENVELOPE;
        let lines_by_file = |limits: (usize, usize)| {
            let (wire, folder) = (wire.clone(), folder.clone());
            let queue = Queue { wire, form: Form::OpenAi, limits, folder, written: Mutex::default() };
            [1, 2, 3, 1, 4, 5].into_iter().try_for_each(|byte| queue.push(Key([byte; 32]), &request)).ok()?;
            let files = Vec::from_iter(queue.written().files.iter().map(|path| fs::read_to_string(path).unwrap()));
            assert!(files.iter().all(|text| text.len() <= limits.1));
            Some(Vec::from_iter(files.iter().map(|text| text.lines().count())))
        };
        assert_eq!(lines_by_file((2, usize::MAX)), Some(vec![2, 2, 1]));
        assert_eq!(lines_by_file((9, 3 * bytes)), Some(vec![3, 2]));
        assert_eq!(lines_by_file((9, 3 * bytes - 1)), Some(vec![2, 2, 1]));
        assert_eq!(lines_by_file((9, bytes)), Some(vec![1; 5]));
        assert_eq!(lines_by_file((9, bytes - 1)), None);
        fs::remove_dir_all(folder).unwrap();
    }
}

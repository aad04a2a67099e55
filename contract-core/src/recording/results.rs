//! Taking the results of a batch into a recording.

use std::borrow::Cow;
use std::path::Path;
use std::{fmt, io};

use serde::Deserialize;
use serde_json::value::RawValue;

use super::Batch;
use super::key::Key;
use super::line::{Line, Outcome};
use super::store::Slot;
use crate::jsonl::{Lines, about, describe};
use crate::model::Reply;
use crate::provider::{ErrorKind, ProviderError, Wire};

/// What a file of results held. Its `Display` lists the first problems, in none of the file's own words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[must_use = "some lines may have failed"]
pub struct Imported {
    /// Replies that are new to the recording.
    pub added: usize,
    /// Replies to requests that it could already answer. The earlier reply holds.
    pub repeated: usize,
    /// Each other line, by its number from 1.
    pub problems: Vec<(usize, Problem)>,
}

/// Why a line of results gave no reply. Its request goes into the next batch, unless it was too long for the model.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// The provider gave an error, whose words are on the line.
    Failed(ErrorKind),
    /// The batch ran out of time first.
    Expired,
    /// The batch was cancelled first.
    Cancelled,
    /// The `custom_id` is of no request that this recording batched for this model.
    Unknown,
    /// The line is no result, for this reason.
    Unreadable(String),
}

impl Batch {
    /// Takes in a file of results, or OpenAI's file of errors. The lines may be in any order, from any earlier run,
    /// and may have been taken in before.
    pub fn import(&self, results: impl AsRef<Path>) -> io::Result<Imported> {
        let path = results.as_ref();
        let (mut imported, mut failure) = (Imported::default(), None);
        Lines::open(path).map_err(|error| about(path, &error))?.for_each(|number, text| {
            if failure.is_some() {
                return;
            }
            let result = text.and_then(|text| read(&self.queue.wire, text)).map_err(Problem::Unreadable);
            match result.map_or_else(|problem| Ok(Err(problem)), |(id, reply)| self.take(&id, reply)) {
                Ok(Ok(true)) => imported.added += 1,
                Ok(Ok(false)) => imported.repeated += 1,
                Ok(Err(problem)) => imported.problems.push((number, problem)),
                Err(error) => failure = Some(error),
            }
        });
        failure.map_or(Ok(imported), Err)
    }

    /// Tells whether the reply is new.
    fn take(&self, id: &str, reply: Result<Reply, Problem>) -> io::Result<Result<bool, Problem>> {
        let track = &self.recorded.track;
        let mut store = track.recording.store();
        let Ok(key) = hex::FromHex::from_hex(id).map(Key) else { return Ok(Err(Problem::Unknown)) };
        let note = store.get(key, Slot::Batched)?.filter(|note| note.request.model == track.identity.mark());
        let Some(Line { request, outcome: Outcome::Batched(asked), .. }) = note else {
            return Ok(Err(Problem::Unknown));
        };
        match reply {
            Ok(_) if store.has(key, Slot::Reply) => Ok(Ok(false)),
            Ok(reply) if reply.stop.is_transient() => Ok(Err(Problem::Failed(ErrorKind::Server))),
            Ok(reply) => {
                store.add(key, &request, &Outcome::Reply(Cow::Owned(Reply { asked, ..reply })))?;
                Ok(Ok(true))
            }
            Err(problem) => {
                if problem == Problem::Failed(ErrorKind::ContextLength) && !store.has(key, Slot::TooLong) {
                    store.add(key, &request, &Outcome::TooLong)?;
                }
                Ok(Err(problem))
            }
        }
    }
}

/// A result in either form. Anthropic's has `result`.
#[derive(Deserialize)]
struct ResultLine<'a> {
    custom_id: String,
    #[serde(borrow)]
    response: Option<Response<'a>>,
    error: Option<&'a RawValue>,
    result: Option<Ending<'a>>,
}

#[derive(Deserialize)]
struct Response<'a> {
    status_code: u16,
    #[serde(borrow)]
    body: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Ending<'a> {
    r#type: String,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
    error: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Coded {
    code: String,
}

/// The line's `custom_id`, and what came of its request.
fn read(wire: &Wire, text: &[u8]) -> Result<(String, Result<Reply, Problem>), String> {
    let ResultLine { custom_id, response, error, result } =
        serde_json::from_slice(text).map_err(|error| describe(&error))?;
    let decode = |status, body: &RawValue| {
        wire.read(status, body.get().as_bytes()).map_err(|error: ProviderError| Problem::Failed(error.kind()))
    };
    let failed = |status, error: &RawValue| Problem::Failed(wire.error(status, error.get().as_bytes()).kind());
    let reply = match (result, error, response) {
        (Some(Ending { r#type, message, error }), ..) => match (&*r#type, message, error) {
            ("succeeded", Some(message), _) => decode(200, message),
            ("errored", _, Some(error)) => Err(failed(200, error)),
            ("expired", ..) => Err(Problem::Expired),
            ("canceled", ..) => Err(Problem::Cancelled),
            _ => return Err("its `result` is of no known type".to_owned()),
        },
        (None, Some(error), response) => Err(match serde_json::from_str(error.get()) {
            Ok(Coded { code }) if code == "batch_expired" => Problem::Expired,
            Ok(Coded { code }) if code == "batch_cancelled" => Problem::Cancelled,
            _ => failed(response.map_or(200, |response| response.status_code), error),
        }),
        (None, None, Some(Response { status_code, body })) => decode(status_code, body.unwrap_or(RawValue::NULL)),
        (None, None, None) => return Err("it has no `response`, `error` or `result`; is it a request?".to_owned()),
    };
    Ok((custom_id, reply))
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Failed(kind) => write!(f, "the request failed ({kind:?})"),
            Self::Expired => f.write_str("the batch expired first"),
            Self::Cancelled => f.write_str("the batch was cancelled first"),
            Self::Unknown => f.write_str("its `custom_id` is of no request that this recording batched for this model"),
            Self::Unreadable(reason) => write!(f, "it cannot be read: {reason}"),
        }
    }
}

impl fmt::Display for Imported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LISTED: usize = 20;
        let Self { added, repeated, problems } = self;
        write!(f, "{added} added, {repeated} already recorded, {} with no reply", problems.len())?;
        problems.iter().take(LISTED).try_for_each(|(line, problem)| write!(f, "\nline {line}: {problem}"))?;
        if problems.len() > LISTED {
            write!(f, "\nand {} more", problems.len() - LISTED)?;
        }
        Ok(())
    }
}

//! What every kind of call does: look in the file, and keep what a model then says.

use std::borrow::Cow;
use std::io;
use std::sync::Arc;

use super::batch::Queue;
use super::key::{Identity, Key, Outline, digest};
use super::line::{Entry, Outcome};
use super::store::Slot;
use super::{Change, Miss, Recording};
use crate::exchange::Unfinished;
use crate::model::{BoxError, Reply, Request};
use crate::provider::{ErrorKind, ProviderError};

/// What becomes of a request that the file cannot answer.
pub(super) enum OnMiss {
    Ask,
    Fail,
    Batch(Arc<Queue>),
}

/// One model's part of a recording.
pub(super) struct Track {
    pub recording: Recording,
    pub identity: Identity,
    pub on_miss: OnMiss,
}

impl Track {
    /// Fails if `request` could not go into the batch.
    pub fn preflight(&self, request: &Request) -> Result<(), BoxError> {
        if let OnMiss::Batch(queue) = &self.on_miss {
            queue.wire.plan(request).map_err(ProviderError::from)?;
        }
        Ok(())
    }
}

/// One request's place in a recording.
pub(super) struct Lookup {
    pub track: Arc<Track>,
    pub key: Key,
    outline: Outline,
}

/// The exchange finds the reply behind this, and keeps it in the evidence.
#[derive(Debug, thiserror::Error)]
#[error("the reply could not be recorded, and is only in the evidence: {error}")]
pub(super) struct Unwritten {
    pub error: io::Error,
    #[source]
    pub reply: Option<Unfinished>,
}

impl Lookup {
    pub fn new(track: &Arc<Track>, request: &Request) -> Self {
        let (key, outline) = digest(&track.identity, request);
        Self { track: Arc::clone(track), key, outline }
    }

    /// The whole reply, or `None` if the model is to be asked.
    pub fn find(&self, request: &Request) -> Result<Option<Reply>, BoxError> {
        let mut store = self.track.recording.store();
        if let Some(reply) = store.reply(self.key)? {
            return Ok(Some(reply));
        }
        let changes = match &self.track.on_miss {
            // A model is asked even what was once too long, as its server may have been given more room.
            OnMiss::Ask => {
                store.unreported.take().map_or(Ok(()), Err)?;
                store.writable()?;
                return Ok(None);
            }
            _ if store.has(self.key, Slot::TooLong) => {
                let message = "the request was longer than the model's context when it was recorded";
                return Err(ProviderError::new(ErrorKind::ContextLength, message).into());
            }
            OnMiss::Fail if store.has(self.key, Slot::Cut(0)) => Some(vec![Change::CutShort]),
            OnMiss::Fail => Some(store.changes(&self.outline)?),
            OnMiss::Batch(queue) => {
                // The note comes first, so that no result can arrive without one.
                if !store.has(self.key, Slot::Batched) {
                    store.add(self.key, &self.outline, &Outcome::Batched(queue.wire.answer_form(request).asked))?;
                }
                queue.push(self.key, request)?;
                None
            }
        };
        Err(Miss { path: store.path.clone(), changes }.into())
    }

    /// Keeps what the model said, and gives what a later run will see.
    pub fn keep(&self, said: Result<Reply, BoxError>) -> Result<Reply, BoxError> {
        let reply = said.inspect_err(|error| self.note(&**error))?;
        match self.keep_first(&reply) {
            Ok(earlier) => Ok(earlier.unwrap_or(reply)),
            Err(error) => Err(Unwritten { error, reply: Some(Unfinished(reply)) }.into()),
        }
    }

    /// Gives the reply that another call has kept meanwhile, if there is one.
    pub fn keep_first(&self, reply: &Reply) -> io::Result<Option<Reply>> {
        let mut store = self.track.recording.store();
        let earlier = store.reply(self.key)?;
        if earlier.is_none() && !reply.stop.is_transient() {
            store.add(self.key, &self.outline, &Outcome::Reply(Cow::Borrowed(reply)))?;
        }
        Ok(earlier)
    }

    /// Keeps the one error that says something of the request itself.
    pub fn note(&self, error: &(dyn std::error::Error + 'static)) {
        if ProviderError::kind_of(error) == Some(ErrorKind::ContextLength) {
            self.keep_aside(Slot::TooLong, &Outcome::TooLong);
        }
    }

    /// Fills an empty slot, where the caller has no way to fail. The next call to a model fails in its place.
    pub fn keep_aside(&self, slot: Slot, entry: &Entry<'_>) {
        let mut store = self.track.recording.store();
        if !store.has(self.key, slot)
            && let Err(error) = store.add(self.key, &self.outline, entry)
        {
            tracing::error!(%error, "an attempt could not be recorded");
            let message = format!("an earlier attempt could not be recorded: {error}");
            store.unreported = Some(io::Error::new(error.kind(), message));
        }
    }
}

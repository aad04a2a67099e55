//! A streamed response, and how long it may keep us waiting.

use std::time::{Duration, Instant};

use futures_util::stream::{self, Stream, StreamExt};
use reqwest::Response;

use super::config::Config;
use super::retry::with_spent;
use super::runtime;
use super::send::transport;
use crate::model::{Delta, Reply, Request, Usage};
use crate::provider::{ProviderError, StreamReader};

type Batch = Vec<Result<Delta, ProviderError>>;

/// Dropping it closes the connection, which ends the generation.
pub(super) struct OpenStream {
    response: Response,
    reader: StreamReader,
    timeout: Duration,
    idle_timeout: Duration,
    /// Time spent waiting since the reply last grew. Pings do not reset it.
    waited: Duration,
}

impl OpenStream {
    /// Reads up to the first delta that shows something. A stream that fails before it can be tried again.
    pub async fn begin(response: Response, request: &Request, config: &Config) -> Result<(Batch, Self), ProviderError> {
        let Config { timeout, idle_timeout, response_bytes, .. } = *config;
        let reader = config.wire.stream_reader_within(request, response_bytes);
        let mut this = Self { response, reader, timeout, idle_timeout, waited: Duration::ZERO };
        let mut usage = None;
        loop {
            let mut batch = this.next_batch().await;
            for delta in &batch {
                match delta {
                    Ok(Delta::Usage(so_far)) => usage = Some(*so_far),
                    Ok(_) => {
                        batch.splice(..0, usage.map(Delta::Usage).map(Ok));
                        return Ok((batch, this));
                    }
                    Err(error) if error.0.unfinished.is_some() => return Err(error.clone()),
                    Err(error) => return Err(with_spent(error.clone(), usage.unwrap_or_default())),
                }
            }
        }
    }

    async fn next_batch(&mut self) -> Batch {
        let (start, limit) = (Instant::now(), self.timeout.saturating_sub(self.waited).min(self.idle_timeout));
        let chunk = runtime::within(limit, async { self.response.chunk().await.map_err(transport) }).await;
        let batch = match chunk {
            Ok(Some(chunk)) => self.reader.push(chunk.as_ref()),
            Ok(None) => self.reader.finish(),
            Err(error) => self.reader.interrupt(error),
        };
        self.waited = if self.reader.has_grown() { Duration::ZERO } else { self.waited + start.elapsed() };
        batch
    }
}

/// All the deltas of a stream that has begun, or failed to. Their usage includes that of the tries before.
pub(super) fn deltas(
    begun: Result<((Batch, OpenStream), Usage), ProviderError>,
) -> impl Stream<Item = Result<Delta, ProviderError>> + Send {
    let (first, open, spent) = match begun {
        Ok(((first, open), spent)) => (first, Some(open), spent),
        Err(error) => (vec![Err(error)], None, Usage::default()),
    };
    let goes_on = |batch: &Batch| !matches!(batch.last(), Some(Ok(Delta::Done(_)) | Err(_)));
    let rest = stream::unfold(open.filter(|_| goes_on(&first)), move |open| async move {
        let mut open = open?;
        let batch = open.next_batch().await;
        let open = goes_on(&batch).then_some(open);
        Some((batch, open))
    });
    let add = move |reply: Reply| Reply { usage: reply.usage + spent, ..reply };
    stream::iter([first]).chain(rest).flat_map(stream::iter).map(move |delta| {
        Ok(match delta? {
            Delta::Begin(reply) => Delta::Begin(add(reply)),
            Delta::Done(reply) => Delta::Done(add(reply)),
            Delta::Usage(usage) => Delta::Usage(usage + spent),
            other => other,
        })
    })
}

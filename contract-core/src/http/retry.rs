//! When a call is tried again, and after how long.

use std::time::{Duration, Instant};

use backon::{BackoffBuilder, ExponentialBuilder};

use super::config::Config;
use super::pause::Pause;
use super::runtime;
use crate::exchange::Unfinished;
use crate::model::{Reply, Usage};
use crate::provider::{ErrorKind, ProviderError};

/// A provider that asks for a longer wait gets the error passed on instead, as with OpenAI's SDK.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// Gives the tokens of the failed tries too, since a response that failed midway may have been billed. An error
/// carries those of all tries.
pub(super) async fn retrying<T, F: Future<Output = Result<T, ProviderError>>>(
    config: &Config,
    pause: &Pause,
    mut once: impl FnMut() -> F,
) -> Result<(T, Usage), ProviderError> {
    if tokio::runtime::Handle::try_current().is_err() {
        return Err(ProviderError::new(
            ErrorKind::Config,
            "the async client needs a Tokio runtime; elsewhere, use `run` or `stream`",
        ));
    }
    let Config { backoff, retries, timeout, .. } = *config;
    let waits = ExponentialBuilder::new().with_jitter().with_min_delay(backoff);
    let mut waits = waits.with_max_delay(backoff.saturating_mul(16)).without_max_times().build();
    let (start, mut left, mut spent) = (Instant::now(), retries, Usage::default());
    let mut admitted = pause.wait().await?;
    loop {
        let error = match once().await {
            Ok(value) => return Ok((value, spent)),
            Err(error) => error,
        };
        let may_pass = error.is_retryable() && error.retry_after().is_none_or(|wait| wait <= LONGEST_WAIT);
        let shared = error.retry_after().filter(|_| may_pass && retries > 0 && error.kind() == ErrorKind::RateLimit);
        pause.failed(shared);
        if !may_pass || left == 0 {
            return Err(with_spent(error, spent));
        }
        spent += spent_on(&error);
        let wait = error.retry_after().or(waits.next()).unwrap_or_default();
        tracing::warn!(target: "contract_core::http", kind = ?error.kind(), status = error.status(), ?wait, "trying again");
        runtime::sleep(wait).await?;
        let before = std::mem::replace(&mut admitted, pause.wait().await?);
        // A call that waits its turn while others get through has not failed.
        let is_queued = shared.is_some() && admitted > before && start.elapsed() < timeout;
        left -= usize::from(!is_queued);
    }
}

pub(super) fn spent_on(error: &ProviderError) -> Usage {
    Unfinished::behind(error).map(Reply::usage).unwrap_or_default()
}

pub(super) fn with_spent(mut error: ProviderError, spent: Usage) -> ProviderError {
    let reply = error.0.unfinished.take().map_or_else(|| Reply::new("", None::<&str>), |Unfinished(reply)| reply);
    error.with_partial_reply(Some(Reply { usage: reply.usage + spent, ..reply }))
}

//! One call over HTTP, with its retries. The blocking client runs these same futures.

use std::error::Error;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use backon::{ExponentialBuilder, Retryable};
use futures_util::stream::{self, Stream, StreamExt};
use reqwest::header::HeaderMap;
use reqwest::{Response, Url, redirect};

use super::config::Config;
use super::runtime;
use crate::exchange::Unfinished;
use crate::model::{Delta, Reply, Request, Usage};
use crate::provider::error::seconds;
use crate::provider::excerpt::ERROR_BYTES;
use crate::provider::{ErrorKind, ProviderError, StreamReader};

/// A provider that asks for a longer wait gets the error passed on instead, as with OpenAI's SDK.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// A pool of connections.
#[derive(Clone)]
pub(super) struct Sender {
    pub config: Arc<Config>,
    http: reqwest::Client,
}

impl Sender {
    pub fn new(config: Arc<Config>) -> Result<Self, ProviderError> {
        let http = reqwest::Client::builder();
        let http = if is_this_machine(&config.url) { http.no_proxy() } else { http }
            // reqwest would carry `x-goog-api-key`, and the prompt, along to another host.
            .redirect(redirect::Policy::none())
            .default_headers(config.headers.clone())
            .connect_timeout(Duration::from_secs(10))
            .timeout(config.timeout)
            .build()
            .map_err(|error| ProviderError::new(ErrorKind::Config, causes(&error)))?;
        Ok(Self { config, http })
    }

    pub fn call(&self, request: &Request) -> impl Future<Output = Result<Reply, ProviderError>> + Send + use<> {
        let (this, request) = (self.traced(), request.clone());
        async move {
            let (this, request, body) = (&this, &request, &this.config.wire.encode(&request)?);
            let once = || async move {
                let response = this.post(&this.config.url, body).await?;
                let (status, limit) = (response.status().as_u16(), this.config.response_bytes);
                match read(response, limit).await? {
                    body if body.len() > limit => Err(ProviderError::too_large()),
                    body => this.config.wire.decode(request, status, &body),
                }
            };
            let mut spent = Usage::default();
            let result =
                this.retrying(once, &mut spent).await.or_else(|error| this.config.wire.recover(request, error));
            with_spent(result, spent).map_err(|error| this.config.redact(error.without_echo_of(request, "")))
        }
    }

    /// Only the start of a stream is tried again: after that, its text has been shown.
    pub fn stream(&self, request: &Request) -> impl Stream<Item = Result<Delta, ProviderError>> + Send + use<> {
        let (this, request, config) = (self.traced(), request.clone(), Arc::clone(&self.config));
        let asked = request.clone();
        let opened = async move {
            let body = this.config.wire.encode_stream(&request)?;
            let response = this.retrying(|| this.post(&this.config.stream_url, &body), &mut Usage::default()).await;
            let response = response.map_err(|error| error.without_echo_of(&request, ""))?;
            Ok(OpenStream {
                response,
                reader: this.config.wire.stream_reader_within(&request, this.config.response_bytes),
            })
        };
        let batches = stream::once(opened).flat_map(|body| stream::unfold(Some(body), OpenStream::next_batch));
        batches.flat_map(stream::iter).map(move |delta| {
            delta
                .or_else(|error| config.wire.recover(&asked, error).map(Delta::Done))
                .map_err(|error| config.redact(error))
        })
    }

    /// Names the provider and the model on the attempt's span.
    fn traced(&self) -> Self {
        tracing::Span::current()
            .record("gen_ai.provider.name", self.config.wire.format.service().name)
            .record("gen_ai.request.model", &*self.config.wire.model);
        self.clone()
    }

    /// Adds the tokens of the tries before the last to `spent`.
    async fn retrying<T, F: Future<Output = Result<T, ProviderError>>>(
        &self,
        once: impl FnMut() -> F,
        spent: &mut Usage,
    ) -> Result<T, ProviderError> {
        if tokio::runtime::Handle::try_current().is_err() {
            return Err(ProviderError::new(
                ErrorKind::Config,
                "the async client needs a Tokio runtime; elsewhere, use `run` or `stream`",
            ));
        }
        let Config { backoff, retries, .. } = *self.config;
        let backoff =
            ExponentialBuilder::new().with_jitter().with_min_delay(backoff).with_max_delay(backoff.saturating_mul(16));
        once.retry(backoff.with_max_times(retries))
            .when(|error| error.is_retryable() && error.retry_after().is_none_or(|wait| wait <= LONGEST_WAIT))
            .adjust(|error, planned| planned.map(|planned| error.retry_after().unwrap_or(planned)))
            .notify(|error, wait| {
                *spent = *spent + Unfinished::behind(error).map(Reply::usage).unwrap_or_default();
                tracing::warn!(target: "contract_core::http", kind = ?error.kind(), status = error.status(), ?wait, "trying again");
            })
            .await
    }

    /// A response with a successful status.
    async fn post(&self, url: &Url, body: &str) -> Result<Response, ProviderError> {
        let request = self.http.post(url.clone()).body(body.to_owned());
        // `send` starts its timer at once, so it too must be called on the background runtime.
        let response = runtime::run(async move { request.send().await }).await?.map_err(transport)?;
        if response.status().is_success() {
            return Ok(response);
        }
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        // The status says enough if the body cannot be had.
        let mut error = self.config.wire.error(status, &read(response, ERROR_BYTES).await.unwrap_or_default());
        if status == 404 {
            error.0.message +=
                " (check the model's name and the base URL, which ends in /v1 for OpenAI's formats only)";
        }
        error.0.retry_after = retry_after(&headers).or(error.0.retry_after);
        match headers.get("x-should-retry").map(|hint| hint.as_bytes()) {
            Some(b"true") => error.0.retryable = error.kind() != ErrorKind::Billing,
            Some(b"false") => error.0.retryable = false,
            _ => {}
        }
        Err(error)
    }
}

/// A proxy would see the key and the prompt, and reach its own machine in place of this one.
fn is_this_machine(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']', '.']);
    match host.parse().map(|address: IpAddr| address.to_canonical()) {
        Ok(address) => address.is_loopback() || address.is_unspecified(),
        Err(_) => host.rsplit('.').next() == Some("localhost"),
    }
}

/// The body, or a start of it that is longer than `limit`.
async fn read(mut response: Response, limit: usize) -> Result<Vec<u8>, ProviderError> {
    let mut body = Vec::new();
    while body.len() <= limit
        && let Some(chunk) = response.chunk().await.map_err(transport)?
    {
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

/// A response that failed midway may have been billed, so its tokens count towards the call.
fn with_spent(result: Result<Reply, ProviderError>, spent: Usage) -> Result<Reply, ProviderError> {
    let add = |reply: Reply| Reply { usage: reply.usage + spent, ..reply };
    result.map(add).map_err(|mut error| {
        let reply = error.0.unfinished.take().map_or_else(|| Reply::new("", None::<&str>), |Unfinished(reply)| reply);
        error.with_partial_reply(Some(add(reply)))
    })
}

/// A streamed response. Dropping it closes the connection, which ends the generation.
struct OpenStream {
    response: Response,
    reader: StreamReader,
}

type Batch = Vec<Result<Delta, ProviderError>>;
type Opened = Option<Result<OpenStream, ProviderError>>;

impl OpenStream {
    async fn next_batch(opened: Opened) -> Option<(Batch, Opened)> {
        let mut body = match opened? {
            Ok(body) => body,
            Err(error) => return Some((vec![Err(error)], None)),
        };
        let batch = match body.response.chunk().await {
            Ok(Some(chunk)) => body.reader.push(chunk.as_ref()),
            Ok(None) => body.reader.finish(),
            Err(error) => body.reader.interrupt(transport(error)),
        };
        let ended = matches!(batch.last(), Some(Ok(Delta::Done(_)) | Err(_)));
        Some((batch, (!ended).then_some(Ok(body))))
    }
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = |name| headers.get(name)?.to_str().ok();
    let date = || {
        Some(
            httpdate::parse_http_date(text("retry-after")?).ok()?.duration_since(SystemTime::now()).unwrap_or_default(),
        )
    };
    text("retry-after-ms")
        .and_then(seconds)
        .map(|wait| wait / 1000)
        .or_else(|| seconds(text("retry-after")?))
        .or_else(date)
}

fn transport(error: reqwest::Error) -> ProviderError {
    let kind = if error.is_timeout() { ErrorKind::Timeout } else { ErrorKind::Connection };
    ProviderError::new(kind, causes(&error.without_url()))
}

/// reqwest's own text says little. The cause is at the end of its chain.
fn causes(error: &dyn Error) -> String {
    std::iter::successors(Some(error), |&error| error.source()).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

impl Config {
    fn redact(&self, mut error: ProviderError) -> ProviderError {
        error.0.message = self.secrets.redact(error.0.message);
        error
    }
}

//! One call over HTTP. The blocking client runs these same futures.

use std::borrow::Cow;
use std::error::Error;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use futures_util::stream::{self, Stream, StreamExt};
use reqwest::header::HeaderMap;
use reqwest::{Response, Url, redirect};

use super::config::{Config, header};
use super::credentials::Outgoing;
use super::pause::Pause;
use super::retry::{retrying, spent_on};
use super::runtime;
use super::secrets::Secrets;
use super::streamed::{self, OpenStream};
use crate::model::{Delta, Reply, Request};
use crate::provider::error::seconds;
use crate::provider::excerpt::ERROR_BYTES;
use crate::provider::{ErrorKind, ProviderError};

/// What the clones of a client share.
#[derive(Clone)]
pub(super) struct Sender {
    pub config: Arc<Config>,
    http: reqwest::Client,
    pause: Arc<Pause>,
}

/// One call, through all its tries.
struct Call<'r> {
    sender: Sender,
    request: Cow<'r, Request>,
    /// The client's, and those that the hook has given for this call.
    secrets: Mutex<Secrets>,
}

impl Sender {
    pub fn new(config: Arc<Config>, http: Option<reqwest::Client>) -> Result<Self, ProviderError> {
        let own = || {
            let http = reqwest::Client::builder();
            if is_this_machine(&config.url) { http.no_proxy() } else { http }
                // reqwest would carry `x-goog-api-key`, and the prompt, along to another host.
                .redirect(redirect::Policy::none())
                .connect_timeout(Duration::from_secs(10))
                .build()
                .map_err(|error| ProviderError::new(ErrorKind::Config, causes(&error)))
        };
        Ok(Self { http: http.map_or_else(own, Ok)?, config, pause: Arc::default() })
    }

    pub fn call<'r>(
        &self,
        request: Cow<'r, Request>,
    ) -> impl Future<Output = Result<Reply, ProviderError>> + Send + use<'r> {
        let call = self.start(request);
        async move {
            let (call, Sender { config, pause, .. }) = (&call, &call.sender);
            let body = &config.wire.encode(&call.request)?;
            let once = || {
                runtime::within(config.timeout, async move {
                    let response = call.post(&config.url, body).await?;
                    let (status, limit) = (response.status().as_u16(), config.response_bytes);
                    match read(response, limit).await? {
                        body if body.len() > limit => Err(ProviderError::too_large()),
                        body => config.wire.decode(&call.request, status, &body),
                    }
                })
            };
            match retrying(config, pause, once).await {
                Ok((reply, spent)) => Ok(Reply { usage: reply.usage + spent, ..reply }),
                Err(error) => {
                    call.recover(error).map_err(|error| call.redact(error.without_echo_of(&call.request, "")))
                }
            }
        }
    }

    /// Only the start of a stream is tried again: after that, its text has been shown.
    pub fn stream(&self, request: Request) -> impl Stream<Item = Result<Delta, ProviderError>> + Send + use<> {
        let shared = Arc::new(self.start(Cow::Owned(request)));
        let call = Arc::clone(&shared);
        let begun = async move {
            let (call, Sender { config, pause, .. }) = (&*call, &call.sender);
            let body = &config.wire.encode_stream(&call.request)?;
            let once = || async move {
                let limit = config.timeout.min(config.idle_timeout);
                let response = runtime::within(limit, call.post(&config.stream_url, body)).await;
                let response = response.map_err(|error| error.without_echo_of(&call.request, ""))?;
                OpenStream::begin(response, &call.request, config).await
            };
            retrying(config, pause, once).await
        };
        stream::once(begun).flat_map(streamed::deltas).map(move |delta| {
            delta.or_else(|error| shared.recover(error).map(Delta::Done)).map_err(|error| shared.redact(error))
        })
    }

    /// Also names the provider and the model on the attempt's span.
    fn start<'r>(&self, request: Cow<'r, Request>) -> Call<'r> {
        tracing::Span::current()
            .record("gen_ai.provider.name", self.config.wire.format.service().name)
            .record("gen_ai.request.model", &*self.config.wire.model);
        Call { sender: self.clone(), request, secrets: Mutex::new(self.config.secrets.clone()) }
    }
}

impl Call<'_> {
    fn secrets(&self) -> MutexGuard<'_, Secrets> {
        self.secrets.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The reply in an error that holds one, with the tokens of all tries.
    fn recover(&self, error: ProviderError) -> Result<Reply, ProviderError> {
        let spent = spent_on(&error);
        self.sender.config.wire.recover(&self.request, error).map(|reply| Reply { usage: reply.usage + spent, ..reply })
    }

    fn redact(&self, mut error: ProviderError) -> ProviderError {
        error.0.message = self.secrets().redact(error.0.message);
        error
    }

    /// The client's headers, with those that its hook gives for this try.
    async fn headers(&self, url: &Url, body: &str) -> Result<HeaderMap, ProviderError> {
        let mut headers = self.sender.config.headers.clone();
        let Some(hook) = &self.sender.config.credentials else { return Ok(headers) };
        let added = hook(Outgoing { url: url.clone(), headers: headers.clone(), body: body.to_owned() }).await;
        let added = added.map_err(|error| {
            ProviderError::new(ErrorKind::Auth, format_args!("the credentials hook failed: {}", causes(&*error)))
        })?;
        for (name, value) in added {
            self.secrets().add_credential(&value);
            let (name, value) = header(&name, value.trim())?;
            headers.insert(name, value);
        }
        Ok(headers)
    }

    /// A response with a successful status.
    async fn post(&self, url: &Url, body: &str) -> Result<Response, ProviderError> {
        let headers = self.headers(url, body).await?;
        let request = self.sender.http.post(url.clone()).headers(headers).body(body.to_owned());
        // `send` starts any timer at once, so it too must be called on the background runtime.
        let response = runtime::run(async move { request.send().await }).await?.map_err(transport)?;
        if response.status().is_success() {
            return Ok(response);
        }
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        // The status says enough if the body cannot be had.
        let body = read(response, ERROR_BYTES).await.unwrap_or_default();
        let mut error = self.sender.config.wire.error(status, &body);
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

pub(super) fn transport(error: reqwest::Error) -> ProviderError {
    let kind = if error.is_timeout() { ErrorKind::Timeout } else { ErrorKind::Connection };
    ProviderError::new(kind, causes(&error.without_url()))
}

/// reqwest's own text says little. The cause is at the end of its chain.
fn causes(error: &dyn Error) -> String {
    std::iter::successors(Some(error), |&error| error.source()).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

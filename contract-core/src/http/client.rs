//! The client, as a model for each of the four drivers.

use std::borrow::Cow;
use std::fmt;
use std::pin::Pin;
use std::sync::Arc;

use futures_util::{Stream, StreamExt};

use super::config::Config;
use super::send::Sender;
use super::{Builder, runtime};
use crate::model::{AsyncModel, AsyncStreamModel, BoxError, Delta, Model, Reply, Request, StreamModel};
use crate::provider::{Provider, ProviderError, Wire};

type Deltas = Pin<Box<dyn Stream<Item = Result<Delta, ProviderError>> + Send>>;

/// A model behind an HTTP API. Pass it, or a reference to it, to any driver; the async ones need
/// Tokio. Clones share their connections, across runtimes too, and any pause that a rate limit asks for.
/// Its errors are [`ProviderError`]s.
///
/// Unless you bring your own HTTP client, it follows no redirect. It shows its key in no `Debug`, error or log.
#[derive(Clone)]
pub struct Client {
    sender: Sender,
}

impl Client {
    /// A client with the key and base URL from the provider's usual environment variables.
    pub fn from_env(provider: Provider, model: impl Into<String>) -> Result<Self, ProviderError> {
        Self::builder(Wire::new(provider, model)).env().build()
    }

    /// A client with settings of your own.
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// use contract_core::http::Client;
    /// use contract_core::provider::{Mode, Provider, Wire};
    ///
    /// let client = Client::builder(Wire::new(Provider::OpenAiCompatible, "smollm2").mode(Mode::Prompt))
    ///     .base_url("http://localhost:8080/v1")
    ///     .timeout(Duration::from_secs(30))
    ///     .build()?;
    /// # Ok::<(), contract_core::provider::ProviderError>(())
    /// ```
    pub fn builder(wire: Wire) -> Builder {
        Builder::new(wire)
    }

    pub(super) fn new(config: Config, http: Option<reqwest::Client>) -> Result<Self, ProviderError> {
        Ok(Self { sender: Sender::new(Arc::new(config), http)? })
    }

    /// The wire, and the base URL unless it is the provider's own.
    #[cfg(feature = "recording")]
    pub(crate) fn destination(&self) -> (&Wire, Option<&str>) {
        (&self.sender.config.wire, self.sender.config.server.as_deref())
    }

    fn check_schema(&self, request: &Request) -> Result<(), BoxError> {
        self.sender.config.wire.plan(request).map_err(ProviderError::from)?;
        Ok(())
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Config { wire, url, .. } = &*self.sender.config;
        f.debug_struct("Client")
            .field("wire", wire)
            .field("host", &url.host_str().unwrap_or_default())
            .finish_non_exhaustive()
    }
}

macro_rules! models {
    ($($client:ty),*) => {$(
        impl Model for $client {
            fn call(&mut self, request: &Request) -> Result<Reply, BoxError> {
                Ok(runtime::wait(self.sender.call(Cow::Borrowed(request)))??)
            }

            fn preflight(&self, request: &Request) -> Result<(), BoxError> {
                self.check_schema(request)
            }
        }

        impl AsyncModel for $client {
            type Future = Pin<Box<dyn Future<Output = Result<Reply, ProviderError>> + Send>>;

            fn call_async(&mut self, request: Request) -> Self::Future {
                Box::pin(self.sender.call(Cow::Owned(request)))
            }

            fn preflight(&self, request: &Request) -> Result<(), BoxError> {
                self.check_schema(request)
            }
        }

        impl StreamModel for $client {
            type Error = ProviderError;
            type Deltas = Box<dyn Iterator<Item = Result<Delta, ProviderError>> + Send>;

            fn stream(&mut self, request: &Request) -> Self::Deltas {
                let mut deltas = Some(Box::pin(self.sender.stream(request.clone())));
                Box::new(std::iter::from_fn(move || {
                    let next = runtime::wait(deltas.as_mut()?.next()).unwrap_or_else(|error| Some(Err(error)));
                    deltas.take_if(|_| !matches!(next, Some(Ok(_))));
                    next
                }))
            }

            fn preflight(&self, request: &Request) -> Result<(), BoxError> {
                self.check_schema(request)
            }
        }

        impl AsyncStreamModel for $client {
            type Error = ProviderError;
            type Deltas = Deltas;

            fn stream_async(&mut self, request: Request) -> Deltas {
                Box::pin(self.sender.stream(request))
            }

            fn preflight(&self, request: &Request) -> Result<(), BoxError> {
                self.check_schema(request)
            }
        }
    )*};
}

models!(Client, &Client);

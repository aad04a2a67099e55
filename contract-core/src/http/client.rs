use std::fmt;
use std::pin::Pin;
use std::sync::{Arc, OnceLock};

use super::Builder;
use super::blocking::{Blocking, Deltas};
use super::config::Config;
use super::send::Sender;
use crate::exchange::stream::{AsyncStreamModel, Delta, StreamModel};
use crate::exchange::{AsyncModel, BoxError, Model, Reply, Request};
use crate::provider::{Provider, ProviderError, Wire};

/// A model behind an HTTP API. Pass it, or a reference to it, to any driver; the async ones need
/// Tokio. Clones share their connections. Its errors are [`ProviderError`]s.
///
/// It follows no redirect, and shows its key in no `Debug`, error or log.
#[derive(Clone)]
pub struct Client {
    sender: Sender,
    /// Started by the first blocking call.
    blocking: Arc<OnceLock<Result<Arc<Blocking>, ProviderError>>>,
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

    pub(super) fn new(config: Config) -> Result<Self, ProviderError> {
        Ok(Self { sender: Sender::new(Arc::new(config))?, blocking: Arc::default() })
    }

    fn admit(&self, request: &Request) -> Result<(), BoxError> {
        Ok(self.sender.config.wire.admit(request).map_err(ProviderError::from)?)
    }

    fn blocking(&self) -> Result<Arc<Blocking>, ProviderError> {
        self.blocking.get_or_init(|| Blocking::new(Arc::clone(&self.sender.config)).map(Arc::new)).clone()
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
                let blocking = self.blocking()?;
                Ok(blocking.wait(blocking.sender.call(request))?)
            }

            fn preflight(&self, request: &Request) -> Result<(), BoxError> {
                self.admit(request)
            }
        }

        impl AsyncModel for $client {
            type Future = Pin<Box<dyn Future<Output = Result<Reply, ProviderError>> + Send>>;

            fn call_async(&mut self, request: Request) -> Self::Future {
                Box::pin(self.sender.call(&request))
            }

            fn preflight(&self, request: &Request) -> Result<(), BoxError> {
                self.admit(request)
            }
        }

        impl StreamModel for $client {
            type Error = ProviderError;
            type Deltas = Box<dyn Iterator<Item = Result<Delta, ProviderError>> + Send>;

            fn stream(&mut self, request: &Request) -> Self::Deltas {
                match self.blocking() {
                    Ok(blocking) => Box::new(Arc::clone(&blocking).iterate(Box::pin(blocking.sender.stream(request)))),
                    Err(error) => Box::new(std::iter::once(Err(error))),
                }
            }

            fn preflight(&self, request: &Request) -> Result<(), BoxError> {
                self.admit(request)
            }
        }

        impl AsyncStreamModel for $client {
            type Error = ProviderError;
            type Deltas = Deltas;

            fn stream_async(&mut self, request: Request) -> Deltas {
                Box::pin(self.sender.stream(&request))
            }

            fn preflight(&self, request: &Request) -> Result<(), BoxError> {
                self.admit(request)
            }
        }
    )*};
}

models!(Client, &Client);

//! The runtime that blocking calls run on.

use std::pin::Pin;
use std::sync::Arc;

use futures_util::{Stream, StreamExt};
use tokio::runtime::{Builder, Handle, Runtime};

use super::config::Config;
use super::send::Sender;
use crate::exchange::stream::Delta;
use crate::provider::{ErrorKind, ProviderError};

pub(super) type Deltas = Pin<Box<dyn Stream<Item = Result<Delta, ProviderError>> + Send>>;

pub(super) struct Blocking {
    pub sender: Sender,
    handle: Handle,
    /// Taken when dropped.
    runtime: Option<Runtime>,
}

impl Blocking {
    pub fn new(config: Arc<Config>) -> Result<Self, ProviderError> {
        // It needs a thread of its own, to close the connection of a stream that was dropped.
        let runtime = Builder::new_multi_thread().worker_threads(1).thread_name("contract-http").enable_all().build();
        let runtime = runtime.map_err(|error| ProviderError::new(ErrorKind::Config, error))?;
        Ok(Self { sender: Sender::new(config)?, handle: runtime.handle().clone(), runtime: Some(runtime) })
    }

    pub fn wait<F: Future<Output: Send> + Send>(&self, future: F) -> F::Output {
        if Handle::try_current().is_err() {
            return self.handle.block_on(future);
        }
        // Tokio panics if a thread that may be running tasks is blocked through it.
        let joined = std::thread::scope(|scope| scope.spawn(|| self.handle.block_on(future)).join());
        joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    pub fn iterate(self: Arc<Self>, mut deltas: Deltas) -> impl Iterator<Item = Result<Delta, ProviderError>> + Send {
        std::iter::from_fn(move || self.wait(deltas.next())).fuse()
    }
}

/// The usual way to drop a runtime blocks, and so panics in async code.
impl Drop for Blocking {
    fn drop(&mut self) {
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

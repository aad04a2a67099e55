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
        // Its thread drives the sockets, and closes the connection of a stream that was dropped.
        let runtime = Builder::new_multi_thread().worker_threads(1).thread_name("contract-http").enable_all().build();
        let runtime = runtime.map_err(|error| ProviderError::new(ErrorKind::Config, error))?;
        Ok(Self { sender: Sender::new(config)?, handle: runtime.handle().clone(), runtime: Some(runtime) })
    }

    /// Not Tokio's own `block_on`, which panics in async code. There the caller's task could also run
    /// out of its budget, and then never be woken.
    pub fn wait<F: Future>(&self, future: F) -> F::Output {
        let _entered = self.handle.enter();
        pollster::block_on(tokio::task::unconstrained(future))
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

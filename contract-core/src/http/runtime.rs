//! The one thread that drives every client's connections.
//!
//! A connection makes progress only while the runtime that opened it runs. A caller's runtime can
//! sit idle or end while the connection is still in the pool, so none is opened there.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use tokio::runtime::{Builder, Handle, Runtime};
use tokio::task::AbortHandle;

use crate::provider::{ErrorKind, ProviderError};

/// The first call starts the thread.
fn handle() -> Result<Handle, ProviderError> {
    static RUNTIME: Mutex<Option<Runtime>> = Mutex::new(None);

    let mut slot = RUNTIME.lock().unwrap_or_else(PoisonError::into_inner);
    let start = || Builder::new_multi_thread().worker_threads(1).thread_name("contract-http").enable_all().build();
    let runtime = slot.take().map_or_else(start, Ok).map_err(|error| ProviderError::new(ErrorKind::Config, error))?;
    Ok(slot.insert(runtime).handle().clone())
}

/// Runs `future` on that thread, until it ends or the caller stops waiting.
pub(super) async fn run<F: Future<Output: Send> + Send + 'static>(future: F) -> Result<F::Output, ProviderError> {
    let task = handle()?.spawn(future);
    let _abort = AbortOnDrop(task.abort_handle());
    task.await.map_err(|error| ProviderError::new(ErrorKind::Connection, error))
}

/// Gives `future` up after `limit`. The timer is that thread's, as the caller's runtime may have none.
pub(super) async fn within<T>(
    limit: Duration,
    future: impl Future<Output = Result<T, ProviderError>>,
) -> Result<T, ProviderError> {
    let timed = on_our_clock(|| tokio::time::timeout(limit, future))?;
    timed.await.map_err(|_| ProviderError::new(ErrorKind::Timeout, "the request timed out"))?
}

pub(super) async fn sleep(time: Duration) -> Result<(), ProviderError> {
    on_our_clock(|| tokio::time::sleep(time))?.await;
    Ok(())
}

fn on_our_clock<T>(timer: impl FnOnce() -> T) -> Result<T, ProviderError> {
    let handle = handle()?;
    let _entered = handle.enter();
    Ok(timer())
}

struct AbortOnDrop(AbortHandle);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// Not Tokio's own `block_on`, which panics in async code. There the caller's task could also run
/// out of its budget, and then never be woken.
pub(super) fn wait<F: Future>(future: F) -> Result<F::Output, ProviderError> {
    let handle = handle()?;
    let _entered = handle.enter();
    Ok(pollster::block_on(tokio::task::unconstrained(future)))
}

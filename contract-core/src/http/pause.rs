//! The pause that a rate limit asks for, which all clones of a client keep.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::runtime;
use crate::provider::ProviderError;

#[derive(Default)]
pub(super) struct Pause(Mutex<State>);

#[derive(Default)]
struct State {
    until: Option<Instant>,
    /// Tries that have been sent and have not failed. A refusal comes at once, and an answer takes long.
    standing: u64,
    /// The most that were standing at the end of a pause.
    admitted: u64,
}

impl Pause {
    /// Waits out any pause. The number that it gives grows as long as the provider admits some tries between pauses.
    pub async fn wait(&self) -> Result<u64, ProviderError> {
        loop {
            let left = {
                let (mut state, now) = (self.state(), Instant::now());
                if state.until.take_if(|until| *until <= now).is_some() {
                    state.admitted = state.admitted.max(state.standing);
                }
                match state.until {
                    Some(until) => until - now,
                    None => {
                        state.standing += 1;
                        return Ok(state.admitted);
                    }
                }
            };
            runtime::sleep(left).await?;
        }
    }

    /// A try that came after [`wait`](Self::wait) has failed, and may ask for a pause.
    pub fn failed(&self, pause: Option<Duration>) {
        let mut state = self.state();
        state.standing -= 1;
        state.until = state.until.max(pause.map(|pause| Instant::now() + pause));
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

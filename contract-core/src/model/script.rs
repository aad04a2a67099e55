use std::collections::VecDeque;
use std::future::{Ready, ready};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{AsyncModel, BoxError, Model, Reply, Request};

/// A model for tests. It gives the replies that it was handed, in order, and keeps the requests.
/// Pass it by reference, to any driver.
///
/// ```
/// use contract_core::{Contract, Script};
///
/// #[derive(Contract)]
/// struct Rating {
///     stars: u8,
/// }
///
/// let model = Script::new().say(r#"{"stars": "four"}"#).say(r#"{"stars": 4}"#);
/// assert_eq!(Rating::request("Good, but late.").run(&model)?.value.stars, 4);
/// assert!(model.requests()[1].messages()[2].text().contains("expected an integer"));
/// # Ok::<(), contract_core::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct Script(Mutex<State>);

#[derive(Debug, Default)]
struct State {
    steps: VecDeque<Result<Reply, BoxError>>,
    requests: Vec<Request>,
}

impl Script {
    /// A script with no steps yet. A call past its last step fails.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a reply of text that ends cleanly.
    pub fn say(self, text: impl Into<String>) -> Self {
        self.reply(Reply::new(text, "stop"))
    }

    /// Adds any reply.
    pub fn reply(self, reply: Reply) -> Self {
        self.state().steps.push_back(Ok(reply));
        self
    }

    /// Adds a call that fails, as a lost connection would.
    pub fn fail(self, error: impl Into<BoxError>) -> Self {
        self.state().steps.push_back(Err(error.into()));
        self
    }

    /// Every request so far.
    pub fn requests(&self) -> Vec<Request> {
        self.state().requests.clone()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Model for &Script {
    fn call(&mut self, request: &Request) -> Result<Reply, BoxError> {
        let mut state = self.state();
        state.requests.push(request.clone());
        state.steps.pop_front().unwrap_or_else(|| Err("the script has no more replies".into()))
    }
}

impl AsyncModel for &Script {
    type Future = Ready<Result<Reply, BoxError>>;

    fn call_async(&mut self, request: Request) -> Self::Future {
        ready(self.call(&request))
    }
}

//! The builder of a request. `Ask::run` is in `drive.rs`, and `Ask::start` in `machine.rs`.

use std::any::type_name;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde_json::Value;

use super::{Awaited, BoxError, ContractSource, Direct, Message, NoFallback, NoVerify, Options, Policy, Recorder};
use crate::decode::Limits;
use crate::report::Fault;

/// The messages of a request: a string, one message, or a history. A borrowed history is copied,
/// so the caller's own is never changed.
#[derive(Clone, Debug)]
pub struct Input(Vec<Message>);

macro_rules! inputs {
    ($($ty:ty => $messages:expr;)*) => {$(
        impl From<$ty> for Input {
            fn from(input: $ty) -> Self {
                Self($messages(input))
            }
        }
    )*};
}

inputs! {
    &str => |text| vec![Message::user(text)];
    String => |text| vec![Message::user(text)];
    &String => |text| vec![Message::user(text)];
    Message => |message| vec![message];
    Vec<Message> => Vec::from;
    &Vec<Message> => Vec::clone;
    &[Message] => Vec::from;
}

impl<const N: usize> From<[Message; N]> for Input {
    fn from(messages: [Message; N]) -> Self {
        Self(messages.into())
    }
}

/// A request for an `A` that has not been sent yet. `X` holds the context, `V` is the verify step
/// and `F` the fallback model.
///
/// ```
/// use contract_core::{Contract, Reply, Request};
///
/// #[derive(Contract)]
/// struct Rating {
///     stars: u8,
/// }
///
/// let model = |request: &Request| {
///     assert!(request.system().contains("stars"));
///     Reply::new(r#"{"stars": 4}"#, "end_turn")
/// };
/// let accepted = Rating::request("Good, but late.").max_tokens(100).run(model)?;
/// assert_eq!(accepted.value.stars, 4);
/// # Ok::<(), contract_core::Error>(())
/// ```
#[must_use = "nothing is sent until the request is run"]
pub struct Ask<A, X = &'static (), V = NoVerify, F = NoFallback> {
    pub(crate) settings: Settings,
    pub(crate) context: X,
    pub(crate) verify: V,
    pub(crate) fallback: F,
    pub(crate) question: ContractSource<A>,
}

/// Leaves the prompts out.
impl<A, X, V, F> fmt::Debug for Ask<A, X, V, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Settings { policy, trace_id, .. } = &self.settings;
        f.debug_struct("Ask")
            .field("answer", &type_name::<A>())
            .field("policy", policy)
            .field("trace_id", trace_id)
            .finish_non_exhaustive()
    }
}

#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub messages: Vec<Message>,
    pub system: Option<String>,
    pub prompt: Option<String>,
    pub max_tokens: Option<u32>,
    pub options: Options,
    pub policy: Policy,
    pub limits: Limits,
    pub trace_id: Option<String>,
    pub recorder: Option<Arc<dyn Recorder>>,
    pub has_fallback: bool,
}

impl<A> Ask<A> {
    pub(crate) fn new(Input(messages): Input) -> Self {
        Ask::with(ContractSource::OF_TYPE, Settings { messages, ..Settings::default() }, &(), NoVerify, NoFallback)
    }
}

impl<A, X, V, F> Ask<A, X, V, F> {
    fn with(question: ContractSource<A>, settings: Settings, context: X, verify: V, fallback: F) -> Self {
        Self { settings, context, verify, fallback, question }
    }

    /// The request, and apart from it the two steps that a driver runs.
    pub(crate) fn split(self) -> (Ask<A, X>, V, F) {
        (Ask::with(self.question, self.settings, self.context, NoVerify, NoFallback), self.verify, self.fallback)
    }

    pub(crate) fn map_fallback<G>(self, change: impl FnOnce(F) -> G) -> Ask<A, X, V, G> {
        Ask::with(self.question, self.settings, self.context, self.verify, change(self.fallback))
    }

    /// The facts that the contract declares: a reference, or an `Arc` for a `'static` future.
    pub fn context<Y: Deref>(self, context: Y) -> Ask<A, Y, V, F> {
        Ask::with(self.question, self.settings, context, self.verify, self.fallback)
    }

    /// Your system prompt. The contract's prompt follows it.
    pub fn system(mut self, system: impl Into<String>) -> Self {
        self.settings.system = Some(system.into());
        self
    }

    /// Your own text in place of the contract's prompt. It may be empty.
    pub fn prompt(mut self, prompt: impl Into<String>) -> Self {
        self.settings.prompt = Some(prompt.into());
        self
    }

    /// The cap on output tokens for each call. Providers count thinking towards it.
    pub fn max_tokens(mut self, max_tokens: u32) -> Self {
        self.settings.max_tokens = Some(max_tokens);
        self
    }

    /// A field for the provider's request body, such as `temperature`. An object is merged with
    /// the one that is there, and `null` removes a field. It is not for the fallback model, which
    /// may be another provider's: give that its own with [`Wire::option`](crate::provider::Wire::option).
    pub fn option(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.settings.options.set(key.into(), value.into());
        self
    }

    /// What to do about each kind of wrong.
    pub fn policy(mut self, policy: Policy) -> Self {
        self.settings.policy = policy;
        self
    }

    /// Limits of your own on each reply.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.settings.limits = limits;
        self
    }

    /// Your id for the exchange, in place of a fresh one.
    pub fn trace_id(mut self, trace_id: impl Into<String>) -> Self {
        self.settings.trace_id = Some(trace_id.into());
        self
    }
}

impl<A, X, F> Ask<A, X, NoVerify, F> {
    /// A last check on a value that has passed its contract, such as a look-up in a database.
    ///
    /// Its faults go through the policy and the log like any others. Its error ends the exchange
    /// with [`Error::Verify`](super::Error::Verify), and is never shown to the model.
    ///
    /// A closure that uses `?`, or never fails, must name its error type: `Ok::<_, BoxError>(faults)`.
    pub fn verify<V, E>(self, verify: V) -> Ask<A, X, Direct<V>, F>
    where
        V: FnMut(&A) -> Result<Vec<Fault>, E>,
        E: Into<BoxError>,
    {
        Ask::with(self.question, self.settings, self.context, Direct(verify), self.fallback)
    }

    /// [`verify`](Self::verify) with an async closure, for the async drivers. It is cloned for each
    /// call, so let it capture shared references, or handles such as an `Arc` or a pool.
    pub fn verify_async<V, E>(self, verify: V) -> Ask<A, X, Awaited<V>, F>
    where
        V: AsyncFnOnce(&A) -> Result<Vec<Fault>, E> + Clone,
        E: Into<BoxError>,
    {
        Ask::with(self.question, self.settings, self.context, Awaited(verify), self.fallback)
    }
}

impl<A, X, V> Ask<A, X, V, NoFallback> {
    /// A model to ask, from a fresh history, when the policy gives up on the first.
    pub fn fallback<F>(mut self, model: F) -> Ask<A, X, V, F> {
        self.settings.has_fallback = true;
        Ask::with(self.question, self.settings, self.context, self.verify, model)
    }
}

//! The builder of an extraction.

use std::any::type_name;
use std::ops::Range;
use std::{fmt, thread};

use serde_json::Value;

use super::models::Threaded;
use super::read::Plan;
use super::windows::Size;
use super::{Extraction, Incomplete, Items, Progress};
use crate::decode::{Decode, Limits, Root};
use crate::exchange::{Ask, Awaited, Direct, NoVerify, Policy, Verify, VerifyAsync};
use crate::grounding::Source;
use crate::journal::Journal;
use crate::model::{AsyncModel, BoxError, Model, NoFallback, Ready};
use crate::report::Fault;

/// A search for every `T` in a source, not yet begun. Each window is the last user message of a request for
/// `Vec<Result<T, Rejection>>`, and the methods that [`Ask`] has too apply to each such request.
///
/// ```
/// use contract_core::{Contract, Quote, Request, Reply, Source};
///
/// #[derive(Contract)]
/// #[contract(context(Source))]
/// struct Fee {
///     #[contract(quote_from(ctx))]
///     line: Quote,
/// }
///
/// // A model that lists each line that it is shown.
/// let model = |request: &Request| {
///     let window = request.messages()[0].text();
///     let fees: Vec<_> = window.lines().map(|line| format!(r#"{{"line": "{line}"}}"#)).collect();
///     Reply::new(format!("[{}]", fees.join(",")), "stop")
/// };
/// let source = Source::new("Entry $5\nLocker $2\nTowel $1\nSauna $9");
/// let found = Fee::extract(&source).window(20).run(model)?;
/// assert_eq!(found.items.len(), 4);
/// assert_eq!(found.items[3].as_ref().unwrap().line.span(), 28..36);
/// # Ok::<(), contract_core::documents::Incomplete<Fee>>(())
/// ```
#[must_use = "nothing is sent until the extraction is run"]
pub struct Extract<
    T,
    X = fn(&Source) -> Source,
    V = NoVerify,
    F = NoFallback,
    P = fn(Progress),
    const MANY: bool = false,
> {
    plan: Plan,
    ask: Ask<Items<T>, &'static (), V, F>,
    context: X,
    progress: P,
}

impl<T, X, V, F, P, const MANY: bool> fmt::Debug for Extract<T, X, V, F, P, MANY> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Plan { source, size, .. } = &self.plan;
        let mut f = f.debug_struct("Extract");
        f.field("item", &type_name::<T>()).field("source", source).field("size", size).finish_non_exhaustive()
    }
}

impl<T> Extract<T> {
    pub(crate) fn new(source: &Source) -> Self {
        let plan = Plan { source: source.clone(), size: Size::DEFAULT, given: None, concurrency: 1 };
        Self { plan, ask: Ask::new(Vec::new().into()), context: Source::clone, progress: drop }
    }
}

macro_rules! as_for_a_request {
    ($($name:ident($($parameter:ident: $ty:ty),*);)*) => {$(
        #[doc = concat!("See [`Ask::", stringify!($name), "`].")]
        pub fn $name(self, $($parameter: $ty),*) -> Self {
            Self { ask: self.ask.$name($($parameter),*), ..self }
        }
    )*};
}

impl<T, X, V, F, P, const MANY: bool> Extract<T, X, V, F, P, MANY> {
    /// The most characters in a window: 8,000 by default, and at least 1. It ends at a paragraph if it can, and
    /// otherwise at a line, a sentence or a word.
    pub fn window(mut self, chars: usize) -> Self {
        self.plan.size.window = chars.max(1);
        self
    }

    /// How many characters of a window the next may repeat, up to half of it. The default is an eighth, and at
    /// least 250. It is cut back to the start of a line. An item that is longer than what is left can be cut in two,
    /// so that no window shows it whole.
    pub fn overlap(mut self, chars: usize) -> Self {
        self.plan.size.overlap = Some(chars);
        self
    }

    /// Windows of your own, such as pages, as byte ranges of the text. What they leave out is not read.
    pub fn windows(mut self, spans: impl IntoIterator<Item = Range<usize>>) -> Self {
        self.plan.given = Some(spans.into_iter().collect());
        self
    }

    /// Reads up to this many windows at a time, and not one by one. `run` then gives each call a thread and a
    /// clone of the model.
    pub fn concurrency(self, windows: usize) -> Extract<T, X, V, F, P, true> {
        let Self { plan, ask, context, progress } = self;
        Extract { plan: Plan { concurrency: windows.max(1), ..plan }, ask, context, progress }
    }

    /// Builds the contract's facts for each window, if it needs more than the [`Source`]. Put a clone of the
    /// window in them: that is what gives quotes their spans in the whole text.
    pub fn context<Y: FnMut(&Source) -> C, C>(self, context: Y) -> Extract<T, Y, V, F, P, MANY> {
        Extract { plan: self.plan, ask: self.ask, context, progress: self.progress }
    }

    /// Is told how far the work has come: at the start, and after each window.
    pub fn progress<Q: FnMut(Progress)>(self, progress: Q) -> Extract<T, X, V, F, Q, MANY> {
        Extract { plan: self.plan, ask: self.ask, context: self.context, progress }
    }

    as_for_a_request! {
        system(system: impl Into<String>);
        prompt(prompt: impl Into<String>);
        max_tokens(max_tokens: u32);
        option(key: impl Into<String>, value: impl Into<Value>);
        policy(policy: Policy);
        limits(limits: Limits);
        journal(journal: &Journal);
    }

    /// Each window's trace id is this one with its span, as in `job-7/0-7950`.
    pub fn trace_id(self, trace_id: impl Into<String>) -> Self {
        Self { ask: self.ask.trace_id(trace_id), ..self }
    }

    /// [`run`](Self::run) on any async runtime. The future is `Send` if its parts are.
    pub async fn run_async<C>(self, model: impl AsyncModel) -> Result<Extraction<T>, Incomplete<T>>
    where
        T: Root + Decode<C>,
        X: FnMut(&Source) -> C,
        V: VerifyAsync<Items<T>> + Clone,
        F: AsyncModel,
        P: FnMut(Progress),
    {
        let Ask { settings, verify, fallback, .. } = self.ask;
        self.plan.read((settings, verify), (model, fallback), self.context, self.progress).await
    }

    fn with_ask<W, G>(
        self,
        change: impl FnOnce(Ask<Items<T>, &'static (), V, F>) -> Ask<Items<T>, &'static (), W, G>,
    ) -> Extract<T, X, W, G, P, MANY> {
        Extract { plan: self.plan, ask: change(self.ask), context: self.context, progress: self.progress }
    }
}

impl<T, X, F, P, const MANY: bool> Extract<T, X, NoVerify, F, P, MANY> {
    /// See [`Ask::verify`]. It is given the items of one window, and is cloned for each.
    pub fn verify<V, E>(self, verify: V) -> Extract<T, X, Direct<V>, F, P, MANY>
    where
        V: Fn(&Items<T>) -> Result<Vec<Fault>, E> + Clone,
        E: Into<BoxError>,
    {
        self.with_ask(|ask| ask.verify(verify))
    }

    /// See [`Ask::verify_async`].
    pub fn verify_async<V, E>(self, verify: V) -> Extract<T, X, Awaited<V>, F, P, MANY>
    where
        V: AsyncFnOnce(&Items<T>) -> Result<Vec<Fault>, E> + Clone,
        E: Into<BoxError>,
    {
        self.with_ask(|ask| ask.verify_async(verify))
    }
}

impl<T, X, V, P, const MANY: bool> Extract<T, X, V, NoFallback, P, MANY> {
    /// See [`Ask::fallback`].
    pub fn fallback<F>(self, model: F) -> Extract<T, X, V, F, P, MANY> {
        self.with_ask(|ask| ask.fallback(model))
    }
}

impl<T, X, V, F, P> Extract<T, X, V, F, P> {
    /// Asks `model` about each window in turn. It is `Ok` only if every window was read.
    ///
    /// A window that overflows the model's context, or whose reply is cut off, is split and asked again, until it
    /// has 500 characters or fewer.
    pub fn run<C>(self, model: impl Model) -> Result<Extraction<T>, Incomplete<T>>
    where
        T: Root + Decode<C>,
        X: FnMut(&Source) -> C,
        V: Verify<Items<T>> + VerifyAsync<Items<T>> + Clone,
        F: Model,
        P: FnMut(Progress),
    {
        pollster::block_on(self.with_ask(|ask| ask.map_fallback(Ready)).run_async(Ready(model)))
    }
}

impl<T, X, V, F, P> Extract<T, X, V, F, P, true> {
    /// The same with several windows at a time. Only the models' calls leave this thread.
    pub fn run<C>(self, model: impl Model + Clone + Send) -> Result<Extraction<T>, Incomplete<T>>
    where
        T: Root + Decode<C>,
        X: FnMut(&Source) -> C,
        V: Verify<Items<T>> + VerifyAsync<Items<T>> + Clone,
        F: Model + Clone + Send,
        P: FnMut(Progress),
    {
        thread::scope(|scope| {
            let extract = self.with_ask(|ask| ask.map_fallback(|fallback| Threaded(scope, fallback)));
            pollster::block_on(extract.run_async(Threaded(scope, model)))
        })
    }
}

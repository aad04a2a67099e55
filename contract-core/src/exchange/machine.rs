//! The state machine. Each state is consumed by the step that leaves it.

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::Arc;
use std::{fmt, io};

use tracing::Span;

use super::ask::Settings;
use super::cut::Cut;
use super::outcome::Refused;
use super::policy::Retry;
use super::{
    Accepted, Answer, Ask, Attempt, BoxError, ContractSource, Error, Evidence, Failure, Message, Options, Policy,
    Refusal, Reply, Request, SetupError, Unfinished, Wanted, repair, trace,
};
use crate::decode::Limits;
use crate::model::Sent;
use crate::report::{Fault, Rejection};

/// Keeps failed attempts. The journal is one, and the only I/O behind this layer.
pub(crate) trait Recorder: Send + Sync {
    fn record(&self, failed: &Failed<'_>) -> io::Result<()>;
}

pub(crate) struct Failed<'a> {
    pub contract: &'a str,
    pub trace_id: &'a str,
    /// From 1.
    pub attempt: usize,
    pub request: &'a Request,
    /// The caller's messages.
    pub input: &'a [Message],
    pub reply: &'a Reply,
    pub rejection: &'a Rejection,
    /// The rejections inside a reply that passed its contract. Unless `by_verify`, `rejection` is their sum.
    pub rejected_items: &'a [Rejection],
    /// Whether the reply passed its contract, and the verify step found the faults.
    pub by_verify: bool,
    /// Whether the reply was read as wrapped. A replay must read it the same way.
    pub read_wrapped: bool,
}

/// An exchange that waits for a reply.
///
/// ```
/// use contract_core::exchange::{Step, Verdict};
/// use contract_core::{Contract, Reply};
///
/// #[derive(Contract)]
/// struct Rating {
///     stars: u8,
/// }
///
/// let mut replies = ["Four stars!", r#"{"stars": 4}"#].into_iter();
/// let mut exchange = Rating::request("Good, but late.").start()?;
/// let accepted = loop {
///     // Send `exchange.request()` by any means.
///     let reply = Reply::new(replies.next().unwrap(), "stop");
///     let verdict = match exchange.receive(reply) {
///         Step::Checked(candidate) => candidate.conclude(Vec::new()),
///         Step::Rejected(verdict) => verdict,
///     };
///     match verdict {
///         Verdict::Again(next) => exchange = next,
///         Verdict::Accepted(accepted) => break accepted,
///         Verdict::Refused(refusal) => return Err(refusal.into()),
///     }
/// };
/// assert_eq!(accepted.evidence.attempts().len(), 2);
/// # Ok::<(), contract_core::Error>(())
/// ```
#[must_use]
pub struct Exchange<A, X = &'static ()> {
    state: Box<State>,
    pub(crate) context: X,
    question: ContractSource<A>,
}

/// Leaves the prompts out.
impl<A, X> fmt::Debug for Exchange<A, X> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let State { contract, evidence, .. } = &*self.state;
        f.debug_struct("Exchange").field("contract", contract).field("evidence", evidence).finish_non_exhaustive()
    }
}

/// A value that has passed its contract, and waits for the verify step.
#[must_use]
pub struct Candidate<A, X = &'static ()> {
    exchange: Exchange<A, X>,
    reply: Box<Reply>,
    value: A,
}

impl<A: fmt::Debug, X> fmt::Debug for Candidate<A, X> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Candidate").field("value", &self.value).finish_non_exhaustive()
    }
}

/// What the contract made of a reply.
#[derive(Debug)]
#[must_use]
pub enum Step<A, X = &'static ()> {
    /// It passed.
    Checked(Candidate<A, X>),
    /// It did not, and the policy has decided what follows: `Again` or `Refused`.
    Rejected(Verdict<A, X>),
}

/// Where an exchange stands after an attempt.
#[derive(Debug)]
#[must_use]
pub enum Verdict<A, X = &'static ()> {
    /// There is another request to send.
    Again(Exchange<A, X>),
    /// It has ended with a value.
    Accepted(Accepted<A>),
    /// It has ended without one.
    Refused(Refusal),
}

/// All that does not depend on the types, so that it is compiled once.
struct State {
    contract: Cow<'static, str>,
    request: Request,
    /// How many of the request's messages were in the first request.
    first_len: usize,
    /// The repairs that followed those, in each history that was given up.
    abandoned: Vec<Vec<Message>>,
    policy: Policy,
    tries_left: Policy,
    limits: Limits,
    has_fallback: bool,
    on_fallback: bool,
    evidence: Evidence,
    /// The journal, and the contract's name in it.
    recorder: Option<(Arc<dyn Recorder>, String)>,
    /// Whether the last reply was read as wrapped.
    read_wrapped: bool,
    /// Whether any reply ran out of room.
    was_cut: bool,
    /// Those of the last reply, until it is kept.
    rejected_items: Vec<Rejection>,
    exchange_span: Span,
    attempt_span: Span,
}

impl<A, X: Deref> Ask<A, X> {
    /// The exchange, for driving it yourself.
    pub fn start(self) -> Result<Exchange<A, X>, SetupError>
    where
        A: Answer<X::Target>,
    {
        let Self { question, settings, context, .. } = self;
        let (name, label) = (question.name::<X::Target>(), || question.label::<X::Target>());
        let state = State::new(name, &label, question.wanted(&*context)?, settings)?;
        Ok(Exchange { state, context, question })
    }
}

impl<A: Answer<X::Target>, X: Deref> Exchange<A, X> {
    /// The value of `reply` if it passes, with nothing logged or kept.
    pub(crate) fn peek(&self, reply: &Reply) -> Option<A> {
        self.question.check(reply, &*self.context, self.limits()).0.result.ok()
    }

    /// Checks the reply to [`request`](Self::request).
    pub fn receive(mut self, reply: Reply) -> Step<A, X> {
        trace::replied(self.span(), &reply);
        let (reading, rejected_items) = self.question.check(&reply, &*self.context, self.limits());
        self.state.read_wrapped = reading.wrapped;
        trace::rejected_items(self.span(), self.evidence().trace_id(), &rejected_items);
        self.state.rejected_items = rejected_items;
        match reading.result {
            Ok(value) => Step::Checked(Candidate { exchange: self, reply: Box::new(reply), value }),
            Err(rejection) => Step::Rejected(self.reject(reply, rejection, false)),
        }
    }
}

impl<A, X> Exchange<A, X> {
    /// The request to send next.
    pub fn request(&self) -> &Request {
        &self.state.request
    }

    /// The attempts so far.
    pub fn evidence(&self) -> &Evidence {
        &self.state.evidence
    }

    /// The span to make the call in.
    pub fn span(&self) -> &Span {
        &self.state.attempt_span
    }

    /// Ends the exchange because the request could not be answered.
    pub fn fail(mut self, cause: impl Into<BoxError>) -> Error {
        let cause = cause.into();
        if let Some(reply) = Unfinished::behind(&*cause) {
            self.keep_unjudged(reply.clone());
        }
        self.span().record("error.type", "model_error");
        Error::Model(Failure { cause, evidence: self.state.end("model_error") })
    }

    /// Hands the exchange to another model, from a fresh history, when the policy gives up on this
    /// one. [`on_fallback`](Self::on_fallback) then tells which to call.
    pub fn with_fallback(mut self) -> Self {
        self.state.has_fallback = true;
        self
    }

    /// Whether the next request is for the fallback model.
    pub fn on_fallback(&self) -> bool {
        self.state.on_fallback
    }

    /// Keeps a reply that will get no verdict, since the exchange is about to fail.
    pub(crate) fn keep_unjudged(&mut self, reply: Reply) {
        self.state.keep(reply, None, None);
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.state.limits
    }

    pub(crate) fn reject(mut self, reply: Reply, rejection: Rejection, by_verify: bool) -> Verdict<A, X> {
        if self.state.prepare_retry(reply, &rejection, by_verify) {
            Verdict::Again(self)
        } else {
            Verdict::Refused(self.state.refuse(rejection))
        }
    }
}

impl<A, X> Candidate<A, X> {
    /// The value, for the verify step to look at.
    pub fn value(&self) -> &A {
        &self.value
    }

    /// Takes the verify step's faults. With none, the value is accepted.
    pub fn conclude(self, faults: Vec<Fault>) -> Verdict<A, X> {
        let Self { mut exchange, reply, value } = self;
        if faults.is_empty() {
            let items = Rejection::of_items(|| reply.raw().into_owned(), &exchange.state.rejected_items);
            let journal_error = items.and_then(|items| exchange.state.record(&reply, &items, false));
            exchange.state.keep(*reply, None, journal_error);
            return Verdict::Accepted(Accepted { value, evidence: exchange.state.end("accepted") });
        }
        let limits = exchange.limits();
        let rejection =
            Rejection::new(&reply.raw(), reply.stop.clone(), faults, limits.complaint_bytes).capped(limits.faults);
        exchange.reject(*reply, rejection, true)
    }

    /// Ends the exchange because the verify step could not do its work.
    pub fn fail(mut self, cause: impl Into<BoxError>) -> Error {
        self.exchange.keep_unjudged(*self.reply);
        Error::Verify(Failure { cause: cause.into(), evidence: self.exchange.state.end("verify_error") })
    }
}

impl State {
    fn new(
        contract: Cow<'static, str>,
        label: &dyn Fn() -> String,
        wanted: Wanted,
        settings: Settings,
    ) -> Result<Box<Self>, SetupError> {
        let Settings {
            mut messages,
            system,
            prompt,
            max_tokens,
            options,
            policy,
            limits,
            trace_id,
            recorder,
            has_fallback,
        } = settings;
        if messages.is_empty() {
            return Err(SetupError::NoMessages);
        }
        // As turns, examples are followed; in the system prompt, a small model ignores them.
        let examples = if let Wanted::Value(definition) = &wanted { &*definition.examples } else { &[] };
        let example_turns = 2 * examples.len();
        messages.splice(
            ..0,
            examples.iter().flat_map(|(input, reply)| [Message::user(*input), Message::assistant(&**reply)]),
        );
        let trace_id = trace_id.unwrap_or_else(trace::fresh_id);
        let span = trace::exchange(&contract, &trace_id);
        Ok(Box::new(Self {
            contract,
            first_len: messages.len(),
            abandoned: Vec::new(),
            request: Request {
                wanted,
                system,
                prompt,
                messages,
                example_turns,
                in_order: limits.in_order,
                max_tokens,
                options,
                sent: Sent::default(),
            },
            policy,
            tries_left: policy,
            limits,
            has_fallback,
            on_fallback: false,
            evidence: Evidence { trace_id, attempts: Vec::new() },
            recorder: recorder.map(|recorder| (recorder, label())),
            read_wrapped: false,
            was_cut: false,
            rejected_items: Vec::new(),
            attempt_span: trace::attempt(&span, 1, max_tokens),
            exchange_span: span,
        }))
    }

    /// Logs a failed attempt, and prepares the next request. Tells whether there is one.
    fn prepare_retry(&mut self, reply: Reply, rejection: &Rejection, by_verify: bool) -> bool {
        trace::rejected(&self.attempt_span, &self.evidence.trace_id, rejection);
        let journal_error = self.record(&reply, rejection, by_verify);
        let wanted = &self.request.wanted;
        let cut = if by_verify { None } else { Cut::of(&reply, rejection, wanted, &self.limits) };
        self.was_cut |= cut.is_some();
        let may_retry = cut != Some(Cut::List) || self.policy.retries_cut_lists();
        let retry = self.tries_left.spend(rejection.kinds()).filter(|_| may_retry);
        let repair =
            (retry == Some(Retry::Repair)).then(|| repair::turns(&reply, rejection, wanted, cut, &self.limits));
        let was_answered = !reply.stop.is_transient() || self.request.messages.len() > self.first_len;
        self.keep(reply, Some(rejection.clone()), journal_error);
        match repair {
            Some(turns) => self.request.messages.extend(turns),
            None if was_answered => self.abandoned.push(self.request.messages.split_off(self.first_len)),
            None => {}
        }
        let repairs = &self.request.messages[self.first_len..];
        self.request.sent.repeats = self.abandoned.iter().filter(|earlier| earlier.starts_with(repairs)).count();
        if retry.is_none() {
            if self.on_fallback || !self.has_fallback {
                return false;
            }
            (self.on_fallback, self.tries_left) = (true, self.policy);
            self.request.options = Options::default();
        }
        self.attempt_span =
            trace::attempt(&self.exchange_span, self.evidence.attempts.len() + 1, self.request.max_tokens);
        true
    }

    fn record(&self, reply: &Reply, rejection: &Rejection, by_verify: bool) -> Option<io::Error> {
        let Self { request, evidence: Evidence { trace_id, attempts }, rejected_items, .. } = self;
        let (recorder, contract) = self.recorder.as_ref()?;
        let (attempt, input, read_wrapped) = (attempts.len() + 1, self.input(), self.read_wrapped);
        let failed = Failed {
            contract,
            trace_id,
            attempt,
            request,
            input,
            reply,
            rejection,
            rejected_items,
            by_verify,
            read_wrapped,
        };
        let error = recorder.record(&failed).err()?;
        trace::unrecorded(&self.attempt_span, trace_id, &error);
        Some(error)
    }

    fn input(&self) -> &[Message] {
        self.request.messages.get(self.request.example_turns..self.first_len).unwrap_or_default()
    }

    fn keep(&mut self, reply: Reply, rejection: Option<Rejection>, journal_error: Option<io::Error>) {
        let journal_error = journal_error.map(Arc::new);
        let rejected_items = std::mem::take(&mut self.rejected_items);
        self.evidence.attempts.push(Attempt {
            reply,
            rejection,
            rejected_items,
            fallback: self.on_fallback,
            journal_error,
        });
    }

    fn refuse(self, last: Rejection) -> Refusal {
        let asked = self.evidence.attempts.last().map(|attempt| attempt.reply.asked).unwrap_or_default();
        let (system, messages) = (self.request.system_as(asked), self.input().to_vec());
        Refusal(Box::new(Refused { last, system, messages, was_cut: self.was_cut, evidence: self.end("refused") }))
    }

    fn end(self, outcome: &str) -> Evidence {
        trace::ended(&self.exchange_span, outcome, self.evidence.usage());
        self.evidence
    }
}

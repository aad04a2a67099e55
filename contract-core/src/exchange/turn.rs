//! One turn of an agent: the model may talk, call tools, or give the final answer.

use std::cell::RefCell;
use std::sync::Arc;

use super::label::label;
use super::repair::CALL_AGAIN;
use super::source::RunTimeContract;
use super::tools::{check_all, check_call};
use super::{
    Accepted, Answer, Ask, Call, Called, ContractSource, Definition, Input, Message, Payload, Received, SetupError,
    ToolList, ToolResult, Wanted, check_payload,
};
use crate::decode::check::{reject_unread, reject_with};
use crate::decode::shape::wrapper::{FormOutcome, looks_wrapped};
use crate::decode::{Decode, Root};
use crate::report::{Code, Fault, Path, Rejection};

/// What the model did with a [turn](ToolList::turn). `T` is a checked call, and `A` the final answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TurnOutcome<T, A = NoAnswer> {
    /// It wrote prose, such as a question for the user. No contract has checked that.
    Said(String),
    /// It called tools. The history needs a result for each call.
    Called {
        /// Any prose beside the calls.
        text: String,
        /// One call or more, in order.
        calls: Vec<CallVerdict<T>>,
    },
    /// It gave the final answer, which has passed its contract.
    Answered(A),
}

/// The answer of a turn that asks for none. It has no values, so a `match` can leave `Answered` out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoAnswer {}

/// One call of a turn: checked and ready to run, or bad.
pub type CallVerdict<T> = Result<Called<T, String>, BadCall>;

/// A call that must not be run, as its tool is not on offer or its arguments did not pass.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BadCall {
    /// The provider's id for the call.
    pub id: String,
    /// The name that the model wrote, which may be anything.
    pub name: String,
    /// What is wrong. Paths start from the call's arguments.
    pub rejection: Rejection,
}

impl BadCall {
    /// The error result with the complaint, for the history.
    pub fn result(&self) -> ToolResult {
        // Told that its reply was rejected, a model might send again the calls beside this one, which did run.
        let complaint = self.rejection.complaint("This call was not run:");
        ToolResult::new(&self.id, &self.name, format!("{complaint}\n{CALL_AGAIN}")).error()
    }
}

impl From<BadCall> for ToolResult {
    fn from(call: BadCall) -> Self {
        call.result()
    }
}

impl<T, A> Accepted<TurnOutcome<T, A>> {
    /// What to append to the history: the model's turn and, since a final answer is given as a call,
    /// the result that providers demand for that. The results of other calls are yours to add.
    pub fn to_messages(&self) -> Vec<Message> {
        let turn = self.to_message();
        let receipt = match (&self.value, &turn) {
            (TurnOutcome::Answered(_), Message::Assistant(turn)) => {
                let receipt = |call: &Call| ToolResult::new(&call.id, &call.name, "The answer was accepted.");
                Some(Message::ToolResults(turn.calls().iter().map(receipt).collect()))
            }
            _ => None,
        };
        [turn].into_iter().chain(receipt).collect()
    }
}

impl<T: 'static> ToolList<T> {
    /// Starts a request in which the model may talk, or call any of these tools.
    pub fn turn(&self, history: impl Into<Input>) -> Ask<TurnOutcome<T>> {
        self.ask(history.into(), None, format!("Turn<{}>", self.label))
    }

    /// [`turn`](Self::turn), in which the model may also give an `A` as its final answer. That is
    /// offered as one more tool, and the request's [`context`](Ask::context) is for it alone.
    pub fn turn_with_answer<A: Root>(&self, history: impl Into<Input>) -> Ask<TurnOutcome<T, A>> {
        self.ask(history.into(), Some(A::NAME), format!("Turn<{}, {}>", self.label, label::<A>(A::NAME)))
    }

    fn ask<A>(&self, history: Input, answer: Option<&'static str>, name: String) -> Ask<TurnOutcome<T, A>> {
        let offer = Offer { tools: self.clone(), answer, name };
        Ask { question: ContractSource(Some(Arc::new(offer))), ..Ask::new(history) }
    }
}

// The type knows only of the final answer. An `Offer` adds the tools and the prose.
impl<T, A: Root + Decode<C>, C: ?Sized> Answer<C> for TurnOutcome<T, A> {
    const NAME: &'static str = "Turn";

    fn label() -> String {
        "Turn".to_owned()
    }

    fn wanted(ctx: &C) -> Result<Wanted, SetupError> {
        Definition::of::<A, C>(ctx).map(Wanted::Value)
    }

    fn check_reply(received: Received<'_>, ctx: &C) -> Result<Self, Rejection> {
        let name = <A as Root>::NAME;
        if received.reply.calls().len() > 1 {
            // The answer was written before the results that it should rest on. It is still read, or an
            // invented quote in it would be repaired as a mere format error.
            let message = format!("no call was run: call {name} alone, once you have the results of all other calls");
            let fault = Fault::new(Path::root(), Code::NotAllowed, message);
            check_all(received, &[], Some(fault), |call, payload| {
                Some(if call.name == name { check_payload::<A, C>(payload, ctx).map(drop) } else { Ok(()) })
            })?;
        }
        received.check_value(name, |payload| check_payload(payload, ctx)).map(Self::Answered)
    }
}

impl<T, C: ?Sized> Answer<C> for TurnOutcome<T> {
    const NAME: &'static str = "Turn";

    fn label() -> String {
        "Turn".to_owned()
    }

    fn wanted(_: &C) -> Result<Wanted, SetupError> {
        Ok(Wanted::Turn { tools: Vec::new(), answer: None })
    }

    fn check_reply(received: Received<'_>, _: &C) -> Result<Self, Rejection> {
        check_turn(received, &ToolList::empty(), None)
    }
}

/// The tools of one request, and the name of its final answer.
struct Offer<T> {
    tools: ToolList<T>,
    answer: Option<&'static str>,
    name: String,
}

impl<T, A> RunTimeContract<TurnOutcome<T, A>> for Offer<T> {
    fn name(&self) -> &str {
        &self.name
    }

    fn wanted(&self) -> Result<Wanted, SetupError> {
        Ok(Wanted::Turn { tools: self.tools.definitions().cloned().collect(), answer: None })
    }

    fn check_reply(&self, received: Received<'_>) -> Result<TurnOutcome<T, A>, Rejection> {
        check_turn(received, &self.tools, self.answer)
    }

    fn wanted_beside(&self, of_type: &dyn Fn() -> Result<Wanted, SetupError>) -> Result<Wanted, SetupError> {
        let Some(name) = self.answer else { return RunTimeContract::<TurnOutcome<T, A>>::wanted(self) };
        self.tools.ensure_free(name)?;
        let tools = self.tools.definitions().chain(of_type()?.definitions()).cloned().collect();
        Ok(Wanted::Turn { tools, answer: Some(name.to_owned()) })
    }

    fn leaves_to_type(&self, calls: &[Call]) -> bool {
        calls.iter().any(|call| Some(&*call.name) == self.answer)
    }
}

/// Checks a reply that has no final answer.
fn check_turn<T, A>(
    received: Received<'_>,
    tools: &ToolList<T>,
    answer: Option<&str>,
) -> Result<TurnOutcome<T, A>, Rejection> {
    let Received { reply, limits, .. } = received;
    let (text, stop) = (reply.prose(), || reply.stop.clone());
    let reject =
        |code, message: &str| reject_with(&reply.raw(), stop(), Fault::new(Path::root(), code, message), limits);
    let bytes = text.len() + reply.calls().iter().map(|call| call.arguments.len()).sum::<usize>();
    if reply.stop.allows_decoding() && bytes > limits.reply_bytes {
        return Err(reject(
            Code::TooLarge,
            &format!("the reply has {bytes} bytes, and the limit is {}", limits.reply_bytes),
        ));
    }
    if !reply.stop.is_clean() {
        return Err(reject_unread(&reply.raw(), stop(), limits));
    }
    if reply.calls().is_empty() {
        if text.trim().is_empty() {
            return Err(reject(Code::Empty, "the reply has no text and no call"));
        }
        return Ok(TurnOutcome::Said(text));
    }
    let names: Vec<_> = tools.names().chain(answer).collect();
    let (mut calls, mut rejected) = (Vec::new(), Vec::new());
    for (index, call) in reply.calls().iter().enumerate() {
        let (verdict, items) = judge(received, call, tools, &names);
        rejected.extend(items.into_iter().map(|mut item| {
            item.move_into_item(index);
            item
        }));
        if rejected.len() > limits.rejected_items {
            let message = format!("more than {} calls or items were rejected", limits.rejected_items);
            return Err(reject(Code::TooLarge, &message));
        }
        calls.push(verdict);
    }
    if let Some(items) = received.rejected_items {
        items.borrow_mut().extend(rejected);
    }
    Ok(TurnOutcome::Called { text, calls })
}

/// The verdict on one call, and what counts as rejected in it: the whole call, or items inside it.
fn judge<T>(
    received: Received<'_>,
    call: &Call,
    tools: &ToolList<T>,
    names: &[&str],
) -> (CallVerdict<T>, Vec<Rejection>) {
    let items = RefCell::new(Vec::new());
    let read = |call: &Call, payload: Payload<'_>| tools.read(&call.name, payload);
    let check = |wrapped| {
        items.take();
        let received = Received { wrapped, rejected_items: Some(&items), ..received };
        check_call(received, call, received.reply.stop.clone(), names, &read)
    };
    // A bad call does not fail the reply, so the form of a hand-built one is chosen call by call.
    let result = match received.wrapped {
        true => check(true),
        false => FormOutcome::bare_or_wrapped(|| looks_wrapped(&call.arguments), check).result,
    };
    let (id, name) = (call.id.clone(), call.name.clone());
    match result {
        Ok(tool) => (Ok(Called { id, name, tool }), items.take()),
        Err(rejection) => (Err(BadCall { id, name, rejection: rejection.clone() }), vec![rejection]),
    }
}

//! The types that can be asked for, and where in a reply their JSON must be.

use std::cell::RefCell;

use super::label::label;
use super::{Definition, Reply, SetupError, Wanted, tools};
use crate::decode::check::check;
use crate::decode::shape::wrapper;
use crate::decode::{Decode, Limits, Root};
use crate::report::{Rejection, Stop};

/// What a request can ask for: a contract, or the [`Called`](super::Called) or
/// [`Calls`](super::Calls) of an enum of tools. Name it in bounds; its items are not public API.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be asked for with the context `{C}`",
    note = "if the type declares `context(...)`, pass one to the request with `.context(&facts)`",
    note = "in a generic function, the bound is `T: ContextFree`, or `T: Contract + Decode<C>`"
)]
pub trait Answer<C: ?Sized = ()>: Sized {
    #[doc(hidden)]
    const NAME: &'static str;

    /// The name in a journal, which tells `Page<A>` from `Page<B>`, and one call from many.
    #[doc(hidden)]
    fn label() -> String;

    #[doc(hidden)]
    fn wanted(ctx: &C) -> Result<Wanted, SetupError>;

    #[doc(hidden)]
    fn check_reply(received: Received<'_>, ctx: &C) -> Result<Self, Rejection>;
}

impl<T: Root + Decode<C>, C: ?Sized> Answer<C> for T {
    const NAME: &'static str = <T as Root>::NAME;

    fn label() -> String {
        label::<T>(<T as Root>::NAME)
    }

    fn wanted(ctx: &C) -> Result<Wanted, SetupError> {
        Definition::of::<T, C>(ctx).map(Wanted::Value)
    }

    fn check_reply(received: Received<'_>, ctx: &C) -> Result<Self, Rejection> {
        received.check_value(<T as Root>::NAME, |payload| check_payload(payload, ctx))
    }
}

/// A reply, and how it is to be read.
#[derive(Clone, Copy)]
pub struct Received<'a> {
    pub(crate) reply: &'a Reply,
    /// Whether a root that needs the wrapper is expected in one.
    pub(crate) wrapped: bool,
    pub(crate) limits: &'a Limits,
    /// Where the rejections inside a value that passes are noted, if anywhere.
    pub(crate) rejected_items: Option<&'a RefCell<Vec<Rejection>>>,
}

impl<'a> Received<'a> {
    /// Checks the one value of the contract `name`: the text, or the arguments of a call of it.
    pub(crate) fn check_value<T>(
        self,
        name: &str,
        check: impl Fn(Payload<'_>) -> Result<T, Rejection>,
    ) -> Result<T, Rejection> {
        if self.reply.answers_by_call() {
            return tools::check_one(self, &[name], |call, payload| (call.name == name).then(|| check(payload)));
        }
        check(self.payload(self.reply.text(), self.reply.stop.clone()))
    }

    pub(super) fn payload(self, json: &'a str, stop: Stop) -> Payload<'a> {
        Payload { json, stop, wrapped: self.wrapped, limits: self.limits, rejected_items: self.rejected_items }
    }
}

/// The JSON of one value, a reply's text or a call's arguments, and how it is to be read.
pub struct Payload<'a> {
    pub(crate) json: &'a str,
    pub(crate) stop: Stop,
    /// As in [`Received`].
    pub(crate) wrapped: bool,
    pub(crate) limits: &'a Limits,
    pub(crate) rejected_items: Option<&'a RefCell<Vec<Rejection>>>,
}

/// Checks `payload` against the contract `T`.
pub fn check_payload<T: Root + Decode<C>, C: ?Sized>(payload: Payload<'_>, ctx: &C) -> Result<T, Rejection> {
    let wrapped = payload.wrapped && wrapper::needed_by::<T, C>(ctx);
    check(payload.json, payload.stop, payload.limits, |cursor| {
        let value = wrapper::read_root(cursor, wrapped, |cursor| T::decode(cursor, ctx));
        if let Some(items) = payload.rejected_items {
            items.borrow_mut().extend(cursor.take_rejected());
        }
        value
    })
}

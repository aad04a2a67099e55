//! What can be asked for, and where in a reply it must be.

use jiter::Jiter;

use super::label::label;
use super::{Definition, Reply, SetupError, Wanted, tools};
use crate::decode::Limits;
use crate::decode::check::check;
use crate::decode::cursor::Cursor;
use crate::decode::shape::{WRAPPER_KEY, read_root};
use crate::decode::{Decode, Root};
use crate::report::{Kind, Rejection};
use crate::schema::Described;

/// What a request can ask for: a contract, or the [`Called`](super::Called) or
/// [`Calls`](super::Calls) of an enum of tools. Name it in bounds; its items are not public API.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be asked for with the context `{C}`",
    note = "if the type declares `context(...)`, pass one to the request with `.context(&facts)`",
    note = "in a generic function, the bound is `T: Contract + Decode`"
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
    fn judge(reply: &Reply, ctx: &C, limits: &Limits) -> Result<Self, Rejection>;
}

impl<T: Root + Decode<C>, C: ?Sized> Answer<C> for T {
    const NAME: &'static str = <T as Root>::NAME;

    fn label() -> String {
        label::<T>(<T as Root>::NAME)
    }

    fn wanted(ctx: &C) -> Result<Wanted, SetupError> {
        Definition::of::<T, C>(ctx).map(Wanted::Value)
    }

    fn judge(reply: &Reply, ctx: &C, limits: &Limits) -> Result<Self, Rejection> {
        let read = |cx: &mut Cursor<'_>| read::<T, C>(cx, ctx, reply.asked.wrapped);
        if reply.asked.as_call || !reply.calls().is_empty() {
            return tools::judge_one(reply, &[<T as Root>::NAME], limits, |_, cx| read(cx)).map(|called| called.tool);
        }
        check(reply.text(), reply.stop.clone(), limits, read)
    }
}

/// Reads a whole reply or call. `wrapping` tells whether the provider was sent wrappers at all.
pub fn read<T: Root + Decode<C>, C: ?Sized>(cx: &mut Cursor<'_>, ctx: &C, wrapping: bool) -> Option<T> {
    let wrapped = wrapping && Described::is_wrapped::<T, C>(ctx);
    read_root(cx, wrapped, |cx| T::decode(cx, ctx))
}

/// Checks `json` where nothing tells whether its writer saw the full schema or a dialect's, which
/// may have a wrapper. As with an untagged enum, the first form that is not malformed is taken.
pub(crate) fn wrapped_or_bare<T>(json: &str, check: impl Fn(bool) -> Result<T, Rejection>) -> Result<T, Rejection> {
    let mut jiter = Jiter::new(json.as_bytes());
    let may_be_wrapped = matches!(jiter.next_object(), Ok(Some(WRAPPER_KEY)))
        && jiter.next_skip().is_ok()
        && matches!(jiter.next_key(), Ok(None));
    let is_malformed = |result: &Result<T, Rejection>| result.as_ref().is_err_and(|why| why.kind() == Kind::Malformed);
    let first = check(may_be_wrapped);
    let second = (may_be_wrapped && is_malformed(&first)).then(|| check(false));
    second.filter(|second| !is_malformed(second)).unwrap_or(first)
}

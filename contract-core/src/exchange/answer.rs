//! What can be asked for, and where in a reply it must be.

use super::{Definition, Reply, SetupError, Wanted, tools};
use crate::contract::Limits;
use crate::contract::check::check;
use crate::contract::cursor::Cursor;
use crate::contract::decode::{Decode, Root};
use crate::contract::schema::Described;
use crate::contract::shape::read_root;
use crate::report::Rejection;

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

    #[doc(hidden)]
    fn wanted(ctx: &C) -> Result<Wanted, SetupError>;

    #[doc(hidden)]
    fn judge(reply: &Reply, ctx: &C, limits: &Limits) -> Result<Self, Rejection>;
}

impl<T: Root + Decode<C>, C: ?Sized> Answer<C> for T {
    const NAME: &'static str = <T as Root>::NAME;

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

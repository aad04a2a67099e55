//! Checking a turn of tool calls.

use std::ops::Deref;

use super::label::label;
use super::{Answer, Call, Definition, Reply, SetupError, ToolResult, Wanted};
use crate::decode::check::{alone, check, unread};
use crate::decode::cursor::Cursor;
use crate::decode::{Limits, hints};
use crate::report::text::quoted;
use crate::report::{Code, Fault, Path, Rejection, Stop, StopClass};

/// An enum that derives `Tools`.
pub trait ToolSet: Sized {
    #[doc(hidden)]
    const NAME: &'static str;
    #[doc(hidden)]
    const TOOLS: &'static [&'static str];
}

/// An enum of tools that can be checked with the facts `C`. `#[derive(Tools)]` implements it. Name
/// it in bounds; its items are not public API.
pub trait Toolbox<C: ?Sized = ()>: ToolSet {
    #[doc(hidden)]
    fn define(ctx: &C) -> Result<Vec<Definition>, SetupError>;

    #[doc(hidden)]
    fn read(index: usize, cx: &mut Cursor<'_>, ctx: &C, wrapping: bool) -> Option<Self>;
}

/// A call that has passed its tool's contract.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Called<T> {
    /// The provider's id for the call.
    pub id: String,
    /// The tool's name.
    pub name: &'static str,
    /// The tool, with its arguments.
    pub tool: T,
}

impl<T> Called<T> {
    /// The answer to this call, for the next turn.
    pub fn result(&self, content: impl Into<String>) -> ToolResult {
        ToolResult::new(&self.id, self.name, content)
    }

    pub(crate) fn judge_as<C: ?Sized>(
        reply: &Reply,
        wrapping: bool,
        ctx: &C,
        limits: &Limits,
    ) -> Result<Self, Rejection>
    where
        T: Toolbox<C>,
    {
        judge_one(reply, T::TOOLS, limits, |index, cx| T::read(index, cx, ctx, wrapping))
    }
}

/// One call or more, all of which have passed. It derefs to a slice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Calls<T>(Vec<Called<T>>);

impl<T> Deref for Calls<T> {
    type Target = [Called<T>];

    fn deref(&self) -> &[Called<T>] {
        &self.0
    }
}

impl<T> IntoIterator for Calls<T> {
    type Item = Called<T>;
    type IntoIter = std::vec::IntoIter<Called<T>>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<T: Toolbox<C>, C: ?Sized> Answer<C> for Called<T> {
    const NAME: &'static str = T::NAME;

    fn label() -> String {
        format!("Called<{}>", label::<T>(T::NAME))
    }

    fn wanted(ctx: &C) -> Result<Wanted, SetupError> {
        T::define(ctx).map(Wanted::Call)
    }

    fn judge(reply: &Reply, ctx: &C, limits: &Limits) -> Result<Self, Rejection> {
        Self::judge_as(reply, reply.asked.wrapped, ctx, limits)
    }
}

impl<T: Toolbox<C>, C: ?Sized> Answer<C> for Calls<T> {
    const NAME: &'static str = T::NAME;

    fn label() -> String {
        format!("Calls<{}>", label::<T>(T::NAME))
    }

    fn wanted(ctx: &C) -> Result<Wanted, SetupError> {
        T::define(ctx).map(Wanted::Calls)
    }

    fn judge(reply: &Reply, ctx: &C, limits: &Limits) -> Result<Self, Rejection> {
        judge_all(reply, T::TOOLS, limits, None, |index, cx| T::read(index, cx, ctx, reply.asked.wrapped)).map(Self)
    }
}

pub(super) fn judge_one<T>(
    reply: &Reply,
    names: &[&'static str],
    limits: &Limits,
    read: impl Fn(usize, &mut Cursor<'_>) -> Option<T>,
) -> Result<Called<T>, Rejection> {
    let count = reply.calls().len();
    if let ([call], true) = (reply.calls(), reply.stop.is_read()) {
        return judge_call(call, reply.stop.clone(), names, limits, &read);
    }
    // Each call is still read, so that one call too many cannot launder an invented quote.
    let excess = || Fault::new(Path::root(), Code::NotAllowed, format!("make exactly one call, not {count}"));
    let rejection = judge_all(reply, names, limits, Some(excess()), read).err();
    Err(rejection.unwrap_or_else(|| alone(&reply.raw(), reply.stop.clone(), excess(), limits)))
}

/// The paths of faults start with the index of their call.
fn judge_all<T>(
    reply: &Reply,
    names: &[&'static str],
    limits: &Limits,
    of_the_turn: Option<Fault>,
    read: impl Fn(usize, &mut Cursor<'_>) -> Option<T>,
) -> Result<Vec<Called<T>>, Rejection> {
    let stop = || reply.stop.clone();
    if !reply.stop.is_read()
        || reply.calls().iter().map(|call| call.arguments.len()).sum::<usize>() > limits.reply_bytes
    {
        return Err(unread(&reply.raw(), stop(), limits));
    }
    if reply.calls().is_empty() {
        let message = hints::choices("no tool was called", "", "tools", names.iter().copied());
        return Err(alone(reply.text(), stop(), Fault::new(Path::root(), Code::MissingField, message), limits));
    }
    let (mut passed, mut faults, mut failed) = (Vec::new(), Vec::from_iter(of_the_turn), Vec::new());
    for (index, call) in reply.calls().iter().enumerate() {
        // Of an aborted stream, only the last call is unfinished.
        let stop = if index + 1 < reply.calls().len() { Stop::new(StopClass::Clean, "") } else { stop() };
        // It was aborted for being there at all, and has nothing to judge.
        if !stop.is_clean() && call.arguments.is_empty() && !faults.is_empty() {
            break;
        }
        match judge_call(call, stop, names, limits, &read) {
            Ok(called) => passed.push(called),
            Err(rejection) => {
                let room = limits.faults.saturating_sub(faults.len()).min(rejection.faults().len());
                faults.extend(rejection.faults().iter().take(room).map(|fault| fault.in_item(index)));
                failed.push((rejection.omitted() + rejection.faults().len() - room, rejection.kinds()));
            }
        }
    }
    if faults.is_empty() {
        return Ok(passed);
    }
    let whole = Rejection::new(&reply.raw(), stop(), faults, limits.complaint_bytes);
    Err(failed.into_iter().fold(whole, |whole, (omitted, kinds)| whole.omitting(omitted, kinds)))
}

fn judge_call<T>(
    call: &Call,
    stop: Stop,
    names: &[&'static str],
    limits: &Limits,
    read: &impl Fn(usize, &mut Cursor<'_>) -> Option<T>,
) -> Result<Called<T>, Rejection> {
    let Some((index, &name)) = names.iter().enumerate().find(|&(_, &name)| name == call.name) else {
        let message = hints::choices(
            format_args!("there is no tool {}", quoted(&call.name)),
            &call.name,
            "tools",
            names.iter().copied(),
        );
        let fault = Fault::new(Path::root(), Code::NotAllowed, message);
        return Err(alone(&call.arguments, stop, fault, limits));
    };
    // A streamed call of a tool without parameters has no arguments at all.
    let arguments = if call.arguments.is_empty() { "{}" } else { &call.arguments };
    let tool = check(arguments, stop, limits, |cx| read(index, cx))?;
    Ok(Called { id: call.id.clone(), name, tool })
}

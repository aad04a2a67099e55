//! Checking a turn of tool calls.

use std::ops::Deref;

use super::label::label;
use super::{Answer, Call, Definition, Payload, Received, SetupError, ToolResult, Wanted};
use crate::decode::check::{reject_unread, reject_with};
use crate::decode::hints;
use crate::report::text::quoted;
use crate::report::{Code, Fault, Path, Rejection, Stop, StopClass};

/// An enum that derives `Tools`.
#[doc(hidden)]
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

    /// Checks the arguments of the tool at `index`, if there is one.
    #[doc(hidden)]
    fn read(index: usize, payload: Payload<'_>, ctx: &C) -> Option<Result<Self, Rejection>>;
}

/// A call that has passed its tool's contract. `N` holds its name: a `String` in a
/// [turn](super::ToolList::turn), whose tools may be known only at run time.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Called<T, N = &'static str> {
    /// The provider's id for the call.
    pub id: String,
    /// The tool's name.
    pub name: N,
    /// The tool, with its arguments.
    pub tool: T,
}

impl<T, N: AsRef<str>> Called<T, N> {
    /// The answer to this call, for the next turn.
    pub fn result(&self, content: impl Into<String>) -> ToolResult {
        ToolResult::new(&self.id, self.name.as_ref(), content)
    }
}

impl<T> Called<T> {
    /// Checks a call against the tool that it names, if there is one.
    fn read<C: ?Sized>(call: &Call, payload: Payload<'_>, ctx: &C) -> Option<Result<Self, Rejection>>
    where
        T: Toolbox<C>,
    {
        let (index, &name) = T::TOOLS.iter().enumerate().find(|&(_, &name)| name == call.name)?;
        Some(T::read(index, payload, ctx)?.map(|tool| Self { id: call.id.clone(), name, tool }))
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

    fn check_reply(received: Received<'_>, ctx: &C) -> Result<Self, Rejection> {
        check_one(received, T::TOOLS, |call, payload| Self::read(call, payload, ctx))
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

    fn check_reply(received: Received<'_>, ctx: &C) -> Result<Self, Rejection> {
        check_all(received, T::TOOLS, None, |call, payload| Called::read(call, payload, ctx)).map(Self)
    }
}

/// Checks a turn that must be exactly one call. `read` gives `None` for a tool that is not one of `names`.
pub(super) fn check_one<T>(
    received: Received<'_>,
    names: &[&str],
    read: impl Fn(&Call, Payload<'_>) -> Option<Result<T, Rejection>>,
) -> Result<T, Rejection> {
    let Received { reply, limits, .. } = received;
    let count = reply.calls().len();
    if let ([call], true) = (reply.calls(), reply.stop.allows_decoding()) {
        return check_call(received, call, reply.stop.clone(), names, &read);
    }
    // Each call is still read, or an invented quote in it would be repaired as a mere format error.
    let excess = || Fault::new(Path::root(), Code::NotAllowed, format!("make exactly one call, not {count}"));
    let rejection = check_all(received, names, Some(excess()), read).err();
    Err(rejection.unwrap_or_else(|| reject_with(&reply.raw(), reply.stop.clone(), excess(), limits)))
}

/// Checks every call of a turn. The paths of faults start with the index of their call.
pub(super) fn check_all<T>(
    received: Received<'_>,
    names: &[&str],
    of_the_turn: Option<Fault>,
    read: impl Fn(&Call, Payload<'_>) -> Option<Result<T, Rejection>>,
) -> Result<Vec<T>, Rejection> {
    let Received { reply, limits, .. } = received;
    let stop = || reply.stop.clone();
    if !reply.stop.allows_decoding()
        || reply.calls().iter().map(|call| call.arguments.len()).sum::<usize>() > limits.reply_bytes
    {
        return Err(reject_unread(&reply.raw(), stop(), limits));
    }
    if reply.calls().is_empty() {
        let message = hints::choices("no tool was called", "", "tools", names.iter().copied());
        return Err(reject_with(reply.text(), stop(), Fault::new(Path::root(), Code::MissingField, message), limits));
    }
    let (mut passed, mut faults, mut failed) = (Vec::new(), Vec::from_iter(of_the_turn), Vec::new());
    for (index, call) in reply.calls().iter().enumerate() {
        // Of an aborted stream, only the last call is unfinished.
        let stop = if index + 1 < reply.calls().len() { Stop::new(StopClass::Clean, "") } else { stop() };
        // The stream was aborted as this call began, because it was one too many.
        if !stop.is_clean() && call.arguments.is_empty() && !faults.is_empty() {
            break;
        }
        let earlier = received.rejected_items.map_or(0, |items| items.borrow().len());
        match check_call(received, call, stop, names, &read) {
            Ok(called) => {
                passed.push(called);
                if let Some(items) = received.rejected_items {
                    items.borrow_mut().iter_mut().skip(earlier).for_each(|item| item.move_into_item(index));
                }
            }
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

pub(super) fn check_call<T>(
    received: Received<'_>,
    call: &Call,
    stop: Stop,
    names: &[&str],
    read: &impl Fn(&Call, Payload<'_>) -> Option<Result<T, Rejection>>,
) -> Result<T, Rejection> {
    // A streamed call of a tool without parameters has no arguments at all.
    let arguments = if call.arguments.is_empty() { "{}" } else { &call.arguments };
    let check = |arguments: &str| {
        read(call, received.payload(arguments, stop.clone())).unwrap_or_else(|| {
            let message = hints::choices(
                format_args!("there is no tool {}", quoted(&call.name)),
                &call.name,
                "tools",
                names.iter().copied(),
            );
            Err(reject_with(
                &call.arguments,
                stop.clone(),
                Fault::new(Path::root(), Code::NotAllowed, message),
                received.limits,
            ))
        })
    };
    check_arguments(arguments, check)
}

/// Some servers write `null` for no arguments, so that passes wherever `{}` does.
pub(crate) fn check_arguments<T>(json: &str, check: impl Fn(&str) -> Result<T, Rejection>) -> Result<T, Rejection> {
    check(json)
        .or_else(|rejection| if json.trim_ascii() == "null" { check("{}").or(Err(rejection)) } else { Err(rejection) })
}

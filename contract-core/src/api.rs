//! The traits that users call. Their methods lead into every layer, so they stand above them all.

use schemars::Schema;
use serde::Serialize;

use crate::decode::Limits;
use crate::decode::check::check;
use crate::decode::shape::wrapper::FormOutcome;
use crate::decode::{Decode, Root};
use crate::exchange::{
    Answer, Ask, Call, Called, Calls, Definition, Input, Received, Reply, SetupError, ToolSet, Toolbox,
};
use crate::interop;
use crate::report::{Rejection, Stop, StopClass};
use crate::schema::Described;

/// A type that a model's reply must become: its schema, its prompt and its check.
///
/// Derive it. Lists, sets and maps have it too, so `Vec<Row>` can be a whole reply. A type that
/// declares `context(...)` is used through the methods that end in `_with`. In generic code, the
/// bound is [`ContextFree`], or `Contract +` [`Decode<C>`](Decode) with a context.
///
/// ```
/// use contract_core::{Contract, Kind};
///
/// /// Rate the product.
/// #[derive(Debug, Contract)]
/// struct Rating {
///     #[contract(range(min = 1, max = 5))]
///     stars: u8,
/// }
///
/// assert_eq!(Rating::check(r#"{"stars": 4}"#, "end_turn")?.stars, 4);
///
/// let rejection = Rating::check(r#"{"stars": 9}"#, "end_turn").unwrap_err();
/// assert_eq!(rejection.kind(), Kind::Malformed);
/// assert_eq!(rejection.faults()[0].to_string(), "/stars: expected an integer from 1 to 5, found 9");
/// # Ok::<(), contract_core::Rejection>(())
/// ```
pub trait Contract: Root {
    /// The name that providers are given: that of `#[contract(name = "...")]`, or else the type's.
    fn contract_name() -> &'static str {
        Self::NAME
    }

    /// The JSON Schema, draft 2020-12, with properties in the order the model should write them.
    fn schema() -> Schema
    where
        Self: Decode,
    {
        Self::schema_with(&())
    }

    /// [`schema`](Self::schema), with the bounds and values that `context` gives.
    fn schema_with<C: ?Sized>(context: &C) -> Schema
    where
        Self: Decode<C>,
    {
        Described::of::<Self, C>(context).schema().clone()
    }

    /// The instructions that a request sends: the keys, with their bounds, rules and order.
    fn prompt() -> String
    where
        Self: Decode,
    {
        Self::prompt_with(&())
    }

    /// [`prompt`](Self::prompt), with the bounds and values that `context` gives.
    fn prompt_with<C: ?Sized>(context: &C) -> String
    where
        Self: Decode<C>,
    {
        Described::of::<Self, C>(context).prompt().to_owned()
    }

    /// Checks a reply. `stop` is the provider's own word for why the model stopped.
    #[inline]
    fn check(raw: &str, stop: impl Into<Stop>) -> Result<Self, Rejection>
    where
        Self: Decode,
    {
        Self::check_with(raw, stop, &())
    }

    /// [`check`](Self::check), against the facts in `context`.
    #[inline]
    fn check_with<C: ?Sized>(raw: &str, stop: impl Into<Stop>, context: &C) -> Result<Self, Rejection>
    where
        Self: Decode<C>,
    {
        Self::check_within(raw, stop, context, &Limits::DEFAULT)
    }

    /// [`check_with`](Self::check_with), under limits of your own. Pass `&()` for no context.
    #[inline]
    fn check_within<C: ?Sized>(
        raw: &str,
        stop: impl Into<Stop>,
        context: &C,
        limits: &Limits,
    ) -> Result<Self, Rejection>
    where
        Self: Decode<C>,
    {
        check(raw, stop.into(), limits, |cursor| Self::decode(cursor, context))
    }

    /// Checks arguments that a framework has parsed already, such as a `serde_json::Value`. Pass
    /// `&()` for no context. A list or a union may be inside a dialect's `{"value": ...}`, and `null`
    /// passes where `{}` does.
    ///
    /// Parsing has hidden the stop reason and duplicate keys, may have rounded long numbers, and may
    /// have changed the order of keys. Prefer the raw text where you can get it.
    fn check_parsed<C: ?Sized>(arguments: &impl Serialize, context: &C) -> Result<Self, Rejection>
    where
        Self: Decode<C>,
    {
        interop::check_parsed(arguments, context)
    }

    /// Loads a value that was stored as JSON by serde, under today's rules. Each [`Quote`](crate::Quote)
    /// must stand at its span in its source. Pass `&()` for no context.
    ///
    /// The order of keys is not checked, as it is serde's and not the model's.
    fn check_stored<C: ?Sized>(json: &str, context: &C) -> Result<Self, Rejection>
    where
        Self: Decode<C>,
    {
        check(json, Stop::new(StopClass::Clean, ""), &Limits::DEFAULT.any_order(), |cursor| {
            cursor.lookups.is_stored = true;
            Self::decode(cursor, context)
        })
    }

    /// Starts a request to a model. `input` is a string or a history of messages.
    fn request(input: impl Into<Input>) -> Ask<Self> {
        Ask::new(input.into())
    }

    /// Starts a search for every value of this type in a source of any length.
    #[cfg(feature = "documents")]
    fn extract(source: &crate::Source) -> crate::documents::Extract<Self> {
        crate::documents::Extract::new(source)
    }
}

impl<T: Root> Contract for T {}

/// A [`Contract`] that needs no context: the one bound for generic code. It is short for
/// `Contract + Decode`, and every such type has it.
///
/// ```
/// use contract_core::{ContextFree, Rejection};
///
/// fn parse<T: ContextFree>(raw: &str) -> Result<T, Rejection> {
///     T::check(raw, "stop")
/// }
///
/// assert_eq!(parse::<Vec<u8>>("[1, 2]")?, [1, 2]);
/// # Ok::<(), Rejection>(())
/// ```
pub trait ContextFree: Contract + Decode {}

impl<T: Contract + Decode> ContextFree for T {}

/// An enum of contracts, each of which the model can call as a tool.
///
/// ```
/// use contract_core::{Call, Contract, Tools};
///
/// /// Look up an order.
/// #[derive(Debug, Contract)]
/// #[contract(name = "find_order")]
/// struct FindOrder {
///     id: u32,
/// }
///
/// #[derive(Debug, Tools)]
/// enum Action {
///     FindOrder(FindOrder),
/// }
///
/// assert_eq!(Action::definitions()?[0].name(), "find_order");
///
/// let call = Call::new("call_1", "find_order", r#"{"id": 7}"#);
/// let Action::FindOrder(order) = Action::check_call(call, "tool_use")?.tool;
/// assert_eq!(order.id, 7);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Tools: ToolSet {
    /// The name, description and schema of each tool.
    fn definitions() -> Result<Vec<Definition>, SetupError>
    where
        Self: Toolbox,
    {
        Self::define(&())
    }

    /// [`definitions`](Self::definitions), with the bounds and values that `context` gives.
    fn definitions_with<C: ?Sized>(context: &C) -> Result<Vec<Definition>, SetupError>
    where
        Self: Toolbox<C>,
    {
        Self::define(context)
    }

    /// Checks one call against the tool that it names. A list or a union may be inside a dialect's
    /// `{"value": ...}`.
    fn check_call(call: Call, stop: impl Into<Stop>) -> Result<Called<Self>, Rejection>
    where
        Self: Toolbox,
    {
        Self::check_call_with(call, stop, &())
    }

    /// [`check_call`](Self::check_call), against the facts in `context`.
    fn check_call_with<C: ?Sized>(call: Call, stop: impl Into<Stop>, context: &C) -> Result<Called<Self>, Rejection>
    where
        Self: Toolbox<C>,
    {
        let reply = Reply::calling([call], stop);
        let check = |wrapped| {
            Called::check_reply(
                Received { reply: &reply, wrapped, limits: &Limits::DEFAULT, rejected_items: None },
                context,
            )
        };
        FormOutcome::wrapped_or_bare(&reply.raw(), check).result
    }

    /// Starts a request for exactly one call.
    fn request(input: impl Into<Input>) -> Ask<Called<Self>> {
        Ask::new(input.into())
    }

    /// Starts a request for one call or more. They pass or fail together.
    fn request_many(input: impl Into<Input>) -> Ask<Calls<Self>> {
        Ask::new(input.into())
    }
}

impl<T: ToolSet> Tools for T {}

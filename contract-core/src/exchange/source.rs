//! What an exchange asks for, as a value. The state machine and a journal's replay learn of it only
//! from here, so it can be a type's own contract or one that is built at run time.

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::Arc;

use super::{Answer, Call, Received, Reply, SetupError, Wanted};
use crate::decode::Limits;
use crate::decode::shape::wrapper::{FormOutcome, looks_wrapped};
use crate::report::Rejection;

/// [`Answer`], for a schema or a list of tools that is known only at run time. It takes the place of
/// `A`'s own contract, except that a stream still finds its early faults and views by reading an `A`.
pub(crate) trait RunTimeContract<A>: Send + Sync {
    /// The name in traces and in a journal.
    fn name(&self) -> &str;

    fn wanted(&self) -> Result<Wanted, SetupError>;

    fn check_reply(&self, received: Received<'_>) -> Result<A, Rejection>;

    /// [`wanted`](Self::wanted), for a contract that adds to `A`'s own and does not replace it.
    fn wanted_beside(&self, _of_type: &dyn Fn() -> Result<Wanted, SetupError>) -> Result<Wanted, SetupError> {
        self.wanted()
    }

    /// Whether a reply with these calls is for `A`'s own contract to check.
    fn leaves_to_type(&self, _calls: &[Call]) -> bool {
        false
    }
}

/// Asks for an `A`: by a run-time contract if there is one, and otherwise by that of the type.
pub(crate) struct ContractSource<A>(pub Option<Arc<dyn RunTimeContract<A>>>);

impl<A> ContractSource<A> {
    pub const OF_TYPE: Self = Self(None);

    pub fn name<C: ?Sized>(&self) -> Cow<'static, str>
    where
        A: Answer<C>,
    {
        self.0.as_ref().map_or(A::NAME.into(), |contract| contract.name().to_owned().into())
    }

    /// The name in a journal.
    pub fn label<C: ?Sized>(&self) -> String
    where
        A: Answer<C>,
    {
        self.0.as_ref().map_or_else(A::label, |contract| contract.name().to_owned())
    }

    pub fn wanted<C: ?Sized>(&self, ctx: &C) -> Result<Wanted, SetupError>
    where
        A: Answer<C>,
    {
        self.0.as_ref().map_or_else(|| A::wanted(ctx), |contract| contract.wanted_beside(&|| A::wanted(ctx)))
    }

    /// Checks `reply` as it was asked for, or if that is not known, in the form that fits. Gives
    /// as well the rejected items of a reply that passes.
    pub fn check<C: ?Sized>(&self, reply: &Reply, ctx: &C, limits: &Limits) -> (FormOutcome<A>, Vec<Rejection>)
    where
        A: Answer<C>,
    {
        let (bare_items, wrapped_items) = (RefCell::default(), RefCell::default());
        let items = |wrapped| if wrapped { &wrapped_items } else { &bare_items };
        let check = |wrapped| {
            let received = Received { reply, wrapped, limits, rejected_items: Some(items(wrapped)) };
            let contract = self.0.as_ref().filter(|contract| !contract.leaves_to_type(reply.calls()));
            contract.map_or_else(|| A::check_reply(received, ctx), |contract| contract.check_reply(received))
        };
        let any_looks_wrapped = || match reply.calls() {
            [] => looks_wrapped(reply.text()),
            calls => calls.iter().any(|call| looks_wrapped(&call.arguments)),
        };
        let reading = match reply.asked.wrapped {
            Some(wrapped) => FormOutcome::new(wrapped, check),
            None => FormOutcome::bare_or_wrapped(any_looks_wrapped, check),
        };
        let items = if reading.result.is_ok() { items(reading.wrapped).take() } else { Vec::new() };
        (reading, items)
    }
}

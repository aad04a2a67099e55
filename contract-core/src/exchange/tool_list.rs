//! The tools on offer, as a value.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::label::label;
use super::{Definition, Payload, SetupError, Toolbox};
use crate::report::Rejection;

/// The tools that a [`turn`](Self::turn) offers, each of whose calls becomes a `T`. Clones are
/// cheap, so make one list and narrow it for each user. A tool that is not in it is never accepted.
///
/// ```
/// use contract_core::{Contract, ToolList, Tools};
///
/// #[derive(Contract)]
/// struct FindOrder {
///     id: u32,
/// }
///
/// #[derive(Contract)]
/// struct Refund {
///     id: u32,
/// }
///
/// #[derive(Tools)]
/// enum Action {
///     FindOrder(FindOrder),
///     Refund(Refund),
/// }
///
/// let for_guests = ToolList::<Action>::new()?.without(["Refund"])?;
/// assert!(for_guests.names().eq(["FindOrder"]));
/// # Ok::<(), contract_core::Error>(())
/// ```
#[must_use]
pub struct ToolList<T> {
    /// What a journal calls the list. Narrowing and extending leave it as it is.
    pub(super) label: Arc<str>,
    tools: Vec<Arc<Tool<T>>>,
}

/// Gives `None` for a call that is not this tool's after all.
type Check<T> = dyn Fn(Payload<'_>) -> Option<Result<T, Rejection>> + Send + Sync;

struct Tool<T> {
    definition: Definition,
    check: Box<Check<T>>,
}

impl<T> Clone for ToolList<T> {
    fn clone(&self) -> Self {
        Self { label: Arc::clone(&self.label), tools: self.tools.clone() }
    }
}

impl<T> fmt::Debug for ToolList<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.names()).finish()
    }
}

impl<T: 'static> ToolList<T> {
    /// Every tool of an enum that derives `Tools`.
    pub fn new() -> Result<Self, SetupError>
    where
        T: Toolbox,
    {
        Self::with_context(&())
    }

    /// [`new`](Self::new), for tools that declare a context. The list keeps it, so pass an `Arc`.
    /// Schemas are made here: make a new list when the facts that they show have changed.
    pub fn with_context<X>(context: X) -> Result<Self, SetupError>
    where
        X: Deref + Send + Sync + 'static,
        T: Toolbox<X::Target>,
    {
        let context = Arc::new(context);
        let tools = T::define(&**context)?.into_iter().enumerate().map(|(index, definition)| {
            let context = Arc::clone(&context);
            Arc::new(Tool { definition, check: Box::new(move |payload| T::read(index, payload, &**context)) })
        });
        Ok(Self { label: label::<T>(T::NAME).into(), tools: tools.collect() })
    }

    /// The same tools, with each checked call passed through `change`. Lists of different types
    /// are mapped into one enum of yours, and then [joined](Self::join).
    pub fn map<U>(self, change: impl Fn(T) -> U + Send + Sync + 'static) -> ToolList<U> {
        let change = Arc::new(change);
        let tools = self.tools.into_iter().map(|tool| {
            let (definition, change) = (tool.definition.clone(), Arc::clone(&change));
            Arc::new(Tool { definition, check: Box::new(move |payload| Some((tool.check)(payload)?.map(&*change))) })
        });
        ToolList { label: self.label, tools: tools.collect() }
    }
}

impl<T> ToolList<T> {
    /// A list with no tools.
    pub fn empty() -> Self {
        Self { label: "Tools".into(), tools: Vec::new() }
    }

    /// These tools and then those of `other`. It fails if two share a name.
    pub fn join(self, other: Self) -> Result<Self, SetupError> {
        other.tools.into_iter().try_fold(self, Self::push)
    }

    /// Adds a tool that is known only at run time. It fails if the name is taken.
    #[allow(dead_code, reason = "run-time contracts are behind a feature")]
    pub(crate) fn with_checker(
        self,
        definition: Definition,
        check: impl Fn(Payload<'_>) -> Result<T, Rejection> + Send + Sync + 'static,
    ) -> Result<Self, SetupError> {
        self.push(Arc::new(Tool { definition, check: Box::new(move |payload| Some(check(payload))) }))
    }

    /// A list without the named tools. It fails on a name that is not in this one, since a typing
    /// mistake would leave the tool on offer.
    pub fn without(&self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, SetupError> {
        let names = self.known(names)?;
        Ok(self.filter(|tool| !names.contains(&tool.name())))
    }

    /// A list of the named tools alone. It fails on a name that is not in this one.
    pub fn only(&self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, SetupError> {
        let names = self.known(names)?;
        Ok(self.filter(|tool| names.contains(&tool.name())))
    }

    /// A list of the tools for which `keep` is true.
    pub fn filter(&self, mut keep: impl FnMut(&Definition) -> bool) -> Self {
        let tools = self.tools.iter().filter(|tool| keep(&tool.definition));
        Self { label: Arc::clone(&self.label), tools: tools.cloned().collect() }
    }

    /// The name, description and schema of each tool.
    pub fn definitions(&self) -> impl ExactSizeIterator<Item = &Definition> {
        self.tools.iter().map(|tool| &tool.definition)
    }

    /// The name of each tool.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.definitions().map(Definition::name)
    }

    /// Checks the arguments of the tool `name`, if it is on offer.
    pub(super) fn read(&self, name: &str, payload: Payload<'_>) -> Option<Result<T, Rejection>> {
        (self.find(name)?.check)(payload)
    }

    pub(super) fn ensure_free(&self, name: &str) -> Result<(), SetupError> {
        self.find(name).map_or(Ok(()), |_| Err(SetupError::DuplicateTool(name.to_owned())))
    }

    fn find(&self, name: &str) -> Option<&Tool<T>> {
        self.tools.iter().map(|tool| &**tool).find(|tool| tool.definition.name() == name)
    }

    fn known(&self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Vec<&str>, SetupError> {
        let known = |name: &str| {
            self.find(name).map(|tool| tool.definition.name()).ok_or_else(|| SetupError::UnknownTool {
                name: name.to_owned(),
                known: self.names().map(str::to_owned).collect(),
            })
        };
        names.into_iter().map(|name| known(name.as_ref())).collect()
    }

    fn push(mut self, tool: Arc<Tool<T>>) -> Result<Self, SetupError> {
        self.ensure_free(tool.definition.name())?;
        self.tools.push(tool);
        Ok(self)
    }
}

//! A contract from a JSON Schema. Start at [`Dynamic::new`].
//!
//! | Module | Job |
//! |---|---|
//! | [`graph`] | The schema's parts, with each `$ref` resolved |
//! | [`bounds`] | The limits on a schema, and on the work of a check |
//! | [`shown`] | The schema in the spelling that the prompt and the dialects read |
//! | [`nulls`] | Dropping the nulls that a strict dialect forces |

mod bounds;
mod graph;
mod nulls;
mod shown;

use std::fmt;
use std::sync::Arc;

use schemars::Schema;
use serde_json::Value;

use crate::decode::Limits;
use crate::decode::check::check;
use crate::decode::cursor::Cursor;
use crate::decode::judge::Judge;
use crate::decode::reader::{Plain, Reader};
use crate::decode::shape::wrapper::read_root;
use crate::exchange::{
    Ask, ContractSource, Definition, Input, Payload, Received, RunTimeContract, SetupError, ToolList, Wanted,
};
use crate::journal::{Cases, Report};
use crate::report::text::one_line;
use crate::report::{Rejection, Stop};
use crate::schema::Described;
use bounds::Bounds;
use graph::Graph;

/// A contract from a JSON Schema that is known only at run time, such as an MCP server's tool or a
/// tenant's form. Its value is a [`Value`]. Clones share the compiled schema.
///
/// ```
/// use contract_core::Dynamic;
/// use serde_json::json;
///
/// let schema = json!({ "type": "object", "properties": { "stars": { "type": "integer", "maximum": 5 } } });
/// let rating = Dynamic::new("rating", schema)?;
/// assert_eq!(rating.check(r#"{"stars": 4}"#, "end_turn")?["stars"], 4);
///
/// let rejection = rating.check(r#"{"stars": 9}"#, "end_turn").unwrap_err();
/// assert_eq!(rejection.faults()[0].to_string(), "/stars: expected a number that is at most 5, found 9");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Dynamic {
    name: Arc<str>,
    described: Arc<Described>,
    compiled: Arc<Compiled>,
}

/// Why a [`Dynamic`] could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DynamicError {
    /// Some provider would refuse the name.
    #[error(
        "`{}` cannot name a contract: a name has 1 to 64 ASCII letters, digits, `_` or `-`, and starts with a letter or `_`",
        one_line(.0, 80)
    )]
    Name(String),
    /// The schema breaks the rules of its draft, refers to something outside itself, or has a pattern
    /// that cannot run in linear time.
    #[error("the schema is invalid: {0}")]
    Invalid(String),
    /// The schema is past a limit on size, depth or work.
    #[error("the schema is too large: {0}")]
    TooLarge(String),
}

impl Dynamic {
    /// Compiles `schema`, by the draft that its `$schema` names, or else by 2020-12. No `$ref` is
    /// fetched. The manual has the [limits](crate::manual::reference::limits#run-time-schemas).
    pub fn new(name: impl Into<String>, schema: impl Into<Value>) -> Result<Self, DynamicError> {
        let (name, schema) = (name.into(), schema.into());
        if !is_portable_name(&name) {
            return Err(DynamicError::Name(name));
        }
        bounds::check_size(&schema)?;
        let schema = Schema::try_from(schema)
            .map_err(|_| DynamicError::Invalid("it must be an object, `true` or `false`".to_owned()))?;
        let (graph, sources) = Graph::new(schema.as_value())?;
        let bounds = Bounds::new(&graph)?;
        let judge = Judge::new(schema.as_value().clone(), graph.pattern_bytes).map_err(DynamicError::Invalid)?;
        let shown = shown::shown(&graph, &sources);
        let described = Arc::new(Described::standing_for(schema, shown));
        Ok(Self { name: name.into(), described, compiled: Arc::new(Compiled { judge, graph, bounds }) })
    }

    /// What the model is told of the contract, in place of the schema's own `description`.
    #[must_use]
    pub fn description(self, description: impl Into<String>) -> Self {
        let mut shown = self.described.annotated.clone();
        shown.insert("description".into(), description.into().into());
        Self { described: Arc::new(Described::standing_for(self.schema().clone(), shown)), ..self }
    }

    /// The name that providers, traces and journals are given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The schema, as it was given.
    pub fn schema(&self) -> &Schema {
        self.described.schema()
    }

    /// The instructions that a request sends.
    pub fn prompt(&self) -> &str {
        self.described.prompt()
    }

    /// The contract as a provider is told of it, for a [`Dialect`](crate::provider::Dialect).
    pub fn definition(&self) -> Definition {
        Definition { name: self.name().to_owned().into(), described: Arc::clone(&self.described), examples: Vec::new() }
    }

    /// Checks a reply, exactly as it is written. `stop` is the provider's own word for why the model stopped.
    pub fn check(&self, raw: &str, stop: impl Into<Stop>) -> Result<Value, Rejection> {
        self.check_within(raw, stop, &Limits::DEFAULT)
    }

    /// [`check`](Self::check), under limits of your own.
    pub fn check_within(&self, raw: &str, stop: impl Into<Stop>, limits: &Limits) -> Result<Value, Rejection> {
        check(raw, stop.into(), &self.compiled.bounds.narrow(limits), |cursor| self.compiled.read(cursor, false))
    }

    /// Starts a request to a model. In its replies, a null at a key that is optional and not nullable
    /// is dropped, since a strict dialect leaves the model no other way to omit the key.
    pub fn request(&self, input: impl Into<Input>) -> Ask<Value> {
        Ask { question: self.source(), ..Ask::new(input.into()) }
    }

    /// Checks a reply's text or a call's arguments in an exchange.
    pub(crate) fn check_payload(&self, payload: Payload<'_>) -> Result<Value, Rejection> {
        let wrapped = payload.wrapped && self.described.needs_wrapper();
        check(payload.json, payload.stop, &self.compiled.bounds.narrow(payload.limits), |cursor| {
            read_root(cursor, wrapped, |cursor| self.compiled.read(cursor, true))
        })
    }

    fn source(&self) -> ContractSource<Value> {
        ContractSource(Some(Arc::new(self.clone())))
    }
}

/// Leaves the schema out.
impl fmt::Debug for Dynamic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dynamic").field("name", &self.name).finish_non_exhaustive()
    }
}

impl RunTimeContract<Value> for Dynamic {
    fn name(&self) -> &str {
        &self.name
    }

    fn wanted(&self) -> Result<Wanted, SetupError> {
        Ok(Wanted::Value(self.definition()))
    }

    fn check_reply(&self, received: Received<'_>) -> Result<Value, Rejection> {
        received.check_value(&self.name, |payload| self.check_payload(payload))
    }
}

impl<T: 'static> ToolList<T> {
    /// Adds a tool that is known only at run time. `into` makes a `T` of its checked arguments. It fails
    /// if the name is taken.
    pub fn with_dynamic(
        self,
        tool: &Dynamic,
        into: impl Fn(Value) -> T + Send + Sync + 'static,
    ) -> Result<Self, SetupError> {
        let tool = tool.clone();
        self.with_checker(tool.definition(), move |payload| tool.check_payload(payload).map(&into))
    }
}

impl Cases {
    /// [`replay`](Self::replay), for a contract that is known only at run time. Each case is checked
    /// as in an exchange.
    pub fn replay_dynamic(&self, contract: &Dynamic) -> Report {
        self.replay_question::<Value, (), ()>(&contract.source(), |_| ())
    }
}

/// What judges a reply.
struct Compiled {
    judge: Judge,
    graph: Graph,
    bounds: Bounds,
}

impl Compiled {
    fn read(&self, cursor: &mut Cursor<'_>, drops_nulls: bool) -> Option<Value> {
        let at = cursor.json.pos();
        let mut value = Plain::<Value>::NEW.read_clean(cursor, &())?;
        let bytes = cursor.json.pos() - at;
        if self.judge.accepts(&value)
            || drops_nulls && nulls::drop_forced(&self.graph, &mut value, bytes) && self.judge.accepts(&value)
        {
            return Some(value);
        }
        self.judge.explain(cursor, at, &value, self.bounds.detail(&self.graph, &value, bytes));
        None
    }
}

fn is_portable_name(name: &str) -> bool {
    name.len() <= 64
        && name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
}

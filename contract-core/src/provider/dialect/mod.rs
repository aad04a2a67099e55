//! A contract's schema, cut down to what one provider takes. Our check still enforces all of it.
//!
//! Start at [`Dialect::for_text`], then read `rewrite`, which takes each schema through these steps:
//! `normalize` picks one spelling, `optional` decides which keys are required, and `keywords` says
//! what the provider takes, so that the rest moves into descriptions. Last, `budget` checks the
//! provider's limits on size.

mod budget;
mod keywords;
mod normalize;
mod optional;
mod rewrite;
mod tools;

use std::fmt;
use std::sync::Arc;

use schemars::Schema;
use serde_json::Value;

use crate::exchange::Definition;
use crate::schema::cache::Memo;
use budget::check_request;
use rewrite::{Purpose, Target};

/// The part of JSON Schema that one provider takes.
///
/// ```
/// use contract_core::Contract;
/// use contract_core::exchange::Definition;
/// use contract_core::provider::Dialect;
///
/// #[derive(Contract)]
/// struct Rating {
///     #[contract(range(min = 1, max = 5))]
///     stars: u8,
/// }
///
/// let adapted = Dialect::Anthropic.for_text(&Definition::of::<Rating, _>(&())?)?;
/// assert_eq!(adapted.schema().as_value()["properties"]["stars"]["description"], "Must be at least 1, at most 5.");
/// assert_eq!(adapted.moved()[0].to_string(), "/properties/stars/minimum: 1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// Anthropic's structured output and strict tools.
    Anthropic,
    /// OpenAI's strict mode, in both of its APIs.
    OpenAi,
    /// Gemini's `responseJsonSchema` and `parametersJsonSchema`.
    Gemini,
    /// llama.cpp's grammars. It suits other OpenAI-compatible servers too.
    LlamaCpp,
    /// An MCP tool's `inputSchema` or `outputSchema`: every keyword, with an object as the root.
    Mcp,
}

/// A schema in one dialect.
#[derive(Clone, Debug)]
pub struct Adapted {
    schema: Schema,
    moved: Vec<Moved>,
    wrapped: bool,
    strict: bool,
    /// Whether some object has an `order(...)`.
    ordered: bool,
    counts: budget::Counts,
    /// What formats have written from the schema.
    pub(crate) memo: Arc<Memo>,
}

/// A keyword that the provider does not enforce. It is in the description instead, unless it only
/// states the limit of a Rust type.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Moved {
    /// Where it stood, as a JSON Pointer into the full schema.
    pub at: String,
    /// Its name.
    pub keyword: String,
    /// Its value.
    pub value: Value,
}

/// Why a provider cannot be asked for a contract.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{dialect} cannot take `{contract}`: {problem}")]
#[non_exhaustive]
pub struct SchemaError {
    /// The dialect that was asked for.
    pub dialect: Dialect,
    /// The contract, or the tools.
    pub contract: String,
    /// What cannot be expressed and where, and what to do about it.
    pub problem: String,
    /// If the trouble is a key whose absence differs from `null`, its JSON Pointer in the full schema.
    pub patch_key: Option<String>,
    /// Whether it can be expressed, and only passes the limits of Anthropic's grammar.
    pub(crate) too_complex: bool,
}

/// A [`SchemaError`], before it is known whose.
#[derive(Clone, Debug)]
struct Problem {
    text: String,
    patch_key: Option<String>,
}

impl From<String> for Problem {
    fn from(text: String) -> Self {
        Self { text, patch_key: None }
    }
}

impl Dialect {
    /// The schema for a reply's text.
    pub fn for_text(self, definition: &Definition) -> Result<Arc<Adapted>, SchemaError> {
        let mut adapted = [self.adapted(definition, Purpose::Text)?];
        self.fit_budget(&[definition], Purpose::Text, &mut adapted)?;
        let [adapted] = adapted;
        Ok(adapted)
    }

    /// It is kept with the schema that it is made from, so no other contract can be given it.
    fn adapted(self, definition: &Definition, purpose: Purpose) -> Result<Arc<Adapted>, SchemaError> {
        let adapted =
            definition.described.memo.get_or_insert((self, purpose), || self.adapt(definition, purpose, None));
        adapted.map_err(|problem| self.error(definition.name(), problem))
    }

    fn adapt(
        self,
        definition: &Definition,
        purpose: Purpose,
        spare_unions: Option<&mut usize>,
    ) -> Result<Arc<Adapted>, Problem> {
        let described = &definition.described;
        let target = Target { dialect: self, purpose, drops_nulls: described.drops_nulls };
        let adapted = rewrite::adapt(target, &described.wrapped().annotated, spare_unions)?;
        Ok(Arc::new(Adapted { wrapped: described.needs_wrapper(), ..adapted }))
    }

    /// A key that may be absent or null counts against one of two limits of Anthropic's, by the form that it is given.
    /// Where either is exceeded, the forms are dealt out again.
    fn fit_budget(
        self,
        definitions: &[&Definition],
        purpose: Purpose,
        adapted: &mut [Arc<Adapted>],
    ) -> Result<(), SchemaError> {
        let names = || definitions.iter().map(|definition| definition.name()).collect::<Vec<_>>().join("`, `");
        let mut fit = || {
            if check_request(self, adapted).is_ok() {
                return Ok(());
            }
            budget::check_count(adapted)?;
            let mut spare = budget::MAX_UNIONS;
            for definition in definitions {
                spare = spare.saturating_sub(self.adapt(definition, purpose, Some(&mut 0))?.union_properties());
            }
            for (definition, adapted) in definitions.iter().zip(&mut *adapted) {
                *adapted = self.adapt(definition, purpose, Some(&mut spare))?;
            }
            Ok(check_request(self, adapted)?)
        };
        fit().map_err(|problem: Problem| SchemaError { too_complex: true, ..self.error(&names(), problem) })
    }

    fn error(self, contract: &str, problem: impl Into<Problem>) -> SchemaError {
        let Problem { text, patch_key } = problem.into();
        SchemaError { dialect: self, contract: contract.to_owned(), problem: text, patch_key, too_complex: false }
    }
}

impl Adapted {
    /// The schema to send.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The keywords that only our check enforces.
    pub fn moved(&self) -> &[Moved] {
        &self.moved
    }

    /// Whether the schema says all that the prompt's list of fields does. A schema inside a moved keyword has no words.
    pub(crate) fn has_every_field(&self) -> bool {
        let holds_fields =
            |keyword| ["properties", "items", "additionalProperties", "anyOf", "propertyNames"].contains(&keyword);
        !self.moved.iter().any(|moved| holds_fields(moved.keyword.as_str()))
    }

    /// Whether the provider is asked to hold the model to the schema. A tool that it could not take that way is
    /// only described. The reason is logged at `debug`, with the target `contract_core::schema`.
    pub fn is_strict(&self) -> bool {
        self.strict
    }

    /// Whether the root, a list or a union, was put under the key `value` of an object. A
    /// [`Wire`](super::Wire) takes it out again.
    pub fn is_wrapped(&self) -> bool {
        self.wrapped
    }

    /// How many properties are optional. Anthropic takes 24 in one request.
    pub fn optional_properties(&self) -> usize {
        self.counts.optional
    }

    /// How many properties are nullable or unions. Anthropic takes 16 in one request.
    pub fn union_properties(&self) -> usize {
        self.counts.unions
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Anthropic => "Anthropic",
            Self::OpenAi => "OpenAI",
            Self::Gemini => "Gemini",
            Self::LlamaCpp => "llama.cpp",
            Self::Mcp => "MCP",
        })
    }
}

impl fmt::Display for Moved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}: {}", self.at, self.keyword, self.value)
    }
}

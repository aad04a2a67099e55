//! One type definition drives both ends of a model call: the schema and prompt that go out, and the
//! check on what comes back. A reply that does not meet the contract never becomes a value.
//!
//! ```
//! use contract_core::{Contract, Script};
//!
//! /// Review a drawing against its brief.
//! #[derive(Debug, Contract)]
//! #[contract(order(explanation, verdict))]
//! struct Review {
//!     #[contract(non_empty)]
//!     explanation: String,
//!     verdict: Verdict,
//!     #[contract(required_if(verdict = Verdict::Ask))]
//!     question: Option<String>,
//! }
//!
//! #[derive(Debug, PartialEq, Contract)]
//! #[serde(rename_all = "snake_case")]
//! enum Verdict {
//!     Approve,
//!     Ask,
//! }
//!
//! // The first reply is prose, so the model is shown the complaint and asked once more.
//! let model = Script::new().say("Looks good!").say(r#"{"explanation": "It fits.", "verdict": "approve"}"#);
//! let accepted = Review::request("The span is 26 m, as asked.").run(&model)?;
//! assert_eq!(accepted.value.verdict, Verdict::Approve);
//! # Ok::<(), contract_core::Error>(())
//! ```
//!
//! A [`Script`] stands in for a model there. **The [tutorial](manual::tutorial) goes on with a real one.** The
//! [manual] has a page for each task, a [glossary](manual::glossary) and a reference.
//!
//! | To | Start at | Feature |
//! |---|---|---|
//! | [write a contract](manual::contracts) | the [derive](macro@Contract) | |
//! | get a schema, or check a reply that you have | the trait [`Contract`](trait@Contract), and [`Rejection`] | |
//! | [call a model](manual::models) | `http::Client` | `http` |
//! | [repair, fall back or escalate](manual::failures) | [`exchange::Ask`], [`Policy`] | |
//! | [hold a reply to a document](manual::grounding) | [`Source`], [`Quote`] | |
//! | [find every item in a long document](manual::documents) | `Contract::extract` | `documents` |
//! | [build an agent](manual::tools) | [`ToolList`], [`Tools`](trait@Tools) | |
//! | [show a reply as it arrives](manual::streaming) | [`stream`] | |
//! | [use a JSON Schema in place of a type](manual::dynamic) | `Dynamic` | `jsonschema` |
//! | [keep failures as tests](manual::journal) | [`Journal`] | |
//! | [resume a job](manual::recordings), or [send a batch](manual::batches) | `Recording` | `recording` |
//! | [know whether a change made answers better](manual::evaluation) | `evaluate::Evaluation` | `evaluate` |
//! | [use another client, or write generic code](manual::extending) | [`exchange::Model`], [`provider::Wire`], [`ContextFree`] | |

#![cfg_attr(docsrs, feature(doc_cfg))]

mod api;
#[allow(missing_docs, reason = "most of what is `pub` there is only for generated code")]
mod decode;
#[cfg(feature = "documents")]
pub mod documents;
#[cfg(feature = "jsonschema")]
mod dynamic;
#[cfg(feature = "evaluate")]
pub mod evaluate;
pub mod exchange;
mod grounding;
#[cfg(feature = "http")]
pub mod http;
mod interop;
pub mod journal;
#[allow(missing_docs, reason = "what is `pub` there is only for generated code")]
mod json;
mod jsonl;
#[cfg(all(doc, not(doctest)))]
pub mod manual;
mod model;
pub mod provider;
#[cfg(feature = "recording")]
pub mod recording;
mod report;
#[allow(missing_docs, reason = "what is `pub` there is only for generated code")]
mod schema;
pub mod stream;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use api::{ContextFree, Contract, Tools};
/// The attributes go in `#[contract(...)]`. Doc comments become descriptions, and serde's attributes
/// are honoured, or else refused at compile time. The manual has a [guide](manual::contracts), and the
/// [details](manual::reference::attributes).
///
/// | On a field | Meaning |
/// |---|---|
/// | `range(min = a, max = b)`, also `gt`, `lt` | Bounds on a number, decimal or date |
/// | `length(min = a, max = b)`, `non_empty` | Code points of text, or items of a collection |
/// | `pattern("...")`, `no_control`, `unique` | As in JSON Schema; no control characters; no repeats |
/// | `email`, `multiple_of(n)` | An address; a whole multiple of `n` |
/// | `inner(...)` | Rules for the items of a collection |
/// | `min_ok(n)` | At least `n` items pass, in a collection of `Result<T, Rejection>`. There each item keeps its own faults |
/// | `required_if(sibling = VALUE)` | Present and not null when the sibling has that value |
/// | `one_of(values)` | One of values known at run time, which the model is shown |
/// | `exists_in(ids)` | An id that exists. The ids are never sent |
/// | `quote_from(source)`, `quote_from(sources, by = sibling)` | Occurs in that [`Source`] |
/// | `quote_from(sibling)` | Occurs inside that sibling's quote |
/// | `stated_in(sibling)`, `stated_in(source)` | The value is a reading of the source's text at that quote, or anywhere in it |
/// | `custom(path)` | Your `fn(&T, &Context) -> Result<(), impl Display>` |
/// | `required`, `hide_default` | The key must be there, even as null; the model is not told the default |
/// | `description = "..."`, `title = "..."` | Sent in place of the doc comment. Types and variants take them too |
/// | `from_str` | A string, read by the type's `FromStr` |
/// | `wire(Type)` | The JSON that the field's serde function or `Deserialize` takes |
/// | `serde` | A foreign type, held to its `JsonSchema` and read by its `Deserialize`. It needs the feature `jsonschema` |
///
/// | On a type | Meaning |
/// |---|---|
/// | `order(a, b, ...)` | These keys are written in this order |
/// | `rule(expr, "message")` | A rule across fields, which are in scope by name. The message is in the prompt too, so say what must hold |
/// | `custom_whole(path)` | Your `fn(&Self, &Context) -> Result<(), impl Display>` |
/// | `own_rules_only` | Leaves out the attributes of garde, validator and schemars, which are otherwise honoured |
/// | `context(Type)` | Facts that rules can use as `ctx` |
/// | `example(input = "...", reply = r#"..."#)` | A worked example, itself held to the contract |
/// | `partial` | Also defines the view of a reply that is still arriving |
/// | `name = "..."`, `ignore_case`, `allow_unknown_fields` | The tool's name; enum names in any case; an open object |
/// | `bound = "..."`, `crate = path` | The bounds of a generic type; the path to this crate |
///
pub use contract_derive::Contract;
pub use contract_derive::Tools;
pub use decode::{Decode, Limits};
#[cfg(feature = "jsonschema")]
pub use dynamic::{Dynamic, DynamicError};
pub use exchange::{Accepted, Call, Called, Error, Message, Part, Policy, Refusal, Reply, Request, Script, Usage};
pub use exchange::{ToolList, TurnOutcome};
pub use grounding::{Location, Quote, Source};
pub use journal::Journal;
pub use provider::Checked;
#[cfg(feature = "recording")]
pub use recording::Recording;
pub use report::{Code, Fault, Kind, Path, Rejection, Segment, Stop, StopClass};
pub use schemars::Schema;

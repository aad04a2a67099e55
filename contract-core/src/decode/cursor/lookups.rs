//! What the rules that consult the context keep during one check.

use crate::decode::rules::index::Indexes;
use crate::decode::rules::quote::Placed;
use crate::grounding::Source;

#[derive(Default)]
pub(crate) struct Lookups<'a> {
    /// The input of the worked example that is being checked. Its quotes are held to this, and its
    /// ids to nothing.
    pub example: Option<&'a Source>,
    /// Whether the text is a value as serde stored it, whose quotes have their spans.
    pub is_stored: bool,
    pub placed: Placed,
    pub indexes: Indexes,
}

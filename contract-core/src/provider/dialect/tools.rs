//! Schemas for tools. One that strict mode cannot take goes without it, since our own check is the same either way.

use std::sync::Arc;

use super::budget::check_request;
use super::{Adapted, Dialect, Purpose, SchemaError};
use crate::model::Definition;

impl Dialect {
    /// The schema for a tool's arguments. It may be one that [is not strict](Adapted::is_strict).
    pub fn for_tool(self, definition: &Definition) -> Result<Arc<Adapted>, SchemaError> {
        Ok(self.for_tools(std::slice::from_ref(definition))?.remove(0))
    }

    /// The schemas for the tools of one request. Where strict tools share a limit, the earlier ones get it.
    pub fn for_tools(self, tools: &[Definition]) -> Result<Vec<Arc<Adapted>>, SchemaError> {
        self.for_tools_checked(tools, true)
    }

    /// `in_order` tells that `order(...)` is enforced on the reply.
    pub(crate) fn for_tools_checked(
        self,
        tools: &[Definition],
        in_order: bool,
    ) -> Result<Vec<Arc<Adapted>>, SchemaError> {
        let mut adapted: Vec<_> = tools.iter().map(|tool| self.adapted(tool, Purpose::Tool)).collect();
        self.share_limits(tools, &mut adapted);
        let finish = |(tool, adapted): (&Definition, Result<Arc<Adapted>, SchemaError>)| {
            let adapted = adapted.or_else(|refused| {
                tracing::debug!(target: "contract_core::schema", tool = tool.name(), why = refused.problem, "tool sent without strict");
                self.adapted(tool, Purpose::LooseTool)
            })?;
            if self == Self::Gemini && adapted.ordered && in_order {
                let problem =
                    "it does not keep the order of a tool's arguments; remove `order(...)`, or use `Limits::any_order`";
                return Err(self.error(tool.name(), problem.to_owned()));
            }
            if self == Self::Anthropic
                && let Some(key) = illegal_key(&adapted)
            {
                let rule = "a tool's keys are 1 to 64 ASCII letters, digits, `_`, `.` or `-`";
                return Err(self.error(tool.name(), format!("it has the key {key:?}, but {rule}; rename it")));
            }
            Ok(adapted)
        };
        tools.iter().zip(adapted).map(finish).collect()
    }

    /// Refuses the strict tools that do not fit beside those before them.
    fn share_limits(self, tools: &[Definition], adapted: &mut [Result<Arc<Adapted>, SchemaError>]) {
        let (definitions, mut all): (Vec<_>, Vec<_>) =
            tools.iter().zip(&*adapted).filter_map(|(tool, adapted)| Some((tool, adapted.clone().ok()?))).unzip();
        if self.fit_budget(&definitions, Purpose::Tool, &mut all).is_ok() {
            return adapted.iter_mut().flatten().zip(all).for_each(|(slot, fitted)| *slot = fitted);
        }
        let mut strict = Vec::new();
        for (tool, slot) in tools.iter().zip(adapted) {
            let Ok(schema) = slot else { continue };
            strict.push(Arc::clone(schema));
            if let Err(problem) = check_request(self, &strict) {
                strict.pop();
                *slot = Err(self.error(tool.name(), problem));
            }
        }
    }
}

/// A key that Anthropic refuses at the root of a tool, strict or not.
fn illegal_key(tool: &Adapted) -> Option<&String> {
    let is_legal = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte);
    let mut keys = tool.schema.get("properties")?.as_object()?.keys();
    keys.find(|key| !(1..=64).contains(&key.len()) || !key.bytes().all(is_legal))
}

//! Spans and events, with OpenTelemetry's GenAI attribute names. No prompt goes here, and a reply
//! only at `debug`.

use std::hash::{BuildHasher, RandomState};

use tracing::field::Empty;
use tracing::{Span, debug, info_span, warn};

use super::{Reply, Usage};
use crate::report::Rejection;
use crate::report::text::head;

/// Bytes of a raw reply in a log line. The evidence and the journal have all of it.
const RAW_BYTES: usize = 64 << 10;

/// 128 random bits in the form of a W3C trace id. The hasher's keys come from the system.
pub(super) fn fresh_id() -> String {
    let state = RandomState::new();
    format!("{:016x}{:016x}", state.hash_one(0), state.hash_one(1))
}

pub(super) fn exchange(contract: &str, trace_id: &str) -> Span {
    info_span!(
        target: "contract_core",
        "exchange",
        contract.name = contract,
        contract.trace_id = trace_id,
        contract.outcome = Empty,
        gen_ai.usage.input_tokens = Empty,
        gen_ai.usage.output_tokens = Empty,
        gen_ai.usage.cache_read.input_tokens = Empty,
        gen_ai.usage.cache_creation.input_tokens = Empty,
        gen_ai.usage.reasoning.output_tokens = Empty,
        contract.usage.incomplete = Empty,
    )
}

/// The span of one model call. A client fills in the provider and the model.
pub(super) fn attempt(exchange: &Span, number: usize, max_tokens: Option<u32>) -> Span {
    info_span!(
        target: "contract_core",
        parent: exchange,
        "chat",
        contract.attempt = number,
        gen_ai.operation.name = "chat",
        gen_ai.output.type = "json",
        gen_ai.provider.name = Empty,
        gen_ai.request.model = Empty,
        gen_ai.request.max_tokens = max_tokens,
        gen_ai.response.model = Empty,
        gen_ai.response.finish_reasons = Empty,
        gen_ai.usage.input_tokens = Empty,
        gen_ai.usage.output_tokens = Empty,
        gen_ai.usage.cache_read.input_tokens = Empty,
        gen_ai.usage.cache_creation.input_tokens = Empty,
        gen_ai.usage.reasoning.output_tokens = Empty,
        contract.usage.incomplete = Empty,
        contract.rejected_items = Empty,
        "error.type" = Empty,
    )
}

pub(super) fn replied(attempt: &Span, reply: &Reply) {
    attempt.record("gen_ai.response.model", reply.model());
    attempt.record("gen_ai.response.finish_reasons", tracing::field::debug([stop_word(reply)]));
    used(attempt, reply.usage);
}

/// A server can send any text as the reason. Only a name is fit for a span.
fn stop_word(reply: &Reply) -> &str {
    let word = reply.stop.as_str();
    let is_name = word.len() <= 64 && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-/".contains(&byte));
    if is_name { word } else { "unknown" }
}

pub(super) fn ended(exchange: &Span, outcome: &str, usage: Usage) {
    exchange.record("contract.outcome", outcome);
    used(exchange, usage);
}

fn used(span: &Span, usage: Usage) {
    span.record("gen_ai.usage.input_tokens", usage.input);
    span.record("gen_ai.usage.output_tokens", usage.output);
    let part = |count: u64| (count > 0).then_some(count);
    span.record("gen_ai.usage.cache_read.input_tokens", part(usage.cache_read));
    span.record("gen_ai.usage.cache_creation.input_tokens", part(usage.cache_write));
    span.record("gen_ai.usage.reasoning.output_tokens", part(usage.reasoning));
    span.record("contract.usage.incomplete", usage.incomplete.then_some(true));
}

/// Untrusted text goes in fields, never in the message, so that subscribers escape it.
pub(super) fn rejected(attempt: &Span, trace_id: &str, rejection: &Rejection) {
    let kind = rejection.kind().as_str();
    attempt.record("error.type", kind);
    // Entered, and not given as `parent:`, so that the event stays in the application's span if ours is filtered out.
    let _entered = attempt.enter();
    warn!(target: "contract_core::attempt", trace_id, kind, codes = rejection.codes(), "reply rejected");
    debug!(
        target: "contract_core::raw_reply",
        trace_id,
        kind,
        codes = rejection.codes(),
        raw = head(rejection.raw(), RAW_BYTES),
        raw_bytes = rejection.raw().len(),
        "the rejected reply",
    );
}

/// One warning for the reply, however many of its items were rejected.
pub(super) fn rejected_items(attempt: &Span, trace_id: &str, items: &[Rejection]) {
    let Some(all) = Rejection::of_items(String::new, items) else { return };
    let (kind, count) = (all.kind().as_str(), items.len());
    attempt.record("contract.rejected_items", count);
    let _entered = attempt.enter();
    warn!(target: "contract_core::attempt", trace_id, kind, codes = all.codes(), count, "items rejected");
    for item in items {
        debug!(
            target: "contract_core::raw_reply",
            trace_id,
            path = item.path().abridged().to_string(),
            codes = item.codes(),
            raw = head(item.raw(), RAW_BYTES),
            "a rejected item",
        );
    }
}

pub(super) fn unrecorded(attempt: &Span, trace_id: &str, error: &std::io::Error) {
    let _entered = attempt.enter();
    tracing::error!(target: "contract_core::journal", trace_id, %error, "could not write to the journal");
}

//! One line of a journal. This is a stored format: a change needs a new version and a migration.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::time::{SystemTime, UNIX_EPOCH};

use jiter::Jiter;
use serde::{Deserialize, Serialize};

use crate::exchange::{Call, Failed, Message, RequestedForm, Usage};
use crate::jsonl::torn;
use crate::report::{Code, Kind, Rejection, StopClass};

pub const VERSION: u32 = 1;

/// How every line starts.
const START: &[u8] = br#"{"version":1,"unix_ms":"#;

/// The keys of a [`Record`], in the order that they are written.
const KEYS: &str = "version unix_ms trace_id attempt contract schema system input reply calls asked stop stop_class \
    refusal model usage by_verify kind faults omitted rejected_items";

/// Whether `text` is what a crash leaves of a line just as we write it. What a person has typed or added to is not.
pub fn is_torn(text: &[u8]) -> bool {
    torn(text, START).is_some_and(has_only_our_keys)
}

fn has_only_our_keys(json: &[u8]) -> bool {
    let (mut jiter, mut ours) = (Jiter::new(json), KEYS.split(' '));
    let mut next = jiter.next_object();
    while let Ok(Some(key)) = next {
        if !ours.any(|ours| ours == key) {
            return false;
        }
        next = jiter.next_skip().and_then(|()| jiter.next_key());
    }
    true
}

#[derive(Serialize, Deserialize)]
pub struct Record<'a> {
    pub version: u32,
    pub unix_ms: u64,
    pub trace_id: Cow<'a, str>,
    pub attempt: usize,
    pub contract: Cow<'a, str>,
    pub schema: String,
    pub system: Cow<'a, str>,
    pub input: Cow<'a, [Message]>,
    pub reply: Cow<'a, str>,
    pub calls: Cow<'a, [Call]>,
    pub asked: RequestedForm,
    pub stop: Cow<'a, str>,
    pub stop_class: StopClass,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Cow<'a, str>>,
    pub model: Option<Cow<'a, str>>,
    pub usage: Usage,
    pub by_verify: bool,
    pub kind: Kind,
    pub faults: Vec<StoredFault<'a>>,
    pub omitted: usize,
    #[serde(default, skip_serializing_if = "Verdicts::is_empty")]
    pub rejected_items: Verdicts,
}

/// The kind of each rejected item, by its path.
pub type Verdicts = BTreeMap<String, Kind>;

pub fn verdicts(items: &[Rejection]) -> Verdicts {
    items.iter().map(|item| (item.path().abridged().to_string(), item.kind())).collect()
}

#[derive(Serialize, Deserialize)]
pub struct StoredFault<'a> {
    pub path: String,
    pub code: Code,
    pub message: Cow<'a, str>,
}

impl<'a> Record<'a> {
    pub fn new(failed: &Failed<'a>) -> Self {
        let Failed { request, reply, rejection, .. } = *failed;
        let since_epoch = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let faults = rejection.faults().iter().map(|fault| StoredFault {
            path: fault.path().abridged().to_string(),
            code: fault.code(),
            message: fault.message().into(),
        });
        Self {
            version: VERSION,
            unix_ms: since_epoch.as_millis().try_into().unwrap_or(u64::MAX),
            trace_id: failed.trace_id.into(),
            attempt: failed.attempt,
            contract: failed.contract.into(),
            schema: request.wanted.fingerprint(),
            system: request.system_as(reply.asked).into(),
            input: failed.input.into(),
            reply: reply.text().into(),
            calls: reply.calls().into(),
            asked: RequestedForm { wrapped: Some(failed.read_wrapped), ..reply.asked },
            stop: reply.stop.as_str().into(),
            stop_class: reply.stop.class(),
            refusal: reply.refusal().map(Cow::Borrowed),
            model: reply.model().map(Cow::Borrowed),
            usage: reply.usage,
            by_verify: failed.by_verify,
            kind: rejection.kind(),
            faults: faults.collect(),
            omitted: rejection.omitted(),
            rejected_items: verdicts(failed.rejected_items),
        }
    }
}

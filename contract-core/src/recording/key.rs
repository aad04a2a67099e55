//! Which requests are the same. Files hold these hashes, so what goes into them must not change.

use std::fmt;
use std::io::BufWriter;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::model::{Options, Request, RequestedForm, Wanted};
use crate::provider::Wire;

/// Whose replies these are. It converts from:
///
/// | From | It changes with |
/// |---|---|
/// | `&Client` | Its wire, and its base URL. Keys and headers do not count |
/// | `&Wire` | The provider, model, mode, dialect, options and other settings. It equals a client's at the provider's own URL |
/// | A name | Nothing, so give another name to another model |
#[derive(Clone)]
pub struct Identity {
    hash: Key,
    pub(super) wire: Option<Wire>,
}

impl Identity {
    fn of(wire: &Wire, server: Option<&str>) -> Self {
        Self { hash: Key::of(&(wire.settings(), server)), wire: Some(wire.clone()) }
    }

    pub(super) fn mark(&self) -> Mark {
        self.hash.mark()
    }
}

#[cfg(feature = "http")]
impl From<&crate::http::Client> for Identity {
    fn from(client: &crate::http::Client) -> Self {
        let (wire, server) = client.destination();
        Self::of(wire, server)
    }
}

impl From<&Wire> for Identity {
    fn from(wire: &Wire) -> Self {
        Self::of(wire, None)
    }
}

impl From<&str> for Identity {
    fn from(name: &str) -> Self {
        Self { hash: Key::of(&name), wire: None }
    }
}

impl From<&String> for Identity {
    fn from(name: &String) -> Self {
        name.as_str().into()
    }
}

impl From<String> for Identity {
    fn from(name: String) -> Self {
        name.as_str().into()
    }
}

/// As the file has it.
impl fmt::Debug for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Identity").field(&hex::encode(self.mark().0)).finish()
    }
}

/// The SHA-256 of a value's JSON, in which no two parts can run together.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Key(#[serde(with = "hex")] pub [u8; 32]);

impl Key {
    fn of(value: &impl Serialize) -> Self {
        let mut hasher = Sha256::new();
        // Neither a hasher nor any value that is passed here can fail.
        drop(serde_json::to_writer(BufWriter::with_capacity(1024, &mut hasher), value));
        Self(hasher.finalize().into())
    }

    fn mark(self) -> Mark {
        Mark(std::array::from_fn(|index| self.0[index]))
    }
}

/// The start of a part's hash. It explains a miss, and never chooses a reply.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Mark(#[serde(with = "hex")] [u8; 8]);

/// A request, with none of its text.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Outline {
    pub model: Mark,
    pub system: Mark,
    pub schema: Mark,
    pub options: Mark,
    pub max_tokens: Option<u32>,
    pub repeats: usize,
    /// For each message, the history that ends with it.
    pub messages: Vec<Mark>,
}

/// The key of a request to a model, and its outline.
pub(super) fn digest(identity: &Identity, request: &Request) -> (Key, Outline) {
    let Request { wanted: _, in_order: _, system, prompt, messages, example_turns, max_tokens, options, sent } =
        request;
    let (system, schema, options) = (Key::of(&(system, prompt)), contract(request), Key::of(&options.0));
    let mut history = None;
    let messages = messages.iter().skip(*example_turns);
    let messages = messages.map(|message| history.insert(Key::of(&(history, message))).mark()).collect();
    let outline = Outline {
        model: identity.mark(),
        system: system.mark(),
        schema: schema.mark(),
        options: options.mark(),
        max_tokens: *max_tokens,
        repeats: sent.repeats,
        messages,
    };
    (Key::of(&(identity.hash, system, schema, options, max_tokens, sent.repeats, history)), outline)
}

/// The contract or the tools, with their examples and our own prompt for them.
fn contract(request: &Request) -> Key {
    let kind = match &request.wanted {
        Wanted::Value(_) => ("value", None),
        Wanted::Call(_) => ("call", None),
        Wanted::Calls(_) => ("calls", None),
        Wanted::Turn { answer, .. } => ("turn", answer.as_deref()),
    };
    let definitions = request.wanted.definitions().iter();
    let definitions = Vec::from_iter(definitions.map(|one| (&one.name, &one.described.annotated, &one.examples)));
    // Only a wire knows which wording it sends, and a name has no wire, so each counts.
    let wordings = request.prompt.is_none().then(|| {
        let (wanted, options) = (request.wanted.clone(), Options::default());
        let bare = Request { wanted, options, system: None, prompt: None, messages: Vec::new(), ..*request };
        [(false, false, false), (false, true, false), (false, true, true), (true, true, false)].map(
            |(as_call, wrapped, schema_shown)| {
                bare.system_as(RequestedForm { as_call, wrapped: Some(wrapped), schema_shown })
            },
        )
    });
    Key::of(&(kind, definitions, request.in_order, wordings))
}

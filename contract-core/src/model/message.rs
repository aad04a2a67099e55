//! The history of a conversation, in no provider's format. Journals store these types, so their
//! serde form must not change.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// One turn of a conversation.
///
/// ```
/// use contract_core::{Message, Part};
///
/// let scan = Message::User(vec![Part::pdf(*b"%PDF-1.7"), Part::from("Extract this invoice.")]);
/// assert_eq!(scan.text(), "Extract this invoice.");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Message {
    /// From the user.
    User(Vec<Part>),
    /// From the model.
    Assistant(Turn),
    /// The answers to every call of the turn before.
    ToolResults(Vec<ToolResult>),
}

impl Message {
    /// A user's message of text alone.
    pub fn user(text: impl Into<String>) -> Self {
        Self::User(vec![Part::Text(text.into())])
    }

    /// An earlier answer of the model.
    pub fn assistant(text: impl Into<String>) -> Self {
        Self::Assistant(Turn { text: text.into(), ..Turn::default() })
    }

    /// `"user"`, `"assistant"` or `"tool"`.
    pub fn role(&self) -> &'static str {
        match self {
            Self::User(_) => "user",
            Self::Assistant(_) => "assistant",
            Self::ToolResults(_) => "tool",
        }
    }

    /// The message's text, with a line break between parts.
    pub fn text(&self) -> Cow<'_, str> {
        let parts: Vec<_> = match self {
            Self::User(parts) => parts.iter().filter_map(Part::as_text).collect(),
            Self::Assistant(turn) => return Cow::Borrowed(&turn.text),
            Self::ToolResults(results) => results.iter().map(|result| &*result.content).collect(),
        };
        if let [only] = parts[..] { Cow::Borrowed(only) } else { Cow::Owned(parts.join("\n")) }
    }
}

/// A piece of a user's message.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Part {
    /// Plain text.
    Text(String),
    /// A picture.
    Image {
        /// Such as `image/png`.
        media_type: String,
        /// The file's bytes.
        #[serde(with = "base64_bytes")]
        data: Arc<[u8]>,
    },
    /// The bytes of a PDF file.
    Pdf(#[serde(with = "base64_bytes")] Arc<[u8]>),
    /// A picture that the provider fetches.
    ImageUrl(String),
    /// A PDF file that the provider fetches.
    PdfUrl(String),
}

impl Part {
    /// A picture from the bytes of its file.
    pub fn image(media_type: impl Into<String>, data: impl Into<Arc<[u8]>>) -> Self {
        Self::Image { media_type: media_type.into(), data: data.into() }
    }

    /// A PDF document from the bytes of its file.
    pub fn pdf(data: impl Into<Arc<[u8]>>) -> Self {
        Self::Pdf(data.into())
    }

    /// A picture by its URL. It is never fetched from here.
    pub fn image_url(url: impl Into<String>) -> Self {
        Self::ImageUrl(url.into())
    }

    /// A PDF document by its URL. It is never fetched from here.
    pub fn pdf_url(url: impl Into<String>) -> Self {
        Self::PdfUrl(url.into())
    }

    pub(crate) fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

impl<T: Into<String>> From<T> for Part {
    fn from(text: T) -> Self {
        Self::Text(text.into())
    }
}

impl fmt::Debug for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.debug_tuple("Text").field(text).finish(),
            Self::Image { media_type, data } => write!(f, "Image({media_type:?}, {} bytes)", data.len()),
            Self::Pdf(data) => write!(f, "Pdf({} bytes)", data.len()),
            // A signed URL is a credential.
            Self::ImageUrl(_) => f.write_str("ImageUrl(..)"),
            Self::PdfUrl(_) => f.write_str("PdfUrl(..)"),
        }
    }
}

/// What the model said in one turn. It cannot be edited, since it goes back to its provider as it came.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    pub(crate) text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) calls: Vec<Call>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) native: Option<Native>,
}

impl Turn {
    /// The text, without any thinking.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The tools that the model called.
    pub fn calls(&self) -> &[Call] {
        &self.calls
    }

    /// The turn as its provider sent it, if it came in the wire format called `format`. See
    /// [`Reply::with_native`](super::Reply::with_native).
    pub fn native(&self, format: &str) -> Option<&str> {
        self.native.as_ref().filter(|native| native.format == format).map(|native| &*native.json)
    }
}

/// A turn as its provider sent it. Signatures make it impossible to rebuild one from its text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Native {
    pub format: Cow<'static, str>,
    pub json: String,
}

/// A model's call of a tool, not yet checked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Call {
    /// The provider's id for the call. Gemini may give none.
    pub id: String,
    /// The tool's name.
    pub name: String,
    /// Raw JSON text, as a parsed value would hide duplicate keys and round numbers.
    pub arguments: String,
}

impl Call {
    /// A call with its arguments as raw JSON text.
    pub fn new(id: impl Into<String>, name: impl Into<String>, arguments: impl Into<String>) -> Self {
        Self { id: id.into(), name: name.into(), arguments: arguments.into() }
    }

    /// The arguments, if they are a JSON object. Servers parse a history's calls, and take no others.
    pub(crate) fn object(&self) -> Option<Map<String, Value>> {
        serde_json::from_str(&self.arguments).ok()
    }
}

/// The answer to one call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ToolResult {
    /// The id of the call.
    pub id: String,
    /// The tool's name.
    pub name: String,
    /// What the model is told.
    pub content: String,
    /// Whether the call failed.
    pub is_error: bool,
}

impl ToolResult {
    /// The answer to a call that succeeded.
    pub fn new(id: impl Into<String>, name: impl Into<String>, content: impl Into<String>) -> Self {
        Self { id: id.into(), name: name.into(), content: content.into(), is_error: false }
    }

    /// Marks the call as failed.
    #[must_use]
    pub fn error(self) -> Self {
        Self { is_error: true, ..self }
    }
}

mod base64_bytes {
    use std::sync::Arc;

    use base64::display::Base64Display;
    use base64::prelude::{BASE64_STANDARD, Engine};
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(data: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&Base64Display::new(data, &BASE64_STANDARD))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<[u8]>, D::Error> {
        BASE64_STANDARD.decode(String::deserialize(deserializer)?).map(Arc::from).map_err(D::Error::custom)
    }
}

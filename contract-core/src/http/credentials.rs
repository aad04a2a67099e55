//! The user's hook for credentials that expire or sign.

use std::pin::Pin;
use std::sync::Arc;

use reqwest::Url;
use reqwest::header::HeaderMap;

use crate::model::BoxError;

type Headers = Vec<(String, String)>;
pub(super) type Hook =
    Arc<dyn Fn(Outgoing) -> Pin<Box<dyn Future<Output = Result<Headers, BoxError>> + Send>> + Send + Sync>;

/// A request that is about to be sent, as the [`credentials`](super::Builder::credentials) hook sees it.
pub struct Outgoing {
    pub(super) url: Url,
    pub(super) headers: HeaderMap,
    pub(super) body: String,
}

impl Outgoing {
    /// The HTTP method.
    pub fn method(&self) -> &str {
        "POST"
    }

    /// The whole URL, escaped as it is sent.
    pub fn url(&self) -> &str {
        self.url.as_str()
    }

    /// Names in lower case, and values. HTTP's own, such as `host` and `content-length`, are added later.
    pub fn headers(&self) -> impl Iterator<Item = (&str, &str)> {
        self.headers.iter().filter_map(|(name, value)| Some((name.as_str(), str::from_utf8(value.as_bytes()).ok()?)))
    }

    /// The body, byte for byte.
    pub fn body(&self) -> &[u8] {
        self.body.as_bytes()
    }
}

//! Who serves a format, as data for the client.

use crate::provider::ProviderError;

/// Gives the value of the first of these environment variables that is set. It fails if none is, or if the value
/// is more than letters, digits and `-`, so that no value can lead a URL to another host.
pub type Variable = fn(&[&str]) -> Result<String, ProviderError>;

type BuildUrl = fn(Variable) -> Result<String, ProviderError>;

/// Where an API is, how it takes a key, and the environment variables that hold both.
///
/// ```
/// use contract_core::provider::format::Service;
///
/// const ACME: Service =
///     Service::new("acme").base_url("https://api.acme.example").key_variables(&["ACME_KEY"]).key_header("x-acme", "");
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
#[cfg_attr(not(feature = "http"), allow(dead_code, reason = "only the client reads it"))]
pub struct Service {
    pub(crate) name: &'static str,
    pub(crate) base_url: Option<&'static str>,
    pub(crate) base_url_from: Option<BuildUrl>,
    /// The path for a base URL that is only a host.
    pub(crate) base_path: Option<BuildUrl>,
    /// Whether the user must name a server. A key from the environment may still go to `base_url`.
    pub(crate) self_hosted: bool,
    pub(crate) base_url_variable: Option<&'static str>,
    pub(crate) key_variables: &'static [&'static str],
    /// Whether `base_url` is of no use without a key.
    pub(crate) needs_key: bool,
    pub(crate) key_header: &'static str,
    pub(crate) key_prefix: &'static str,
    /// Other headers, each with the variable that holds its value.
    pub(crate) header_variables: &'static [(&'static str, &'static str)],
}

impl Service {
    /// A service with no URL or variables of its own, whose key is a bearer token. Traces have `name`
    /// as `gen_ai.provider.name`.
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            base_url: None,
            base_url_from: None,
            base_path: None,
            self_hosted: false,
            base_url_variable: None,
            key_variables: &[],
            needs_key: true,
            key_header: "authorization",
            key_prefix: "Bearer ",
            header_variables: &[],
        }
    }

    /// The provider's own base URL. A client for it must have a key.
    pub const fn base_url(self, url: &'static str) -> Self {
        Self { base_url: Some(url), ..self }
    }

    /// As [`base_url`](Self::base_url), for a URL with parts from the environment, such as a region.
    ///
    /// ```
    /// # use contract_core::provider::format::Service;
    /// const ACME: Service = Service::new("acme")
    ///     .base_url_from(|variable| Ok(format!("https://{}.acme.example", variable(&["ACME_REGION"])?)));
    /// ```
    pub const fn base_url_from(self, build: BuildUrl) -> Self {
        Self { base_url_from: Some(build), ..self }
    }

    /// The environment variable that overrides the base URL.
    pub const fn base_url_variable(self, name: &'static str) -> Self {
        Self { base_url_variable: Some(name), ..self }
    }

    /// The environment variables that may hold the key. The first that is set wins.
    pub const fn key_variables(self, names: &'static [&'static str]) -> Self {
        Self { key_variables: names, ..self }
    }

    /// The header that carries the key, and any text before the key, such as `"Token "`.
    pub const fn key_header(self, name: &'static str, prefix: &'static str) -> Self {
        Self { key_header: name, key_prefix: prefix, ..self }
    }
}

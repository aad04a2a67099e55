//! A client's settings.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use reqwest::Url;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};

use super::Client;
use super::credentials::{Hook, Outgoing};
use super::environment::Environment;
use super::secrets::Secrets;
use crate::model::BoxError;
use crate::provider::{ErrorKind, ProviderError, RESPONSE_BYTES, Wire};

/// The settings of a [`Client`].
#[derive(Clone)]
#[must_use]
pub struct Builder {
    wire: Wire,
    base_url: Option<String>,
    key: Option<String>,
    headers: Vec<(String, String)>,
    env: Environment,
    credentials: Option<Hook>,
    http: Option<reqwest::Client>,
    timeout: Option<Duration>,
    idle_timeout: Option<Duration>,
    retries: usize,
    backoff: Duration,
    response_bytes: usize,
}

/// Settings that have been checked.
pub(super) struct Config {
    pub wire: Wire,
    /// The base URL, unless it is the provider's own.
    #[cfg_attr(not(feature = "recording"), expect(dead_code))]
    pub server: Option<String>,
    pub url: Url,
    pub stream_url: Url,
    pub headers: HeaderMap,
    pub secrets: Secrets,
    pub credentials: Option<Hook>,
    pub timeout: Duration,
    pub idle_timeout: Duration,
    pub retries: usize,
    pub backoff: Duration,
    pub response_bytes: usize,
}

impl Builder {
    pub(super) fn new(wire: Wire) -> Self {
        Self {
            wire,
            base_url: None,
            key: None,
            headers: Vec::new(),
            env: Environment::default(),
            credentials: None,
            http: None,
            timeout: None,
            idle_timeout: None,
            retries: 2,
            backoff: Duration::from_millis(500),
            response_bytes: RESPONSE_BYTES,
        }
    }

    /// Takes what the code does not set, before or after this call, from the provider's usual
    /// environment variables. Without this call, none of them is read.
    ///
    /// A key from there goes only to the provider, or to the base URL from there. With any other
    /// [`base_url`](Self::base_url), pass an [`api_key`](Self::api_key), or [`build`](Self::build) fails.
    pub fn env(self) -> Self {
        Self { env: Environment::read(&self.wire.format.service()), ..self }
    }

    /// Where the API is. For OpenAI's formats it ends in `/v1`; for the others it does not. A user
    /// and password in it are sent as basic authentication.
    pub fn base_url(self, url: impl Into<String>) -> Self {
        Self { base_url: Some(url.into()), ..self }
    }

    /// The API key. A server at a base URL of your own may need none.
    pub fn api_key(self, key: impl Into<String>) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    /// One more header for every request. Its value is kept as secret as the key if it follows a
    /// scheme such as `Bearer`, or if its name has a word such as `auth`, `key`, `secret` or `token`.
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// A hook for credentials that expire or sign. It is run before each try, and gives headers to send, in place of
    /// any with the same names. Their values are kept as secret as a key. No key is then taken from the environment.
    ///
    /// If it fails, nothing is sent, and the call ends with [`ErrorKind::Auth`] and the hook's own words.
    ///
    /// ```
    /// # use contract_core::{http::Client, provider::{Provider, Wire}};
    /// # async fn fresh_token() -> std::io::Result<String> { Ok(String::new()) }
    /// let builder = Client::builder(Wire::new(Provider::Azure, "my-deployment"))
    ///     .credentials(|_request| async { Ok([("authorization", format!("Bearer {}", fresh_token().await?))]) });
    /// ```
    pub fn credentials<F, H, N, V>(self, hook: impl Fn(Outgoing) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<H, BoxError>> + Send + 'static,
        H: IntoIterator<Item = (N, V)>,
        N: Into<String>,
        V: Into<String>,
    {
        let hook: Hook = Arc::new(move |request| {
            let headers = hook(request);
            Box::pin(async {
                Ok(headers.await?.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
            })
        });
        Self { credentials: Some(hook), ..self }
    }

    /// Sends through a client of your own, for its certificates, proxy or pool. Its settings then decide on
    /// redirects, proxies and the time to connect. **reqwest follows redirects by default**, and takes the prompt and
    /// a header such as `api-key` along, so give it `redirect::Policy::none()`.
    pub fn http_client(self, http: reqwest::Client) -> Self {
        Self { http: Some(http), ..self }
    }

    /// The longest that one try may wait for its reply, or a stream for the next piece of it. A stream that keeps
    /// growing may take any time. The default is 10 minutes.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// The longest that a stream may send nothing, not even a ping. The default is your
    /// [`timeout`](Self::timeout), or else 5 minutes.
    pub fn idle_timeout(self, idle_timeout: Duration) -> Self {
        Self { idle_timeout: Some(idle_timeout), ..self }
    }

    /// How often a call is tried again after an error that may pass. These are not repairs, and the
    /// policy does not count them. The default is 2.
    pub fn retries(self, retries: usize) -> Self {
        Self { retries, ..self }
    }

    /// The first wait before trying again, unless the provider names one. It doubles up to 16 times
    /// this, with jitter. The default is half a second.
    pub fn backoff(self, backoff: Duration) -> Self {
        Self { backoff, ..self }
    }

    /// The longest response that is read. Of a stream, what its events carry counts, and in the
    /// built-in formats their envelopes do not. The default is 64 MiB.
    pub fn response_bytes(self, response_bytes: usize) -> Self {
        Self { response_bytes, ..self }
    }

    /// Checks the settings. Nothing is sent.
    pub fn build(self) -> Result<Client, ProviderError> {
        let Self { wire, base_url, mut key, mut headers, env, credentials, .. } = self;
        let service = wire.format.service();
        let url_name = service.base_url_variable.unwrap_or("`base_url`");
        let key_names = match service.key_variables {
            [] => "`api_key`".to_owned(),
            names => names.join(" or "),
        };
        let key_header = service.key_header;
        let has_key = key.is_some()
            || credentials.is_some()
            || headers.iter().any(|(name, _)| name.eq_ignore_ascii_case(key_header));
        let own_url = env.own_url.as_ref().map(Result::as_deref);
        let own_url = own_url.or(service.base_url.filter(|_| !service.self_hosted).map(Ok));
        let base = match (base_url.as_deref().or(env.base_url.as_deref()), own_url) {
            (Some(base), _) => base,
            (None, Some(Err(error))) => return Err(error.clone()),
            (None, None) if service.base_url_from.is_some() => {
                return Err(config_error("no server is given; call `env`, or pass `base_url`"));
            }
            (None, None) => return Err(config_error(format!("no server is given; set {url_name}"))),
            (None, Some(_)) if service.needs_key && !has_key && env.key.is_none() => {
                return Err(config_error(format!("no API key is given; set {key_names}, or pass `credentials`")));
            }
            (None, Some(Ok(own_url))) => own_url,
        };
        // The URL may hold a password, so the message does not repeat it.
        let base = Url::parse(base.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut base =
            base.ok_or_else(|| config_error(format!("the base URL ({url_name}) is not an http or https URL")))?;

        let env_key = env.key.clone().filter(|_| !has_key);
        let is_meant = env.is_meant_for(&service, &base);
        env.complete(&service, &mut base)?;
        if is_meant {
            key = key.or(env_key);
            // Of two headers with one name, the later is sent.
            headers.splice(..0, env.headers);
        } else if env_key.is_some() {
            let or_variable = service.base_url_variable.map(|name| format!(" or to {name}")).unwrap_or_default();
            return Err(config_error(format!(
                "the key in {key_names} goes only to the provider{or_variable}; \
                 for this base URL, pass `api_key` or leave out `env`"
            )));
        }

        let mut secrets = Secrets::default();
        secrets.add_query(base.query().unwrap_or_default());
        headers.extend(take_login(&mut base, &mut secrets).map(|login| ("authorization".to_owned(), login)));
        if let Some(key) = key.as_deref().map(str::trim) {
            headers.push((key_header.to_owned(), format!("{}{key}", service.key_prefix)));
        }
        if headers.iter().filter(|(name, _)| name.eq_ignore_ascii_case("authorization")).count() > 1 {
            let sources = "the API key, a login in the base URL and a header of yours";
            return Err(config_error(format!("only one of {sources} can go in the `authorization` header")));
        }
        for (name, value) in &headers {
            // A format's key header can have a name that does not look like a credential's.
            if name.eq_ignore_ascii_case(key_header) {
                secrets.add(value.trim().strip_prefix(service.key_prefix).unwrap_or(value.trim()));
            }
            secrets.add_header(name, value);
        }
        let fixed =
            wire.headers().iter().copied().chain([("user-agent", concat!("contract/", env!("CARGO_PKG_VERSION")))]);
        let mut map = HeaderMap::new();
        for (name, value) in fixed.chain(headers.iter().map(|(name, value)| (&**name, value.trim()))) {
            let (name, value) = header(name, value)?;
            map.insert(name, value);
        }
        let (url, stream_url) = (join(&base, &wire.path()), join(&base, &wire.stream_path()));
        let server = join(&base, "");
        let own = service.base_url.and_then(|url| Url::parse(url).ok());
        let config = Config {
            wire,
            server: own.is_none_or(|own| join(&own, "") != server).then(|| server.into()),
            url,
            stream_url,
            headers: map,
            secrets,
            credentials,
            timeout: self.timeout.unwrap_or(Duration::from_secs(600)),
            idle_timeout: self.idle_timeout.or(self.timeout).unwrap_or(Duration::from_secs(300)),
            retries: self.retries,
            backoff: self.backoff,
            response_bytes: self.response_bytes,
        };
        Client::new(config, self.http)
    }
}

/// Takes the user and password out of `url`, as the value of a header. Left there, reqwest would
/// send them in place of the key.
fn take_login(url: &mut Url, secrets: &mut Secrets) -> Option<String> {
    let [user, password] =
        [url.username(), url.password().unwrap_or_default()].map(|part| Vec::from_iter(percent_decode_str(part)));
    if user.is_empty() && password.is_empty() {
        return None;
    }
    secrets.add(&String::from_utf8_lossy(&password));
    // A user is a token if it has no password, or is too long for a name.
    if password.is_empty() || user.len() >= 12 {
        secrets.add(&String::from_utf8_lossy(&user));
    }
    url.set_username("").and(url.set_password(None)).ok()?;
    Some(format!("Basic {}", BASE64_STANDARD.encode([user, password].join(&b':'))))
}

pub(super) fn header(name: &str, value: &str) -> Result<(HeaderName, HeaderValue), ProviderError> {
    let name = HeaderName::try_from(name)
        .map_err(|_| config_error("a header's name has characters that HTTP does not allow"))?;
    let mut value = HeaderValue::try_from(value)
        .map_err(|_| config_error(format!("the value for `{name}` has characters that HTTP does not allow")))?;
    value.set_sensitive(true);
    Ok((name, value))
}

/// Keeps the base's own path and query, which gateways use.
fn join(base: &Url, path: &str) -> Url {
    let (path, query) = path.split_once('?').map_or((path, None), |(path, query)| (path, Some(query)));
    let query: Vec<_> = base.query().into_iter().chain(query).collect();
    let mut url = base.clone();
    url.set_path(&format!("{}{path}", base.path().trim_end_matches('/')));
    url.set_query(Some(&*query.join("&")).filter(|query| !query.is_empty()));
    url
}

fn config_error(message: impl fmt::Display) -> ProviderError {
    ProviderError::new(ErrorKind::Config, message)
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("wire", &self.wire).finish_non_exhaustive()
    }
}

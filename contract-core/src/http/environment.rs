//! What a service's environment variables hold, and the servers that those credentials are meant for.

use reqwest::Url;

use crate::provider::format::Service;
use crate::provider::{ErrorKind, ProviderError};

#[derive(Clone, Default)]
pub(super) struct Environment {
    pub base_url: Option<String>,
    /// The provider's own URL, if it is built from variables.
    pub own_url: Option<Result<String, ProviderError>>,
    pub base_path: Option<Result<String, ProviderError>>,
    pub key: Option<String>,
    pub headers: Vec<(String, String)>,
}

impl Environment {
    pub fn read(service: &Service) -> Self {
        let header = |&(header, variable): &(&str, &str)| Some((header.to_owned(), read(variable)?));
        Self {
            base_url: service.base_url_variable.and_then(read),
            own_url: service.base_url_from.map(|build| build(url_part)),
            base_path: service.base_path.map(|build| build(url_part)),
            key: service.key_variables.iter().find_map(|name| read(name)),
            headers: service.header_variables.iter().filter_map(header).collect(),
        }
    }

    /// Gives a base URL that is only a host the service's path.
    pub fn complete(&self, service: &Service, base: &mut Url) -> Result<(), ProviderError> {
        let unread = |names: &[&str]| {
            let fault = format!("give the base URL its whole path, or set {} and call `env`", names.join(" or "));
            Err(ProviderError::new(ErrorKind::Config, fault))
        };
        if let Some(build) = service.base_path.filter(|_| base.path() == "/") {
            base.set_path(&self.base_path.clone().unwrap_or_else(|| build(unread))?);
        }
        Ok(())
    }

    /// Whether `base` is the provider's, or the one that the environment names.
    pub fn is_meant_for(&self, service: &Service, base: &Url) -> bool {
        let parse = |url: &str| Url::parse(url.trim()).ok().filter(|url| url.origin() == base.origin());
        // A gateway's paths can lead to different owners.
        let same_path = |url: Url| url.path().trim_end_matches('/') == base.path().trim_end_matches('/');
        let own_url = self.own_url.as_ref().and_then(|url| url.as_deref().ok()).or(service.base_url);
        own_url.and_then(parse).is_some() || self.base_url.as_deref().and_then(parse).is_some_and(same_path)
    }
}

fn read(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

fn url_part(names: &[&str]) -> Result<String, ProviderError> {
    let fault = match names.iter().find_map(|name| Some((name, read(name)?.trim().to_owned()))) {
        Some((_, value)) if value.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') => return Ok(value),
        Some((name, _)) => format!("{name} goes into a URL, so it may hold only letters, digits and `-`"),
        None => format!("the base URL is not whole; set {}, or pass `base_url`", names.join(" or ")),
    };
    Err(ProviderError::new(ErrorKind::Config, fault))
}

//! What a service's environment variables hold, and the servers that those credentials are meant for.

use reqwest::Url;

use crate::provider::format::Service;

#[derive(Clone, Default)]
pub(super) struct Environment {
    pub base_url: Option<String>,
    pub key: Option<String>,
    pub headers: Vec<(String, String)>,
}

impl Environment {
    pub fn read(service: &Service) -> Self {
        let read = |name: &str| std::env::var(name).ok().filter(|value| !value.trim().is_empty());
        let header = |&(header, variable): &(&str, &str)| Some((header.to_owned(), read(variable)?));
        Self {
            base_url: service.base_url_variable.and_then(read),
            key: service.key_variables.iter().find_map(|name| read(name)),
            headers: service.header_variables.iter().filter_map(header).collect(),
        }
    }

    /// Whether `base` is the provider's, or the one that the environment names.
    pub fn is_meant_for(&self, service: &Service, base: &Url) -> bool {
        let parse = |url: &str| Url::parse(url.trim()).ok().filter(|url| url.origin() == base.origin());
        // A gateway's paths can lead to different owners.
        let same_path = |url: Url| url.path().trim_end_matches('/') == base.path().trim_end_matches('/');
        service.base_url.and_then(parse).is_some() || self.base_url.as_deref().and_then(parse).is_some_and(same_path)
    }
}

//! The variables that the official SDKs read, and the servers that their credentials are meant for.

use reqwest::Url;

use crate::provider::Provider;

/// A provider's own base URL, the variable that overrides it, and the variables for the key, best first.
pub(super) fn conventions(provider: Provider) -> (&'static str, &'static str, &'static [&'static str]) {
    match provider {
        Provider::Anthropic => {
            ("https://api.anthropic.com", "ANTHROPIC_BASE_URL", &["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"])
        }
        Provider::OpenAi | Provider::OpenAiChat | Provider::OpenAiCompatible => {
            ("https://api.openai.com/v1", "OPENAI_BASE_URL", &["OPENAI_API_KEY"])
        }
        Provider::Gemini => (
            "https://generativelanguage.googleapis.com",
            "GOOGLE_GEMINI_BASE_URL",
            &["GOOGLE_API_KEY", "GEMINI_API_KEY"],
        ),
    }
}

#[derive(Clone, Default)]
pub(super) struct Environment {
    pub base_url: Option<String>,
    pub key: Option<String>,
    pub headers: Vec<(String, String)>,
}

impl Environment {
    pub fn read(provider: Provider) -> Self {
        let read = |name: &str| std::env::var(name).ok().filter(|value| !value.trim().is_empty());
        let (_, url, keys) = conventions(provider);
        let mut headers = Vec::new();
        if matches!(provider, Provider::OpenAi | Provider::OpenAiChat) {
            for (header, name) in [("openai-organization", "OPENAI_ORG_ID"), ("openai-project", "OPENAI_PROJECT_ID")] {
                headers.extend(read(name).map(|value| (header.to_owned(), value)));
            }
        }
        Self { base_url: read(url), key: keys.iter().find_map(|name| read(name)), headers }
    }

    /// Whether `base` is the provider's, or the one that the environment names.
    pub fn is_meant_for(&self, provider: Provider, base: &Url) -> bool {
        let parse = |url: &str| Url::parse(url.trim()).ok().filter(|url| url.origin() == base.origin());
        // A gateway's paths can lead to different owners.
        let same_path = |url: Url| url.path().trim_end_matches('/') == base.path().trim_end_matches('/');
        parse(conventions(provider).0).is_some() || self.base_url.as_deref().and_then(parse).is_some_and(same_path)
    }
}

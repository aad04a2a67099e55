//! Endings that the common stop words do not cover: a server's own words, and a reply that comes inside an error.

use std::collections::BTreeMap;

use super::{ProviderError, Wire};
use crate::model::{Reply, Request, Usage};
use crate::report::{Stop, StopClass};

/// What the user says a server's own stop words mean.
#[derive(Clone, Debug, Default)]
pub(crate) struct StopWords(pub BTreeMap<String, StopClass>);

impl StopWords {
    /// A word whose meaning is known keeps it.
    pub fn read(&self, stop: Stop) -> Stop {
        match self.0.get(stop.as_str()) {
            Some(&class) if stop.class() == StopClass::Unknown => Stop::new(class, stop.as_str().to_owned()),
            _ => stop,
        }
    }
}

impl ProviderError {
    /// The reply that the provider's own check turned down, if this error holds one. Its stop never passes.
    pub(crate) fn into_failed_generation(mut self) -> Result<Reply, Self> {
        let text = self.0.failed_generation.take().ok_or(self)?;
        Ok(Reply::new(text, Stop::FAILED_GENERATION).with_usage(Usage::UNREPORTED))
    }
}

impl Wire {
    /// Makes an attempt, to be kept and repaired, of an error that holds the model's reply.
    #[cfg_attr(not(feature = "http"), expect(dead_code))]
    pub(crate) fn recover(&self, request: &Request, error: ProviderError) -> Result<Reply, ProviderError> {
        error.into_failed_generation().map(|reply| self.answer_form(request).mark(reply))
    }
}

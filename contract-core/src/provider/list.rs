//! The list of built-in formats. A new one is a folder, its `mod` line, and its entries here.

use std::str::FromStr;
use std::sync::Arc;

use super::error::ErrorCodes;
use super::format::Format;
use super::{ErrorKind, ProviderError, anthropic, chat, gemini, openai, responses};
use crate::report::text::quoted;

/// An API to speak.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Provider {
    /// Anthropic Messages.
    Anthropic,
    /// OpenAI Responses.
    OpenAi,
    /// OpenAI Chat Completions.
    OpenAiChat,
    /// Chat Completions as llama.cpp, Ollama, vLLM and gateways speak it.
    OpenAiCompatible,
    /// Gemini `generateContent`.
    Gemini,
    /// Gemini on Vertex AI.
    Vertex,
    /// OpenAI Responses on Azure. The model is the name of a deployment.
    Azure,
    /// Amazon Bedrock's Converse.
    Bedrock,
}

impl Provider {
    pub(super) fn format(self) -> Arc<dyn Format> {
        match self {
            Self::Anthropic => Arc::new(anthropic::Messages),
            Self::Bedrock => Arc::new(super::bedrock::Converse),
            Self::OpenAi => Arc::new(responses::Responses),
            Self::OpenAiChat => Arc::new(chat::OPENAI),
            Self::OpenAiCompatible => Arc::new(chat::COMPATIBLE),
            Self::Gemini => Arc::new(gemini::GenerateContent),
            Self::Vertex => Arc::new(super::cloud::vertex()),
            Self::Azure => Arc::new(super::cloud::azure()),
        }
    }
}

/// Gateways relay one provider's errors in another's format, so all of these apply to every format.
pub(super) const ERROR_CODES: &[ErrorCodes] = &[anthropic::ERROR_CODES, openai::ERROR_CODES, gemini::ERROR_CODES];

/// Parses `anthropic`, `bedrock`, `openai` (or `openai-responses`), `openai-chat`, `openai-compatible`, `gemini`,
/// `vertex` and `azure`.
impl FromStr for Provider {
    type Err = ProviderError;

    fn from_str(name: &str) -> Result<Self, ProviderError> {
        Ok(match name {
            "anthropic" => Self::Anthropic,
            "bedrock" => Self::Bedrock,
            "openai" | "openai-responses" => Self::OpenAi,
            "openai-chat" => Self::OpenAiChat,
            "openai-compatible" => Self::OpenAiCompatible,
            "gemini" => Self::Gemini,
            "vertex" => Self::Vertex,
            "azure" => Self::Azure,
            _ => {
                let known = "anthropic, bedrock, openai, openai-chat, openai-compatible, gemini, vertex or azure";
                return Err(ProviderError::new(
                    ErrorKind::Config,
                    format!("{} is not a provider; use {known}", quoted(name)),
                ));
            }
        })
    }
}

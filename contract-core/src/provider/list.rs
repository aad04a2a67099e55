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
    /// Chat Completions on a server or gateway that has no name here.
    OpenAiCompatible,
    /// Gemini `generateContent`.
    Gemini,
    /// Gemini on Vertex AI.
    Vertex,
    /// OpenAI Responses on Azure. The model is the name of a deployment.
    Azure,
    /// Amazon Bedrock's Converse.
    Bedrock,
    /// Chat Completions on OpenRouter.
    OpenRouter,
    /// Chat Completions on Groq.
    Groq,
    /// Chat Completions on Mistral.
    Mistral,
    /// Chat Completions on DeepSeek.
    DeepSeek,
    /// Chat Completions on xAI.
    XAi,
    /// Chat Completions on Together AI.
    Together,
    /// Chat Completions on Cerebras.
    Cerebras,
    /// Chat Completions on Ollama.
    Ollama,
    /// Chat Completions on vLLM.
    Vllm,
    /// Chat Completions on llama.cpp.
    LlamaCpp,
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
            Self::OpenRouter => Arc::new(chat::OPENROUTER),
            Self::Groq => Arc::new(chat::GROQ),
            Self::Mistral => Arc::new(chat::MISTRAL),
            Self::DeepSeek => Arc::new(chat::DEEPSEEK),
            Self::XAi => Arc::new(chat::XAI),
            Self::Together => Arc::new(chat::TOGETHER),
            Self::Cerebras => Arc::new(chat::CEREBRAS),
            Self::Ollama => Arc::new(chat::OLLAMA),
            Self::Vllm => Arc::new(chat::VLLM),
            Self::LlamaCpp => Arc::new(chat::LLAMA_CPP),
        }
    }
}

/// Gateways relay one provider's errors in another's format, so all of these apply to every format.
pub(super) const ERROR_CODES: &[ErrorCodes] = &[anthropic::ERROR_CODES, openai::ERROR_CODES, gemini::ERROR_CODES];

const NAMES: &[(&str, Provider)] = &[
    ("anthropic", Provider::Anthropic),
    ("openai", Provider::OpenAi),
    ("openai-responses", Provider::OpenAi),
    ("openai-chat", Provider::OpenAiChat),
    ("openai-compatible", Provider::OpenAiCompatible),
    ("gemini", Provider::Gemini),
    ("vertex", Provider::Vertex),
    ("azure", Provider::Azure),
    ("bedrock", Provider::Bedrock),
    ("openrouter", Provider::OpenRouter),
    ("groq", Provider::Groq),
    ("mistral", Provider::Mistral),
    ("deepseek", Provider::DeepSeek),
    ("xai", Provider::XAi),
    ("together", Provider::Together),
    ("cerebras", Provider::Cerebras),
    ("ollama", Provider::Ollama),
    ("vllm", Provider::Vllm),
    ("llama-cpp", Provider::LlamaCpp),
    ("llama.cpp", Provider::LlamaCpp),
    ("llamacpp", Provider::LlamaCpp),
];

/// Parses a name in lower case, such as `anthropic`, `openai-chat`, `openrouter` or `llama-cpp`. The error lists them all.
impl FromStr for Provider {
    type Err = ProviderError;

    fn from_str(name: &str) -> Result<Self, ProviderError> {
        NAMES.iter().find(|(known, _)| *known == name).map(|&(_, provider)| provider).ok_or_else(|| {
            let known = NAMES.iter().map(|&(known, _)| known).collect::<Vec<_>>().join(", ");
            ProviderError::new(ErrorKind::Config, format!("{} is not a provider; use one of {known}", quoted(name)))
        })
    }
}

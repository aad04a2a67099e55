//! The servers that speak Chat Completions, one row each. A row has only what its server is recorded or documented to take.

use crate::provider::format::Service;
use crate::provider::{Dialect, Mode, openai};

/// The format as one kind of server speaks it.
#[derive(Clone, Copy)]
pub struct Chat {
    pub service: Service,
    pub dialect: Dialect,
    pub mode: Mode,
    pub output: Output,
    /// Whether the model is sure to see the output's schema.
    pub shows_schema: bool,
    /// Some of OpenAI's models refuse the older name, and Ollama ignores the newer.
    pub max_tokens_key: &'static str,
    /// Which of `store`, `stream_options`, `parallel_tool_calls`, `cache_control` and a tool's `strict` it takes.
    pub fields: &'static [&'static str],
    /// Whether it refuses `strict` beside an optional key or an open object.
    pub checks_strict: bool,
    /// The `tool_choice` that comes nearest to forcing a call. llama.cpp reads a named choice as `auto`.
    pub must_call: &'static str,
    pub echo: Echo,
    /// A text field without which it refuses a turn that has calls.
    pub beside_calls: Option<&'static str>,
    /// Whether it takes this as a call's id.
    pub takes_id: fn(&str) -> bool,
    /// What the model is made to say between a tool's result and a user's message, if those may not meet.
    pub after_results: Option<&'static str>,
    pub images: Media,
    pub pdfs: Media,
    /// Whether a PDF is a `document_url` part, and not a `file`.
    pub document_url: bool,
}

/// The `response_format` that a server takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    /// `json_schema`, less these keywords. The prompt states them.
    SchemaWithout(&'static [&'static str]),
    /// `json_object`, which leaves the shape to the prompt.
    Object,
}

/// What goes back with the model's turn, besides its text and calls.
#[derive(Clone, Copy)]
pub enum Echo {
    Only(&'static [&'static str]),
    /// For an unknown server, where any field may be a signature.
    AllBut(&'static [&'static str]),
}

/// The forms in which a server takes a kind of file. Each includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Media {
    None,
    Bytes,
    Url,
}

const fn hosted(name: &'static str, url: &'static str, key_variables: &'static [&'static str]) -> Service {
    Service::new(name).base_url(url).key_variables(key_variables)
}

const fn local(name: &'static str, url: &'static str, key_variables: &'static [&'static str]) -> Service {
    Service { needs_key: false, ..hosted(name, url, key_variables) }
}

pub const COMPATIBLE: Chat = Chat {
    service: Service { self_hosted: true, header_variables: &[], ..openai::SERVICE },
    dialect: Dialect::LlamaCpp,
    mode: Mode::Native,
    output: Output::SchemaWithout(&[]),
    shows_schema: false,
    max_tokens_key: "max_tokens",
    fields: &["stream_options", "parallel_tool_calls", "strict"],
    checks_strict: true,
    must_call: "required",
    echo: Echo::AllBut(&["channel", "executed_tools", "annotations"]),
    beside_calls: None,
    takes_id: |_| true,
    after_results: None,
    images: Media::Url,
    pdfs: Media::Url,
    document_url: false,
};

const NAMED: Chat = Chat { echo: Echo::Only(&[]), pdfs: Media::None, ..COMPATIBLE };

pub const OPENAI: Chat = Chat {
    service: openai::SERVICE,
    dialect: Dialect::OpenAi,
    shows_schema: true,
    max_tokens_key: "max_completion_tokens",
    fields: &["store", "stream_options", "parallel_tool_calls", "strict"],
    echo: Echo::Only(&["refusal"]),
    takes_id: |id| id.len() <= 40,
    pdfs: Media::Bytes,
    ..NAMED
};

pub const OPENROUTER: Chat = Chat {
    service: hosted("openrouter", "https://openrouter.ai/api/v1", &["OPENROUTER_API_KEY"]),
    // The schema is passed on, so it must suit both OpenAI and Anthropic.
    dialect: Dialect::OpenAi,
    output: Output::SchemaWithout(&[
        "minimum",
        "maximum",
        "exclusiveMinimum",
        "exclusiveMaximum",
        "multipleOf",
        "minItems",
        "maxItems",
    ]),
    fields: &["stream_options", "parallel_tool_calls", "strict", "cache_control"],
    echo: Echo::Only(&["reasoning", "reasoning_details"]),
    pdfs: Media::Url,
    ..NAMED
};

pub const GROQ: Chat = Chat {
    service: hosted("groq", "https://api.groq.com/openai/v1", &["GROQ_API_KEY"]),
    // Only a few of its models take `json_schema`.
    mode: Mode::Tool,
    fields: &["stream_options", "parallel_tool_calls"],
    ..NAMED
};

pub const MISTRAL: Chat = Chat {
    service: hosted("mistral_ai", "https://api.mistral.ai/v1", &["MISTRAL_API_KEY"]),
    fields: &["parallel_tool_calls"],
    must_call: "any",
    // Its thinking is a part of the content.
    echo: Echo::Only(&["content"]),
    takes_id: |id| id.len() == 9 && id.bytes().all(|byte| byte.is_ascii_alphanumeric()),
    after_results: Some("OK"),
    pdfs: Media::Url,
    document_url: true,
    ..NAMED
};

pub const DEEPSEEK: Chat = Chat {
    service: hosted("deepseek", "https://api.deepseek.com", &["DEEPSEEK_API_KEY"]),
    output: Output::Object,
    fields: &["stream_options", "parallel_tool_calls"],
    // It refuses to force a call while it thinks, which it does by default.
    must_call: "auto",
    echo: Echo::Only(&["reasoning_content"]),
    beside_calls: Some("reasoning_content"),
    images: Media::None,
    ..NAMED
};

pub const XAI: Chat = Chat {
    service: hosted("x_ai", "https://api.x.ai/v1", &["XAI_API_KEY"]),
    output: Output::SchemaWithout(&["minLength", "maxLength", "minItems", "maxItems"]),
    max_tokens_key: "max_completion_tokens",
    fields: &["stream_options", "parallel_tool_calls"],
    ..NAMED
};

pub const TOGETHER: Chat =
    Chat { service: hosted("together", "https://api.together.ai/v1", &["TOGETHER_API_KEY"]), fields: &[], ..NAMED };

pub const CEREBRAS: Chat = Chat {
    service: hosted("cerebras", "https://api.cerebras.ai/v1", &["CEREBRAS_API_KEY"]),
    output: Output::SchemaWithout(&["pattern", "format", "minLength", "maxLength", "minItems", "maxItems"]),
    max_tokens_key: "max_completion_tokens",
    fields: &["parallel_tool_calls"],
    echo: Echo::Only(&["reasoning"]),
    images: Media::Bytes,
    ..NAMED
};

pub const OLLAMA: Chat = Chat {
    service: local("ollama", "http://localhost:11434/v1", &["OLLAMA_API_KEY"]),
    fields: &["stream_options"],
    echo: Echo::Only(&["reasoning"]),
    images: Media::Bytes,
    ..NAMED
};

pub const VLLM: Chat = Chat {
    service: local("vllm", "http://localhost:8000/v1", &["VLLM_API_KEY"]),
    // Many of its parsers enforce a tool's schema only with `strict`.
    checks_strict: false,
    echo: Echo::Only(&["reasoning", "reasoning_content"]),
    ..NAMED
};

pub const LLAMA_CPP: Chat = Chat {
    service: local("llama.cpp", "http://localhost:8080/v1", &["LLAMA_API_KEY"]),
    fields: &["stream_options", "parallel_tool_calls"],
    echo: Echo::Only(&["reasoning_content"]),
    ..NAMED
};

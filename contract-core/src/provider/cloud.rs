//! Clouds that serve another provider's format, at their own address and with their own credentials.

use std::sync::Arc;

#[cfg(feature = "sse")]
use super::format::StreamDecoder;
use super::format::{Body, Format, Plan, Service, Variable};
use super::{Dialect, Mode, Provider, ProviderError};
use crate::model::Reply;

pub struct Cloud {
    format: Arc<dyn Format>,
    service: Service,
    path: fn(&dyn Format, &str, bool) -> String,
}

/// Azure OpenAI's v1 API, which needs no `api-version`. The model is the name of a deployment.
pub fn azure() -> Cloud {
    let service = Service::new("azure.ai.openai")
        .base_url_variable("AZURE_OPENAI_ENDPOINT")
        .key_variables(&["AZURE_OPENAI_API_KEY"])
        .key_header("api-key", "");
    Cloud {
        format: Provider::OpenAi.format(),
        service: Service { base_path: Some(|_| Ok("/openai/v1".to_owned())), ..service },
        path: |format, model, stream| format.path(model, stream),
    }
}

pub fn vertex() -> Cloud {
    let service = Service::new("gcp.vertex_ai")
        .base_url_from(vertex_host)
        .base_url_variable("GOOGLE_VERTEX_BASE_URL")
        .key_variables(&["GOOGLE_API_KEY"])
        .key_header("x-goog-api-key", "");
    Cloud {
        format: Provider::Gemini.format(),
        service: Service { base_path: Some(vertex_project), ..service },
        path: |format, model, stream| {
            let model = model.strip_prefix("publishers/google/").or(model.strip_prefix("google/")).unwrap_or(model);
            format.path(model, stream).replacen("/v1beta", "/publishers/google", 1)
        },
    }
}

/// The location has no default, as it decides where the data goes.
fn vertex_host(variable: Variable) -> Result<String, ProviderError> {
    Ok(match &*variable(&["GOOGLE_CLOUD_LOCATION"])? {
        "global" => "https://aiplatform.googleapis.com".to_owned(),
        regions @ ("us" | "eu") => format!("https://aiplatform.{regions}.rep.googleapis.com"),
        region => format!("https://{region}-aiplatform.googleapis.com"),
    })
}

fn vertex_project(variable: Variable) -> Result<String, ProviderError> {
    let (project, location) = (variable(&["GOOGLE_CLOUD_PROJECT"])?, variable(&["GOOGLE_CLOUD_LOCATION"])?);
    Ok(format!("/v1beta1/projects/{project}/locations/{location}"))
}

// A method that fell back on its default would lose what the format says.
#[warn(clippy::missing_trait_methods)]
impl Format for Cloud {
    fn name(&self) -> &'static str {
        self.format.name()
    }

    fn dialect(&self) -> Dialect {
        self.format.dialect()
    }

    fn mode(&self) -> Mode {
        self.format.mode()
    }

    fn path(&self, model: &str, stream: bool) -> String {
        (self.path)(&*self.format, model, stream)
    }

    fn body(&self, plan: Plan<'_>) -> Result<Body, ProviderError> {
        self.format.body(plan)
    }

    fn reply(&self, body: &str) -> Result<Reply, ProviderError> {
        self.format.reply(body)
    }

    fn error(&self, status: u16, body: &[u8]) -> ProviderError {
        self.format.error(status, body)
    }

    #[cfg(feature = "sse")]
    fn stream_decoder(&self) -> Option<Box<dyn StreamDecoder>> {
        self.format.stream_decoder()
    }

    fn headers(&self) -> &'static [(&'static str, &'static str)] {
        self.format.headers()
    }

    fn service(&self) -> Service {
        self.service
    }

    fn shows_schema(&self) -> bool {
        self.format.shows_schema()
    }
}

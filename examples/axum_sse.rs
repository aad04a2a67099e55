//! An axum handler that forwards each item of a list as a server-sent event, as soon as the item is
//! complete and checked. A browser that leaves ends the generation too.
//!
//! ```sh
//! OPENAI_BASE_URL=http://127.0.0.1:8080/v1 cargo run --features frameworks --example axum_sse -- smollm2
//! curl -N -d 'How do I boil an egg?' http://127.0.0.1:3000/steps
//! ```

use axum::Router;
use axum::extract::State;
use axum::response::sse::{self, Sse};
use axum::routing::post;
use contract_core::Contract;
use contract_core::exchange::BoxError;
use contract_core::http::Client;
use contract_core::provider::Provider;
use contract_core::stream::{Event, Items};
use futures_util::{Stream, StreamExt};
use serde_json::json;

/// Answer as a short list of steps.
#[derive(Debug, Contract)]
#[contract(partial)]
struct Steps {
    #[contract(length(min = 1, max = 8), inner(non_empty))]
    steps: Vec<String>,
}

async fn steps(
    State(client): State<Client>,
    question: String,
) -> Sse<impl Stream<Item = Result<sse::Event, axum::Error>>> {
    let events =
        Steps::request(question).max_tokens(1024).stream_async(client, Items::of(|view: PartialSteps| view.steps));
    Sse::new(events.map(|event| {
        // As JSON, so that the model's text cannot start an event of its own.
        let (name, data) = match event {
            Event::Progress(step) => ("step", json!({ "index": step.index(), "text": step.get() })),
            Event::Restart(_) => ("restart", json!({})),
            Event::Accepted(accepted) => ("accepted", json!({ "steps": accepted.value.steps })),
            Event::Refused(refusal) => ("refused", json!({ "trace_id": refusal.evidence().trace_id() })),
            Event::Failed(_) => ("failed", json!({})),
        };
        sse::Event::default().event(name).json_data(data)
    }))
}

fn app(client: Client) -> Router {
    Router::new().route("/steps", post(steps)).with_state(client)
}

#[tokio::main]
async fn main() -> Result<(), BoxError> {
    let model = std::env::args().nth(1).ok_or("usage: axum_sse MODEL")?;
    let client = Client::from_env(Provider::OpenAiCompatible, model)?;
    Ok(axum::serve(tokio::net::TcpListener::bind("127.0.0.1:3000").await?, app(client)).await?)
}

#[tokio::test]
async fn a_step_is_forwarded_while_the_model_is_still_writing() {
    use std::sync::Arc;

    use contract_core::provider::Wire;
    use tokio::sync::Notify;

    async fn serve(app: Router) -> String {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, app).into_future());
        url
    }

    // The model holds back the end of its reply until the first step has reached the browser.
    let go_on = Arc::new(Notify::new());
    let model = async |State(go_on): State<Arc<Notify>>| {
        let chunk = |text: &str, reason: Option<&str>| {
            sse::Event::default()
                .json_data(json!({ "choices": [{ "delta": { "content": text }, "finish_reason": reason }] }))
        };
        let rest = async move {
            go_on.notified().await;
            chunk(r#"t"]}"#, Some("stop"))
        };
        Sse::new(
            futures_util::stream::iter([chunk(r#"{"steps": ["Boil\n\nevent: x", "Wai"#, None)])
                .chain(futures_util::stream::once(rest)),
        )
    };
    let model = serve(Router::new().route("/chat/completions", post(model)).with_state(Arc::clone(&go_on))).await;
    let client = Client::builder(Wire::new(Provider::OpenAiCompatible, "mock")).base_url(model).build().unwrap();
    let url = serve(app(client)).await + "/steps";

    let mut response = reqwest::Client::new().post(url).body("How do I boil an egg?").send().await.unwrap();
    let first = response.chunk().await.unwrap().unwrap();
    assert_eq!(first, "event: step\ndata: {\"index\":0,\"text\":\"Boil\\n\\nevent: x\"}\n\n");
    go_on.notify_one();
    let rest = response.text().await.unwrap();
    assert!(rest.starts_with("event: step\ndata: {\"index\":1,\"text\":\"Wait\"}\n\nevent: accepted\n"), "{rest}");
}

//! A call through `async-openai`: it does the HTTP, and a `Wire` writes and reads the bodies.
//!
//! ```sh
//! OPENAI_BASE_URL=http://127.0.0.1:8080/v1 cargo run --features frameworks --example async_openai -- \
//!     smollm2 "I was charged twice. Please tell Priya."
//! ```

use async_openai::Client;
use async_openai::config::OpenAIConfig;
use contract_core::exchange::BoxError;
use contract_core::provider::{Provider, Wire};
use contract_core::{Accepted, Contract, Error, Reply, Request};
use contract_examples::{Desk, Ticket};
use serde_json::value::RawValue;

/// Both bodies stay raw text, so that nothing is reordered, rounded or dropped on the way.
async fn call(client: &Client<OpenAIConfig>, wire: &Wire, request: Request) -> Result<Reply, BoxError> {
    let body = RawValue::from_string(wire.encode(&request)?)?;
    let response: Box<RawValue> = client.chat().create_byot(body).await?;
    Ok(wire.decode(&request, 200, response.get().as_bytes())?)
}

async fn extract(client: &Client<OpenAIConfig>, model: &str, message: &str) -> Result<Accepted<Ticket>, Error> {
    let (wire, desk) = (Wire::new(Provider::OpenAiChat, model), Desk::new(message));
    Ticket::request(message).context(&desk).max_tokens(1024).run_async(|request| call(client, &wire, request)).await
}

#[tokio::main]
async fn main() -> Result<(), BoxError> {
    let [_, model, message] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: async_openai MODEL MESSAGE".into());
    };
    println!("{:#?}", extract(&Client::new(), model, message).await?.value);
    Ok(())
}

#[tokio::test]
async fn a_bad_reply_is_repaired_through_the_other_client() {
    use axum::{Json, Router, routing::post};
    use serde_json::{Value, json};

    // It gets the urgency right only once it has been told what was wrong.
    async fn model(Json(body): Json<Value>) -> Json<Value> {
        assert_eq!(body["response_format"]["json_schema"]["name"], "save_ticket");
        let urgency = if body["messages"].to_string().contains("from 1 to 5, found 9") { 4 } else { 9 };
        let ticket = json!({ "category": "billing", "urgency": urgency, "owner": "priya", "quote": "charged twice" });
        let message = json!({ "role": "assistant", "content": ticket.to_string() });
        Json(json!({ "choices": [{ "message": message, "finish_reason": "stop" }] }))
    }

    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let config =
        OpenAIConfig::new().with_api_key("unused").with_api_base(format!("http://{}", listener.local_addr().unwrap()));
    tokio::spawn(axum::serve(listener, Router::new().route("/chat/completions", post(model))).into_future());

    let accepted = extract(&Client::with_config(config), "mock", "I was charged twice. Tell Priya.").await.unwrap();
    assert_eq!((accepted.value.urgency, accepted.evidence.attempts().len()), (4, 2));
}

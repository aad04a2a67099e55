//! A call through `genai`: it picks the provider and speaks to it, and the contract gives the schema, the prompt,
//! the check and the repair.
//!
//! ```sh
//! cargo run --features frameworks --example genai -- MODEL "I was charged twice. Please tell Priya."
//! ```

use contract_core::exchange::BoxError;
use contract_core::{Accepted, Contract, Error, Message, Reply, Request, Usage};
use contract_examples::{Desk, Ticket};
use genai::chat::{ChatMessage, ChatOptions, ChatRequest, JsonSpec};
use genai::{Client, ModelSpec};

/// Translates one request of text messages, and its reply.
async fn call(client: &Client, model: ModelSpec, request: Request) -> Result<Reply, BoxError> {
    let messages = request.messages().iter().map(|message| match message {
        Message::Assistant(turn) => ChatMessage::assistant(turn.text()),
        _ => ChatMessage::user(message.text().into_owned()),
    });
    let chat = ChatRequest::new(messages.collect()).with_system(request.system());
    let schema = request.schema().ok_or("this client asks for one value, not for tools")?;
    let mut options = ChatOptions::default().with_response_format(JsonSpec::new("answer", schema.clone()));
    options.max_tokens = request.max_tokens();

    let response = client.exec_chat(model, chat, Some(&options)).await?;
    // The provider's own word. Without one, the reply is refused: it may have been cut off.
    let stop = response.stop_reason.as_ref().map_or("", |stop| stop.raw()).to_owned();
    let tokens = |count: Option<i32>| count.and_then(|count| count.try_into().ok()).unwrap_or(0);
    let usage = Usage::new(tokens(response.usage.prompt_tokens), tokens(response.usage.completion_tokens));
    Ok(Reply::new(response.texts().concat(), stop).with_usage(usage))
}

async fn extract(client: &Client, model: ModelSpec, message: &str) -> Result<Accepted<Ticket>, Error> {
    let desk = Desk::new(message);
    let ask = Ticket::request(message).context(&desk).max_tokens(1024);
    ask.run_async(|request| call(client, model.clone(), request)).await
}

#[tokio::main]
async fn main() -> Result<(), BoxError> {
    let [_, model, message] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: genai MODEL MESSAGE".into());
    };
    println!("{:#?}", extract(&Client::new()?, model.into(), message).await?.value);
    Ok(())
}

#[cfg(test)]
mod tests {
    use axum::{Json, Router, routing::post};
    use genai::adapter::AdapterKind;
    use genai::resolver::{AuthData, Endpoint};
    use genai::{ModelIden, ServiceTarget};
    use serde_json::{Value, json};

    use super::*;

    /// Asks a loopback server that gets the urgency right only once it has been told what was wrong.
    async fn ask_server(stop: Option<&'static str>) -> Result<Accepted<Ticket>, Error> {
        let model = move |Json(body): Json<Value>| async move {
            assert!(body["response_format"]["json_schema"]["schema"]["properties"]["urgency"].is_object());
            let urgency = if body["messages"].to_string().contains("from 1 to 5, found 9") { 4 } else { 9 };
            let ticket =
                json!({ "category": "billing", "urgency": urgency, "owner": "priya", "quote": "charged twice" });
            Json(json!({
                "choices": [{ "message": { "role": "assistant", "content": ticket.to_string() }, "finish_reason": stop }],
                "usage": { "prompt_tokens": 100, "completion_tokens": 20 },
            }))
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let target = ServiceTarget {
            endpoint: Endpoint::from_owned(format!("http://{}/", listener.local_addr().unwrap())),
            auth: AuthData::from_single("unused"),
            model: ModelIden::new(AdapterKind::OpenAI, "mock"),
        };
        tokio::spawn(axum::serve(listener, Router::new().route("/chat/completions", post(model))).into_future());
        let client = Client::builder().with_reqwest(reqwest::Client::builder().no_proxy().build().unwrap());
        extract(&client.build().unwrap(), target.into(), "I was charged twice. Tell Priya.").await
    }

    #[tokio::test]
    async fn a_bad_reply_is_repaired_through_genai() {
        let Accepted { value, evidence, .. } = ask_server(Some("stop")).await.unwrap();
        assert_eq!((value.urgency, evidence.attempts().len(), evidence.usage()), (4, 2, Usage::new(200, 40)));
    }

    #[tokio::test]
    async fn a_reply_that_may_be_cut_off_is_refused() {
        for stop in [Some("length"), None] {
            let Err(Error::Refused(refusal)) = ask_server(stop).await else { panic!("not refused: {stop:?}") };
            assert_eq!(refusal.evidence().attempts()[0].stop().as_str(), stop.unwrap_or_default());
        }
    }
}

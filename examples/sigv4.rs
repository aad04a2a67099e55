//! Signs each try with `aws-sigv4`, for the Chat Completions endpoint of Amazon Bedrock.
//!
//! ```sh
//! AWS_REGION=us-west-2 AWS_ACCESS_KEY_ID=... AWS_SECRET_ACCESS_KEY=... \
//!     cargo run --features frameworks --example sigv4 -- MODEL "I was charged twice. Please tell Priya."
//! ```

use std::env::var;
use std::time::SystemTime;

use aws_credential_types::Credentials;
use aws_sigv4::http_request::{SignableBody, SignableRequest, SigningSettings, sign};
use aws_sigv4::sign::v4::SigningParams;
use contract_core::Contract;
use contract_core::exchange::BoxError;
use contract_core::http::{Builder, Client, Outgoing};
use contract_core::provider::{Provider, Wire};
use contract_examples::{Desk, Ticket};

#[derive(Clone)]
struct Signer {
    credentials: Credentials,
    region: String,
}

impl Signer {
    fn headers(&self, request: SignableRequest<'_>, time: SystemTime) -> Result<Vec<(String, String)>, BoxError> {
        let identity = self.credentials.clone().into();
        let params = SigningParams::builder().identity(&identity).region(&self.region).name("bedrock").time(time);
        let signed = sign(request, &params.settings(SigningSettings::default()).build()?.into())?;
        Ok(signed.output().headers().map(|(name, value)| (name.to_owned(), value.to_owned())).collect())
    }

    fn client(self, model: &str, base_url: &str, now: fn() -> SystemTime) -> Builder {
        Client::builder(Wire::new(Provider::OpenAiCompatible, model)).base_url(base_url).credentials(
            move |request: Outgoing| {
                let signer = self.clone();
                // Credentials that expire would be awaited here, from their provider.
                async move {
                    let body = SignableBody::Bytes(request.body());
                    let request = SignableRequest::new(request.method(), request.url(), request.headers(), body)?;
                    signer.headers(request, now())
                }
            },
        )
    }
}

fn main() -> Result<(), BoxError> {
    let [_, model, message] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: sigv4 MODEL MESSAGE".into());
    };
    let need = |name| var(name).map_err(|_| format!("set {name}"));
    let (id, secret, region) = (need("AWS_ACCESS_KEY_ID")?, need("AWS_SECRET_ACCESS_KEY")?, need("AWS_REGION")?);
    let url = format!("https://bedrock-runtime.{region}.amazonaws.com/openai/v1");
    let credentials = Credentials::new(id, secret, var("AWS_SESSION_TOKEN").ok(), None, "environment");
    let client = Signer { credentials, region }.client(model, &url, SystemTime::now).build()?;
    println!("{:#?}", Ticket::request(message).context(&Desk::new(message)).run(&client)?.value);
    Ok(())
}

#[tokio::test]
async fn the_signature_fits_what_the_server_receives() {
    use axum::http::{HeaderMap, Uri};
    use axum::{Json, Router, routing::post};
    use serde_json::{Value, json};

    fn signer() -> Signer {
        let credentials = Credentials::new("test-id", "test-secret", Some("test-session".into()), None, "test");
        Signer { credentials, region: "us-west-2".into() }
    }

    // It signs the request again, as AWS does, and gets the urgency right only in the repair.
    async fn model(uri: Uri, headers: HeaderMap, body: String) -> Json<Value> {
        let header = |name: &str| headers[name].to_str().unwrap();
        let url = format!("http://{}{uri}", header("host"));
        let signed = [("content-type", header("content-type"))].into_iter();
        let request = SignableRequest::new("POST", url, signed, SignableBody::Bytes(body.as_bytes())).unwrap();
        let expected = signer().headers(request, SystemTime::UNIX_EPOCH).unwrap();
        assert_eq!(expected.len(), 3);
        expected.iter().for_each(|(name, value)| assert_eq!(header(name), value));

        let urgency = if body.contains("from 1 to 5, found 9") { 4 } else { 9 };
        let ticket = json!({ "category": "billing", "urgency": urgency, "owner": "priya", "quote": "charged twice" });
        Json(json!({ "choices": [{ "message": { "content": ticket.to_string() }, "finish_reason": "stop" }] }))
    }

    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, Router::new().route("/chat/completions", post(model))).into_future());

    let client = signer().client("mock", &url, || SystemTime::UNIX_EPOCH).build().unwrap();
    let message = "I was charged twice. Tell Priya.";
    let accepted = Ticket::request(message).context(&Desk::new(message)).run_async(&client).await.unwrap();
    assert_eq!((accepted.value.urgency, accepted.evidence.attempts().len()), (4, 2));
}

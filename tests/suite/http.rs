//! The built-in client, against a server on loopback.

mod credentials;
mod environment;
mod retries;
mod sizes;

use std::time::Duration;

use contract_core::exchange::{AsyncModel, Model};
use contract_core::http::Client;
use contract_core::provider::{ErrorKind, Provider, ProviderError, Wire};
use contract_core::stream::{AsyncStreamModel, Event, StreamModel, Text};
use contract_core::{Contract, Error, Reply, Script};
use futures_util::{FutureExt, StreamExt};

use crate::loopback::{KEY, Server, Step, respond};
use crate::samples::{self, Sampled, file, request};
use crate::support::assert_has;

fn chat() -> Wire {
    Wire::new(Provider::OpenAiChat, "model")
}

fn good() -> Step {
    respond(200, file("openai-chat/clean-text.json"))
}

fn with_header(status: u16, header: &str) -> Step {
    Step::Respond(status, format!("{header}\r\n"), b"{}".to_vec())
}

fn call(mut client: &Client) -> Result<Reply, ProviderError> {
    client.call(&request()).map_err(|error| *error.downcast().unwrap())
}

fn is_child() -> bool {
    std::env::var_os("CONTRACT_TEST_CHILD").is_some()
}

/// Runs the current test again, alone in a process that has only these variables.
fn in_child(variables: &[(&str, &str)]) {
    let mut child = std::process::Command::new(std::env::current_exe().unwrap());
    child.args(["--exact", std::thread::current().name().unwrap()]);
    child.env_clear().env("CONTRACT_TEST_CHILD", "1").envs(variables.iter().copied());
    assert_has(&String::from_utf8_lossy(&child.output().unwrap().stdout), "ok. 1 passed");
}

/// How a call ends on a server that plays `steps`, and how many requests it took.
fn play(steps: impl IntoIterator<Item = Step>) -> (Result<Reply, ProviderError>, usize) {
    let server = Server::start(steps);
    (call(&server.client(chat()).build().unwrap()), server.requests().len())
}

#[tokio::test]
async fn every_sample_reads_as_expected_blocking_and_async() {
    for sample in samples::all() {
        let server = Server::start(vec![respond(sample.http_status, file(&sample.file)); 2]);
        let mut client = server.client(sample.wire()).retries(0).build().unwrap();
        if sample.is_stream() {
            sample.assert_streamed(client.stream(&request()));
            sample.assert_streamed(client.stream_async(request()).collect::<Vec<_>>().await);
        } else {
            sample.assert_read(call(&client));
            sample.assert_read(client.call_async(request()).await);
        }
    }
}

#[test]
fn each_provider_gets_its_path_and_its_headers() {
    let expected = [
        (Provider::Anthropic, "POST /gateway/v1/messages?v=1 ", "anthropic-version: 2026-10-21"),
        (Provider::OpenAi, "POST /gateway/responses?v=1 ", "authorization: Bearer sk-very-secret-key\r"),
        (Provider::OpenAiCompatible, "POST /gateway/chat/completions?v=1 ", "content-type: application/json"),
        (
            Provider::Gemini,
            "POST /gateway/v1beta/models/model:generateContent?v=1 ",
            "x-goog-api-key: sk-very-secret-key\r",
        ),
    ];
    for (provider, line, header) in expected {
        let server = Server::start([respond(400, "{}")]);
        let client = server.client(Wire::new(provider, "model")).base_url(format!("{}/gateway/?v=1", server.url));
        call(&client.api_key(format!("{KEY}\r\n")).build().unwrap()).unwrap_err();
        assert!(server.requests()[0].starts_with(line), "{}", server.requests()[0]);
        assert_has(&server.requests()[0], header);
    }
}

#[test]
fn errors_that_may_pass_are_tried_again() {
    let html = respond(502, "<html>\n<h1>Bad Gateway</h1></html>");
    for step in
        [respond(429, "{}"), respond(529, file("anthropic/error.json")), html, Step::Drop, Step::Cut(b"{".to_vec())]
    {
        let (reply, requests) = play([step.clone(), step, good()]);
        assert_eq!((reply.is_ok(), requests), (true, 3));
    }
}

#[test]
fn the_last_error_is_passed_on() {
    let cases = [
        (respond(429, "{}"), ErrorKind::RateLimit, "HTTP 429"),
        (respond(529, file("anthropic/error.json")), ErrorKind::Server, "HTTP 529: Overloaded"),
        (respond(502, "<html>\n<h1>Bad Gateway</h1>"), ErrorKind::Server, r"HTTP 502: <html>\n<h1>Bad Gateway"),
        (Step::Drop, ErrorKind::Connection, "error sending request"),
    ];
    for (step, kind, text) in cases {
        let (error, requests) = play([step.clone(), step.clone(), step, good()]);
        let error = error.unwrap_err();
        assert_eq!((error.kind(), requests), (kind, 3));
        assert_has(&error.to_string(), text);
    }
}

#[test]
fn errors_that_waiting_does_not_cure_are_not_tried_again() {
    let spent = r#"{"error":{"type":"rate_limit_error","message":"Spent.","details":{"error_code":"enforced_spend_limit_reached"}}}"#;
    let cases = [
        (respond(429, file("openai-chat/error.json")), ErrorKind::Billing),
        (Step::Respond(429, "x-should-retry: true\r\n".into(), spent.into()), ErrorKind::Billing),
        (respond(402, "{}"), ErrorKind::Billing),
        (respond(401, "{}"), ErrorKind::Auth),
        (respond(400, r#"[{"error":{"details":[{"reason":"API_KEY_INVALID"}]}}]"#), ErrorKind::Auth),
        (respond(404, r#"{"error":"no such model"}"#), ErrorKind::BadRequest),
        (respond(200, "<html>Sign in</html>"), ErrorKind::Unreadable),
        (with_header(503, "x-should-retry: false"), ErrorKind::Server),
    ];
    for (step, kind) in cases {
        let (error, requests) = play([step, good()]);
        assert_eq!((error.unwrap_err().kind(), requests), (kind, 1));
    }
}

#[test]
fn retry_after_takes_the_place_of_the_backoff() {
    // Were the backoff used, this would wait for a day.
    for header in
        ["retry-after: 0", "retry-after-ms: 5\r\nretry-after: 9999", "retry-after: Wed, 21 Oct 2015 07:28:00 GMT"]
    {
        let server = Server::start([with_header(429, header), good()]);
        assert!(call(&server.client(chat()).backoff(Duration::from_secs(86_400)).build().unwrap()).is_ok());
    }
}

#[test]
fn a_very_long_wait_is_left_to_the_caller() {
    let (error, requests) = play([with_header(429, "retry-after: 3600"), good()]);
    assert_eq!((error.unwrap_err().retry_after(), requests), (Some(Duration::from_secs(3600)), 1));
    assert_eq!(play([with_header(429, "retry-after: 1e400"), good()]).1, 1);
    let gemini = Wire::new(Provider::Gemini, "model").decode(&request(), 429, &file("gemini/error.json"));
    assert_eq!(gemini.unwrap_err().retry_after(), Some(Duration::from_secs(17)));
}

#[test]
fn retries_do_not_use_up_the_repair() {
    let bad = respond(200, file("openai-chat/truncated.json"));
    let server = Server::start([Step::Drop, respond(429, "{}"), bad, respond(500, "{}"), good()]);
    let accepted = Sampled::request("Review it.").run(server.client(chat()).build().unwrap()).unwrap();
    assert_eq!((accepted.evidence.attempts().len(), accepted.evidence.usage().output), (2, 32));
}

#[test]
fn a_silent_server_is_a_timeout() {
    let server = Server::start([Step::Stall(Vec::new()), Step::Stall(b": ping\n\n".to_vec())]);
    let mut client = server.client(chat()).timeout(Duration::from_millis(200)).retries(0).build().unwrap();
    assert_eq!(call(&client).unwrap_err().kind(), ErrorKind::Timeout);
    assert_eq!(client.stream(&request()).last().unwrap().unwrap_err().kind(), ErrorKind::Timeout);
}

#[test]
fn a_response_over_the_limit_is_refused() {
    let server = Server::start([good(), respond(200, file("openai-chat/stream-text.sse"))]);
    let mut client = server.client(chat()).response_bytes(100).build().unwrap();
    assert_has(&call(&client).unwrap_err().to_string(), "size limit");
    assert_has(&client.stream(&request()).last().unwrap().unwrap_err().to_string(), "size limit");
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Server::start([good()]);
    let (error, _) = play([with_header(307, &format!("location: {}/chat/completions", elsewhere.url))]);
    assert_has(&error.unwrap_err().to_string(), "never followed");
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn the_key_is_in_no_debug_and_no_error() {
    let echo = format!(r#"{{"error":{{"message":"Incorrect key {KEY}"}}}}"#);
    let server = Server::start([respond(401, &*echo), respond(200, &*echo), respond(200, format!("data: {echo}\n\n"))]);
    let builder = server.client(chat().option("api_key", KEY));
    let mut client = builder.clone().build().unwrap();
    let errors = [
        call(&client).unwrap_err(),
        call(&client).unwrap_err(),
        client.stream(&request()).last().unwrap().unwrap_err(),
    ];
    errors.iter().for_each(|error| assert_has(&error.to_string(), "Incorrect key [secret]"));
    let unfit = builder.clone().api_key(format!("{KEY}\nx")).build().unwrap_err();
    assert!(!format!("{builder:?} {client:?} {errors:?} {unfit:?}").contains(KEY));
}

#[test]
fn wrong_settings_are_named_before_anything_is_sent() {
    let error = |builder: contract_core::http::Builder| builder.build().unwrap_err().to_string();
    assert_has(&error(Client::builder(Wire::new(Provider::Gemini, "model"))), "set GOOGLE_API_KEY or GEMINI_API_KEY");
    assert_has(&error(Client::builder(Wire::new(Provider::OpenAiCompatible, "model"))), "set OPENAI_BASE_URL");
    assert_has(&error(Client::builder(chat()).base_url("localhost:8080")), "not an http or https URL");
}

#[test]
fn a_404_points_at_the_base_url() {
    assert_has(&play([respond(404, "File Not Found")]).0.unwrap_err().to_string(), "the base URL, which ends in /v1");
}

#[test]
fn a_contract_that_the_provider_cannot_take_sends_nothing() {
    let server = Server::start([good()]);
    let result =
        std::collections::BTreeMap::<String, u8>::request("Count.").run(server.client(chat()).build().unwrap());
    let Err(Error::Model(failure)) = result else { panic!("not an error of the model") };
    assert_has(&failure.to_string(), "is a map; make it a list of pairs");
    assert!(server.requests().is_empty());
}

#[test]
fn the_async_client_without_tokio_is_an_error() {
    let server = Server::start([good()]);
    let error = server.client(chat()).build().unwrap().call_async(request()).now_or_never().unwrap().unwrap_err();
    assert_has(&error.to_string(), "needs a Tokio runtime");
}

#[test]
fn an_abort_closes_the_connection_and_is_repaired() {
    let prose = br#"data: {"choices":[{"delta":{"content":"Sure"}}]}

"#;
    // The server goes on to the second request only once the client has hung up on the first.
    let server = Server::start([Step::Stall(prose.to_vec()), respond(200, file("openai-chat/stream-text.sse"))]);
    let client = server.client(chat()).build().unwrap();
    let Some(Event::Accepted(accepted)) = Sampled::request("Review it.").stream(&client, Text::new()).last() else {
        panic!()
    };
    assert_eq!(accepted.evidence.attempts()[0].raw(), "Sure");
    assert_has(&server.requests()[1], "the reply is prose");
    server.join();
}

#[test]
fn a_credential_in_a_header_or_the_url_is_struck_too() {
    let server = Server::start([respond(401, "token-one, token two, token%20two, token-three")]);
    let url = format!("{}/?key=token%20two&v=1", server.url.replace("//", "//token-three@"));
    let client = server.client(Wire::new(Provider::Gemini, "model"));
    let client = client.base_url(url).header("x-gateway", "Bearer token-one").build().unwrap();
    assert_eq!(call(&client).unwrap_err().to_string(), "HTTP 401: [secret], [secret], [secret], [secret]");
}

#[test]
fn a_key_is_struck_as_a_user_or_after_any_scheme() {
    let server = Server::start([respond(401, "key-of-the-user, key-of-the-gateway")]);
    let client = server.client(Wire::new(Provider::Gemini, "model"));
    let client = client.base_url(server.url.replace("//", "//key-of-the-user:x@"));
    let client = client.header("x-gateway", "Token key-of-the-gateway").build().unwrap();
    assert_eq!(call(&client).unwrap_err().to_string(), "HTTP 401: [secret], [secret]");
}

#[test]
fn a_key_is_struck_in_any_spelling_and_an_ordinary_value_is_not() {
    let echo = r"sk-a/b+c sk-a\/b\u002Bc sk-a%2Fb%2bc; the beta fast-mode is not in version 2026-10";
    let server = Server::start([respond(401, echo)]);
    let client = server.client(chat()).base_url(format!("{}?api-version=2026-10", server.url));
    let error = call(&client.api_key("sk-a/b+c").header("x-beta", "fast-mode").build().unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "HTTP 401: [secret] [secret] [secret]; the beta fast-mode is not in version 2026-10");
}

#[test]
fn a_password_in_the_url_is_a_secret_and_never_displaces_the_key() {
    let server = Server::start([respond(401, "no user has Basic dXNlcjpwQHNz or p@ss")]);
    let with_password = |wire| server.client(wire).base_url(server.url.replace("//", "//user:p%40ss@")).build();
    assert_has(&with_password(chat()).unwrap_err().to_string(), "`authorization` header");

    let error = call(&with_password(Wire::new(Provider::Gemini, "model")).unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "HTTP 401: no user has Basic [secret] or [secret]");
    ["authorization: Basic dXNlcjpwQHNz\r", KEY].iter().for_each(|part| assert_has(&server.requests()[0], part));
}

#[test]
fn the_clients_errors_do_not_repeat_the_prompt() {
    let server = Server::start(vec![respond(422, "Cannot parse Review it."); 2]);
    let mut client = server.client(chat()).build().unwrap();
    let errors = [call(&client).unwrap_err(), client.stream(&request()).last().unwrap().unwrap_err()];
    assert_eq!(errors.map(|error| error.to_string()), ["HTTP 422: Cannot parse [prompt]"; 2]);
}

#[test]
fn a_connection_that_drops_after_the_stop_reason_costs_nothing() {
    let whole = String::from_utf8(file("openai-chat/stream-text.sse")).unwrap();
    let before = |text| Step::Cut(whole[..whole.find(text).unwrap()].into());
    let server = Server::start([before("data: [DONE]"), before("\"stop\"")]);
    let client = server.client(chat()).build().unwrap();
    let last = || Sampled::request("Review it.").stream(&client, Text::new()).last().unwrap();
    assert!(matches!(last(), Event::Accepted(accepted) if accepted.evidence.usage().output > 0));
    assert!(matches!(last(), Event::Failed(_)));
}

#[test]
fn the_tokens_of_a_response_that_failed_and_was_tried_again_are_counted() {
    let failed = r#"{"status":"failed","usage":{"input_tokens":1000,"output_tokens":0}}"#;
    let good = respond(200, file("openai-responses/clean-text.json"));
    let server = Server::start([vec![respond(200, failed); 5], vec![good]].concat());
    let client = server.client(Wire::new(Provider::OpenAi, "model")).build().unwrap();
    let run = || Sampled::request("Review it.").run(&client);
    assert_eq!(run().unwrap_err().evidence().unwrap().usage().input, 3000);
    assert_eq!(run().unwrap().evidence.usage().input / 1000, 2);
}

#[tokio::test]
async fn a_contract_that_the_fallback_cannot_take_sends_nothing() {
    let (server, first) = (Server::start([]), Script::new());
    let client = server.client(chat()).build().unwrap();
    let ask = || std::collections::BTreeMap::<String, u8>::request("Count.").fallback(&client);
    let failed = |event| if let Some(Event::Failed(error)) = event { error } else { panic!("{event:?}") };
    let errors = [
        ask().run(&first).unwrap_err(),
        ask().run_async(&first).await.unwrap_err(),
        failed(ask().stream(&first, Text::new()).next()),
        failed(ask().stream_async(&first, Text::new()).next().await),
    ];
    errors.iter().for_each(|error| assert_has(&format!("{error:?}"), "is a map"));
    assert!(first.requests().is_empty());
}

#[test]
fn one_client_serves_runtimes_that_are_idle_or_gone() {
    // The server takes one connection, so each call must use the first one's.
    let server = Server::start([Step::KeepAlive(file("openai-chat/clean-text.json"))]);
    let client = server.client(chat()).timeout(Duration::from_secs(20)).retries(0).build().unwrap();
    let used_runtime = || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(async {
            (&client).call_async(request()).await.unwrap();
            // The connection goes back to the pool.
            tokio::time::sleep(Duration::from_millis(50)).await;
        });
        runtime
    };
    drop([used_runtime(), used_runtime()]);
    used_runtime();
    assert!(call(&client).is_ok());
}

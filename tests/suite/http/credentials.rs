//! The hook for credentials, a client of the user's, and the clouds that need them.

use std::sync::atomic::{AtomicUsize, Ordering};

use contract_core::http::{Client, reqwest};
use contract_core::provider::{ErrorKind, Provider, Wire};
use contract_core::stream::StreamModel;

use super::{call, chat, good, in_child, is_child};
use crate::loopback::{KEY, Server, respond};
use crate::samples::{file, request};
use crate::support::assert_has;

#[test]
fn the_hook_sees_each_try_as_it_is_sent() {
    let (server, tries) = (Server::start([respond(500, "{}"), good()]), AtomicUsize::new(0));
    let client = server.client(chat()).credentials(move |request| {
        let count = tries.fetch_add(1, Ordering::Relaxed);
        async move {
            let (_, kind) = request.headers().find(|(name, _)| *name == "content-type").unwrap();
            let seen = format!("{} {} {kind} {}", request.method(), request.url(), request.body().len());
            Ok([("Authorization", format!("Bearer token-{count}")), ("x-seen", seen)])
        }
    });
    call(&client.build().unwrap()).unwrap();
    assert_eq!(server.requests().len(), 2);
    for (count, sent) in server.requests().iter().enumerate() {
        let length = sent.split_once("\r\n\r\n").unwrap().1.len();
        assert_has(sent, &format!("x-seen: POST {}/chat/completions application/json {length}\r", server.url));
        assert_has(sent, &format!("authorization: Bearer token-{count}\r"));
        assert!(!sent.contains(KEY));
    }
}

#[test]
fn what_the_hook_adds_is_secret() {
    let echo = r#"{"error":{"message":"Bad: f00dfeed and a-stamp"}}"#;
    let server = Server::start([respond(403, echo), respond(200, format!("data: {echo}\n\n"))]);
    let headers = [("authorization", "HMAC Id=someone, Signature=f00dfeed"), ("x-plain", "a-stamp")];
    let mut client = server.client(chat()).credentials(move |_| async move { Ok(headers) }).build().unwrap();
    for error in [call(&client).unwrap_err(), client.stream(&request()).last().unwrap().unwrap_err()] {
        assert_has(&error.to_string(), "Bad: [secret] and [secret]");
    }
}

#[test]
fn a_hook_that_fails_sends_nothing() {
    let server = Server::start([good()]);
    let failing = server.client(chat()).credentials(|_| async { Err::<[(&str, &str); 0], _>("log in first".into()) });
    let error = call(&failing.build().unwrap()).unwrap_err();
    assert_eq!((error.kind(), &*error.to_string()), (ErrorKind::Auth, "the credentials hook failed: log in first"));
    let unfit = server.client(chat()).credentials(|_| async { Ok([("x-token", "two\nlines")]) });
    assert_has(&call(&unfit.build().unwrap()).unwrap_err().to_string(), "the value for `x-token` has characters");
    assert!(server.requests().is_empty());
}

#[test]
fn a_client_of_the_users_carries_its_headers_and_ours() {
    let server = Server::start([good()]);
    let headers = [("x-team".parse().unwrap(), "blue".parse().unwrap())].into_iter().collect();
    let http = reqwest::Client::builder().no_proxy().default_headers(headers).build().unwrap();
    call(&server.client(chat()).http_client(http).build().unwrap()).unwrap();
    ["x-team: blue\r", KEY].iter().for_each(|part| assert_has(&server.requests()[0], part));
}

#[test]
fn the_clouds_get_their_paths_and_their_own_keys() {
    if is_child() {
        for name in ["azure", "vertex"] {
            call(&Client::from_env(name.parse().unwrap(), "model").unwrap()).unwrap();
            let elsewhere = Client::builder(Wire::new(name.parse().unwrap(), "model")).base_url("http://127.0.0.1:1");
            assert_has(&elsewhere.env().build().unwrap_err().to_string(), "goes only to the provider");
        }
        return;
    }
    let server = Server::start(
        ["openai-responses", "gemini"].map(|name| respond(200, file(&format!("{name}/clean-text.json")))),
    );
    in_child(&[
        ("OPENAI_API_KEY", "other-key"),
        ("OPENAI_ORG_ID", "other-org"),
        ("AZURE_OPENAI_ENDPOINT", &format!("{}/", server.url)),
        ("AZURE_OPENAI_API_KEY", "azure-key"),
        ("GOOGLE_VERTEX_BASE_URL", &server.url),
        ("GOOGLE_API_KEY", "google-key"),
        ("GOOGLE_CLOUD_PROJECT", "shop"),
        ("GOOGLE_CLOUD_LOCATION", "eu"),
    ]);
    let [azure, vertex] = &server.requests()[..] else { panic!("not two requests") };
    ["POST /openai/v1/responses ", "\napi-key: azure-key\r"].iter().for_each(|part| assert_has(azure, part));
    assert!(!azure.contains("other-"));
    assert_has(vertex, "POST /v1beta1/projects/shop/locations/eu/publishers/google/models/model:generateContent ");
    assert_has(vertex, "x-goog-api-key: google-key\r");
}

/// The clients are only built.
#[test]
fn a_location_picks_the_host_and_cannot_name_another() {
    if is_child() {
        let built = Client::from_env(Provider::Vertex, "model");
        return assert_has(&format!("{built:?}"), &std::env::var("EXPECTED").unwrap());
    }
    for (location, expected) in [
        ("global", "\"aiplatform.googleapis.com"),
        ("us", "\"aiplatform.us.rep.googleapis.com"),
        ("europe-west4", "\"europe-west4-aiplatform.googleapis.com"),
        ("localhost/", "may hold only letters"),
        ("", "set GOOGLE_CLOUD_LOCATION"),
    ] {
        let fixed = [("GOOGLE_API_KEY", "key"), ("GOOGLE_CLOUD_PROJECT", "shop")];
        in_child(&[fixed, [("GOOGLE_CLOUD_LOCATION", location), ("EXPECTED", expected)]].concat());
    }
}

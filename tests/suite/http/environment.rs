//! What the client takes from environment variables. Each test runs again in a process that has them.

use std::env::var;

use contract_core::http::{Builder, Client};
use contract_core::provider::ErrorKind;

use super::{call, chat, good, in_child, is_child};
use crate::loopback::Server;
use crate::support::assert_has;

#[test]
fn loopback_is_never_proxied() {
    if is_child() {
        let send = |url: &str| call(&Client::builder(chat()).base_url(url).retries(0).build().unwrap());
        for (address, host) in
            [("127.0.0.1", "127.0.0.1"), ("127.0.0.1", "LocalHost"), ("127.8.9.1", "127.8.9.1"), ("[::1]", "[::1]")]
        {
            // Not every machine has the last two.
            let Ok(listener) = std::net::TcpListener::bind(format!("{address}:0")) else { continue };
            let url = format!("http://{host}:{}", listener.local_addr().unwrap().port());
            let server = Server::on(listener, [good()]);
            send(&url).unwrap();
            assert_eq!(server.requests().len(), 1, "{host}");
        }
        return;
    }
    let proxy = Server::start(vec![good(); 4]);
    in_child(&[("HTTP_PROXY", &proxy.url), ("ALL_PROXY", &proxy.url)]);
    assert!(proxy.requests().is_empty());
}

const CREDENTIALS: [(&str, &str); 3] =
    [("OPENAI_API_KEY", "ambient-key"), ("OPENAI_ORG_ID", "ambient-org"), ("OPENAI_PROJECT_ID", "ambient-project")];

#[test]
fn what_code_sets_wins_in_any_order() {
    if !is_child() {
        let unused = Server::start([]);
        in_child(&CREDENTIALS);
        return in_child(&[&CREDENTIALS[..], &[("OPENAI_BASE_URL", &unused.url)]].concat());
    }
    let other = Server::start(vec![good(); 4]);
    let (new, url) = (|| Client::builder(chat()), &other.url);
    for builder in [
        new().base_url(url).api_key("own").env(),
        new().base_url(url).env().api_key("own"),
        new().env().api_key("own").base_url(url),
        new().env().base_url(url).header("Authorization", "Bearer own"),
    ] {
        call(&builder.build().unwrap()).unwrap();
        let request = other.requests().pop().unwrap();
        assert_has(&request, "authorization: Bearer own\r");
        assert!(!request.contains("ambient"), "{request}");
    }
    for error in [new().base_url(url).env(), new().env().base_url(url)].map(|builder| builder.build().unwrap_err()) {
        assert_eq!(error.kind(), ErrorKind::Config);
        assert_has(&error.to_string(), "pass `api_key`");
    }
    // Building sends nothing.
    assert!(new().base_url("https://api.openai.com/v1/").env().build().is_ok());
    assert!(new().base_url("http://api.openai.com/v1").env().build().is_err());
}

#[test]
fn credentials_from_the_environment_go_to_its_url() {
    if is_child() {
        let send = |builder: Builder| call(&builder.env().build().unwrap()).unwrap();
        send(Client::builder(chat()).header("openai-project", "own"));
        send(Client::builder(chat()).header("openai-project", "own").base_url(var("OPENAI_BASE_URL").unwrap() + "/"));
        return;
    }
    let server = Server::start([good(), good()]);
    in_child(&[&CREDENTIALS[..], &[("OPENAI_BASE_URL", &server.url)]].concat());
    assert_eq!(server.requests().len(), 2);
    for request in server.requests() {
        ["Bearer ambient-key", "ambient-org", "openai-project: own"].iter().for_each(|part| assert_has(&request, part));
    }
}

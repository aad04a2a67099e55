//! A recording around the client, against a loopback server.

use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use contract_core::http::Client;
use contract_core::provider::{Provider, Wire};
use contract_core::recording::{Change, Identity};
use contract_core::{Contract, Recording};
use serde_json::json;

use crate::batches::{answer, lines, response, write};
use crate::loopback::{KEY, Server, Step, respond};
use crate::recording::{Rating, changes, file, replies, stars};

fn wire() -> Wire {
    Wire::new(Provider::OpenAiChat, "m")
}

fn says(count: usize) -> Step {
    respond(200, response(Provider::OpenAiChat, &stars(count)).to_string())
}

#[test]
fn the_server_is_part_of_a_clients_identity_and_its_key_is_not() {
    let ((_folder, path), server) = (file(), Server::start([says(4)]));
    let recording = Recording::open(&path).unwrap();
    let client = server.client(wire()).build().unwrap();
    Rating::request("a").run(recording.wrap(&client)).unwrap();

    let same = server.client(wire()).api_key("other").base_url(format!("{}/", server.url)).build().unwrap();
    assert_eq!(Rating::request("a").run(recording.wrap(same)).unwrap().value.stars, 4);
    let moved = server.client(wire()).base_url(format!("{}/v2", server.url)).build().unwrap();
    assert_eq!(changes(Rating::request("a").run(recording.replay(&moved))), [Change::Model]);
    let text = std::fs::read_to_string(&path).unwrap();
    assert!(!text.contains(KEY) && !text.contains("127.0.0.1"));

    // This client is never called.
    let hosted = Client::builder(wire()).api_key(KEY).build().unwrap();
    assert_eq!(format!("{:?}", Identity::from(&hosted)), format!("{:?}", Identity::from(&wire())));
}

#[test]
fn a_batch_and_direct_calls_share_their_replies() {
    let ((folder, path), server) = (file(), Server::start([says(4)]));
    let (recording, client) = (Recording::open(&path).unwrap(), server.client(wire()).build().unwrap());
    let batch = recording.batch(&client, folder.path()).unwrap();
    let direct = Rating::request("a").run(recording.wrap(&client)).unwrap();
    Rating::request("a").run(&batch).unwrap();
    Rating::request("b").run(&batch).unwrap_err();
    let results = [answer(Provider::OpenAiChat, &lines(&batch)[0], &stars(4))];
    assert_eq!(batch.import(write(folder.path(), &results)).unwrap().added, 1);
    assert_eq!(replies(&Rating::request("b").run(recording.wrap(&client)).unwrap()), replies(&direct));
}

const INPUTS: usize = 1000;
const JOB: &str = "CONTRACT_TEST_JOB";

/// The test runs itself as the job, in a process that it can kill.
#[test]
fn a_job_that_is_killed_halfway_sends_only_what_was_unanswered() {
    if let Ok(job) = env::var(JOB) {
        let (url, path): (String, String) = serde_json::from_str(&job).unwrap();
        let client = Client::builder(wire()).base_url(url).retries(0).build().unwrap();
        let model = Recording::open(path).unwrap().wrap(client);
        for input in 0..INPUTS {
            let rating = Rating::request(format!("<{input}>")).run(&model).unwrap().value;
            assert_eq!(usize::from(rating.stars), 1 + input % 5);
        }
        return;
    }
    let answers = |inputs: std::ops::Range<usize>| inputs.map(|input| says(1 + input % 5));
    let steps = answers(0..INPUTS / 2).chain([Step::Stall(Vec::new())]).chain(answers(INPUTS / 2..INPUTS));
    let ((_folder, path), server) = (file(), Server::start(steps));
    let mut job = Command::new(env::current_exe().unwrap());
    job.arg("a_job_that_is_killed_halfway").env(JOB, json!([server.url, path]).to_string()).stdout(Stdio::null());

    let mut first = job.spawn().unwrap();
    while server.requests().len() <= INPUTS / 2 && first.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(20));
    }
    first.kill().unwrap();
    assert!(!first.wait().unwrap().success());
    assert_eq!(Recording::open(&path).unwrap().len(), INPUTS / 2);
    assert!(job.status().unwrap().success());

    let input = |request: &String| request.split(['<', '>']).find_map(|part| part.parse().ok()).unwrap();
    let sent: Vec<usize> = server.requests().iter().map(input).collect();
    assert_eq!(sent, Vec::from_iter((0..=INPUTS / 2).chain(INPUTS / 2..INPUTS)));
}

//! The CPU time of one exchange with an instant model on loopback: build the request, send it, read
//! the response and check it. The server runs in another process, so its time is not counted.
//! A client's own share is what it takes above reqwest alone, which posts the same bytes as contract.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};

use contract_benches::timing::show;
use contract_core::http::Client;
use contract_core::provider::{Provider, Wire};
use contract_core::{Contract, Message};
use rig_core::completion::{CompletionRequest, Message as RigMessage};
use rig_core::providers::openai::OpenAIConfig;
use rstructor::LLMClient;
use rustix::time::{ClockId, clock_gettime};
use serde::{Deserialize, Serialize};
use serde_json::json;

/// Record the ticket.
#[derive(Debug, Contract, Deserialize, Serialize, rstructor::Instructor, schemars::JsonSchema)]
struct Ticket {
    /// What needs to be done.
    #[contract(non_empty)]
    title: String,
    category: Category,
    #[contract(range(min = 1, max = 5))]
    urgency: u8,
    owner: Option<String>,
    tags: Vec<String>,
}

#[derive(Debug, Contract, Deserialize, Serialize, rstructor::Instructor, schemars::JsonSchema)]
enum Category {
    Billing,
    Bug,
    Other,
}

const MESSAGE: &str =
    "I was charged twice in March, and the refund that you promised has not arrived. Please ask Priya.";

const ANSWER: &str = "I am sorry about that. I can see both charges.\nWhich card did you use, and on what day?";

fn serve(stream: TcpStream) -> std::io::Result<()> {
    let ticket = json!({ "title": "Refund the double charge", "category": "Billing", "urgency": 4, "owner": "priya", "tags": ["refund"] });
    let body = json!({
        "id": "1", "object": "chat.completion", "created": 1, "model": "instant",
        "choices": [{ "index": 0, "message": { "role": "assistant", "content": ticket.to_string() }, "finish_reason": "stop" }],
        "usage": { "prompt_tokens": 120, "completion_tokens": 30, "total_tokens": 150 },
    });
    let body = body.to_string();
    let response =
        format!("HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: {}\r\n\r\n{body}", body.len());
    let mut reader = BufReader::new(&stream);
    loop {
        let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let Some(length) = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok()) else {
            return Ok(());
        };
        reader.read_exact(&mut vec![0; length])?;
        (&stream).write_all(response.as_bytes())?;
    }
}

/// Nanoseconds of this process's CPU time, system time included, for one exchange.
async fn cpu_time(exchange: impl AsyncFn() -> u8) -> f64 {
    const CALLS: u32 = 250;
    let now = || {
        Some(clock_gettime(ClockId::ProcessCPUTime)).map_or(0.0, |time| time.tv_sec as f64 * 1e9 + time.tv_nsec as f64)
    };
    let start = now();
    for _ in 0..CALLS {
        assert_eq!(exchange().await, 4);
    }
    (now() - start) / f64::from(CALLS)
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    if std::env::args().nth(1).is_some() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        println!("http://{}", listener.local_addr().unwrap());
        return listener.incoming().flatten().for_each(|stream| drop(std::thread::spawn(|| serve(stream))));
    }
    let mut server =
        Command::new(std::env::current_exe().unwrap()).arg("serve").stdout(Stdio::piped()).spawn().unwrap();
    let url = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();

    let wire = Wire::new(Provider::OpenAiChat, "instant");
    let ours = Client::builder(wire.clone()).base_url(&url).api_key("unused").build().unwrap();
    let rstructor = rstructor::OpenAIClient::new("unused").unwrap().base_url(&url).model("instant");
    // rig's lowest layer, with the schema built once and the reply only parsed.
    let (rig, schema) =
        (OpenAIConfig::new("unused").with_base_url(&url).client().chat("instant"), schemars::schema_for!(Ticket));
    let bare = reqwest::Client::new();

    println!("| Messages | reqwest alone | Above it: contract | rstructor | rig | Against the faster |");
    println!("|--:|--:|--:|--:|--:|--:|");
    for earlier in [0, 100] {
        let (our_history, rig_history) = (
            history(earlier, Message::user, Message::assistant),
            history(earlier, RigMessage::user, RigMessage::assistant),
        );
        let body = wire.encode(Ticket::request(&our_history).start().unwrap().request()).unwrap();
        let mut rounds = Vec::new();
        for _ in 0..41 {
            let floor = cpu_time(async || {
                bare.post(&url).body(body.clone()).send().await.unwrap().bytes().await.map(|_| 4).unwrap()
            })
            .await;
            let ours =
                cpu_time(async || Ticket::request(&our_history).run_async(&ours).await.unwrap().value.urgency).await;
            // rstructor takes no history.
            let rstructor = match earlier {
                0 => cpu_time(async || rstructor.extract::<Ticket>(MESSAGE).await.unwrap().urgency).await,
                _ => f64::INFINITY,
            };
            let rig = cpu_time(async || {
                let request = CompletionRequest::from(rig_history.clone()).output_schema(schema.clone());
                serde_json::from_str::<Ticket>(&rig.call(request).await.unwrap().text()).unwrap().urgency
            })
            .await;
            rounds.push([floor, ours - floor, rstructor - floor, rig - floor]);
        }
        // The median, since the odd round takes half the usual time, and would fall to one contender alone.
        let times: [f64; 4] = std::array::from_fn(|index| {
            rounds.sort_by(|a, b| a[index].total_cmp(&b[index]));
            rounds[rounds.len() / 2][index]
        });
        let cells = times.map(|time| if time.is_finite() { show(time) } else { "takes no history".to_owned() });
        println!("| {} | {} | {:.2}× |", earlier + 1, cells.join(" | "), times[2].min(times[3]) / times[1]);
    }
    server.kill().and_then(|()| server.wait()).unwrap();
}

/// So many `earlier` messages by turns, and then the user's.
fn history<M>(earlier: usize, user: fn(&'static str) -> M, assistant: fn(&'static str) -> M) -> Vec<M> {
    (0..=earlier).map(|index| if index % 2 == 0 { user(MESSAGE) } else { assistant(ANSWER) }).collect()
}

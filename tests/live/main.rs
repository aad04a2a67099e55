//! A real model through the three protocols that llama.cpp speaks. `tests/live/run` starts the
//! server and runs these. The model is too weak to judge answers by, so they test the protocols.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::{Mutex, MutexGuard, PoisonError};

use contract_core::exchange::Evidence;
use contract_core::http::Client;
use contract_core::provider::{Mode, Provider, Wire};
use contract_core::stream::{Event, Text};
use contract_core::{Accepted, Code, Contract, Error, Kind, Policy, StopClass};
use contract_examples::{Desk, Ticket};
use serde_json::Value;

const MESSAGE: &str = "I was charged twice in March. Please ask bob to refund me.";
const PROTOCOLS: [Provider; 3] = [Provider::OpenAiCompatible, Provider::OpenAi, Provider::Anthropic];

fn address() -> String {
    std::env::var("LIVE_ADDRESS").expect("set LIVE_ADDRESS to the server's host and port, or use tests/live/run")
}

/// The server has one slot, and one test looks at it.
fn server() -> MutexGuard<'static, ()> {
    static SERVER: Mutex<()> = Mutex::new(());
    SERVER.lock().unwrap_or_else(PoisonError::into_inner)
}

fn client(provider: Provider, mode: Mode) -> Client {
    let url = format!("http://{}{}", address(), if provider == Provider::Anthropic { "" } else { "/v1" });
    // llama.cpp's Messages endpoint neither enforces a schema nor shows it to the model.
    let mode = if (provider, mode) == (Provider::Anthropic, Mode::Native) { Mode::Prompt } else { mode };
    Client::builder(Wire::new(provider, "smollm2").mode(mode)).base_url(url).build().unwrap()
}

/// The evidence of an exchange in which the server understood every request.
fn evidence<T>(outcome: Result<Accepted<T>, Error>) -> Evidence {
    match outcome {
        Ok(accepted) => accepted.evidence,
        Err(Error::Refused(refusal)) => refusal.evidence().clone(),
        Err(error) => panic!("{error:?}"),
    }
}

#[derive(Debug, Contract)]
#[contract(example(input = "Say hello.", reply = r#"{"word": "hello"}"#))]
struct Word {
    word: String,
}

#[test]
#[ignore = "needs a running model"]
fn every_protocol_gives_a_value_whole_and_streamed() {
    let _server = server();
    for provider in PROTOCOLS {
        let (client, ask) =
            (client(provider, Mode::Native), || Word::request("Say goodbye.").max_tokens(40).option("temperature", 0));
        let whole = ask().run(&client).unwrap();
        assert!(whole.evidence.usage().input > 20 && whole.evidence.usage().output > 3, "{provider:?}");

        let events: Vec<_> = ask().stream(&client, Text::new()).collect();
        let text: String = events
            .iter()
            .filter_map(|event| if let Event::Progress(text) = event { Some(&**text) } else { None })
            .collect();
        let Some(Event::Accepted(streamed)) = events.last() else { panic!("{provider:?}: {events:?}") };
        assert_eq!(
            (&*text, &streamed.value.word),
            (&*streamed.evidence.attempts()[0].raw(), &whole.value.word),
            "{provider:?}"
        );
        assert!(events.len() > 3 && streamed.evidence.usage().output > 3, "{provider:?}");
    }
}

#[test]
#[ignore = "needs a running model"]
fn every_protocol_takes_a_repair_turn() {
    let _server = server();
    for provider in PROTOCOLS {
        for mode in [Mode::Native, Mode::Tool] {
            let never =
                |_: &Word| Ok::<_, String>(vec![contract_core::Fault::new("word", Code::Pattern, "use another word")]);
            let ask = Word::request("Say goodbye.").max_tokens(30).option("temperature", 0).verify(never);
            let evidence = evidence(ask.run(client(provider, mode)));
            let [first, second] = evidence.attempts() else { panic!("{provider:?} {mode:?}: {evidence:?}") };
            assert!(second.usage().input > first.usage().input, "{provider:?} {mode:?}");
        }
    }
}

#[test]
#[ignore = "needs a running model"]
fn a_reply_cut_at_the_cap_is_truncated_on_every_protocol() {
    let _server = server();
    for provider in PROTOCOLS {
        let evidence = evidence(
            Word::request("Say goodbye.").max_tokens(2).option("temperature", 0).run(client(provider, Mode::Native)),
        );
        // Its Responses endpoint calls such a reply `completed`, and then the text gives it away.
        assert_eq!(evidence.attempts()[0].faults()[0].code(), Code::Truncated, "{provider:?}");
    }
}

#[derive(Debug, Contract)]
#[contract(order(note, pick))]
struct Bounded {
    #[contract(length(max = 12))]
    note: Option<String>,
    #[contract(range(min = 70, max = 75))]
    pick: u64,
    #[contract(pattern("^[A-C]{2}-[0-9]$"))]
    code: String,
    pair: [bool; 2],
    day: chrono::NaiveDate,
    shape: Shape,
}

#[derive(Debug, Contract)]
#[serde(tag = "kind")]
enum Shape {
    Dot,
    Ring { inside: Option<Box<Shape>> },
}

#[test]
#[ignore = "needs a running model"]
fn the_grammar_enforces_our_dialect() {
    let _server = server();
    // With no prompt, only the grammar can make the reply pass.
    let ask = Bounded::request("Hello.").prompt("").max_tokens(200).option("temperature", 0);
    let accepted = ask.run(client(Provider::OpenAiCompatible, Mode::Native)).unwrap();
    assert_eq!(accepted.evidence.attempts().len(), 1);

    let desk = Desk::new(MESSAGE);
    let ask = Ticket::request(MESSAGE).context(&desk).max_tokens(200).option("temperature", 0);
    let evidence = evidence(ask.run(client(Provider::OpenAiCompatible, Mode::Native)));
    assert!(evidence.attempts()[0].faults().iter().all(|fault| fault.kind() != Kind::Malformed), "{evidence:?}");
}

fn slot() -> Value {
    let (mut stream, mut response) = (TcpStream::connect(address()).unwrap(), String::new());
    stream.write_all(b"GET /slots HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\n\r\n").unwrap();
    stream.read_to_string(&mut response).unwrap();
    serde_json::from_str::<Value>(response.split_once("\r\n\r\n").unwrap().1).unwrap()[0].take()
}

#[test]
#[ignore = "needs a running model"]
fn an_abort_ends_the_generation() {
    const CAP: u32 = 2000;
    let _server = server();
    let client = client(Provider::OpenAiCompatible, Mode::Prompt);
    // Left alone, the model would write prose up to the cap.
    let ask = Bounded::request("Tell a long story.")
        .prompt("")
        .max_tokens(CAP)
        .option("ignore_eos", true)
        .option("temperature", 0);
    let last = ask.policy(Policy::default().refuse(Kind::Malformed)).stream(&client, Text::new()).last();
    let Some(Event::Refused(refusal)) = last else { panic!("{last:?}") };
    assert_eq!(refusal.rejection().stop().class(), StopClass::Aborted);

    let idle = std::iter::repeat_with(slot).inspect(|_| std::thread::sleep(std::time::Duration::from_millis(50)));
    let idle = idle.take(20_000).find(|slot| slot["is_processing"] == false).unwrap();
    let written = idle["next_token"][0]["n_decoded"].as_u64().unwrap();
    assert_eq!(idle["params"]["max_tokens"], CAP);
    assert!(written < u64::from(CAP) / 10, "the server wrote {written} tokens");
}

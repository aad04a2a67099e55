//! Random scripts and policies, through every driver, against a model of the policy written apart.

use contract_core::exchange::Evidence;
use contract_core::stream::{Event, Text};
use contract_core::{Accepted, Code, Contract, Error, Fault, Kind, Policy, Reply, Script, Source, Usage};
use fastrand::Rng;
use futures_util::{FutureExt, StreamExt};

#[derive(Debug, Contract)]
#[contract(context(Source), rule(mark != "broken", "the mark must not be broken"))]
struct Answer {
    serial: usize,
    mark: String,
    #[contract(quote_from(ctx))]
    quote: String,
}

#[derive(Clone, Copy, Debug)]
enum Play {
    Good,
    Wrong(&'static [Kind]),
    FailsVerify,
    Outage,
    Lost,
}

/// Each has its faults at the closing brace, or only one, so that a stream finds the same kinds.
const PLAYS: [(Play, &str, &str); 11] = [
    (Play::Good, r#""mark": "fine", "quote": "red""#, "stop"),
    (Play::Wrong(&[Kind::Malformed]), r#""oops": 1, "mark": "fine", "quote": "red""#, "stop"),
    (Play::Wrong(&[Kind::Malformed]), r#""mark": "fine""#, "stop"),
    (Play::Wrong(&[Kind::Malformed]), r#""mark": "fine", "quote": "red""#, "length"),
    (Play::Wrong(&[Kind::Invalid]), r#""mark": "broken", "quote": "red""#, "stop"),
    (Play::Wrong(&[Kind::Malformed, Kind::Invalid]), r#""mark": "broken""#, "stop"),
    (Play::Wrong(&[Kind::Ungrounded]), r#""quote": "blue", "mark": "fine""#, "stop"),
    (Play::Wrong(&[Kind::Declined]), r#""mark": "fine", "quote": "red""#, "refusal"),
    (Play::FailsVerify, r#""mark": "unknown", "quote": "red""#, "stop"),
    (Play::Outage, r#""mark": "outage", "quote": "red""#, "stop"),
    (Play::Lost, "", ""),
];

fn verify(answer: &Answer) -> Result<Vec<Fault>, &'static str> {
    assert_eq!(answer.quote, "red");
    match &*answer.mark {
        "fine" => Ok(Vec::new()),
        "unknown" => Ok(vec![Fault::new("mark", Code::UnknownId, "no such mark")]),
        "outage" => Err("down"),
        other => panic!("the verify step saw the mark {other:?}"),
    }
}

#[derive(Debug, Default, PartialEq)]
struct Run {
    end: String,
    /// For each request, whether the fallback got it, and how many complaints it held.
    requests: Vec<(bool, usize)>,
    attempts: usize,
    tokens: u64,
}

#[derive(Debug)]
struct Game {
    /// For each kind, whether it is repaired, and how many more calls it may cause.
    rules: [(bool, u32); 4],
    /// Indices into `PLAYS`, for the first model and for the fallback if there is one.
    scripts: Vec<Vec<usize>>,
}

impl Game {
    fn new(rng: &mut Rng) -> Self {
        let rules = [(); 4].map(|()| (rng.bool(), rng.u32(..4)));
        let play = |rng: &mut Rng| if rng.u8(..4) == 0 { rng.usize(..PLAYS.len()) } else { rng.usize(1..9) };
        Self { rules, scripts: (0..rng.u8(1..=2)).map(|_| (0..14).map(|_| play(rng)).collect()).collect() }
    }

    fn expected(&self) -> Run {
        let mut run = Run::default();
        for (model, script) in self.scripts.iter().enumerate() {
            let (mut met, mut complaints) = ([0; 4], 0);
            for (turn, &play) in script.iter().enumerate() {
                let serial = 100 * model + turn;
                run.requests.push((model == 1, complaints));
                if !matches!(PLAYS[play].0, Play::Lost) {
                    run.attempts += 1;
                    run.tokens += serial as u64 + 1;
                }
                let kinds = match PLAYS[play].0 {
                    Play::Good => return Run { end: format!("value {serial}"), ..run },
                    Play::Outage => return Run { end: "outage".into(), ..run },
                    Play::Lost => return Run { end: "lost".into(), ..run },
                    Play::FailsVerify => &[Kind::Invalid],
                    Play::Wrong(kinds) => kinds,
                };
                kinds.iter().for_each(|&kind| met[kind as usize] += 1);
                if (0..4).any(|kind| met[kind] > self.rules[kind].1) {
                    run.end = format!("refused {}", kinds[kinds.len() - 1]);
                    break;
                }
                complaints = if kinds.iter().all(|&kind| self.rules[kind as usize].0) { complaints + 1 } else { 0 };
            }
        }
        run
    }

    fn policy(&self) -> Policy {
        Kind::ALL.into_iter().zip(self.rules).fold(Policy::default(), |policy, (kind, (repair, times))| {
            if repair { policy.repair(kind, times) } else { policy.ask_afresh(kind, times) }
        })
    }

    fn script(&self, model: usize) -> Script {
        let plays = self.scripts.get(model).into_iter().flatten().zip(100 * model..);
        plays.fold(Script::new(), |script, (&play, serial)| match PLAYS[play] {
            (Play::Lost, ..) => script.fail("lost"),
            (_, members, stop) => {
                let reply = Reply::new(format!(r#"{{"serial": {serial}, {members}}}"#), stop);
                script.reply(reply.with_usage(Usage::new(serial as u64, 1)))
            }
        })
    }

    fn played(&self, driver: usize) -> Run {
        let (source, model, fallback) = (Source::new("A red box."), self.script(0), self.script(1));
        let ask = Answer::request("Go.").context(&source).policy(self.policy()).verify(verify);
        macro_rules! drive {
            ($ask:expr) => {
                match driver {
                    0 => $ask.run(&model),
                    1 => $ask.run_async(&model).now_or_never().unwrap(),
                    2 => outcome($ask.stream(&model, Text::new()).collect()),
                    _ => outcome($ask.stream_async(&model, Text::new()).collect().now_or_never().unwrap()),
                }
            };
        }
        let outcome = if self.scripts.len() == 2 { drive!(ask.fallback(&fallback)) } else { drive!(ask) };
        let (end, evidence): (_, Evidence) = match outcome {
            Ok(accepted) => (format!("value {}", accepted.value.serial), accepted.evidence),
            Err(Error::Refused(refusal)) => (format!("refused {}", refusal.kind()), refusal.evidence().clone()),
            Err(Error::Verify(failure)) => ("outage".into(), failure.evidence),
            Err(Error::Model(failure)) => ("lost".into(), failure.evidence),
            Err(other) => panic!("{other}"),
        };
        let mut requests = Vec::new();
        for (is_fallback, script) in [(false, model), (true, fallback)] {
            assert!(script.requests().len() as u64 <= self.policy().max_calls());
            requests.extend(script.requests().iter().map(|request| {
                (is_fallback, request.messages().iter().filter(|message| message.role() == "user").count() - 1)
            }));
        }
        Run { end, requests, attempts: evidence.attempts().len(), tokens: evidence.usage().total() }
    }
}

fn outcome(mut events: Vec<Event<Answer, String>>) -> Result<Accepted<Answer>, Error> {
    let last = events.pop();
    assert!(events.iter().all(|event| matches!(event, Event::Progress(_) | Event::Restart(Some(_)))));
    match last {
        Some(Event::Accepted(accepted)) => Ok(accepted),
        Some(Event::Refused(refusal)) => Err(refusal.into()),
        Some(Event::Failed(error)) => Err(error),
        other => panic!("the stream ended with {other:?}"),
    }
}

#[test]
fn every_driver_does_what_the_policy_says() {
    let mut ends = std::collections::BTreeSet::new();
    for seed in 0..1000 {
        let game = Game::new(&mut Rng::with_seed(seed));
        let expected = game.expected();
        for driver in 0..4 {
            assert_eq!(game.played(driver), expected, "seed {seed}, driver {driver}: {game:?}");
        }
        ends.insert(expected.end.trim_end_matches(char::is_numeric).to_owned());
    }
    assert_eq!(ends.len(), 7, "some ending never came up: {ends:?}");
}

//! Exchanges as tasks. That these compile is half of the test.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::sync::Arc;

use contract_core::journal::Cases;
use contract_core::stream::{Delta, Event, Items, Text, Views};
use contract_core::{Contract, Error, Fault, Journal, Reply, Request, Script};
use contract_examples::{Desk, Review, Ticket};
use futures_util::{StreamExt, stream};
use tokio::task::yield_now;

const TICKET: &str = r#"{"category": "bug", "urgency": 2, "owner": "bob"}"#;
const REVIEW: &str = r#"{"reasoning": "Fine.", "verdict": "approve"}"#;

struct Database(String);

impl Database {
    async fn faults(&self, owner: &str) -> Result<Vec<Fault>, std::io::Error> {
        yield_now().await;
        assert_eq!(owner, self.0);
        Ok(Vec::new())
    }
}

/// Fails at first, in words that name the exchange.
async fn slow_learner(request: Request) -> Reply {
    yield_now().await;
    match request.messages() {
        [_, _, input] => Reply::new(format!("About {}", input.text()), "stop"),
        _ => Reply::new(TICKET, "stop"),
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn ten_thousand_tasks_share_a_context_and_a_journal() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (desk, journal) = (Arc::new(Desk::new("It broke.")), Journal::open(&file).unwrap());
    let ask = |id: usize| Ticket::request(format!("case {id}")).context(Arc::clone(&desk)).journal(&journal);
    let tasks: Vec<_> = (0..10_000).map(|id| tokio::spawn(ask(id).run_async(slow_learner))).collect();
    let mut expected = BTreeSet::new();
    for (id, task) in tasks.into_iter().enumerate() {
        let trace = task.await.unwrap().unwrap().evidence.trace_id().to_owned();
        expected.insert([format!("{trace} #1"), format!("case {id}"), format!("About case {id}")]);
    }

    let cases = Cases::open(&file).unwrap();
    assert_eq!((cases.iter().len(), cases.bad_lines()), (10_000, &[][..]));
    let found =
        cases.iter().map(|case| [case.name().unwrap(), &case.input()[0].text(), case.reply().text()].map(String::from));
    assert!(found.collect::<BTreeSet<_>>() == expected);
    assert_eq!(expected.iter().map(|[trace, ..]| trace).collect::<BTreeSet<_>>().len(), 10_000);
}

#[tokio::test]
async fn a_future_with_every_option_can_be_spawned() {
    let (desk, db) = (Arc::new(Desk::new("It broke.")), Arc::new(Database("bob".into())));
    let future = Ticket::request("Help.")
        .context(desk)
        .verify_async(async move |ticket: &Ticket| db.faults(&ticket.owner).await)
        .fallback(slow_learner)
        .run_async(|_: Request| async { Reply::new("", "refusal") });
    assert_eq!(tokio::spawn(future).await.unwrap().unwrap().evidence.attempts().len(), 3);
}

/// As a web handler is written: all is borrowed from locals, and the whole must be `Send`.
async fn handler(message: String) -> Result<usize, Error> {
    let (desk, db) = (Desk::new(&message), Database("bob".into()));
    let (model, fallback) = (Script::new().say("No.").say("No."), Script::new().say(TICKET));
    let ticket = Ticket::request(&message)
        .context(&desk)
        .verify_async(async |ticket| db.faults(&ticket.owner).await)
        .fallback(&fallback)
        .run_async(&model)
        .await?;
    let answer = REVIEW.to_owned();
    let review = Review::request(&message)
        .verify(|_| Ok::<_, Infallible>(Vec::new()))
        .run_async(|_: Request| async { Reply::new(&answer, "stop") })
        .await?;
    Ok(ticket.evidence.attempts().len() + review.evidence.attempts().len())
}

async fn streaming_handler(message: String) -> [bool; 2] {
    let (desk, db) = (Desk::new(&message), Database("bob".into()));
    let (model, fallback) = (Script::new().say("No.").say("No.").say("[1, 2]"), Script::new().say(TICKET));
    let mut events = Ticket::request(&message)
        .context(&desk)
        .verify_async(async |ticket| db.faults(&ticket.owner).await)
        .fallback(&fallback)
        .stream_async(&model, Views::new());
    let mut accepted = false;
    while let Some(event) = events.next().await {
        accepted = matches!(event, Event::Accepted(_));
    }
    [accepted, Vec::<u8>::request(&message).stream_async(&model, Items::root()).count().await == 3]
}

#[tokio::test]
async fn a_task_that_borrows_from_its_own_locals_can_be_spawned() {
    assert_eq!(tokio::spawn(handler("It broke.".into())).await.unwrap().unwrap(), 4);
    assert_eq!(tokio::spawn(streaming_handler("It broke.".into())).await.unwrap(), [true, true]);
}

#[tokio::test]
async fn a_stream_can_be_moved_into_a_task() {
    let saying = |text: &'static str| {
        move |_: Request| stream::iter([Delta::Text(text.into()), Delta::Stop("stop".into())].map(Ok::<_, Infallible>))
    };
    let db = Arc::new(Database("bob".into()));
    let tickets = Ticket::request("Help.")
        .context(Arc::new(Desk::new("It broke.")))
        .verify_async(async move |ticket: &Ticket| db.faults(&ticket.owner).await)
        .fallback(saying(TICKET))
        .stream_async(saying("No."), Views::new());
    let events = tokio::spawn(async move { tickets.collect::<Vec<_>>().await }).await.unwrap();
    assert!(matches!(events.last(), Some(Event::Accepted(_))));

    let reviews = Review::request("Look.").stream_async(saying(REVIEW), Text::new());
    assert_eq!(tokio::spawn(reviews.count()).await.unwrap(), 2);
}

//! Streams that are recorded whole, or as far as they were read.

use contract_core::exchange::{Ask, BoxError};
use contract_core::recording::Change;
use contract_core::stream::{Delta, Event, StreamModel, Text};
use contract_core::{
    Accepted, Call, Contract, Error, Kind, Policy, Recording, Reply, Request, Script, StopClass, Usage,
};
use futures_util::{FutureExt, StreamExt};

use crate::recording::{changes, file, replies};

/// Its context is not in the request, so a change of rules leaves the key alone.
#[derive(Debug, Contract)]
#[contract(context(Vec<String>))]
struct Note {
    #[contract(exists_in(ctx))]
    id: String,
    #[contract(non_empty)]
    text: String,
}

fn note(id: &str) -> String {
    format!(r#"{{"id": "{id}", "text": "long enough to be cut short"}}"#)
}

fn ask() -> Ask<Note> {
    Note::request("a").policy(Policy::default().repair(Kind::Invalid, 1))
}

fn ids(ids: &[&str]) -> Vec<String> {
    ids.iter().map(|&id| id.to_owned()).collect()
}

fn outcome<P>(last: Option<Event<Note, P>>) -> Result<Accepted<Note>, Error> {
    match last {
        Some(Event::Accepted(accepted)) => Ok(accepted),
        Some(Event::Failed(error)) => Err(error),
        _ => panic!("the stream ended otherwise"),
    }
}

fn stream(known: &[&str], model: impl StreamModel) -> Result<Accepted<Note>, Error> {
    outcome(ask().context(&ids(known)).stream(model, Text::new()).last())
}

#[test]
fn an_aborted_stream_replays_as_it_was_and_is_never_a_whole_reply() {
    let (_folder, path) = file();
    for reply in
        [|text: String| Reply::new(text, "stop"), |text| Reply::calling([Call::new("1", "Note", text)], "stop")]
    {
        drop(std::fs::remove_file(&path));
        let script = Script::new().reply(reply(note("x"))).reply(reply(note("y")));
        let live = stream(&["y"], Recording::open(&path).unwrap().wrap_as("a", &script)).unwrap();
        assert_eq!(replies(&live)[0].stop().class(), StopClass::Aborted);

        let replay = Recording::open(&path).unwrap().replay("a");
        assert_eq!(replies(&stream(&["y"], &replay).unwrap()), replies(&live));
        let known = ids(&["y"]);
        let events = ask().context(&known).stream_async(&replay, Text::new());
        let last = events.collect::<Vec<_>>().now_or_never().unwrap().pop();
        assert_eq!(replies(&outcome(last).unwrap()), replies(&live));

        assert_eq!(changes(ask().context(&known).run(&replay)), [Change::CutShort]);
        assert_eq!(changes(stream(&["x"], &replay)), [Change::CutShort]);
    }
}

#[test]
fn rules_that_read_past_a_cut_ask_the_model_and_each_run_still_replays() {
    let (_folder, path) = file();
    let recording = Recording::open(&path).unwrap();
    let script = ["x", "y", "z", "x", "w"].into_iter().fold(Script::new(), |script, id| script.say(note(id)));
    let rules = [&["y"][..], &["x"], &["x", "z", "w"]];
    let live = rules.map(|known| stream(known, recording.wrap_as("a", &script)).unwrap());
    assert_eq!(live.each_ref().map(|accepted| &*accepted.value.id), ["y", "x", "w"]);
    let replay = Recording::open(&path).unwrap().replay("a");
    assert_eq!(rules.map(|known| replies(&stream(known, &replay).unwrap())), live.each_ref().map(replies));
}

#[test]
fn a_whole_reply_serves_every_kind_of_call_and_is_judged_whole() {
    let (_folder, path) = file();
    let (recording, known) = (Recording::open(&path).unwrap(), ids(&["y"]));
    let script = Script::new().say(note("x")).say(note("y"));
    let live = ask().context(&known).run(recording.wrap_as("blocking", &script)).unwrap();
    assert_eq!(replies(&stream(&["y"], recording.replay("blocking")).unwrap()), replies(&live));

    let deltas = [Delta::Text(note("y")), Delta::Stop("stop".into()), Delta::Usage(Usage::new(5, 2))];
    let model = |_: &Request| deltas.clone().map(Ok::<_, BoxError>);
    let live = stream(&["y"], recording.wrap_as("streaming", model)).unwrap();
    let again = ask().context(&known).run(recording.replay("streaming")).unwrap();
    assert_eq!(replies(&live), [Reply::new(note("y"), "stop").with_usage(Usage::new(5, 2))]);
    assert_eq!((replies(&again), &*again.value.text), (replies(&live), &*live.value.text));
}

#[test]
fn a_stream_that_fails_is_not_kept() {
    let (_folder, path) = file();
    let recording = Recording::open(&path).unwrap();
    for end in [None, Some("lost")] {
        let model = |_: &Request| [Ok(Delta::Text(note("y")))].into_iter().chain(end.map(Err));
        assert!(stream(&["y"], recording.wrap_as("a", model)).is_err());
    }
    assert_eq!(changes(stream(&["y"], recording.replay("a"))), [Change::NothingRecorded]);
}

#[test]
fn a_stream_that_another_overtakes_starts_again_with_that_reply() {
    let (_folder, path) = file();
    let (recording, known) = (Recording::open(&path).unwrap(), ids(&["x", "y"]));
    let script = Script::new().say(note("x")).say(note("y"));
    let mut slow = ask().context(&known).stream(recording.wrap_as("a", &script), Text::new());
    assert!(matches!(slow.next(), Some(Event::Progress(_))));
    assert_eq!(stream(&["x", "y"], recording.wrap_as("a", &script)).unwrap().value.id, "y");
    assert!(matches!(slow.next(), Some(Event::Restart(None))));
    assert_eq!(replies(&outcome(slow.last()).unwrap()), [Reply::new(note("y"), "stop")]);
}

//! One step of an agent with five tools. One call of its turn is bad, and is repaired.
//!
//! `cargo run --example tools`

use contract_core::{Call, Contract, Error, Message, Reply, Script, Tools};

struct Shop {
    orders: Vec<u32>,
}

/// Search the help articles.
#[derive(Debug, Contract)]
#[contract(name = "search")]
struct Search {
    #[contract(non_empty)]
    query: String,
}

/// Show where an order is.
#[derive(Debug, Contract)]
#[contract(name = "track_order", context(Shop))]
struct TrackOrder {
    #[contract(exists_in(ctx.orders))]
    order: u32,
}

/// Refund part of an order.
#[derive(Debug, Contract)]
#[contract(name = "refund", context(Shop))]
struct Refund {
    #[contract(exists_in(ctx.orders))]
    order: u32,
    #[contract(range(min = 1, max = 100))]
    percent: u8,
}

/// Hand the conversation to a person.
#[derive(Debug, Contract)]
#[contract(name = "escalate")]
struct Escalate {}

/// Answer the customer and stop.
#[derive(Debug, Contract)]
#[contract(name = "answer")]
struct Answer {
    #[contract(non_empty, length(max = 500))]
    text: String,
}

#[derive(Debug, Tools)]
#[contract(context(Shop))]
enum Action {
    Search(Search),
    TrackOrder(TrackOrder),
    Refund(Refund),
    Escalate(Escalate),
    Answer(Answer),
}

fn perform(action: &Action) -> String {
    match action {
        Action::Search(Search { query }) => format!("no articles on {query:?}"),
        Action::TrackOrder(TrackOrder { order }) => format!("order {order} is at the depot"),
        Action::Refund(Refund { order, percent }) => format!("refunded {percent}% of order {order}"),
        Action::Escalate(Escalate {}) => "a person will take over".to_owned(),
        Action::Answer(Answer { text }) => format!("sent {text:?}"),
    }
}

fn model() -> Script {
    let turn = |[first, second]: [&str; 2], percent: &str| {
        let refund = format!(r#"{{"order": 7731, "percent": {percent}}}"#);
        Reply::calling(
            [Call::new(first, "track_order", r#"{"order": 7731}"#), Call::new(second, "refund", refund)],
            "tool_use",
        )
    };
    Script::new().reply(turn(["call_1", "call_2"], r#""20%""#)).reply(turn(["call_3", "call_4"], "20"))
}

/// Asks for calls, performs them, and extends the history for the next step.
fn step(history: &mut Vec<Message>, shop: &Shop, model: &Script) -> Result<(), Error> {
    let accepted = Action::request_many(&*history).context(shop).run(model)?;
    let results = accepted.value.iter().map(|call| call.result(perform(&call.tool))).collect();
    history.extend([accepted.to_message(), Message::ToolResults(results)]);
    Ok(())
}

fn main() -> Result<(), Error> {
    let (shop, model) = (Shop { orders: vec![7731] }, model());
    println!("== Tools");
    for tool in Action::definitions_with(&shop)? {
        println!("{:<12} {}", tool.name(), tool.description().unwrap_or_default());
    }
    let mut history = vec![Message::user("Order 7731 is late. Where is it? I would like 20% back.")];
    step(&mut history, &shop, &model)?;

    let repair = model.requests().pop().map(|request| request.messages()[1..].to_vec()).unwrap_or_default();
    for (title, messages) in
        [("The scripted model's first turn, and the repair", &repair[..]), ("Accepted, and performed", &history[1..])]
    {
        println!("\n== {title}");
        for message in messages {
            match message {
                Message::Assistant(turn) => {
                    turn.calls().iter().for_each(|call| println!("{} → {} {}", call.id, call.name, call.arguments))
                }
                Message::ToolResults(results) => {
                    results.iter().for_each(|result| println!("{} ← {}", result.id, result.content))
                }
                _ => {}
            }
        }
    }
    Ok(())
}

#[test]
fn only_the_repaired_turn_is_performed() {
    let (mut history, model) = (vec![Message::user("Where is it?")], model());
    step(&mut history, &Shop { orders: vec![7731] }, &model).unwrap();
    assert_eq!(model.requests().len(), 2);
    assert_eq!(history.len(), 3);
    assert_eq!(history[2].text(), "order 7731 is at the depot\nrefunded 20% of order 7731");
}

//! The same reply through each way in, and then with each feature, to show any that costs out of proportion.

use std::hint::black_box;

use contract_benches::contracts::{Invoice, Plan, Review, Survey};
use contract_benches::replies::{self, Subject, Visit, spoiled};
use contract_benches::timing::{over, race, show};
use contract_core::journal::Cases;
use contract_core::{
    Call, Checked, Contract, Dynamic, Journal, Kind, Policy, Quote, Recording, Rejection, Reply, Request, Source,
    ToolList, Tools,
};
use serde_json::{Value, json};

#[derive(Tools)]
#[expect(dead_code, reason = "only the check is timed")]
enum Tool {
    Review(Review),
    Invoice(Invoice),
    Plan(Plan),
    Survey(Survey),
}

struct Table;

impl Visit for Table {
    fn case<T: Subject>(&mut self, name: &str, replies: &[String]) {
        if !["flat, 100 B", "nested, 3 KB indented", "nested, 200 KB"].contains(&name) {
            return;
        }
        let parsed: Vec<Value> = replies.iter().map(|text| serde_json::from_str(text).unwrap()).collect();
        let bad: Vec<_> = replies.iter().map(|reply| spoiled(reply)).collect();
        let path = std::env::temp_dir().join(format!("contract-bench-{}.jsonl", std::process::id()));
        let once = || T::request("Go.").policy(Policy::default().refuse(Kind::Malformed));
        let record = |journal: &Journal, text: &str| {
            once().journal(journal).run(|_: &Request| Reply::new(text, "stop")).unwrap_err()
        };

        let journal = Journal::open(&path).unwrap();
        bad.iter().for_each(|text| drop(record(&journal, text)));
        let [replay] =
            race([&mut || drop(black_box(Cases::open(&path).unwrap().replay::<T>().into_result().unwrap()))]);
        let times = race([
            &mut over(replies, |text| T::check(text, "stop").unwrap()),
            &mut over(replies, |text| serde_json::from_str::<Checked<T>>(text).unwrap()),
            &mut || parsed.iter().for_each(|value| drop(black_box(T::check_parsed(value, &()).unwrap()))),
            &mut over(replies, |text| Tool::check_call(Call::new("1", T::contract_name(), text), "tool_use").unwrap()),
            &mut over(replies, |text| once().run(|_: &Request| Reply::new(text, "stop")).unwrap()),
            &mut over(&bad, |text| once().run(|_: &Request| Reply::new(text, "stop")).unwrap_err()),
            &mut over(&bad, |text| record(&journal, text)),
        ]);
        std::fs::remove_file(path).unwrap();
        let cells: Vec<_> = times.into_iter().chain([replay]).map(|time| show(time / replies.len() as f64)).collect();
        println!("| {name} | {} |", cells.join(" | "));
    }
}

#[derive(Contract)]
struct Payment {
    sentence: String,
    #[contract(range(min = 1))]
    amount: u32,
}

#[derive(Contract)]
#[contract(context(Source))]
struct Quoted {
    #[contract(quote_from(ctx))]
    sentence: Quote,
    amount: u32,
}

#[derive(Contract)]
#[contract(context(Source))]
struct StatedInQuote {
    #[contract(quote_from(ctx))]
    sentence: Quote,
    #[contract(stated_in(sentence))]
    amount: u32,
}

#[derive(Contract)]
#[contract(context(Source))]
struct StatedInSource {
    sentence: String,
    #[contract(stated_in(ctx))]
    amount: u32,
}

#[derive(Tools)]
#[expect(dead_code, reason = "only the check is timed")]
enum Action {
    Payment(Payment),
}

const FEATURES: [&str; 12] = [
    "`check`",
    "`Checked<T>`",
    "`Dynamic`",
    "`Result` items",
    "`Result` items, every third bad",
    "`quote_from`",
    "`quote_from`, and `stated_in` the quote",
    "`stated_in` the source",
    "`extract`, with both rules",
    "A tool turn, with a call for each",
    "An exchange",
    "An exchange, from a recording",
];

/// What a model would list of the whole lines of `text`.
fn payments(text: &str) -> impl Iterator<Item = String> {
    text.lines().filter(|line| line.starts_with("Order")).filter_map(|line| {
        let (amount, _) = line.strip_suffix('.')?.split_once('$')?.1.split_once(' ')?;
        Some(format!(r#"{{"sentence":"{line}","amount":{amount}}}"#))
    })
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(","))
}

/// The time of each of the [`FEATURES`] on `count` payments. A source is prepared inside the timing.
fn features(count: usize) -> [f64; FEATURES.len()] {
    let rng = &mut replies::seeded();
    let line = |_| format!("Order {} was paid in full with ${} by transfer.\n", rng.u32(..), rng.u32(1..100_000));
    let text: String = (0..count).map(line).collect();
    let (good, source) = ([list(payments(&text))], || Source::new(&*text));
    let spoil = |(index, item)| if index % 3 == 0 { json!({ "sentence": "", "amount": 0 }).to_string() } else { item };
    let bad = [list(payments(&text).enumerate().map(spoil))];
    let dynamic = Dynamic::new("Payments", Vec::<Payment>::schema()).unwrap();
    let tools = ToolList::<Action>::new().unwrap();
    let calls = payments(&text).enumerate().map(|(id, item)| Call::new(id.to_string(), "Payment", item));
    let calls = Reply::calling(calls, "tool_use");
    let model = |_: &Request| Reply::new(&*good[0], "stop");
    let reader = |request: &Request| Reply::new(list(payments(&request.messages()[0].text())), "stop");
    let path = std::env::temp_dir().join(format!("contract-bench-{}-{count}.jsonl", std::process::id()));
    let recorded = Recording::open(&path).unwrap().wrap_as("model", model);

    let times = race([
        &mut over(&good, |reply| Vec::<Payment>::check(reply, "stop").unwrap()),
        &mut over(&good, |reply| serde_json::from_str::<Checked<Vec<Payment>>>(reply).unwrap()),
        &mut over(&good, |reply| dynamic.check(reply, "stop").unwrap()),
        &mut over(&good, |reply| Vec::<Result<Payment, Rejection>>::check(reply, "stop").unwrap()),
        &mut over(&bad, |reply| Vec::<Result<Payment, Rejection>>::check(reply, "stop").unwrap()),
        &mut over(&good, |reply| Vec::<Quoted>::check_with(reply, "stop", &source()).unwrap()),
        &mut over(&good, |reply| Vec::<StatedInQuote>::check_with(reply, "stop", &source()).unwrap()),
        &mut over(&good, |reply| Vec::<StatedInSource>::check_with(reply, "stop", &source()).unwrap()),
        &mut || {
            assert_eq!(StatedInQuote::extract(&source()).run(reader).unwrap().items.iter().flatten().count(), count)
        },
        &mut || drop(black_box(tools.turn(&text).run(|_: &Request| calls.clone()).unwrap())),
        &mut || drop(black_box(Vec::<Payment>::request(&text).run(model).unwrap())),
        &mut || drop(black_box(Vec::<Payment>::request(&text).run(&recorded).unwrap())),
    ]);
    std::fs::remove_file(path).unwrap();
    times
}

fn main() {
    println!(
        "| Reply | `check` | `Checked<T>` | `check_parsed` | Tool call | Exchange | Refused | Refused, journalled | Replayed |"
    );
    println!("|---|{}", "---:|".repeat(8));
    replies::each(&mut Table);

    println!("\n| Feature | 3 items | Times `check` | 1,000 items | Times `check` |\n|---|--:|--:|--:|--:|");
    let sizes = [3, 1000].map(features);
    for (index, name) in FEATURES.into_iter().enumerate() {
        let cells = sizes.map(|times| format!("{} | {:.1}", show(times[index]), times[index] / times[0]));
        println!("| {name} | {} |", cells.join(" | "));
    }
}

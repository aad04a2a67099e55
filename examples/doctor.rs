//! Checks a provider and a model end to end, with about six small calls. It reads the provider's usual variables.
//!
//!     cargo run --features http --example doctor -- anthropic claude-sonnet-5-6

use std::process::ExitCode;

use contract_core::exchange::{BoxError, Evidence};
use contract_core::http::Client;
use contract_core::stream::{Text, Update};
use contract_core::{Code, Contract, Error, Fault, Message, ToolList, Tools, TurnOutcome};

const MESSAGE: &str = "Where is order 4711? I need it today.";

/// Record the customer's question.
#[derive(Debug, Contract)]
struct Question {
    /// The number of the order.
    #[contract(range(min = 1, max = 99_999))]
    order: u32,
    urgency: Urgency,
    /// The parcel service, if the customer names one.
    carrier: Option<String>,
}

#[derive(Debug, Contract)]
#[serde(rename_all = "snake_case")]
enum Urgency {
    Low,
    High,
}

/// Look up where an order is.
#[derive(Debug, Contract)]
#[contract(name = "find_order")]
struct FindOrder {
    order: u32,
}

#[derive(Debug, Tools)]
enum Action {
    FindOrder(FindOrder),
}

struct Doctor {
    client: Client,
    max_tokens: u32,
}

/// What was seen, and the exchanges that it took.
type Finding = Result<(String, Vec<Evidence>), BoxError>;

impl Doctor {
    fn text(&self) -> Finding {
        let accepted = Question::request(MESSAGE).max_tokens(self.max_tokens).run(&self.client)?;
        let Question { order, urgency, carrier } = accepted.value;
        Ok((format!("order {order}, urgency {urgency:?}, carrier {carrier:?}"), vec![accepted.evidence]))
    }

    /// The first reply is rejected whatever it says, so that the provider must take its own turn back.
    fn repair(&self) -> Finding {
        let mut complaint = Some(Fault::new("order", Code::NotAllowed, "check this number, and answer again"));
        let ask = Question::request(MESSAGE).max_tokens(self.max_tokens);
        let accepted = ask.verify(|_| Ok::<_, BoxError>(Vec::from_iter(complaint.take()))).run(&self.client)?;
        Ok(("the complaint was answered".to_owned(), vec![accepted.evidence]))
    }

    fn stream(&self) -> Finding {
        let mut pieces = 0;
        let ask = Question::request(MESSAGE).max_tokens(self.max_tokens);
        let accepted = ask.run_streaming(&self.client, Text::new(), |update| match update {
            Update::Progress(_) => pieces += 1,
            Update::Restart(_) => pieces = 0,
        })?;
        Ok((format!("in {pieces} pieces"), vec![accepted.evidence]))
    }

    /// A call, and then its result sent back.
    fn tools(&self) -> Finding {
        let (tools, mut history) = (ToolList::<Action>::new()?, vec![Message::user(MESSAGE)]);
        let turn = |history: &[Message]| -> Result<_, Error> {
            tools.turn(history).system("Use the tool to answer.").max_tokens(self.max_tokens).run(&self.client)
        };
        let first = turn(&history)?;
        history.extend(first.to_messages());
        let TurnOutcome::Called { calls, .. } = first.value else {
            return Err("the model answered in prose; its chat template may have no place for tools".into());
        };
        let mut results = Vec::new();
        for call in calls {
            let call = call.map_err(|_| "the model made a bad call")?;
            let Action::FindOrder(FindOrder { order }) = call.tool;
            results.push(call.result(format!("Order {order} is at the depot.")));
        }
        history.push(Message::ToolResults(results));
        Ok(("called, and took the result".to_owned(), vec![first.evidence, turn(&history)?.evidence]))
    }

    /// Prints a row for each check, and tells whether all passed.
    fn report(&self) -> bool {
        println!("| Check | Result | Calls | Tokens | Seen |\n|---|---|--:|--:|---|");
        let checks = [Self::text, Self::tools, Self::repair, Self::stream];
        let mut passed = true;
        for (name, check) in ["text", "tools", "repair", "stream"].into_iter().zip(checks) {
            match check(self) {
                Ok((seen, exchanges)) => {
                    let calls: usize = exchanges.iter().map(|evidence| evidence.attempts().len()).sum();
                    let tokens: u64 = exchanges.iter().map(|evidence| evidence.usage().total()).sum();
                    println!("| {name} | ok | {calls} | {tokens} | {seen} |");
                }
                Err(error) => {
                    passed = false;
                    println!("| {name} | FAILED | | | {} |", with_causes(&*error));
                }
            }
        }
        passed
    }
}

fn with_causes(error: &(dyn std::error::Error + 'static)) -> String {
    let chain = std::iter::successors(Some(error), |error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

fn from_arguments() -> Result<Doctor, BoxError> {
    let arguments: Vec<_> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let (provider, model, max_tokens) = match &arguments[..] {
        // Thinking counts towards the cap.
        [provider, model] => (provider, model, 4096),
        [provider, model, cap] => (provider, model, cap.parse()?),
        _ => return Err("usage: doctor PROVIDER MODEL [MAX_TOKENS]".into()),
    };
    Ok(Doctor { client: Client::from_env(provider.parse()?, model)?, max_tokens })
}

fn main() -> ExitCode {
    match from_arguments() {
        Ok(doctor) if doctor.report() => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {}", with_causes(&*error));
            ExitCode::from(2)
        }
    }
}

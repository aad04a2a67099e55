use contract_core::{Contract, Script};

struct Desk;

#[derive(Contract)]
#[contract(context(Desk))]
struct Ticket {}

#[derive(Contract)]
struct Rating {}

fn without_context(model: &Script) {
    let _ = Ticket::request("Help.").run(model);
}

fn without_decode<T: Contract>(model: &Script) {
    let _ = T::request("Help.").run(model);
}

fn script_by_value(model: Script) {
    let _ = Rating::request("Good.").run(model);
}

fn main() {}

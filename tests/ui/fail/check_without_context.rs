use contract_core::Contract;

struct Desk;

#[derive(Contract)]
#[contract(context(Desk))]
struct Ticket {}

#[derive(Contract)]
struct Batch {
    first: Ticket,
}

fn check() {
    let _ = Ticket::check("{}", "stop");
}

fn main() {}

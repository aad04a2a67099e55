use contract_core::Contract;

#[derive(Contract)]
#[contract(name = "save ticket!")]
struct Ticket {}

fn main() {}

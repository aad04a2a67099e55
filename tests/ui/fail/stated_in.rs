use contract_core::{Contract, Quote};

#[derive(Contract)]
struct Charge {
    note: String,
    #[contract(stated_in(note))]
    amount: u32,
    #[contract(quote_from(second))]
    first: Quote,
    #[contract(quote_from(first))]
    second: Quote,
}

fn main() {}

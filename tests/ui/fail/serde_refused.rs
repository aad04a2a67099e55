use contract_core::Contract;

#[derive(Contract)]
#[serde(tag = "type")]
struct Ticket {
    #[serde(deserialize_with = "parse")]
    a: u8,
    #[serde(skip)]
    #[contract(non_empty)]
    b: String,
}

#[derive(Contract)]
#[serde(tag = "type")]
enum Shared {
    Ticket(#[contract(serde)] Ticket),
}

fn main() {}

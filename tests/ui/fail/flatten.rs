use contract_core::Contract;

#[derive(Contract)]
enum Kind {
    Bug,
}

#[derive(Contract)]
struct Ticket {
    #[serde(flatten)]
    kind: Kind,
    #[serde(flatten)]
    rest: std::collections::BTreeMap<String, u8>,
}

fn main() {}

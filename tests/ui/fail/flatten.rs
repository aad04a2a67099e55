use std::collections::BTreeMap;

use contract_core::Contract;

#[derive(Contract)]
struct Numbers {
    #[serde(flatten)]
    all: Vec<u8>,
}

#[derive(Contract)]
struct Two {
    #[serde(flatten)]
    first: BTreeMap<String, u8>,
    #[serde(flatten)]
    second: BTreeMap<String, bool>,
}

fn main() {}

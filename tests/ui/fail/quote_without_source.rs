use contract_core::Contract;

#[derive(Contract)]
struct Claim {
    quote: contract_core::Quote,
}

fn main() {}

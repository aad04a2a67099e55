use contract_core::Contract;

struct Address;

#[derive(Contract)]
struct Person {
    home: Address,
}

fn main() {}

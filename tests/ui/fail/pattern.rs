use contract_core::Contract;

#[derive(Contract)]
struct Ticket {
    #[contract(pattern("[a-z"))]
    a: String,
    #[contract(pattern("^(?!x)[a-z]+$"))]
    b: String,
    #[contract(pattern("(?i)yes"))]
    c: String,
}

fn main() {}

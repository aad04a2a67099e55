use contract_core::Contract;

#[derive(Contract)]
struct Ticket {
    #[contract(range(min = 1))]
    name: String,
    #[contract(non_empty)]
    count: u8,
    #[contract(pattern("^a"))]
    tags: Vec<String>,
    #[contract(unique)]
    title: String,
    #[contract(inner(non_empty))]
    flag: bool,
}

fn main() {}

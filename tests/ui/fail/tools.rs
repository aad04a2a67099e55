use contract_core::{Contract, Tools};

#[derive(Contract)]
struct Search {}

#[derive(Tools)]
enum Shapes {
    Stop,
    #[contract(name = "find")]
    Find(Search),
}

#[derive(Tools)]
enum Twice {
    Search(Search),
    Again(Search),
}

#[derive(Tools)]
struct NoEnum;

fn main() {}

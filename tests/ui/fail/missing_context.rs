use contract_core::Contract;

#[derive(Contract)]
struct Ticket {
    #[contract(exists_in(ctx.owners))]
    owner: String,
}

fn main() {}

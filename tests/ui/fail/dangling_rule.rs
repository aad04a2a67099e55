use contract_core::Contract;

#[derive(Contract)]
#[contract(rule(gated > first, "gated must be greater"))]
struct Dangling {
    first: u8,
    #[cfg(any())]
    gated: u8,
}

fn main() {}

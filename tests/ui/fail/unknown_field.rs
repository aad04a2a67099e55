use contract_core::Contract;

#[derive(Contract)]
#[contract(order(reasonning, verdict, gated))]
struct Review {
    reasoning: String,
    verdict: bool,
    #[contract(required_if(verdikt = true))]
    question: Option<String>,
    #[cfg(any())]
    gated: u8,
}

fn main() {}

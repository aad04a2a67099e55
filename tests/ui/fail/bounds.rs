use contract_core::Contract;

#[derive(Contract)]
struct Ticket {
    #[contract(range(min = 5, max = 1))]
    a: u8,
    #[contract(range(gt = 1, max = 1))]
    b: f32,
    #[contract(length(min = 3, max = 2))]
    c: String,
    #[contract(length(min = -1), range(min = 1, gt = 0))]
    d: String,
}

fn main() {}

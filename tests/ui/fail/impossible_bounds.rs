use contract_core::Contract;

#[derive(Contract)]
struct Scores {
    #[contract(range(min = 300))]
    a: u8,
    #[contract(range(lt = 0))]
    b: Option<u32>,
    #[contract(inner(range(gt = 127)))]
    c: Vec<i8>,
    #[contract(multiple_of(0))]
    d: u8,
}

fn main() {}

use contract_core::Contract;

#[derive(Contract)]
#[contract(nmae = "save", required_if(a = 1))]
struct Ticket {
    #[contract(non_emtpy, lenght(max = 3), order(a, b))]
    a: String,
    #[contract(range(mn = 1), email)]
    b: u8,
    #[contract(range(1..=5), pattern = "x", unique, unique)]
    c: u8,
}

fn main() {}

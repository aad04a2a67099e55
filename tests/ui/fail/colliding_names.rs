use contract_core::Contract;

#[derive(Contract)]
struct Ticket {
    id: u8,
    #[serde(rename = "id")]
    other: u8,
    #[serde(alias = "id")]
    third: u8,
}

#[derive(Contract)]
#[contract(ignore_case)]
enum Unit {
    Mb,
    MB,
}

fn main() {}

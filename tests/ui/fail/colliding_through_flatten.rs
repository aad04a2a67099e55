use contract_core::Contract;

#[derive(Contract)]
struct Inner {
    id: u8,
}

#[derive(Contract)]
struct Outer {
    id: u8,
    #[serde(flatten)]
    inner: Inner,
}

#[derive(Contract)]
#[serde(tag = "id")]
enum Tagged {
    Inner(Inner),
}

fn main() {}

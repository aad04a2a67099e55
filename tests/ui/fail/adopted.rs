use contract_core::Contract;

#[derive(Contract)]
#[garde(context(Limits))]
#[validate(schema(function = "whole", use_context))]
struct Order {
    #[garde(length(graphemes, max = 5), phone_number)]
    phone: String,
    #[garde(range(max = ctx.most))]
    count: u8,
    #[garde(range(min = self.count))]
    total: u8,
    #[schemars(schema_with = "schema")]
    note: String,
}

fn main() {}

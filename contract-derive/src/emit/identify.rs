//! The body that tells what a finished value means, for `unique`.

use proc_macro2::TokenStream;

use super::validate;
use crate::attr::{Checks, Reading};
use crate::model::{Fields, binding};

/// Statements for fields that [`validate::pattern`] has bound.
pub fn fields(fields: &Fields) -> TokenStream {
    let statements = validate::validated(fields).map(|(index, field)| {
        let mut binding = binding(index);
        // rustc blames this argument for a type that cannot be read.
        binding.set_span(binding.span().located_at(syn::spanned::Spanned::span(&field.ty)));
        let call = value(&code!(#binding), &field.checks);
        code!(#call;)
    });
    statements.collect()
}

/// A quote or a foreign value has no decoder of its own.
pub fn value(value: &TokenStream, checks: &Checks) -> TokenStream {
    if checks.levels().any(|checks| matches!(checks.reading, Some((_, Reading::Serde | Reading::Quote { .. })))) {
        code!(__p::Hashed(#value).identify(__identity))
    } else {
        code_at!(value => __p::Decode::identify(#value, __identity, __ctx))
    }
}

//! The body that tells what a finished value means, for `unique`.

use proc_macro2::TokenStream;
use quote::ToTokens;

use super::{reader, validate};
use crate::attr::{Checks, Reading};
use crate::model::{Field, Fields, binding};

/// Statements for fields that [`validate::pattern`] has bound.
pub fn fields(fields: &Fields) -> TokenStream {
    let statements = validate::validated(fields).map(|(index, field)| {
        let call = field_value(&binding(index).into_token_stream(), field);
        code!(#call;)
    });
    statements.collect()
}

pub fn field_value(value: &TokenStream, field: &Field) -> TokenStream {
    if field.with.is_some() || !has_decoder(&field.checks) {
        return by_hash(value);
    }
    let reader = reader::plain(&field.ty);
    code_at!(field.ty => __p::Reader::identify(#reader, #value, __identity, __ctx))
}

/// For an item of a list with these checks.
pub fn value(value: &TokenStream, checks: &Checks) -> TokenStream {
    if has_decoder(checks) { code!(__p::Decode::identify(#value, __identity, __ctx)) } else { by_hash(value) }
}

fn by_hash(value: &TokenStream) -> TokenStream {
    code!(__p::Hashed(#value).identify(__identity))
}

/// A quote or a foreign value has none.
fn has_decoder(checks: &Checks) -> bool {
    checks.levels().all(|checks| matches!(checks.reading, None | Some((_, Reading::Inner(_)))))
}

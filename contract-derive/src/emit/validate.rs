//! The body that holds a finished value, such as a default, to its type's rules.

use proc_macro2::TokenStream;
use syn::spanned::Spanned;

use super::decode;
use super::reader::{self, Siblings};
use crate::model::{Field, Fields, Role, binding};

/// Binds a reference to each field that is read.
pub fn pattern(path: &TokenStream, fields: &Fields) -> TokenStream {
    let bindings = validated(fields).map(|(index, field)| {
        let (member, value) = (&field.member, binding(index));
        code!(#member: #value)
    });
    code!(#path { #(#bindings,)* .. })
}

pub fn checks(fields: &Fields) -> TokenStream {
    let mut checks = code!();
    for (index, field) in validated(fields) {
        let (mut value, ty, reader) = (binding(index), &field.ty, reader::of(field, fields, Siblings::Unread));
        // rustc blames this argument for a type that cannot be read.
        value.set_span(value.span().located_at(ty.span()));
        checks.extend(code_at!(ty => __p::Reader::validate(#reader, #value, __cursor, __ctx);));
        for (sibling, wanted) in &field.required_if {
            let (key, sibling) = (&field.names.name, binding(*sibling));
            let unset = code!(<__p::Probe<#ty>>::NEW.lacks(#value));
            checks.extend(code_at!(wanted => __p::validate_required_if(__cursor, #key, #unset, #sibling, #wanted);));
        }
    }
    if fields.rules.is_empty() {
        return checks;
    }
    // A rule may count on its fields having passed.
    let rules = fields.rules.iter().map(|rule| decode::check(rule, &code!(__p::NOWHERE)));
    code!(let __mark = __cursor.mark(); #checks if __cursor.clean_since(__mark) { #(#rules)* })
}

pub fn validated(fields: &Fields) -> impl Iterator<Item = (usize, &Field)> {
    fields.all.iter().enumerate().filter(|(_, field)| field.role != Role::Skipped)
}

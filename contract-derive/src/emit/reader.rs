//! The expression that reads one field under its rules.

use proc_macro2::TokenStream;
use syn::{Ident, Type};

use super::evidence::Evidence;
use super::rules::call;
use crate::attr::{Check, Checks, Reading};
use crate::model::{Default, Field, Fields, With, local};

/// Whether the field's siblings have been read, so that one can be its evidence, or name its document.
#[derive(Clone, Copy)]
pub enum Siblings {
    Read,
    Unread,
}

pub fn plain(ty: &Type) -> TokenStream {
    code_at!(ty => __p::reader(__ctx, &<__p::Plain<#ty>>::NEW))
}

pub fn of(field: &Field, fields: &Fields, siblings: Siblings) -> TokenStream {
    let ty = &field.ty;
    if field.checks.first().is_none() && field.with.is_none() {
        return plain(ty);
    }
    let evidence = Evidence { field, fields, siblings };
    let reader = ruled(&code_at!(ty => <__p::Probe<#ty>>::NEW), &field.checks, field.with.is_some(), &evidence);
    let Some(With { wire, function }) = &field.with else { return code_at!(ty => __p::reader(__ctx, &#reader)) };
    let wire = match &field.checks.reading {
        Some((key, Reading::Serde)) => code_at!(key => <__p::Probe<#wire>>::NEW.rules().serde().finish()),
        _ => code!(<__p::Plain<#wire>>::NEW),
    };
    let function = code_at!(function => |__json| #function(__json));
    code_at!(ty => __p::reader(__ctx, &__p::With::<#ty, _, _> { wire: #wire, function: #function, rules: #reader }))
}

/// The variable that holds a field's value once it has passed.
pub fn slot(field: usize) -> Ident {
    local(&format!("f{field}"))
}

/// What the field holds if its key is absent, as an `Option`.
pub fn absent(field: &Field) -> TokenStream {
    let ty = &field.ty;
    match field.checks.first() {
        // As with serde, a field that a function reads needs its key or a default.
        _ if field.required || field.with.is_some() => code!(__p::None::<#ty>),
        None => {
            let reader = plain(ty);
            code_at!(ty => __p::Reader::absent(#reader, __ctx))
        }
        Some(_) => code_at!(ty => <__p::Probe<#ty>>::NEW.when_absent()),
    }
}

/// The field's default, where [`container_default`] has run.
pub fn default(field: &Field) -> Option<TokenStream> {
    let (ty, member) = (&field.ty, &field.member);
    Some(match field.default.as_ref()? {
        Default::Own(None) => code_at!(ty => <#ty as __p::Default>::default()),
        Default::Own(Some(function)) => code_at!(function => #function()),
        Default::OfContainer(_) => code!(__default.#member),
    })
}

/// Makes the container's default once, as serde does, so that its fields belong together.
pub fn container_default(fields: &Fields) -> Option<TokenStream> {
    fields.all.iter().find_map(|field| match field.default.as_ref()? {
        Default::Own(_) => None,
        Default::OfContainer(None) => Some(code!(let __default = <Self as __p::Default>::default();)),
        Default::OfContainer(Some(function)) => Some(code_at!(function => let __default = #function();)),
    })
}

/// Ends the temporaries of `value` at once, since a rule may hold a lock that the next field's rule takes.
pub fn apart(value: &TokenStream) -> TokenStream {
    code!({ let __value = #value; __value })
}

/// `is_given` tells that a function reads the value, and the rules only judge it.
fn ruled(probe: &TokenStream, checks: &Checks, is_given: bool, evidence: &Evidence<'_>) -> TokenStream {
    // The user's code comes last, and runs only on a value that has passed all else.
    let (custom, builtin): (Vec<_>, Vec<_>) =
        checks.list.iter().partition(|(_, check)| matches!(check, Check::Custom(_)));
    let [custom, builtin] = [custom, builtin].map(|list| {
        list.into_iter()
            .map(|(key, check)| call(key, check, checks, &|expr| evidence.within(expr)))
            .collect::<TokenStream>()
    });
    let calls = match &checks.reading {
        None | Some((_, Reading::Serde)) if is_given => code!(.given() #builtin),
        None => builtin,
        Some((key, Reading::Serde)) => code_at!(key => .serde() #builtin),
        Some((key, Reading::FromStr)) => code_at!(key => .parsed() #builtin),
        Some((key, Reading::Inner(inner))) => {
            // Not a closure, which could not return a reader that borrows a temporary.
            let item = ruled(&code_at!(probe => #probe.rules().item()), inner, false, evidence);
            code_at!(key => .inner(#item) #builtin)
        }
        Some((key, Reading::Quote { source, .. })) => {
            let (within, peers) = (evidence.quoted_from(source), evidence.peers());
            code_at!(key => .quote_from(#within, #peers, <__p::Probe<__p::String>>::NEW.rules() #builtin .finish()))
        }
    };
    code_at!(probe => #probe.rules() #calls #custom .finish())
}

//! The table of an object's keys.

use proc_macro2::TokenStream;
use quote::ToTokens;

use crate::model::{Fields, Head, Names, Role};

pub fn name(Names { name, aliases }: &Names) -> TokenStream {
    code!(__p::Name::new(#name, &[#(#aliases),*]))
}

/// A constant expression of type `&'static Shape`.
pub fn table(fields: &Fields) -> TokenStream {
    let open = fields.open;
    let names = fields.read().map(|(_, field)| name(&field.names));
    let order = fields.order.iter().map(|&field| fields.slot(field));
    let waits = fields.read().flat_map(|(index, field)| {
        let pairs = fields.awaited_by(field).into_iter().map(move |sibling| (fields.slot(index), fields.slot(sibling)));
        pairs.map(|(slot, sibling)| code!((#slot, #sibling)))
    });
    let flattened = fields.all.iter().filter(|field| field.role == Role::Flattened).map(|field| {
        let ty = &field.ty;
        code_at!(ty => <#ty as __p::Flatten>::SHAPE)
    });
    code! {
        &__p::Shape {
            fields: &[#(#names),*],
            order: &[#(#order),*],
            waits: &[#(#waits),*],
            flattened: &[#(#flattened),*],
            open: #open,
            takes_rest: false,
        }
    }
}

pub fn of_type(ty: &syn::Type) -> TokenStream {
    code_at!(ty => <#ty as __p::Record>::SHAPE)
}

/// A statement that stops the build if keys of different types collide in `shape`.
pub fn assert_distinct(head: &Head<'_>, at: impl ToTokens, shape: &TokenStream, tag: Option<&str>) -> TokenStream {
    let tag = tag.map_or(code!(__p::None), |tag| code!(__p::Some(#tag)));
    let call = code_at!(at => __p::Shape::assert_distinct(#shape, #tag));
    // An item is evaluated by `cargo check` too, but cannot name type parameters or `Self`.
    if head.generics.params.is_empty() && !mentions_self(shape.clone()) {
        code!(const _: () = #call;)
    } else {
        code!(const { #call };)
    }
}

fn mentions_self(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        proc_macro2::TokenTree::Ident(ident) => ident == "Self",
        proc_macro2::TokenTree::Group(group) => mentions_self(group.stream()),
        _ => false,
    })
}

//! An enum: the table of its variants, and a `match` from an index to a variant's body.

use proc_macro2::TokenStream;

use super::generics::Impls;
use super::{Parts, decode, describe, identify, keys, shape, validate};
use crate::model::{Enum, Head, Role, Style, Tagging, Variant};

pub fn parts(head: &Head<'_>, impls: &Impls, data: &Enum) -> Parts {
    let [mut reads, mut schemas, mut validations, mut identities, mut assertions] = std::array::from_fn(|_| code!());
    for (index, variant) in data.variants.iter().enumerate() {
        let (ident, fields) = (&variant.ident, &variant.fields);
        let (path, table) = (code!(Self::#ident), shape::table(fields));
        let shape = code!(const { #table });
        let tag = match &data.tagging {
            Tagging::Internal(tag) if !variant.untagged => Some(&**tag),
            _ => None,
        };
        let read = decode::fields(&path, fields, &shape);
        reads.extend(code!(#index => { #read }));

        let mut schema = describe::fields(fields, &shape);
        match (fields.style, fields.all.first()) {
            (Style::Newtype { .. }, Some(field)) if tag.is_some() => {
                assertions.extend(shape::assert_distinct(head, &field.ty, &shape::of_type(&field.ty), tag));
                schema = code!(__walk.inlined(|__walk| { #schema }));
            }
            _ if fields.all.iter().any(|field| field.role == Role::Flattened) => {
                assertions.extend(shape::assert_distinct(head, ident, &table, tag));
            }
            _ => {}
        }
        if fields.style != Style::Unit {
            schemas.extend(code!(#index => __p::Some({ #schema }),));
        }
        let (pattern, checks) = (validate::pattern(&path, fields), validate::checks(fields));
        validations.extend(code!(#pattern => { #checks }));
        let identify = identify::fields(fields);
        identities.extend(code!(#pattern => { __identity.add(&#index); #identify }));
    }

    let is_unit = |variant: &Variant| variant.fields.style == Style::Unit;
    let names_only = matches!(data.tagging, Tagging::External)
        && data.variants.iter().all(|variant| is_unit(variant) && !variant.untagged);
    let nullable = data.variants.iter().filter(|variant| variant.untagged).map(|variant| {
        match (variant.fields.style, variant.fields.all.first()) {
            (Style::Newtype { .. }, Some(field)) => super::takes_null(impls, field),
            (style, _) => quote::ToTokens::into_token_stream(style == Style::Unit),
        }
    });
    let body = |index| code!(match #index { #reads _ => __p::None });
    let (decode, keys) = if names_only {
        (body(code!(__VARIANTS.read_name(__cursor)?)), keys::of_unit_enum(impls, data))
    } else {
        let (body, flatten) = (body(code!(__index)), impls.plain(code!(__p::Flatten), code!()));
        (
            code!(#assertions __VARIANTS.read(__cursor, |__cursor, __index| #body)),
            code!(#flatten { const SHAPE: &'static __p::Shape = &__p::Shape::REST; }),
        )
    };
    let (table, skipped) = (table(head, data), data.skips.then(|| code!(_ => {})));
    Parts {
        decode,
        describe: code!(__VARIANTS.describe(__walk, &mut |__walk, __index| match __index { #schemas _ => __p::None })),
        validate: code!(match self { #validations #skipped }),
        identify: code!(match self { #identities #skipped }),
        more_items: code!(const NULLABLE: __p::bool = #(#nullable ||)* false;),
        more_impls: code!(const __VARIANTS: &__p::Variants = #table; #keys),
    }
}

fn table(head: &Head<'_>, data: &Enum) -> TokenStream {
    let (ignore_case, open) = (head.attrs.ignore_case.is_some(), head.attrs.shape.open.is_some());
    let tagging = match &data.tagging {
        Tagging::External => code!(External),
        Tagging::Internal(tag) => code!(Internal(__p::Name::new(#tag, &[]))),
        Tagging::Adjacent(tag, content) => code!(Adjacent(&__p::Shape {
            fields: &[__p::Name::new(#tag, &[]), __p::Name::new(#content, &[])],
            waits: &[(1, 0)],
            open: #open,
            ..__p::Shape::EMPTY
        })),
    };
    let [tagged, untagged] = [false, true].map(|untagged| {
        let rows = data.variants.iter().filter(|variant| variant.untagged == untagged).map(|variant| {
            let (name, doc, unit) = (shape::name(&variant.names), &variant.doc, variant.fields.style == Style::Unit);
            code!(__p::Variant { name: #name, doc: #doc, unit: #unit })
        });
        code!(&[#(#rows),*])
    });
    code!(&__p::Variants {
        tagging: __p::Tagging::#tagging,
        tagged: #tagged,
        untagged: #untagged,
        ignore_case: #ignore_case,
        open: #open,
    })
}

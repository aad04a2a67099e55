//! The body that reads the fields of a struct or a variant.

use proc_macro2::TokenStream;

use super::reader::{self, Siblings, slot};
use crate::model::{Field, Fields, Role, Rule, Style, binding};

/// Statements that end in an `Option<Self>`. A unit's `null` is for the caller to read.
pub fn fields(path: &TokenStream, fields: &Fields, shape: &TokenStream) -> TokenStream {
    let read = match fields.style {
        Style::Named => object(fields, shape),
        Style::Tuple => tuple(fields),
        Style::Newtype { .. } => newtype(fields),
        Style::Unit => code!(let __at = __p::NOWHERE;),
    };
    let rules = fields.rules.iter().map(|rule| when_filled(&rule.fields, &code!(&), &check(rule, &code!(__at))));
    let (default, built) = (reader::container_default(fields), literal(path, fields));
    let wanted: Vec<_> = (0..fields.all.len()).filter(|&index| fields.all[index].role != Role::Skipped).collect();
    if wanted.is_empty() {
        return code!(#default #read #(#rules)* __p::Some(#built));
    }
    let built = when_filled(&wanted, &code!(), &code!(__p::Some(#built)));
    code!(#default #read #(#rules)* #built else { __p::None })
}

/// The value whose fields are bound.
pub fn construct(path: &TokenStream, fields: &Fields) -> TokenStream {
    let (default, built) = (reader::container_default(fields), literal(path, fields));
    code!({ #default #built })
}

/// `path { a: __v0, b: __v1 }`, which serves tuples and units too.
fn literal(path: &TokenStream, fields: &Fields) -> TokenStream {
    let values = fields.all.iter().enumerate().map(|(index, field)| {
        let (member, value) = (&field.member, binding(index));
        match reader::default(field).filter(|_| field.role == Role::Skipped) {
            Some(default) => code!(#member: #default),
            None => code!(#member: #value),
        }
    });
    code!(#path { #(#values),* })
}

/// Checks a rule whose fields are bound.
pub fn check(rule: &Rule, at: &TokenStream) -> TokenStream {
    let Rule { holds, message, told, .. } = rule;
    let arguments = rule.arguments.iter().map(|(name, value)| code!(#name = #value));
    code! {
        __p::rule(
            __cursor,
            #at,
            #told,
            |__arithmetic| #holds,
            &|__arithmetic, __say| __say(__p::format_args!(#message, #(#arguments),*)),
        );
    }
}

/// Runs `body` with the given fields bound, if all have values.
fn when_filled(fields: &[usize], borrow: &TokenStream, body: &TokenStream) -> TokenStream {
    if fields.is_empty() {
        return code!({ #body });
    }
    let (values, slots) = (fields.iter().map(|&field| binding(field)), fields.iter().map(|&field| slot(field)));
    code!(if let (#(__p::Some(#values),)*) = (#(#borrow #slots,)*) { #body })
}

fn object(fields: &Fields, shape: &TokenStream) -> TokenStream {
    let count = fields.read().count();
    let (mut declare, mut arms, mut filled, mut defaults, mut conditions) =
        (code!(), code!(), code!(), code!(), code!());
    for (position, (index, field)) in fields.read().enumerate() {
        let (slot, ty, reader) = (slot(index), &field.ty, reader::of(field, fields, Siblings::Read));
        if let Some(default) = reader::default(field) {
            let validator = reader::of(field, fields, Siblings::Unread);
            declare.extend(code!(let mut #slot: __p::Option<#ty> = __p::None;));
            arms.extend(code_at!(ty => #position => #slot = __object.read_or_null(__cursor, __ctx, #reader),));
            filled.extend(code!(true,));
            defaults.extend(code_at!(ty => if #slot.is_none() {
                #slot = __object.default(__cursor, __ctx, #validator, #position, || #default);
            }));
        } else {
            let absent = reader::absent(field);
            declare.extend(code!(let mut #slot = #absent;));
            arms.extend(code_at!(ty => #position => #slot = __object.read(__cursor, __ctx, #reader),));
            filled.extend(code!(#slot.is_some(),));
        }
        for (sibling, wanted) in &field.required_if {
            let (other, value) = (fields.slot(*sibling), self::slot(*sibling));
            conditions.extend(
                code_at!(wanted => __object.required_if(__cursor, (#position, &mut #slot), (#other, &#value), #wanted);),
            );
        }
    }
    let flattened =
        fields.all.iter().enumerate().filter(|(_, field)| field.role == Role::Flattened).map(|(index, field)| {
            let (slot, ty) = (slot(index), &field.ty);
            code_at!(ty => let #slot = __object.read_flattened::<#ty, _>(__cursor, __ctx);)
        });
    let optional = fields.order.iter().map(|&index| &fields.all[index]).map(|field| {
        let reader = reader::of(field, fields, Siblings::Unread);
        if field.default.is_some() || field.checks.is_foreign() {
            code!(true)
        } else {
            reader::apart(&code_at!(field.ty => __p::Reader::takes_null(#reader, __ctx)))
        }
    });
    let order = (!fields.order.is_empty()).then(|| code!(__object.check_order(__cursor, || [#(#optional),*]);));
    code! {
        let mut __seen = [0; #count];
        let __shape = #shape;
        let mut __object = __p::Object::open(__cursor, __shape, &mut __seen)?;
        #declare
        while let __p::Some(__index) = __object.next(__cursor, __shape) {
            match __index { #arms _ => {} }
        }
        #(#flattened)*
        #order
        let __at = __object.close(__cursor, &[#filled])?;
        #defaults
        #conditions
    }
}

fn tuple(fields: &Fields) -> TokenStream {
    let count = fields.read().count();
    let items = each(fields, |field, reader| code_at!(field.ty => __tuple.read(__cursor, __ctx, #reader)));
    code! {
        let mut __tuple = __p::Tuple::open(__cursor)?;
        #items
        let __at = __tuple.close(__cursor, #count)?;
    }
}

fn newtype(fields: &Fields) -> TokenStream {
    let value = each(fields, |field, reader| code_at!(field.ty => __p::Reader::read_clean(#reader, __cursor, __ctx)));
    code!(let __at = __cursor.value_start(); #value)
}

fn each(fields: &Fields, read: impl Fn(&Field, TokenStream) -> TokenStream) -> TokenStream {
    let statements = fields.read().map(|(index, field)| {
        let (slot, value) = (slot(index), read(field, reader::of(field, fields, Siblings::Unread)));
        code!(let #slot = #value;)
    });
    statements.collect()
}

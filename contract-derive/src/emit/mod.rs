//! Tokens from the checked model.
//!
//! Everything is reached through `__p`, the one import. Variables have mixed-site spans and the
//! user's expressions have had their names bound already, so neither can capture the other.

/// `quote!` whose identifiers resolve as our own.
macro_rules! code {
    ($($tokens:tt)*) => { quote::quote_spanned!(proc_macro2::Span::mixed_site()=> $($tokens)*) };
}

/// [`code!`] whose errors are shown at the user's `$at`.
macro_rules! code_at {
    ($at:expr => $($tokens:tt)*) => {{
        let span = proc_macro2::Span::mixed_site().located_at(syn::spanned::Spanned::span(&$at));
        quote::quote_spanned!(span=> $($tokens)*)
    }};
}

mod decode;
mod describe;
mod enums;
mod evidence;
mod generics;
mod identify;
mod keys;
mod partial;
mod reader;
mod rules;
mod shape;
mod tools;
mod validate;

use proc_macro2::TokenStream;

use crate::model::{Body, Field, Fields, Head, Role, Style};
use generics::Impls;
pub use tools::tools;

/// The bodies of `Decode`'s methods, and whatever else the type implements.
#[derive(Default)]
struct Parts {
    decode: TokenStream,
    describe: TokenStream,
    validate: TokenStream,
    identify: TokenStream,
    more_items: TokenStream,
    more_impls: TokenStream,
}

pub fn contract(head: &Head<'_>, body: &Body) -> TokenStream {
    let impls = Impls::new(head, Some(body));
    let parts = match body {
        Body::Struct(fields) => structure(head, &impls, fields),
        Body::Enum(data) => enums::parts(head, &impls, data),
        Body::Converted { from, fallible } => converted(&impls, from, *fallible),
    };
    let mut tokens = assemble(head, &impls, with_custom_whole(head, parts));
    if let (Some(_), Body::Struct(fields)) = (&head.attrs.partial, body) {
        tokens.extend(partial::view(head, &impls, fields));
    }
    tokens
}

/// Impls that let the rest of the program compile beside the errors.
pub fn stub(head: &Head<'_>) -> TokenStream {
    let parts = Parts { decode: code!(__p::None), describe: code!(__p::tuple([])), ..Parts::default() };
    assemble(head, &Impls::new(head, None), parts)
}

fn assemble(head: &Head<'_>, impls: &Impls, parts: Parts) -> TokenStream {
    let Parts { decode, describe, validate, identify, more_items, more_impls } = parts;
    let Head { name, doc, .. } = head;
    let examples = head.attrs.examples.iter().map(|example| {
        let (input, reply) = (&example.input, &example.reply);
        code!(__p::Example { input: #input, reply: #reply })
    });
    let context = impls.context();
    let own = own_context(head);
    let root = impls.plain(code!(__p::Root), code!());
    let header = impls.with_context(code!(__p::Decode));
    scoped(
        head,
        code! {
            #root {
                const NAME: &'static __p::str = #name;
                const EXAMPLES: &'static [__p::Example] = &[#(#examples),*];
            }

            #header {
                #more_items

                fn decode(__cursor: &mut __p::Cursor<'_>, __ctx: &#context) -> __p::Option<Self> {
                    #own
                    #decode
                }

                fn describe(__walk: &mut __p::Walk, __ctx: &#context) -> __p::Schema {
                    #own
                    __walk.named::<Self>(#name, #doc, &mut |__walk| { #describe })
                }

                fn hold_to_rules(&self, __cursor: &mut __p::Cursor<'_>, __ctx: &#context) {
                    #own
                    #validate
                }

                #[inline]
                fn identify(&self, __identity: &mut __p::Identity, __ctx: &#context) {
                    #identify
                }
            }

            #more_impls
        },
    )
}

fn with_custom_whole(head: &Head<'_>, parts: Parts) -> Parts {
    let calls = head.attrs.custom_whole.iter();
    let checks: TokenStream = calls
        .map(|function| code_at!(function => __p::require(__cursor, __at, (#function)(__value, __own_ctx));))
        .collect();
    if checks.is_empty() {
        return parts;
    }
    let Parts { decode, validate, .. } = &parts;
    Parts {
        decode: code!(__p::read_then_check(__cursor, |__cursor| { #decode }, |__value: &Self, __cursor, __at| { #checks })),
        validate: code! {
            let (__before, __value, __at) = (__cursor.mark(), self, __p::NOWHERE);
            #validate
            if __cursor.clean_since(__before) { #checks }
        },
        ..parts
    }
}

/// A type without a context fits any, so its `custom` functions must not see the one it is given.
fn own_context(head: &Head<'_>) -> TokenStream {
    if head.attrs.context.is_some() { code!(let __own_ctx = __ctx;) } else { code!(let __own_ctx = &();) }
}

fn krate(head: &Head<'_>) -> TokenStream {
    head.attrs.krate.as_ref().map_or(code!(::contract_core), |path| code!(#path))
}

fn scoped(head: &Head<'_>, items: TokenStream) -> TokenStream {
    let krate = krate(head);
    // Only where it is needed, since an `allow` clashes with a user's `forbid`.
    let allow = head.deprecated.then(|| code!(#[allow(deprecated)]));
    code! {
        #allow
        const _: () = {
            use #krate::__private as __p;
            use __p::methods::*;
            #items
        };
    }
}

fn structure(head: &Head<'_>, impls: &Impls, fields: &Fields) -> Parts {
    let (path, shape) = (code!(Self), code!(<Self as __p::Record>::SHAPE));
    let (pattern, checks) = (validate::pattern(&path, fields), validate::checks(fields));
    let identify = identify::fields(fields);
    let mut parts = Parts {
        decode: decode::fields(&path, fields, &shape),
        describe: describe::fields(fields, &shape),
        validate: code!(let #pattern = self; #checks),
        identify: code!(let #pattern = self; #identify),
        ..Parts::default()
    };
    match (fields.style, fields.read().next()) {
        (Style::Named, _) => {
            let (header, table) = (impls.record(), shape::table(fields));
            parts.more_impls = code!(#header { const SHAPE: &'static __p::Shape = #table; });
            if fields.all.iter().any(|field| field.role == Role::Flattened) {
                let ident = head.ident;
                let own = if head.generics.params.is_empty() { code!(<#ident as __p::Record>::SHAPE) } else { shape };
                let assertion = shape::assert_distinct(head, ident, &own, None);
                parts.decode = [assertion, parts.decode].into_iter().collect();
            }
        }
        (Style::Newtype { transparent }, Some((index, field))) => {
            let ty = &field.ty;
            let nullable = takes_null(impls, field);
            parts.more_items = code!(const NULLABLE: __p::bool = #nullable;);
            if transparent && fields.rules.is_empty() && field.with.is_none() {
                let (value, built) = (crate::model::binding(index), decode::construct(&path, fields));
                parts.more_items.extend(code! {
                    fn absent() -> __p::Option<Self> {
                        <__p::Probe<#ty>>::NEW.when_absent().map(|#value| #built)
                    }
                });
            }
            parts.more_impls = keys::of_newtype(impls, fields, index);
        }
        (Style::Unit, _) => {
            parts.more_items = code!(
                const NULLABLE: __p::bool = true;
            );
            let built = parts.decode;
            parts.decode = code!(<() as __p::Decode>::decode(__cursor, &())?; #built);
        }
        _ => {}
    }
    parts
}

/// A constant that tells whether `null` is a value of a newtype's field.
fn takes_null(impls: &Impls, field: &Field) -> TokenStream {
    let (ty, context) = (&field.ty, impls.context());
    match field.checks.reading {
        _ if field.with.is_some() => code!(<__p::Probe<#ty>>::IS_OPTION),
        None => code_at!(ty => <#ty as __p::Decode<#context>>::NULLABLE),
        Some(_) => code!(<__p::Probe<#ty>>::IS_OPTION),
    }
}

fn converted(impls: &Impls, from: &syn::Type, fallible: bool) -> Parts {
    let (reader, context) = (reader::plain(from), impls.context());
    let convert = if fallible {
        code_at!(from => <Self as __p::TryFrom<#from>>::try_from)
    } else {
        code_at!(from => |__raw| __p::Ok::<_, __p::Infallible>(<Self as __p::From<#from>>::from(__raw)))
    };
    Parts {
        decode: code_at!(from => __p::convert(__cursor, __ctx, #reader, #convert)),
        describe: code_at!(from => __p::Reader::describe(#reader, __walk, __ctx)),
        identify: code!(__p::Hashed(self).identify(__identity);),
        more_items: code_at!(from => const NULLABLE: __p::bool = <#from as __p::Decode<#context>>::NULLABLE;),
        more_impls: keys::of_converted(impls, from),
        ..Parts::default()
    }
}

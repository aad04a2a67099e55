//! Other crates' attributes, rewritten into ours before anything else reads the type.
//!
//! Start at [`rewrite`]. `garde`, `validator` and `schemars` each read one crate's attributes, with
//! that crate's meaning, and collect them in a `rules::Rules`. That becomes `#[contract(__adopted(...))]`,
//! which `Checks::adopt` merges with the field's own rules.

mod garde;
mod rules;
mod schemars;
mod validator;

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Attribute, Data, DeriveInput, Field, Fields, Ident, LitStr, Meta, parse_quote, parse_quote_spanned};

use crate::attr::entry::{self, Entry};
use crate::errors::Errors;
use crate::types;
use rules::Rules;

const OPT_OUT: &str = "own_rules_only";

/// What a field's attributes need to know of their type.
struct Container {
    garde: garde::Context,
    is_struct: bool,
    has_default: bool,
    /// Whether it is read through `from` or `try_from`, so that its own fields are never shown.
    is_converted: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Type,
    Variant,
    Field,
}

pub fn rewrite(input: &mut DeriveInput, errors: &mut Errors) {
    if remove(&mut input.attrs, "contract", OPT_OUT) {
        return;
    }
    let garde = garde::on_type(&mut input.attrs, errors);
    validator::on_type(&mut input.attrs, errors);
    on_shape(&mut input.attrs, Place::Type, errors);
    let serde_has = |key| has(&input.attrs, "serde", key);
    let container = Container {
        garde,
        is_struct: matches!(input.data, Data::Struct(_)),
        has_default: serde_has("default"),
        is_converted: serde_has("from") || serde_has("try_from"),
    };
    match &mut input.data {
        Data::Struct(data) => on_fields(&mut data.fields, &mut input.attrs, &container, errors),
        Data::Enum(data) => {
            for variant in &mut data.variants {
                if !container.is_converted {
                    on_shape(&mut variant.attrs, Place::Variant, errors);
                }
                on_fields(&mut variant.fields, &mut variant.attrs, &container, errors);
            }
        }
        Data::Union(_) => {}
    }
}

fn on_shape(attrs: &mut Vec<Attribute>, place: Place, errors: &mut Errors) {
    let mut rules = Rules::default();
    schemars::read(attrs, place, None, &mut rules, errors);
    attrs.extend(rules.into_attribute());
}

/// `outer` are the attributes of the struct or the variant, which take the rules across fields.
fn on_fields(fields: &mut Fields, outer: &mut Vec<Attribute>, container: &Container, errors: &mut Errors) {
    for field in fields {
        if !["garde", "validate", "schemars"].iter().any(|name| lists(&field.attrs, name).next().is_some()) {
            continue;
        }
        let (mut rules, written) = (Rules::default(), field.attrs.len());
        garde::on_field(field, &container.garde, &mut rules, container.is_struct.then_some(&mut *outer), errors);
        validator::on_field(field, &mut rules, errors);
        schemars::read(&mut field.attrs, Place::Field, Some(&field.ty), &mut rules, errors);
        if container.is_converted {
            field.attrs.truncate(written);
        }
        if has(&field.attrs, "serde", "skip") || has(&field.attrs, "serde", "skip_deserializing") {
            continue;
        }
        if let Some(key) = rules.dives.as_ref().filter(|_| has(&field.attrs, "contract", "serde")) {
            errors.keep::<()>(Err(refuse(key, "serde applies no rules", "derive `Contract` for the field's type")));
        }
        outer.extend(rules.equals.iter().filter_map(|other| Some(equality(field.ident.as_ref()?, other))));
        if has(&field.attrs, "contract", "required") {
            rules.remove("not_null");
        } else if rules.judges_none && !container.has_default {
            default_to_none(field);
        }
        field.attrs.extend(rules.into_attribute());
    }
}

/// An absent key is not checked, but a default is.
fn default_to_none(field: &mut Field) {
    let is_plain = !has(&field.attrs, "serde", "default") && !has(&field.attrs, "serde", "flatten");
    if is_plain && field.ident.is_some() && types::in_option(&field.ty).is_some() {
        field.attrs.push(parse_quote!(#[serde(default)]));
    }
}

fn equality(field: &Ident, other: &Ident) -> Attribute {
    let message = LitStr::new(&format!("{field} must be the same as {other}"), other.span());
    parse_quote_spanned!(other.span()=> #[contract(rule(#field == #other, #message))])
}

/// The error for an attribute that cannot be honoured.
fn refuse(key: &Ident, why: &str, instead: &str) -> syn::Error {
    let message = format!(
        "a contract cannot honour `{key}`, as {why}; {instead}, and put `#[contract({OPT_OUT})]` on the type to \
         leave out other crates' attributes"
    );
    syn::Error::new_spanned(key, message)
}

const USE_CUSTOM: &str = "check it with `#[contract(custom(...))]`";
const USE_RULE: &str = "write `#[contract(rule(condition, \"message\"))]` on the type";

fn unknown(key: &Ident) -> syn::Error {
    refuse(key, "it has no such rule", USE_CUSTOM)
}

fn lists<'a>(attrs: &'a [Attribute], name: &'a str) -> impl Iterator<Item = &'a Attribute> {
    attrs.iter().filter(move |attr| attr.path().is_ident(name) && matches!(attr.meta, Meta::List(_)))
}

/// The entries of every `#[name(...)]`.
fn entries(attrs: &[Attribute], name: &str, errors: &mut Errors) -> Vec<Entry> {
    let parsed = lists(attrs, name).map(|attr| {
        attr.parse_args_with(entry::list).map_err(|error| {
            let advice = format!("`#[contract({OPT_OUT})]` on the type leaves out other crates' attributes");
            syn::Error::new(error.span(), format!("a contract cannot read this: {error}; {advice}"))
        })
    });
    parsed.filter_map(|list| errors.keep(list)).flatten().collect()
}

/// The entries `key` of every `#[name(...)]`. Mistakes are left to that attribute's own parser.
fn find(attrs: &[Attribute], name: &str, key: &str) -> impl Iterator<Item = Entry> {
    entries(attrs, name, &mut Errors::default()).into_iter().filter(move |entry| entry.key == key)
}

fn has(attrs: &[Attribute], name: &str, key: &str) -> bool {
    let tokens = lists(attrs, name).filter_map(|attr| attr.meta.require_list().ok()).map(|list| list.tokens.clone());
    // The first test spares most types the parsing.
    tokens.flatten().any(|token| matches!(token, TokenTree::Ident(ident) if ident == key))
        && find(attrs, name, key).next().is_some()
}

/// Takes `key` out of every `#[name(...)]`, and tells whether it was there.
fn remove(attrs: &mut [Attribute], name: &str, key: &str) -> bool {
    let found = has(attrs, name, key);
    for attr in attrs.iter_mut().filter(|attr| found && attr.path().is_ident(name)) {
        if let (Ok(entries), Meta::List(list)) = (attr.parse_args_with(entry::list), &mut attr.meta) {
            let kept = entries.iter().filter(|entry| entry.key != key);
            list.tokens = quote!(#(#kept),*);
        }
    }
    found
}

/// The argument `name = value` of `entry`, as an expression. validator takes one in a string too.
fn argument(entry: &Entry, name: &str) -> syn::Result<Option<TokenStream>> {
    let Some(found) = entry.arguments()?.into_iter().find(|argument| argument.key == name) else { return Ok(None) };
    let value: TokenStream = found.value(&format!("{name} = ..."))?;
    syn::parse2::<LitStr>(value.clone()).map_or(Ok(value), |text| text.parse()).map(Some)
}

/// The argument `name = value` of `entry`, as it is written.
fn literal(entry: &Entry, name: &str) -> syn::Result<Option<TokenStream>> {
    let found = entry.arguments()?.into_iter().find(|argument| argument.key == name);
    found.map(|found| found.value(&format!("{name} = ..."))).transpose()
}

fn same(a: &impl ToTokens, b: &impl ToTokens) -> bool {
    a.to_token_stream().to_string() == b.to_token_stream().to_string()
}

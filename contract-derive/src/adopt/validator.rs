//! `#[validate(...)]`, as validator 0.20 means it.

use quote::{quote, quote_spanned};
use syn::{Attribute, Field, LitBool, Type, parse_quote_spanned};

use super::{Rules, USE_CUSTOM, USE_RULE, argument, entries, literal, refuse, unknown};
use crate::attr::entry::Entry;
use crate::errors::Errors;
use crate::types;

pub fn on_type(attrs: &mut Vec<Attribute>, errors: &mut Errors) {
    for entry in entries(attrs, "validate", errors) {
        errors.keep(match &*entry.name() {
            "context" | "mutable" | "nest_all_fields" | "crate" => Ok(()),
            "schema" => whole_value(&entry).map(|ours| attrs.push(ours)),
            _ => Err(unknown(&entry.key)),
        });
    }
}

fn whole_value(entry: &Entry) -> syn::Result<Attribute> {
    let (key, arguments) = (&entry.key, entry.arguments()?);
    if is_set(&arguments, "use_context") {
        return Err(refuse(key, "it needs validator's context", USE_RULE));
    }
    let function = arguments.iter().find(|argument| argument.key == "function");
    let function = function.ok_or_else(|| entry.usage_error("schema(function = path)"))?.path("function = path")?;
    let message = literal(entry, "message")?.into_iter();
    Ok(parse_quote_spanned!(key.span()=>
        #[contract(custom_whole(|__value: &Self, _| #function(&__value) #(.map_err(|_| #message))*))]
    ))
}

pub fn on_field(field: &Field, rules: &mut Rules, errors: &mut Errors) {
    let entries = entries(&field.attrs, "validate", errors);
    if !is_set(&entries, "skip") {
        for entry in &entries {
            errors.keep(read(entry, &field.ty, rules));
        }
    }
}

/// Whether `entries` have `name` or `name = true`.
fn is_set(entries: &[Entry], name: &str) -> bool {
    entries.iter().any(|entry| entry.key == name && entry.value::<LitBool>("").map_or(true, |flag| flag.value))
}

fn read(entry: &Entry, ty: &Type, rules: &mut Rules) -> syn::Result<()> {
    let key = &entry.key;
    let lacks = |name: &str| entry.usage_error(&format!("{key}({name} = ...)"));
    let needed = |name| argument(entry, name)?.ok_or_else(|| lacks(name));
    let pattern = || literal(entry, "pattern")?.ok_or_else(|| lacks("pattern"));
    match &*entry.name() {
        "skip" => {}
        "nested" => rules.dives = Some(key.clone()),
        "required" => rules.not_null(key),
        name @ ("length" | "range") => rules.bounds(entry, name)?,
        format @ ("email" | "url") => rules.format(key, format, Some(ty)),
        "ip" => {
            let versions = entry.arguments()?;
            let format = match (is_set(&versions, "v4"), is_set(&versions, "v6")) {
                (true, false) => "ipv4",
                (false, true) => "ipv6",
                _ => "ip",
            };
            rules.format(key, format, Some(ty));
        }
        "non_control_character" => rules.text(key, quote!(NoControl)),
        "contains" => pattern().map(|text| rules.text(key, quote!(Contains(&#text))))?,
        "does_not_contain" => pattern().map(|text| rules.text(key, quote!(Lacks(&#text))))?,
        "regex" => rules.regex(key, &needed("path")?),
        "must_match" => rules.equals.push(syn::parse2(needed("other")?)?),
        "custom" if is_set(&entry.arguments()?, "use_context") => {
            return Err(refuse(key, "it needs validator's context", USE_CUSTOM));
        }
        "custom" => {
            // The argument as validator passes it.
            let bare = types::without_options(ty);
            let value = match () {
                () if types::limits(bare).is_some() => quote_spanned!(key.span()=> *__value),
                () if types::name(bare) == "Cow" => quote_spanned!(key.span()=> __value.as_ref()),
                () if types::in_option(ty).is_some() => quote_spanned!(key.span()=> &__value),
                () => quote_spanned!(key.span()=> __value),
            };
            let (function, message) = (needed("function")?, literal(entry, "message")?.into_iter());
            rules.add(key, "call", quote_spanned!(key.span()=> |__value| #function(#value) #(.map_err(|_| #message))*));
        }
        _ => return Err(unknown(key)),
    }
    Ok(())
}

//! `#[schemars(...)]`, as schemars 1 means it.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::{Attribute, Expr, LitStr, Token, Type, parse_quote, parse_quote_spanned};

use super::rules::pattern_identity;
use super::{Place, Rules, argument, entries, has, literal, refuse, remove, unknown};
use crate::attr::entry::Entry;
use crate::errors::Errors;
use crate::types;

const STATE_IT: &str = "state what it demands in `#[contract(...)]`";

/// Adds to `attrs` what describes the item, and to `rules` what limits its value.
pub fn read(attrs: &mut Vec<Attribute>, place: Place, ty: Option<&Type>, rules: &mut Rules, errors: &mut Errors) {
    for entry in entries(attrs, "schemars", errors) {
        let name = entry.name();
        match &*name {
            "description" | "title" if has(attrs, "contract", &name) => {}
            "description" | "title" => attrs.push(parse_quote_spanned!(entry.key.span()=> #[contract(#entry)])),
            "with" if place == Place::Field => drop(errors.keep(wire(&entry, attrs))),
            "skip" | "skip_deserializing" => {
                if !has(attrs, "serde", "skip") && !has(attrs, "serde", "skip_deserializing") {
                    attrs.push(parse_quote!(#[serde(skip_deserializing)]));
                }
            }
            "rename" if place == Place::Type => {}
            // serde's own default is the value that the program gets.
            "default" if has(attrs, "serde", "default") => {}
            // These take the place of serde's, as they do in schemars.
            "rename" | "rename_all" | "rename_all_fields" | "tag" | "content" | "untagged" | "default" | "flatten"
            | "transparent" | "from" | "try_from" => {
                remove(attrs, "serde", &name);
                attrs.push(parse_quote!(#[serde(#entry)]));
            }
            // These have no bearing on which replies pass.
            "example"
            | "inline"
            | "crate"
            | "bound"
            | "remote"
            | "into"
            | "serialize_with"
            | "skip_serializing"
            | "skip_serializing_if"
            | "deny_unknown_fields"
            | "_unstable_ref_variants" => {}
            _ => drop(errors.keep(rule(&entry, ty, rules))),
        }
    }
}

fn wire(entry: &Entry, attrs: &mut Vec<Attribute>) -> syn::Result<()> {
    let ty: Type = entry.value::<LitStr>("with = \"Type\"")?.parse()?;
    // `serde_as` writes this one, which describes a type and is none itself.
    let is_adapter = types::name(&ty) == "Schema" && ty.to_token_stream().to_string().contains("serde_with");
    if !is_adapter && !["wire", "serde", "from_str"].iter().any(|own| has(attrs, "contract", own)) {
        attrs.push(parse_quote_spanned!(entry.key.span()=> #[contract(wire(#ty))]));
    }
    Ok(())
}

fn rule(entry: &Entry, ty: Option<&Type>, rules: &mut Rules) -> syn::Result<()> {
    let key = &entry.key;
    match &*entry.name() {
        name @ ("length" | "range") => rules.bounds(entry, name)?,
        format @ ("email" | "url" | "ip" | "ipv4" | "ipv6") => rules.format(key, format, ty),
        "required" => rules.not_null(key),
        "pattern" => pattern(entry, entry.parse::<Expr>("pattern(\"...\")")?.into_token_stream(), rules),
        "regex" => {
            let source = literal(entry, "pattern")?.or(argument(entry, "path")?);
            pattern(entry, source.ok_or_else(|| entry.usage_error("regex(pattern = \"...\")"))?, rules);
        }
        "contains" => {
            let text = literal(entry, "pattern")?.ok_or_else(|| entry.usage_error("contains(pattern = \"...\")"))?;
            rules.text(key, quote!(Contains(&#text)));
        }
        "inner" => {
            let item = ty.and_then(types::item);
            entry.arguments()?.iter().try_for_each(|entry| rule(entry, item, rules.inner(key)))?;
        }
        "extend" => {
            let keywords = entry.parse_with("extend(\"keyword\" = value)", keywords)?;
            keywords.into_iter().try_for_each(|(keyword, value)| extend(entry, &keyword.value(), value, ty, rules))?;
        }
        "with" | "schema_with" | "transform" => return Err(refuse(key, "it could not check that schema", STATE_IT)),
        _ => return Err(unknown(key)),
    }
    Ok(())
}

fn pattern(entry: &Entry, source: TokenStream, rules: &mut Rules) {
    match syn::parse2::<LitStr>(source.clone()) {
        Ok(_) => rules.add_once(pattern_identity(&source), &entry.key, "pattern", source),
        Err(_) => rules.regex_source(&entry.key, &source),
    }
}

fn keywords(input: ParseStream<'_>) -> syn::Result<Vec<(LitStr, TokenStream)>> {
    let keyword = |input: ParseStream<'_>| {
        let (keyword, _): (LitStr, Token![=]) = (input.parse()?, input.parse()?);
        Ok((keyword, crate::attr::entry::until_comma(input)?))
    };
    Ok(input.parse_terminated(keyword, Token![,])?.into_iter().collect())
}

fn extend(entry: &Entry, keyword: &str, value: TokenStream, ty: Option<&Type>, rules: &mut Rules) -> syn::Result<()> {
    let key = &entry.key;
    match keyword {
        "minimum" => rules.add(key, "range", quote!(min = #value)),
        "maximum" => rules.add(key, "range", quote!(max = #value)),
        "exclusiveMinimum" => rules.add(key, "range", quote!(gt = #value)),
        "exclusiveMaximum" => rules.add(key, "range", quote!(lt = #value)),
        "minLength" | "minItems" | "minProperties" => rules.add(key, "length", quote!(min = #value)),
        "maxLength" | "maxItems" | "maxProperties" => rules.add(key, "length", quote!(max = #value)),
        "multipleOf" => rules.add(key, "multiple_of", value),
        "pattern" => pattern(entry, value, rules),
        "enum" => rules.add(key, "one_of", value),
        "uniqueItems" if value.to_string() == "true" => rules.add(key, "unique", quote!()),
        "format" => match &*syn::parse2::<LitStr>(value)?.value() {
            "uri" => rules.format(key, "url", ty),
            format @ ("email" | "ipv4" | "ipv6") => rules.format(key, format, ty),
            _ => {}
        },
        "additionalProperties" if value.to_string() == "false" => {}
        "examples" | "example" | "default" | "deprecated" | "readOnly" | "writeOnly" | "$comment" | "$id" => {}
        _ if keyword.starts_with("x-") => {}
        _ => return Err(refuse(key, &format!("it could not check {keyword:?}"), STATE_IT)),
    }
    Ok(())
}

//! The wire type of a field that a function reads: what its JSON must be before the function sees it.

use syn::{ExprPath, GenericArgument, PathArguments, PathSegment, Type, parse_quote};

use super::{Field, Role, With};
use crate::attr::{Checks, Reading};
use crate::errors::Errors;

/// `stated` is the type in `wire(...)`. With no function of the user's, the type's own `Deserialize` is one.
pub fn settle(field: &Field, stated: Option<Type>, checks: &Checks, errors: &mut Errors) -> Option<With> {
    let ty = &field.ty;
    let function = field.function.clone().or_else(|| {
        stated.as_ref().filter(|_| field.role != Role::Skipped)?;
        Some(parse_quote!(<#ty as __p::Deserialize>::deserialize))
    })?;
    if field.role == Role::Flattened {
        errors.at(ty, "a flattened field cannot be read by a function; give it a key of its own");
    }
    if let Some((key, Reading::Quote { .. } | Reading::FromStr)) = &checks.reading {
        errors.at(key, format!("`{key}` reads the value itself, and cannot go with a function that does"));
    }
    let wire = stated.or_else(|| of(&function, ty));
    if wire.is_none() {
        let advice = "state it, as in `#[contract(wire(String))]`";
        errors.at(&function, format!("the JSON that this function takes cannot be known; {advice}"));
    }
    Some(With { wire: wire?, function })
}

/// The wire type of a field of type `ty` that `function` reads, if that can be told from their names.
fn of(function: &ExprPath, ty: &Type) -> Option<Type> {
    let segments: Vec<_> = function.path.segments.iter().collect();
    if let Some(adapter) = segments.iter().find(|segment| segment.ident == "As").and_then(|it| arguments(it).pop()) {
        return of_adapter(adapter, Some(ty));
    }
    let names: Vec<_> = segments.iter().map(|segment| segment.ident.to_string()).collect();
    of_module(&names, ty).or_else(|| (is_text(ty) || is_patch(ty)).then(|| ty.clone()))
}

/// The modules of chrono, time, jiff, uuid, rust_decimal, humantime-serde, hex and serde_with.
fn of_module(path: &[String], ty: &Type) -> Option<Type> {
    let has = |names: &[&str]| path.iter().any(|segment| names.contains(&segment.trim_end_matches("_option")));
    let wire = if has(&["ts_seconds", "ts_milliseconds", "ts_microseconds", "ts_nanoseconds"]) {
        parse_quote!(i64)
    } else if has(&["timestamp"]) && has(&["serde"]) {
        parse_quote!(i128)
    } else if has(&["rfc3339"]) {
        parse_quote!(__p::DateTimeText)
    } else if has(&["rfc2822", "iso8601", "humantime_serde", "hex"])
        || has(&["uuid"]) && has(&["simple", "braced", "urn", "hyphenated"])
        || has(&["rust_decimal"]) && has(&["str"])
    {
        parse_quote!(__p::String)
    } else if has(&["rust_decimal"]) && has(&["float", "arbitrary_precision"]) {
        parse_quote!(f64)
    } else {
        return None;
    };
    Some(if is_named(ty, &["Option"]) { parse_quote!(__p::Option<#wire>) } else { wire })
}

/// For one of serde_with's adapters. `ty` is the type that it adapts, if that is known.
fn of_adapter(adapter: &Type, ty: Option<&Type>) -> Option<Type> {
    if matches!(adapter, Type::Infer(_)) {
        return ty.cloned();
    }
    let name = last_segment(adapter)?;
    let (given, parts) = (arguments(name), ty.and_then(last_segment).map(arguments).unwrap_or_default());
    let part = |index: usize| of_adapter(given.get(index)?, parts.get(index).copied());
    let first = || given.first().map_or(ty.cloned(), |first| of_adapter(first, ty));
    let first_or = |default: Type| Some(given.first().map_or(default, |&first| first.clone()));
    let name = name.ident.to_string();
    match &*name {
        "Same" | "DefaultOnError" => first(),
        "DisplayFromStr" | "StringWithSeparator" | "Base64" | "Hex" | "JsonString" => Some(parse_quote!(__p::String)),
        "NoneAsEmptyString" | "BytesOrString" => Some(parse_quote!(__p::String)),
        "BoolFromInt" => Some(parse_quote!(u8)),
        "FromInto" | "TryFromInto" => given.first().map(|&first| first.clone()),
        "DefaultOnNull" => first().map(|wire| parse_quote!(__p::Option<#wire>)),
        "Option" => part(0).map(|wire| parse_quote!(__p::Option<#wire>)),
        "Box" | "Rc" | "Arc" => part(0),
        "Vec" | "VecDeque" | "BTreeSet" | "HashSet" | "VecSkipError" => {
            part(0).map(|wire| parse_quote!(__p::Vec<#wire>))
        }
        "BTreeMap" | "HashMap" | "IndexMap" => part(1).map(|wire| parse_quote!(__p::BTreeMap<__p::String, #wire>)),
        "OneOrMany" => part(0).map(|wire| parse_quote!(__p::Either<__p::Vec<#wire>, #wire>)),
        "PickFirst" => {
            let Type::Tuple(choices) = given.first()? else { return None };
            let wires: Vec<_> = choices.elems.iter().map(|choice| of_adapter(choice, ty)).collect::<Option<_>>()?;
            wires.into_iter().reduce(|first, second| parse_quote!(__p::Either<#first, #second>))
        }
        _ if name.ends_with("SecondsWithFrac") => first_or(parse_quote!(f64)),
        _ if name.starts_with("Duration") && name.ends_with("Seconds") => first_or(parse_quote!(u64)),
        _ if name.starts_with("Timestamp") && name.ends_with("Seconds") => first_or(parse_quote!(i64)),
        _ => None,
    }
}

/// serde needs a function to tell null from an absent key, and that is all that it is for.
fn is_patch(ty: &Type) -> bool {
    let is_option = |ty: &Type| is_named(ty, &["Option"]);
    is_option(ty) && last_segment(ty).is_some_and(|outer| arguments(outer).into_iter().any(is_option))
}

fn is_text(ty: &Type) -> bool {
    match last_segment(ty) {
        Some(name) if is_named(ty, &["Option", "Box", "Rc", "Arc", "Cow"]) => arguments(name).into_iter().any(is_text),
        _ => is_named(ty, &["String", "str", "PathBuf"]),
    }
}

fn is_named(ty: &Type, names: &[&str]) -> bool {
    last_segment(ty).is_some_and(|segment| names.iter().any(|name| segment.ident == name))
}

fn last_segment(ty: &Type) -> Option<&PathSegment> {
    match ty {
        Type::Group(group) => last_segment(&group.elem),
        Type::Path(path) => path.path.segments.last(),
        _ => None,
    }
}

fn arguments(segment: &PathSegment) -> Vec<&Type> {
    let PathArguments::AngleBracketed(arguments) = &segment.arguments else { return Vec::new() };
    arguments.args.iter().filter_map(|it| if let GenericArgument::Type(ty) = it { Some(ty) } else { None }).collect()
}

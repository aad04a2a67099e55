//! serde's reading of its own attributes. Each is honoured, or refused here.

use proc_macro2::Span;
use serde_derive_internals::attr::{self, Identifier, TagType};
use serde_derive_internals::name::{MultiName, Name};
use serde_derive_internals::{Ctxt, Derive, ast};
use syn::{Attribute, DeriveInput, Ident, LitStr};

use super::{Body, Default, Enum, Field, Fields, Names, Role, Style, Tagging, Variant};
use crate::attr::doc;
use crate::errors::Errors;

/// A body that has not yet had our own attributes applied, and the syntax that holds those.
pub struct Parsed<'a> {
    pub body: Body,
    /// For the struct, or for each variant.
    pub fields: Vec<Vec<&'a syn::Field>>,
    pub variants: Vec<&'a Vec<Attribute>>,
    pub denies_unknown_fields: bool,
}

pub fn read<'a>(input: &'a DeriveInput, errors: &mut Errors) -> Option<Parsed<'a>> {
    if let syn::Data::Union(data) = &input.data {
        errors.at(data.union_token, "a union cannot be a contract; use an enum");
        return None;
    }
    let cx = Ctxt::new();
    let container =
        ast::Container::from_ast(&cx, input, Derive::Deserialize, &Ident::new("__private", Span::call_site()));
    errors.keep(cx.check());
    let ast::Container { attrs, data, .. } = container?;

    if attrs.remote().is_some() || !matches!(attrs.identifier(), Identifier::No) {
        let keys = ["remote", "field_identifier", "variant_identifier"];
        refuse(
            &input.attrs,
            &keys,
            "this describes no type of its own; mark fields that use it `#[contract(serde)]`",
            errors,
        );
    }
    let syntax = |fields: &[ast::Field<'a>]| fields.iter().map(|field| field.original).collect();
    let (variants, fields): (Vec<_>, _) = match &data {
        ast::Data::Struct(_, fields) => (Vec::new(), vec![syntax(fields)]),
        ast::Data::Enum(variants) => {
            unskipped(variants).map(|variant| (&variant.original.attrs, syntax(&variant.fields))).unzip()
        }
    };
    let body = match (attrs.type_try_from().or(attrs.type_from()), &data) {
        (Some(from), _) => Body::Converted { from: Box::new(from.clone()), fallible: attrs.type_try_from().is_some() },
        (None, ast::Data::Enum(variants)) => Body::Enum(enumeration(&attrs, variants, errors)),
        (None, ast::Data::Struct(style, fields)) => {
            if !matches!(attrs.tag(), TagType::External) {
                refuse(
                    &input.attrs,
                    &["tag"],
                    "serde never checks the tag of a struct; use an enum with one variant",
                    errors,
                );
            }
            Body::Struct(self::fields(*style, fields, &attrs, errors))
        }
    };
    Some(Parsed { body, fields, variants, denies_unknown_fields: attrs.deny_unknown_fields() })
}

fn unskipped<'v, 'a>(variants: &'v [ast::Variant<'a>]) -> impl Iterator<Item = &'v ast::Variant<'a>> {
    variants.iter().filter(|variant| !variant.attrs.skip_deserializing())
}

fn enumeration(attrs: &attr::Container, variants: &[ast::Variant<'_>], errors: &mut Errors) -> Enum {
    let tagging = match attrs.tag() {
        TagType::External | TagType::None => Tagging::External,
        TagType::Internal { tag } => Tagging::Internal(tag.clone()),
        TagType::Adjacent { tag, content } => Tagging::Adjacent(tag.clone(), content.clone()),
    };
    let skips = unskipped(variants).count() < variants.len();
    let variants = unskipped(variants).map(|variant| {
        if variant.attrs.deserialize_with().is_some() {
            refuse(&variant.original.attrs, WITH, WITH_ADVICE, errors);
        }
        Variant {
            ident: variant.ident.clone(),
            names: names(variant.attrs.name(), variant.attrs.aliases()),
            doc: doc(&variant.original.attrs),
            untagged: variant.attrs.untagged() || matches!(attrs.tag(), TagType::None),
            fields: fields(variant.style, &variant.fields, attrs, errors),
        }
    });
    Enum { tagging, variants: variants.collect(), skips }
}

const WITH: &[&str] = &["with", "deserialize_with"];
const WITH_ADVICE: &str = "put it on the variant's field";

fn fields(style: ast::Style, fields: &[ast::Field<'_>], container: &attr::Container, errors: &mut Errors) -> Fields {
    let style = match style {
        _ if container.transparent() => Style::Newtype { transparent: true },
        ast::Style::Struct => Style::Named,
        ast::Style::Tuple => Style::Tuple,
        ast::Style::Newtype => Style::Newtype { transparent: false },
        ast::Style::Unit => Style::Unit,
    };
    let all = fields.iter().map(|field| self::field(field, style, container, errors)).collect();
    Fields { style, all, order: Vec::new(), rules: Vec::new(), open: false, varies: false }
}

fn field(field: &ast::Field<'_>, style: Style, container: &attr::Container, errors: &mut Errors) -> Field {
    let (attrs, written) = (&field.attrs, &field.original.attrs);
    let role = if attrs.skip_deserializing() || container.transparent() && !attrs.transparent() {
        Role::Skipped
    } else if attrs.flatten() {
        Role::Flattened
    } else {
        Role::Read
    };
    let function = |default: &attr::Default| match default {
        attr::Default::None => None,
        attr::Default::Default => Some(None),
        attr::Default::Path(path) => Some(Some(path.clone())),
    };
    let default =
        function(attrs.default()).map(Default::Own).or(function(container.default()).map(Default::OfContainer));
    let default = match (role, style) {
        (Role::Skipped, _) => default.or(Some(Default::Own(None))),
        (Role::Read, Style::Named) => default,
        (Role::Read, Style::Tuple) if default.is_some() => {
            errors.at(
                field.ty,
                "an item of a tuple cannot have `#[serde(default)]`, as every item is required; use named fields",
            );
            None
        }
        // serde too ignores a default on a flattened field or a newtype's.
        _ => None,
    };
    if role == Role::Skipped && style == (Style::Newtype { transparent: false }) {
        refuse(written, &["skip", "skip_deserializing"], "the only field of a newtype cannot be skipped", errors);
    }
    Field {
        member: field.member.clone(),
        ty: field.ty.clone(),
        names: names(attrs.name(), attrs.aliases()),
        doc: doc(written),
        role,
        default,
        // What its author keeps out of serde's output may be a secret.
        hides_default: attrs.skip_serializing() || attrs.serialize_with().is_some(),
        function: attrs.deserialize_with().filter(|_| role != Role::Skipped).cloned(),
        with: None,
        required: false,
        checks: std::default::Default::default(),
        required_if: Vec::new(),
        chosen_by: None,
        vis: field.original.vis.clone(),
        partial: None,
    }
}

fn names<'n>(name: &MultiName, aliases: impl IntoIterator<Item = &'n Name>) -> Names {
    let name = name.deserialize_name();
    let literal = |name: &Name| LitStr::new(&name.value, name.span);
    Names { name: literal(name), aliases: aliases.into_iter().filter(|&alias| alias != name).map(literal).collect() }
}

/// Reports each of `keys` that a `#[serde(...)]` among `attrs` has.
fn refuse(attrs: &[Attribute], keys: &[&str], why: &str, errors: &mut Errors) {
    let lists =
        attrs.iter().filter(|attr| attr.path().is_ident("serde")).filter_map(|attr| attr.meta.require_list().ok());
    for token in lists.flat_map(|list| list.tokens.clone()) {
        if let proc_macro2::TokenTree::Ident(key) = token
            && keys.iter().any(|refused| key == refused)
        {
            errors.at(&key, format!("a contract cannot honour `#[serde({key})]`: {why}"));
        }
    }
}

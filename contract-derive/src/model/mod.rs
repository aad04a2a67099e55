//! The checked description of a type, which is all that `emit` sees.
//!
//! Start at [`build`]. It has `serde` read the type's shape and names, then `fields` applies our
//! attributes to each struct or variant. `rule`, `scope` and `arithmetic` prepare the expressions in
//! those attributes. [`tools()`] is the entry point for `#[derive(Tools)]`.

mod arithmetic;
mod evidence;
mod fields;
mod rule;
mod scope;
mod serde;
mod tools;
mod wire;

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::{DeriveInput, Expr, Generics, Ident, LitStr, Member, Type};

use crate::attr::{self, Checks, ShapeAttrs, TypeAttrs};
use crate::errors::Errors;
pub use scope::{binding, local};
pub use tools::{Tool, tools};

/// What is known of a type even if its body has mistakes.
pub struct Head<'a> {
    pub ident: &'a Ident,
    pub vis: &'a syn::Visibility,
    pub generics: &'a Generics,
    pub attrs: TypeAttrs,
    pub name: String,
    pub doc: TokenStream,
    /// Whether the type, a variant or a field is deprecated.
    pub deprecated: bool,
}

pub enum Body {
    Struct(Fields),
    Enum(Enum),
    /// `#[serde(from)]` or `#[serde(try_from)]`.
    Converted {
        from: Box<Type>,
        fallible: bool,
    },
}

pub struct Enum {
    pub tagging: Tagging,
    pub variants: Vec<Variant>,
    /// Whether `#[serde(skip)]` hides some variants, which are not in `variants`.
    pub skips: bool,
}

pub enum Tagging {
    External,
    Internal(String),
    Adjacent(String, String),
}

pub struct Variant {
    pub ident: Ident,
    pub names: Names,
    pub doc: TokenStream,
    pub untagged: bool,
    pub fields: Fields,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Named,
    Tuple,
    /// One field that stands for the whole.
    Newtype {
        transparent: bool,
    },
    Unit,
}

pub struct Fields {
    pub style: Style,
    /// In the order that the model should write them.
    pub all: Vec<Field>,
    /// The fields of `order(...)`. Here and below, a field is an index into `all`.
    pub order: Vec<usize>,
    pub rules: Vec<Rule>,
    /// Whether unknown keys are allowed.
    pub open: bool,
    /// Whether the schema depends on the context or on a call, and so cannot be cached.
    pub varies: bool,
}

pub struct Field {
    pub member: Member,
    pub ty: Type,
    pub names: Names,
    pub doc: TokenStream,
    pub role: Role,
    pub default: Option<Default>,
    /// Whether the default is kept from the model.
    pub hides_default: bool,
    /// The function of `with` or `deserialize_with`, until [`Self::with`] is settled.
    function: Option<syn::ExprPath>,
    pub with: Option<With>,
    /// Whether the key must be there even if its value may be null.
    pub required: bool,
    pub checks: Checks,
    pub required_if: Vec<(usize, Expr)>,
    /// The field that names the document to quote from.
    pub chosen_by: Option<usize>,
    pub vis: syn::Visibility,
    /// Set if the partial view shows this field by its own partial view.
    pub partial: Option<Ident>,
}

/// How a function reads a field.
pub struct With {
    /// What the JSON must meet first.
    pub wire: Type,
    pub function: syn::ExprPath,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It has a key or a position of its own in the reply.
    Read,
    Flattened,
    Skipped,
}

/// Where a default comes from: a function, or `Default` if there is none.
pub enum Default {
    Own(Option<syn::ExprPath>),
    OfContainer(Option<syn::ExprPath>),
}

/// A name on the wire, with its aliases.
pub struct Names {
    pub name: LitStr,
    pub aliases: Vec<LitStr>,
}

pub struct Rule {
    pub holds: Expr,
    pub message: LitStr,
    pub arguments: Vec<(Ident, Expr)>,
    /// The message for the schema and the prompt, with `<name>` for each placeholder.
    pub told: String,
    /// The fields that the rule names.
    pub fields: Vec<usize>,
}

impl Fields {
    /// The fields that have a key or a position of their own.
    pub fn read(&self) -> impl Iterator<Item = (usize, &Field)> {
        self.all.iter().enumerate().filter(|(_, field)| field.role == Role::Read)
    }

    /// The position of a field among those that are read.
    pub fn slot(&self, field: usize) -> usize {
        self.read().take_while(|&(index, _)| index < field).count()
    }
}

/// Reads and checks a type. There is no body if serde cannot read it.
pub fn build<'a>(input: &'a DeriveInput, errors: &mut Errors) -> (Head<'a>, Option<Body>) {
    let mut attrs = TypeAttrs::parse(&input.attrs, errors);
    let shape = std::mem::take(&mut attrs.shape);
    let mut head = Head::new(input, attrs, errors);
    let body = serde::read(input, errors).map(|mut parsed| {
        head.attrs.shape.open = shape.open.clone();
        check_body(&head, &mut parsed, shape, errors);
        check_partial(&head, &parsed.body, errors);
        parsed.body
    });
    (head, body)
}

impl<'a> Head<'a> {
    pub fn new(input: &'a DeriveInput, attrs: TypeAttrs, errors: &mut Errors) -> Self {
        let legal = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        let name = match &attrs.name {
            Some(given) => {
                let name = given.value();
                if !name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
                    || name.len() > 64
                    || !name.chars().all(legal)
                {
                    errors.at(
                        given,
                        "a tool name has 1 to 64 ASCII letters, digits, `_` or `-`, and starts with a letter or `_`",
                    );
                }
                name
            }
            None => input.ident.unraw().to_string().chars().map(|c| if legal(c) { c } else { '_' }).take(64).collect(),
        };
        let doc = attr::doc(&input.attrs);
        Self {
            ident: &input.ident,
            vis: &input.vis,
            generics: &input.generics,
            attrs,
            name,
            doc,
            deprecated: is_deprecated(input),
        }
    }
}

fn is_deprecated(input: &DeriveInput) -> bool {
    let marked = |attrs: &[syn::Attribute]| attrs.iter().any(|attr| attr.path().is_ident("deprecated"));
    let in_fields = |fields: &syn::Fields| fields.iter().any(|field| marked(&field.attrs));
    marked(&input.attrs)
        || match &input.data {
            syn::Data::Struct(data) => in_fields(&data.fields),
            syn::Data::Enum(data) => {
                data.variants.iter().any(|variant| marked(&variant.attrs) || in_fields(&variant.fields))
            }
            syn::Data::Union(_) => false,
        }
}

fn check_body(head: &Head<'_>, parsed: &mut serde::Parsed<'_>, shape: ShapeAttrs, errors: &mut Errors) {
    let has_context = head.attrs.context.is_some();
    if let (Some(open), true) = (&shape.open, parsed.denies_unknown_fields) {
        errors.at(open, "this contradicts `#[serde(deny_unknown_fields)]`; keep one");
    }
    if let (Some(flag), Body::Struct(_) | Body::Converted { .. }) = (&head.attrs.ignore_case, &parsed.body) {
        errors.at(flag, "`ignore_case` is for enums; for quotes, use `Source::ignore_case`");
    }
    match &mut parsed.body {
        Body::Struct(fields) => fields::check(fields, &parsed.fields[0], shape, has_context, errors),
        Body::Enum(data) => {
            refuse_rules(&shape, "on an enum this belongs on a variant", errors);
            for ((variant, syntax), attrs) in data.variants.iter_mut().zip(&parsed.fields).zip(&parsed.variants) {
                let shape_of_variant = ShapeAttrs::parse(attrs, errors);
                fields::check(&mut variant.fields, syntax, shape_of_variant, has_context, errors);
                variant.fields.open |= shape.open.is_some();
                if let (Tagging::Internal(_), Style::Newtype { .. }, false) =
                    (&data.tagging, variant.fields.style, variant.untagged)
                    && let Some((key, _)) = variant.fields.all.first().and_then(|field| field.checks.reading.as_ref())
                {
                    errors.at(key, "this value shares its object with the tag; give it a named field of its own");
                }
            }
            if data.variants.is_empty() {
                errors.at(head.ident, "no reply can be an enum without variants");
            }
            let tagged = data.variants.iter().filter(|variant| !variant.untagged).map(|variant| &variant.names);
            refuse_collisions(tagged, head.attrs.ignore_case.is_some(), errors);
        }
        Body::Converted { .. } => {
            const WHY: &str =
                "this type is read through `from` or `try_from`, so put this on the type that it is made from";
            refuse_rules(&shape, WHY, errors);
            shape.open.iter().for_each(|open| errors.at(open, WHY));
            let attrs = parsed.fields.iter().flatten().map(|field| &field.attrs).chain(parsed.variants.iter().copied());
            attrs.flatten().filter(|attr| attr.path().is_ident("contract")).for_each(|attr| errors.at(attr, WHY));
        }
    }
}

fn check_partial(head: &Head<'_>, body: &Body, errors: &mut Errors) {
    let is_record = matches!(body, Body::Struct(fields) if fields.style == Style::Named);
    if let Some(flag) = head.attrs.partial.as_ref().filter(|_| !is_record) {
        errors.at(flag, "`partial` needs a struct with named fields");
    }
    let fields: Vec<_> = match body {
        Body::Struct(fields) => fields.all.iter().collect(),
        Body::Enum(data) => data.variants.iter().flat_map(|variant| &variant.fields.all).collect(),
        Body::Converted { .. } => Vec::new(),
    };
    for field in fields {
        if let Some(flag) = field.partial.as_ref().filter(|_| head.attrs.partial.is_none() || field.role != Role::Read)
        {
            errors.at(
                flag,
                "`partial` on a field needs `#[contract(partial)]` on its struct, and a key of the field's own",
            );
        }
    }
}

fn refuse_rules(shape: &ShapeAttrs, why: &str, errors: &mut Errors) {
    let keywords = shape.rules.iter().map(|rule| &rule.keyword).chain(shape.order.iter().map(|(keyword, _)| keyword));
    keywords.chain(shape.checks.first()).for_each(|keyword| errors.at(keyword, why));
}

fn refuse_collisions<'n>(all: impl Iterator<Item = &'n Names>, ignore_case: bool, errors: &mut Errors) {
    let mut owners = BTreeMap::new();
    for (owner, names) in all.enumerate() {
        for name in std::iter::once(&names.name).chain(&names.aliases) {
            let text = if ignore_case { name.value().to_lowercase() } else { name.value() };
            if *owners.entry(text).or_insert(owner) != owner {
                errors.at(
                    name,
                    format!("the wire name {:?} is taken; give this one `#[serde(rename = \"...\")]`", name.value()),
                );
            }
        }
    }
}

//! Parsing `#[contract(...)]`. Each part keeps its tokens, so that errors land on them.
//!
//! Start at [`TypeAttrs::parse`]; [`ShapeAttrs`] and [`FieldAttrs`] do the same for a variant and a
//! field. `entry` splits an attribute at its commas, `checks` parses the rules of one value, and
//! `pattern` translates a regular expression. Whether attributes fit their item is checked in `model`.

mod checks;
pub mod entry;
mod pattern;

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Ident, LitStr, Meta, Path, Token, Type, WherePredicate};

use crate::errors::Errors;
pub use checks::{Bounds, Check, Checks, Reading};
use entry::Entry;
pub use pattern::Pattern;

const ON_FIELDS: &[&str] = &["required", "required_if", "wire", "hide_default", "partial", "description", "title"];
const ON_VARIANTS: &[&str] = &["order", "rule", "allow_unknown_fields", "description", "title"];
const ON_TYPES: &[&str] = &["name", "context", "example", "ignore_case", "crate", "bound", "partial", "custom_whole"];

/// Attributes that only a type takes.
#[derive(Default)]
pub struct TypeAttrs {
    pub name: Option<LitStr>,
    pub context: Option<Type>,
    pub examples: Vec<Example>,
    pub ignore_case: Option<Ident>,
    pub partial: Option<Ident>,
    pub krate: Option<Path>,
    pub bound: Option<Punctuated<WherePredicate, Token![,]>>,
    /// Functions that judge the whole value.
    pub custom_whole: Vec<Expr>,
    pub shape: ShapeAttrs,
}

/// Attributes of a struct or a variant.
#[derive(Default)]
pub struct ShapeAttrs {
    pub order: Option<(Ident, Vec<Ident>)>,
    pub rules: Vec<Rule>,
    /// `allow_unknown_fields`.
    pub open: Option<Ident>,
    /// Rules for a field, which may be written on a newtype as well as on its one field.
    pub checks: Checks,
}

/// Attributes of a field.
#[derive(Default)]
pub struct FieldAttrs {
    pub checks: Checks,
    /// The key must be there, even if its value may be null.
    pub required: Option<Ident>,
    pub required_if: Vec<(Ident, Expr)>,
    /// The type that the value must meet before a function of the user's reads it.
    pub wire: Option<Type>,
    pub hide_default: Option<Ident>,
    pub partial: Option<Ident>,
}

pub struct Example {
    pub input: Expr,
    pub reply: Expr,
}

/// `rule(holds, "message", name = value, ...)`.
pub struct Rule {
    pub keyword: Ident,
    pub holds: Expr,
    pub message: LitStr,
    pub arguments: Vec<(Ident, Expr)>,
}

impl TypeAttrs {
    pub fn parse(attrs: &[Attribute], errors: &mut Errors) -> Self {
        let mut this = Self::default();
        for entry in entry::all(attrs, errors) {
            let result = match &*entry.name() {
                "name" => entry.value("name = \"tool_name\"").map(|name| this.name = Some(name)),
                "crate" => entry.path("crate = path::to::contract_core").map(|path| this.krate = Some(path)),
                "context" => entry.parse("context(Type)").map(|ty| this.context = Some(ty)),
                "ignore_case" => entry.flag().map(|flag| this.ignore_case = Some(flag)),
                "partial" => entry.flag().map(|flag| this.partial = Some(flag)),
                "custom_whole" => entry.parse("custom_whole(path)").map(|path| this.custom_whole.push(path)),
                "example" => example(&entry).map(|example| this.examples.push(example)),
                "bound" => entry
                    .value::<LitStr>("bound = \"T: Trait\"")
                    .and_then(|text| text.parse_with(Punctuated::parse_terminated))
                    .map(|bound| this.bound = Some(bound)),
                _ => this.shape.add(entry, &[ON_TYPES, ON_VARIANTS], errors),
            };
            errors.keep(result);
        }
        this
    }
}

impl ShapeAttrs {
    pub fn parse(attrs: &[Attribute], errors: &mut Errors) -> Self {
        let mut this = Self::default();
        for entry in entry::all(attrs, errors) {
            let result = this.add(entry, &[ON_VARIANTS], errors);
            errors.keep(result);
        }
        this
    }

    fn add(&mut self, entry: Entry, known: &[&[&str]], errors: &mut Errors) -> syn::Result<()> {
        match &*entry.name() {
            "order" => {
                let keys =
                    entry.parse_with("order(first, second)", Punctuated::<Ident, Token![,]>::parse_terminated)?;
                self.order = Some((entry.key, keys.into_iter().collect()));
            }
            "rule" => self.rules.push(entry.parse_with("rule(a <= b, \"message\")", |input| rule(&entry.key, input))?),
            "allow_unknown_fields" => self.open = Some(entry.flag()?),
            "description" | "title" => drop(text(&entry)?),
            _ => self.checks.add(entry, known, errors)?,
        }
        Ok(())
    }
}

impl FieldAttrs {
    pub fn parse(attrs: &[Attribute], errors: &mut Errors) -> Self {
        let mut this = Self::default();
        for entry in entry::all(attrs, errors) {
            let result = match &*entry.name() {
                "required_if" => {
                    let condition = entry.parse_with("required_if(sibling = VALUE)", assignment);
                    condition.map(|condition| this.required_if.push(condition))
                }
                "partial" => entry.flag().map(|flag| this.partial = Some(flag)),
                "required" => entry.flag().map(|flag| this.required = Some(flag)),
                "wire" => entry.parse("wire(Type)").map(|ty| this.wire = Some(ty)),
                "hide_default" => entry.flag().map(|flag| this.hide_default = Some(flag)),
                "description" | "title" => text(&entry).map(drop),
                _ => this.checks.add(entry, &[ON_FIELDS], errors),
            };
            errors.keep(result);
        }
        this
    }
}

/// The error for an attribute that is misspelled or misplaced.
fn unknown(entry: &Entry, known: &[&[&str]]) -> syn::Error {
    let name = entry.name();
    let places = [(ON_FIELDS, "a field"), (ON_VARIANTS, "a struct or a variant"), (ON_TYPES, "the type")];
    let message = match places.iter().find(|(names, _)| names.contains(&&*name)) {
        Some((_, place)) => format!("`{name}` belongs directly on {place}"),
        None => {
            let known = [known.concat(), checks::NAMES.to_vec()].concat();
            format!("unknown attribute `{name}`; {}", crate::errors::suggest(&name, &known))
        }
    };
    syn::Error::new_spanned(&entry.key, message)
}

fn assignment(input: ParseStream<'_>) -> syn::Result<(Ident, Expr)> {
    let name = input.parse()?;
    input.parse::<Token![=]>()?;
    Ok((name, input.parse()?))
}

fn assignments(input: ParseStream<'_>) -> syn::Result<Vec<(Ident, Expr)>> {
    Ok(input.parse_terminated(assignment, Token![,])?.into_iter().collect())
}

fn rule(keyword: &Ident, input: ParseStream<'_>) -> syn::Result<Rule> {
    let holds = input.parse()?;
    input.parse::<Token![,]>()?;
    let message = input.parse()?;
    if !input.is_empty() {
        input.parse::<Token![,]>()?;
    }
    Ok(Rule { keyword: keyword.clone(), holds, message, arguments: assignments(input)? })
}

fn example(entry: &Entry) -> syn::Result<Example> {
    const USAGE: &str = "example(input = \"...\", reply = r#\"...\"#)";
    match <[_; 2]>::try_from(entry.parse_with(USAGE, assignments)?) {
        Ok([(a, input), (b, reply)]) if a == "input" && b == "reply" => Ok(Example { input, reply }),
        Ok([(a, reply), (b, input)]) if a == "reply" && b == "input" => Ok(Example { input, reply }),
        _ => Err(entry.usage_error(USAGE)),
    }
}

fn text(entry: &Entry) -> syn::Result<Expr> {
    entry.value(&format!("{} = \"...\"", entry.key))
}

/// The title, and the description or else the doc comment, as an expression of type `Doc`. That lets
/// `#[doc = include_str!(...)]` through.
pub fn doc(attrs: &[Attribute]) -> TokenStream {
    // Mistakes are reported where the item's other attributes are parsed.
    let entries = entry::all(attrs, &mut Errors::default());
    let given = |key: &str| entries.iter().find(|entry| entry.key == key).and_then(|entry| text(entry).ok());
    let lines: Vec<_> = attrs
        .iter()
        .filter_map(|attr| match &attr.meta {
            Meta::NameValue(pair) if pair.path.is_ident("doc") => Some(&pair.value),
            _ => None,
        })
        .collect();
    let doc = match (given("description"), lines.as_slice()) {
        (Some(text), _) => quote!(__p::Doc::description(#text)),
        (None, []) => quote!(__p::Doc::NONE),
        (None, [line]) => quote!(__p::Doc::comment(#line)),
        _ => quote!(__p::Doc::comment(__p::concat!(#(#lines, "\n"),*))),
    };
    let title = given("title").into_iter();
    quote!(#doc #(.titled(#title))*)
}

//! The attributes that check one value, such as `range(...)`, or change how it is read.

mod adopted;

use proc_macro2::TokenStream;
use syn::parse::ParseStream;
use syn::{Expr, ExprLit, ExprUnary, Ident, Lit, LitStr, Token, Type, UnOp};

use super::entry::{self, Entry};
use super::{assignments, pattern, unknown};
use crate::errors::{Errors, suggest};
use crate::types;

pub const NAMES: &[&str] = &[
    "range",
    "length",
    "non_empty",
    "pattern",
    "no_control",
    "email",
    "multiple_of",
    "unique",
    "min_ok",
    "inner",
    "one_of",
    "exists_in",
    "quote_from",
    "stated_in",
    "custom",
    "from_str",
    "serde",
];

#[derive(Default)]
pub struct Checks {
    /// How the value is read, if not by its own decoder.
    pub reading: Option<(Ident, Reading)>,
    pub list: Vec<(Ident, Check)>,
    /// What other crates' attributes state, until [`Checks::adopt`] has merged it.
    pub adopted: Option<Box<Checks>>,
}

pub enum Reading {
    /// `serde`: through the type's `Deserialize`.
    Serde,
    FromStr,
    /// `inner(...)`: with these checks on each item.
    Inner(Box<Checks>),
    /// `quote_from(source, by = sibling)`.
    Quote {
        source: Box<Expr>,
        by: Option<Ident>,
    },
}

pub enum Check {
    Range(Box<Bounds>),
    Length(Box<Bounds>),
    /// A rule without arguments, whose method has the attribute's name.
    Flag,
    Pattern(pattern::Pattern),
    OneOf(Expr),
    ExistsIn(Expr),
    StatedIn(Expr),
    /// With the key `custom`, the user's function. With another, a closure that calls one of another crate's.
    Custom(Expr),
    /// A rule whose method has the attribute's name, and takes these arguments.
    Method(Vec<Expr>),
    /// Likewise, with arguments that never change, so that the schema can be cached.
    Fixed(TokenStream),
}

/// Each end with its keyword: `min` or `gt`, and `max` or `lt`.
#[derive(Default)]
pub struct Bounds {
    pub lower: Option<(Ident, Expr)>,
    pub upper: Option<(Ident, Expr)>,
}

impl Checks {
    /// The first attribute, to point an error at.
    pub fn first(&self) -> Option<&Ident> {
        let own = self.reading.as_ref().map(|(key, _)| key).or(self.list.first().map(|(key, _)| key));
        own.or_else(|| self.adopted.as_ref()?.first())
    }

    /// These checks, then those of the items, and so on inwards.
    pub fn levels(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |checks| match &checks.reading {
            Some((_, Reading::Inner(inner))) => Some(inner),
            _ => None,
        })
    }

    /// The sibling that names the document to quote from.
    pub fn chosen_by(&self) -> Option<&Ident> {
        self.levels().find_map(|checks| match &checks.reading {
            Some((_, Reading::Quote { by, .. })) => by.as_ref(),
            _ => None,
        })
    }

    /// Whether the value or its items are read by serde, through `#[contract(serde)]`.
    pub fn is_foreign(&self) -> bool {
        self.levels().any(|checks| matches!(checks.reading, Some((_, Reading::Serde))))
    }

    /// Reports each literal bound that no value of `ty` can meet.
    pub fn refuse_impossible(&self, ty: &Type, errors: &mut Errors) {
        let types = std::iter::successors(Some(ty), |ty| types::item(ty)).map(types::ruled);
        for (checks, ty) in self.levels().zip(types) {
            let Some((least, most)) = types::limits(ty) else { continue };
            for (_, check) in &checks.list {
                let Check::Range(bounds) = check else { continue };
                for (key, value) in bounds.lower.iter().chain(&bounds.upper) {
                    let Some(bound) = number_literal(value) else { continue };
                    // Beyond this an `f64` cannot tell neighbours apart. An `f32` bound is rounded too.
                    let (is_exact, slack) =
                        (bound.abs() < 9e15, if types::name(ty) == "f32" { 1.0 + 1e-7 } else { 1.0 });
                    let (beyond, limit) = if key == "min" || key == "gt" {
                        (bound > most * slack, most)
                    } else {
                        (bound < least * slack, least)
                    };
                    if beyond || is_exact && bound == limit && (key == "gt" || key == "lt") {
                        let ty = types::name(ty);
                        errors.at(value, format!("no `{ty}` can meet `{key} = {bound}`; change the bound or the type"));
                    }
                }
            }
        }
    }

    pub(super) fn add(&mut self, entry: Entry, known: &[&[&str]], errors: &mut Errors) -> syn::Result<()> {
        let check = match &*entry.name() {
            "range" => Check::Range(bounds(&entry, &["min", "max", "gt", "lt"], errors)?),
            "length" => Check::Length(bounds(&entry, &["min", "max"], errors)?),
            "non_empty" | "no_control" | "email" | "unique" => entry.flag().map(|_| Check::Flag)?,
            "multiple_of" => {
                let step = entry.parse("multiple_of(5)")?;
                if number_literal(&step).is_some_and(|step| step <= 0.0) {
                    return Err(syn::Error::new_spanned(step, "the step must be greater than 0"));
                }
                Check::Method(vec![step])
            }
            "min_ok" => Check::Method(vec![entry.parse("min_ok(1)")?]),
            "__adopted" => return adopted::parse(&entry, errors).map(|theirs| self.adopted = Some(theirs)),
            "one_of" => Check::OneOf(entry.parse("one_of(ctx.values)")?),
            "exists_in" => Check::ExistsIn(ungrouped(entry.parse("exists_in(ctx.ids)")?)),
            "stated_in" => Check::StatedIn(entry.parse("stated_in(sibling)` or `stated_in(ctx.source)")?),
            "custom" => Check::Custom(entry.parse("custom(path::to::function)")?),
            "pattern" => {
                let source: LitStr = entry.parse("pattern(\"^[a-z]+$\")")?;
                Check::Pattern(
                    pattern::translate(&source.value()).map_err(|why| syn::Error::new_spanned(&source, why))?,
                )
            }
            "from_str" => return self.set_reading(entry.flag()?, Reading::FromStr),
            "serde" => return self.set_reading(entry.flag()?, Reading::Serde),
            "quote_from" => {
                let reading = entry
                    .parse_with("quote_from(ctx.source)` or `quote_from(ctx.sources, by = sibling)", quote_from)?;
                return self.set_reading(entry.key, reading);
            }
            "inner" => {
                let mut inner = Self::default();
                for item in entry::without_repeats(entry.parse_with("inner(non_empty)", entry::list)?, errors) {
                    let result = inner.add(item, &[], errors);
                    errors.keep(result);
                }
                return self.set_reading(entry.key, Reading::Inner(Box::new(inner)));
            }
            _ => return Err(unknown(&entry, known)),
        };
        self.list.push((entry.key, check));
        Ok(())
    }

    fn set_reading(&mut self, key: Ident, reading: Reading) -> syn::Result<()> {
        if let Some((other, _)) = &self.reading {
            let message =
                format!("`{key}` cannot go with `{other}`; rules for the items of a list go inside `inner(...)`");
            return Err(syn::Error::new_spanned(key, message));
        }
        self.reading = Some((key, reading));
        Ok(())
    }
}

fn quote_from(input: ParseStream<'_>) -> syn::Result<Reading> {
    let (source, mut by) = (input.parse()?, None);
    if input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
        let keyword: Ident = input.parse()?;
        if keyword != "by" {
            return Err(syn::Error::new_spanned(keyword, "expected `by`"));
        }
        input.parse::<Token![=]>()?;
        by = Some(input.parse()?);
    }
    Ok(Reading::Quote { source, by })
}

fn bounds(entry: &Entry, known: &[&str], errors: &mut Errors) -> syn::Result<Box<Bounds>> {
    let mut bounds = Box::<Bounds>::default();
    for (key, value) in entry.parse_with(&format!("{}(min = 1, max = 5)", entry.key), assignments)? {
        let name = key.to_string();
        let end = if name == "min" || name == "gt" { &mut bounds.lower } else { &mut bounds.upper };
        if !known.contains(&&*name) {
            errors.at(&key, format!("unknown bound `{name}`; {}", suggest(&name, known)));
        } else if let Some((other, _)) = end {
            errors.at(&key, format!("`{other}` already sets this bound; keep one"));
        } else if entry.key != "range"
            && number_literal(&value).is_some_and(|count| count < 0.0 || count.fract() != 0.0)
        {
            errors.at(&value, "a length is a whole number, 0 or more");
        } else {
            *end = Some((key, value));
        }
    }
    if let (Some((low_key, low_value)), Some((high_key, high_value))) = (&bounds.lower, &bounds.upper)
        && let (Some(low), Some(high)) = (number_literal(low_value), number_literal(high_value))
        && (low > high || low == high && (low_key == "gt" || high_key == "lt"))
    {
        errors.at(
            low_value,
            format!("no value can meet both `{low_key} = {low}` and `{high_key} = {high}`; swap or widen them"),
        );
    }
    Ok(bounds)
}

/// An expression that came through `macro_rules!` is in an invisible group.
fn ungrouped(expr: Expr) -> Expr {
    if let Expr::Group(group) = expr { ungrouped(*group.expr) } else { expr }
}

fn number_literal(expr: &Expr) -> Option<f64> {
    match expr {
        Expr::Lit(ExprLit { lit: Lit::Int(value), .. }) => value.base10_parse().ok(),
        Expr::Lit(ExprLit { lit: Lit::Float(value), .. }) => value.base10_parse().ok(),
        Expr::Unary(ExprUnary { op: UnOp::Neg(_), expr, .. }) => number_literal(expr).map(|value| -value),
        Expr::Group(group) => number_literal(&group.expr),
        _ => None,
    }
}

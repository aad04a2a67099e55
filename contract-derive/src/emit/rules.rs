//! The call that adds one rule to a field's reader.

use proc_macro2::{Literal, Span, TokenStream, TokenTree};
use syn::{Expr, ExprBinary, ExprGroup, ExprLit, ExprParen, ExprUnary, Ident, Lit, UnOp};

use crate::attr::{Bounds, Check, Checks, Pattern};

pub fn call(key: &Ident, check: &Check, all: &Checks, within: &dyn Fn(&Expr) -> TokenStream) -> TokenStream {
    let arguments = match check {
        Check::Flag if key == "unique" => {
            let identify = super::identify::value(&code!(__item), all);
            code!(|__item, __identity| #identify)
        }
        Check::Flag => code!(),
        Check::StatedIn(evidence) => within(evidence),
        Check::Range(bounds) => {
            let [lower, upper] = [&bounds.lower, &bounds.upper].map(|end| match end {
                None => code!(__p::Bound::Unbounded),
                Some((kind, value)) => {
                    let variant = if kind == "gt" || kind == "lt" { code!(Excluded) } else { code!(Included) };
                    let widened = widened(value);
                    code_at!(value => __p::Bound::#variant(__p::IntoBound::into_bound(#widened)))
                }
            });
            code!(#lower, #upper)
        }
        Check::Fixed(arguments) => arguments.clone(),
        Check::Length(bounds) => lengths(bounds),
        Check::Pattern(Pattern { ecma, rust }) => code!({
            static PATTERN: __p::Pattern = __p::Pattern::new(#ecma, #rust);
            &PATTERN
        }),
        Check::OneOf(values) => {
            let from_context = names_context(code!(#values));
            code_at!(values => (#values).as_id_set(), #from_context)
        }
        Check::Method(arguments) => {
            let arguments = arguments.iter().map(widened);
            code!(#(#arguments),*)
        }
        Check::ExistsIn(ids) => {
            let exists = match ids {
                Expr::Closure(_) => code_at!(ids => __search.ask(#ids)),
                _ => code_at!(ids => (#ids).holds_id(__search)),
            };
            code!(|__id, __identity| __p::Keyed(__p::Hashed(__id)).identify(__identity), |__search| #exists)
        }
        Check::Custom(closure) if key != "custom" => code!(#closure),
        Check::Custom(function) => code_at!(function => |__value| (#function)(__value, __own_ctx)),
    };
    // With the user's own span, rustc would blame the derive for a rule that does not fit.
    let method = if key == "call" { "custom".to_owned() } else { key.to_string() };
    let method = Ident::new(&method, Span::mixed_site().located_at(key.span()));
    code_at!(key => .#method(#arguments))
}

fn names_context(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => names_context(group.stream()),
        TokenTree::Ident(name) => name == "__ctx",
        _ => false,
    })
}

fn lengths(bounds: &Bounds) -> TokenStream {
    let count = |(_, value): &(Ident, Expr)| {
        let widened = widened(value);
        code_at!(value => __p::count(#widened))
    };
    let min = bounds.lower.as_ref().map_or(code!(0), count);
    let max = bounds.upper.as_ref().map_or(code!(!0), count);
    code!(#min, #max)
}

/// Bare integers, and arithmetic on nothing else, would be an `i32`, which a bound can outgrow.
fn widened(value: &Expr) -> TokenStream {
    wide(value).unwrap_or_else(|| code!(#value))
}

fn wide(value: &Expr) -> Option<TokenStream> {
    match value {
        Expr::Lit(ExprLit { lit: Lit::Int(int), .. }) if int.suffix().is_empty() => {
            let signed = int.base10_parse().map(Literal::i128_suffixed);
            signed.or_else(|_| int.base10_parse().map(Literal::u128_suffixed)).ok().map(|literal| code!(#literal))
        }
        Expr::Unary(ExprUnary { op: UnOp::Neg(_), expr, .. }) => wide(expr).map(|magnitude| code!(-#magnitude)),
        Expr::Binary(ExprBinary { left, op, right, .. }) => {
            let (left, right) = (wide(left)?, wide(right)?);
            Some(code!((#left #op #right)))
        }
        Expr::Paren(ExprParen { expr, .. }) | Expr::Group(ExprGroup { expr, .. }) => wide(expr),
        _ => None,
    }
}

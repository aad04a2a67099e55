//! Puts a guard around each operation of a rule that could wrap or panic. `contract-core` has the guards.

use proc_macro2::Span;
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Expr, ExprBinary, ExprCast, ExprUnary, Ident, Token, Type, UnOp, parse_quote_spanned};

use super::scope::Matches;

const INTEGERS: [&str; 12] = ["u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize"];

pub fn guard(expr: &mut Expr) {
    Guards.visit_expr_mut(expr);
}

struct Guards;

impl VisitMut for Guards {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        // The compiler checks constants itself, and `-128i8` is no negation of `128i8`.
        if is_constant(expr) {
            return;
        }
        if let Expr::Repeat(repeat) = expr {
            return self.visit_expr_mut(&mut repeat.expr);
        }
        visit_mut::visit_expr_mut(self, expr);
        match expr {
            Expr::Binary(operation) => {
                if let Some(guarded) = binary(operation) {
                    *expr = guarded;
                }
            }
            Expr::Unary(ExprUnary { op: op @ UnOp::Neg(_), expr: operand, .. }) => {
                let span = hygienic_span(&op);
                *expr = parse_quote_spanned!(span=> match (#operand,) {
                    (__left,) => __p::Operands(&__left, &__left).guard(__p::Op::Neg, __arithmetic).run(|| #op __left)
                });
            }
            Expr::Cast(ExprCast { expr: operand, as_token, ty, .. }) if is_integer(ty) => {
                let span = hygienic_span(&as_token);
                *expr = parse_quote_spanned!(span=> match (#operand,) {
                    (__left,) => __p::Operands(&__left, &<#ty>::MIN).guard(__p::Op::Cast, __arithmetic).run(|| __left as #ty)
                });
            }
            Expr::MethodCall(call) => {
                let (span, receiver) = (hygienic_span(&call.method), &call.receiver);
                *call.receiver = match (&*call.method.to_string(), call.args.len()) {
                    ("sum", 0) => parse_quote_spanned!(span=> (#receiver).__terms().of_sum(__arithmetic)),
                    ("product", 0) => parse_quote_spanned!(span=> (#receiver).__terms().of_product(__arithmetic)),
                    ("abs", 0) | ("pow", 1) => {
                        parse_quote_spanned!(span=> __p::Receiver(&(#receiver)).guarded(__arithmetic))
                    }
                    _ => return,
                };
            }
            // After an overflow a counter stops advancing, so the loop would never end.
            Expr::While(repeat) => {
                let span = hygienic_span(&repeat.while_token);
                repeat.body.stmts.insert(0, parse_quote_spanned!(span=> if __arithmetic.has_failed() { break; }));
            }
            _ => {}
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        if let Some(mut matches) = Matches::parse(call) {
            self.visit_expr_mut(&mut matches.value);
            matches.guard.iter_mut().for_each(|guard| self.visit_expr_mut(guard));
            call.tokens = matches.into_token_stream();
        } else if let Ok(mut arguments) = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated) {
            arguments.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
            call.tokens = arguments.into_token_stream();
        }
    }

    // None of these can see the rule's variables.
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
    fn visit_type_mut(&mut self, _: &mut Type) {}
    fn visit_generic_argument_mut(&mut self, _: &mut syn::GenericArgument) {}
}

fn binary(ExprBinary { left, op, right, .. }: &ExprBinary) -> Option<Expr> {
    let (name, assigns) = match op {
        BinOp::Add(_) => ("Add", false),
        BinOp::Sub(_) => ("Sub", false),
        BinOp::Mul(_) => ("Mul", false),
        BinOp::Div(_) => ("Div", false),
        BinOp::Rem(_) => ("Rem", false),
        BinOp::Shl(_) => ("Shl", false),
        BinOp::Shr(_) => ("Shr", false),
        BinOp::AddAssign(_) => ("Add", true),
        BinOp::SubAssign(_) => ("Sub", true),
        BinOp::MulAssign(_) => ("Mul", true),
        BinOp::DivAssign(_) => ("Div", true),
        BinOp::RemAssign(_) => ("Rem", true),
        BinOp::ShlAssign(_) => ("Shl", true),
        BinOp::ShrAssign(_) => ("Shr", true),
        _ => return None,
    };
    let span = hygienic_span(op);
    let name = Ident::new(name, span);
    Some(if assigns {
        parse_quote_spanned!(span=> match (#right, &mut (#left)) {
            (__right, __left) => __p::Operands(&*__left, &__right).guard(__p::Op::#name, __arithmetic).run(|| *__left #op __right)
        })
    } else {
        parse_quote_spanned!(span=> match (#left, #right) {
            (__left, __right) => __p::Operands(&__left, &__right).guard(__p::Op::#name, __arithmetic).run(|| __left #op __right)
        })
    })
}

/// A span whose names cannot clash with the user's, and whose errors are shown at the user's `tokens`.
fn hygienic_span(tokens: &impl ToTokens) -> Span {
    Span::mixed_site().located_at(tokens.span())
}

fn is_constant(expr: &Expr) -> bool {
    match expr {
        Expr::Lit(_) | Expr::Const(_) => true,
        Expr::Binary(operation) => is_constant(&operation.left) && is_constant(&operation.right),
        Expr::Unary(ExprUnary { expr, .. })
        | Expr::Cast(ExprCast { expr, .. })
        | Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::Group(syn::ExprGroup { expr, .. }) => is_constant(expr),
        _ => false,
    }
}

fn is_integer(ty: &Type) -> bool {
    INTEGERS.contains(&&*ty.to_token_stream().to_string())
}

//! Binding `ctx` and field names in the user's expressions.
//!
//! A field `n` becomes `(*__v0)`: a place with the field's own type that cannot be written or
//! moved. Replacing names, where binding them would be simpler, also works inside `macro_rules!`,
//! and tells exactly which fields a rule names.

use std::collections::BTreeSet;

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Ident, Token};

use super::fields::position;
use super::{Field, rule};
use crate::errors::Errors;

/// A variable of the generated code, which the user's code cannot name.
pub fn local(name: &str) -> Ident {
    Ident::new(&format!("__{name}"), Span::mixed_site())
}

/// The reference to a field's value that rules see.
pub fn binding(field: usize) -> Ident {
    local(&format!("v{field}"))
}

/// Replaces the names in expressions, and records what they use.
pub struct Scope<'f> {
    fields: &'f [Field],
    pub has_context: bool,
    /// The fields that the expressions have named.
    pub named: BTreeSet<usize>,
    /// Whether an expression uses the context or makes a call.
    pub varies: bool,
    /// Names that the expression binds itself, innermost last.
    shadowed: Vec<Ident>,
    /// A use of `ctx` in a type that has no context.
    undeclared_ctx: Option<Ident>,
}

impl<'f> Scope<'f> {
    pub fn new(fields: &'f [Field], has_context: bool) -> Self {
        Self { fields, has_context, named: BTreeSet::new(), varies: false, shadowed: Vec::new(), undeclared_ctx: None }
    }

    pub fn resolve(&mut self, expr: &mut Expr, errors: &mut Errors) {
        self.visit_expr_mut(expr);
        if let Some(ctx) = self.undeclared_ctx.take() {
            errors.at(ctx, "`ctx` needs a context; add `#[contract(context(YourType))]` to the type");
        }
    }

    fn replacement(&mut self, name: &Ident) -> Option<TokenStream> {
        if self.shadowed.contains(name) {
            return None;
        }
        let field = position(self.fields, name);
        if name == "ctx" && (self.has_context || field.is_none()) {
            self.varies = true;
            self.undeclared_ctx = (!self.has_context).then(|| name.clone());
            return Some(Ident::new("__ctx", Span::mixed_site().located_at(name.span())).into_token_stream());
        }
        field.map(|index| self.field(index, name.span()))
    }

    fn field(&mut self, index: usize, at: Span) -> TokenStream {
        self.named.insert(index);
        let (span, mut binding) = (Span::mixed_site().located_at(at), binding(index));
        binding.set_span(span);
        quote_spanned!(span=> (*#binding))
    }

    /// A macro's input has no known grammar, so names are told from members and paths by the
    /// punctuation around them.
    fn resolve_tokens(&mut self, tokens: TokenStream) -> TokenStream {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let is = |at: Option<usize>, c| matches!(at.and_then(|at| tokens.get(at)), Some(TokenTree::Punct(p)) if p.as_char() == c);
        let mut out = TokenStream::new();
        for (at, token) in tokens.iter().enumerate() {
            let (before, before_that, after) = (at.checked_sub(1), at.checked_sub(2), Some(at + 1));
            let is_member = is(before, '.') && !is(before_that, '.');
            let is_in_path = is(before, ':') && is(before_that, ':') || is(after, ':');
            match token {
                TokenTree::Group(group) => {
                    let mut inner = Group::new(group.delimiter(), self.resolve_tokens(group.stream()));
                    inner.set_span(group.span());
                    inner.to_tokens(&mut out);
                }
                TokenTree::Ident(name) if !is_member && !is_in_path => {
                    out.extend(self.replacement(name).unwrap_or_else(|| name.to_token_stream()));
                }
                _ => token.to_tokens(&mut out),
            }
        }
        out
    }

    /// The pattern of `matches!` may bind a field's name anew.
    fn resolve_matches(&mut self, call: &syn::Macro) -> Option<TokenStream> {
        let mut matches = Matches::parse(call)?;
        self.visit_expr_mut(&mut matches.value);
        self.scoped(|this| {
            this.visit_pat_mut(&mut matches.pattern);
            matches.guard.iter_mut().for_each(|guard| this.visit_expr_mut(guard));
        });
        Some(matches.into_token_stream())
    }

    /// The text of `format!` may capture fields, which then become named arguments.
    fn resolve_format(&mut self, call: &syn::Macro) -> Option<TokenStream> {
        let mut arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated).ok()?;
        let text: syn::LitStr = syn::parse2(arguments.first()?.to_token_stream()).ok()?;
        let mut given = Vec::new();
        for argument in &mut arguments {
            match argument {
                Expr::Assign(named) => {
                    given.push(named.left.to_token_stream().to_string());
                    self.visit_expr_mut(&mut named.right);
                }
                _ => self.visit_expr_mut(argument),
            }
        }
        rule::label_placeholders(&text.value(), |name| {
            if let Some(ident) = rule::ident(name).filter(|_| given.iter().all(|other| other != name))
                && let Some(value) = self.replacement(&ident)
            {
                given.push(name.to_owned());
                arguments.push(Expr::Verbatim(quote!(#ident = #value)));
            }
            String::new()
        });
        Some(arguments.into_token_stream())
    }

    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = self.shadowed.len();
        visit(self);
        self.shadowed.truncate(outer);
    }
}

impl VisitMut for Scope<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        self.varies |= matches!(expr, Expr::Call(_) | Expr::MethodCall(_) | Expr::Macro(_));
        let replacement = match &*expr {
            Expr::Path(path) => path.path.get_ident().and_then(|name| self.replacement(name)),
            // `self.0` is the only way to name a field of a tuple.
            Expr::Field(access) if matches!(&*access.base, Expr::Path(base) if base.path.is_ident("self")) => {
                let index = self.fields.iter().position(|field| field.member == access.member);
                index.map(|index| self.field(index, syn::spanned::Spanned::span(access)))
            }
            _ => None,
        };
        match (replacement, &mut *expr) {
            (Some(tokens), _) => *expr = syn::parse2(tokens.clone()).unwrap_or(Expr::Verbatim(tokens)),
            // What `let` binds lasts for the rest of the condition and its block.
            (None, Expr::Let(test)) => {
                self.visit_expr_mut(&mut test.expr);
                self.visit_pat_mut(&mut test.pat);
            }
            (None, Expr::If(branch)) => {
                self.scoped(|this| {
                    this.visit_expr_mut(&mut branch.cond);
                    this.visit_block_mut(&mut branch.then_branch);
                });
                branch.else_branch.iter_mut().for_each(|(_, other)| self.visit_expr_mut(other));
            }
            (None, Expr::ForLoop(each)) => {
                self.visit_expr_mut(&mut each.expr);
                self.scoped(|this| {
                    this.visit_pat_mut(&mut each.pat);
                    this.visit_block_mut(&mut each.body);
                });
            }
            (None, Expr::Closure(_) | Expr::While(_)) => self.scoped(|this| visit_mut::visit_expr_mut(this, expr)),
            // A function may share its name with a field.
            (None, Expr::Call(call)) if matches!(*call.func, Expr::Path(_)) => {
                call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
            }
            (None, _) => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        self.scoped(|this| visit_mut::visit_block_mut(this, block));
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        self.scoped(|this| visit_mut::visit_arm_mut(this, arm));
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        local.init.iter_mut().for_each(|init| self.visit_local_init_mut(init));
        self.visit_pat_mut(&mut local.pat);
    }

    fn visit_pat_ident_mut(&mut self, pat: &mut syn::PatIdent) {
        self.shadowed.push(pat.ident.clone());
        visit_mut::visit_pat_ident_mut(self, pat);
    }

    fn visit_field_value_mut(&mut self, value: &mut syn::FieldValue) {
        // The shorthand `Point { x }` has no place for the replacement of `x`, so it gets its colon.
        value.colon_token.get_or_insert_default();
        self.visit_expr_mut(&mut value.expr);
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let known = match call.path.segments.last() {
            Some(name) if name.ident == "format" => self.resolve_format(call),
            _ => self.resolve_matches(call),
        };
        call.tokens = known.unwrap_or_else(|| self.resolve_tokens(std::mem::take(&mut call.tokens)));
    }
}

/// The arguments of `matches!`.
pub struct Matches {
    pub value: Expr,
    pattern: syn::Pat,
    pub guard: Option<Expr>,
}

impl Matches {
    pub fn parse(call: &syn::Macro) -> Option<Self> {
        call.path.segments.last().filter(|name| name.ident == "matches")?;
        let arguments = |input: ParseStream<'_>| {
            let value = input.parse()?;
            input.parse::<Token![,]>()?;
            let pattern = syn::Pat::parse_multi_with_leading_vert(input)?;
            let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
            input.parse::<Option<Token![,]>>()?;
            Ok(Self { value, pattern, guard })
        };
        call.parse_body_with(arguments).ok()
    }
}

impl ToTokens for Matches {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let (value, pattern, guard) = (&self.value, &self.pattern, self.guard.iter());
        tokens.extend(quote!(#value, #pattern #(if #guard)*));
    }
}

//! `#[garde(...)]`, as garde 0.23 means it.

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::ParseStream;
use syn::{Attribute, Expr, Field, Ident, LitStr, Token, Type};

use super::{Rules, USE_CUSTOM, USE_RULE, entries, find, refuse, same, unknown};
use crate::attr::entry::Entry;
use crate::errors::Errors;
use crate::types;

/// garde's context, with the name that rules know it by.
pub enum Context {
    None,
    /// The contract has the same one.
    Shared(Ident),
    Foreign(Ident),
}

const SHARE: &str = "add `#[contract(context(...))]` with the same type; or state the rule in `#[contract(...)]`";

pub fn on_type(attrs: &mut Vec<Attribute>, errors: &mut Errors) -> Context {
    let (mut context, mut functions) = (Context::None, Vec::new());
    for entry in entries(attrs, "garde", errors) {
        let result = match &*entry.name() {
            "context" => read_context(&entry, attrs).map(|read| context = read),
            "allow_unvalidated" | "transparent" => Ok(()),
            "custom" => entry.parse::<syn::Expr>("custom(path)").map(|function| functions.push(function)),
            _ => Err(unknown(&entry.key)),
        };
        errors.keep(result);
    }
    for function in functions {
        match &context {
            Context::None => {
                attrs.push(syn::parse_quote!(#[contract(custom_whole(|__value: &Self, _| (#function)(__value, &())))]))
            }
            Context::Shared(_) => attrs.push(syn::parse_quote!(#[contract(custom_whole(#function))])),
            Context::Foreign(name) => {
                errors.keep::<()>(Err(refuse(name, "`custom` needs garde's context", SHARE))).unwrap_or_default()
            }
        }
    }
    context
}

fn read_context(entry: &Entry, attrs: &[Attribute]) -> syn::Result<Context> {
    let (ty, name) = entry.parse_with("context(Type as name)", |input: ParseStream<'_>| {
        let ty: Type = input.parse()?;
        let name = input.parse::<Option<Token![as]>>()?.map(|_| input.parse::<Ident>()).transpose()?;
        Ok((ty, name.unwrap_or_else(|| Ident::new("ctx", entry.key.span()))))
    })?;
    Ok(if find(attrs, "contract", "context").any(|own| own.parse::<Type>("").is_ok_and(|own| same(&own, &ty))) {
        Context::Shared(name)
    } else if same(&ty, &quote!(())) {
        Context::None
    } else {
        Context::Foreign(name)
    })
}

/// `outer` are the attributes of the field's struct, unless it belongs to a variant.
pub fn on_field(
    field: &Field,
    context: &Context,
    rules: &mut Rules,
    mut outer: Option<&mut Vec<Attribute>>,
    errors: &mut Errors,
) {
    for entry in entries(&field.attrs, "garde", errors) {
        let is_also_ours = |own: Entry| same(&own, &entry);
        if let Some((outer, whole)) = outer.as_mut().zip(on_whole_value(field, &entry, context)) {
            outer.push(whole);
        } else if entry.key != "custom" || !find(&field.attrs, "contract", "custom").any(is_also_ours) {
            let value = Value { ty: Some(&field.ty), is_unwrapped: false, context };
            errors.keep(bind(&entry, context).and_then(|entry| value.read(&entry, rules)));
        }
    }
}

/// A `custom` that names `self` needs the whole value, and so runs once that is built.
fn on_whole_value(field: &Field, entry: &Entry, context: &Context) -> Option<Attribute> {
    fn rename_self(tokens: TokenStream) -> TokenStream {
        let rename = |token| match token {
            TokenTree::Group(group) => Group::new(group.delimiter(), rename_self(group.stream())).into(),
            TokenTree::Ident(name) if name == "self" => Ident::new("__value", Span::call_site()).into(),
            token => token,
        };
        tokens.into_iter().map(rename).collect::<TokenStream>()
    }
    let (name, function) = (field.ident.as_ref()?, entry.parse::<TokenStream>("custom(path)").ok()?);
    let (parameter, argument) = match context {
        Context::None => (quote!(_), quote!(&())),
        Context::Shared(name) => (quote!(#name), quote!(#name)),
        Context::Foreign(_) => return None,
    };
    (entry.key == "custom" && bind(entry, context).is_err()).then(|| {
        let function = rename_self(function);
        syn::parse_quote!(#[contract(custom_whole(|__value: &Self, #parameter| (#function)(&__value.#name, #argument)))])
    })
}

/// The entry with the context called `ctx`, unless it names what a field's rule cannot see.
fn bind(entry: &Entry, context: &Context) -> syn::Result<Entry> {
    fn walk(tokens: TokenStream, key: &Ident, context: &Context) -> syn::Result<TokenStream> {
        let mut tokens = tokens.into_iter().peekable();
        let mut bound = TokenStream::new();
        while let Some(token) = tokens.next() {
            let is_path = matches!(tokens.peek(), Some(TokenTree::Punct(next)) if next.as_char() == ':');
            bound.extend([match (token, context) {
                (TokenTree::Group(group), _) => {
                    let mut inner = Group::new(group.delimiter(), walk(group.stream(), key, context)?);
                    inner.set_span(group.span());
                    inner.into()
                }
                (TokenTree::Ident(name), _) if name == "self" && !is_path => {
                    return Err(refuse(key, "it depends on another field", USE_RULE));
                }
                (TokenTree::Ident(name), Context::Foreign(context)) if name == *context => {
                    return Err(refuse(key, "it needs garde's context", SHARE));
                }
                (TokenTree::Ident(name), Context::Shared(context)) if name == *context => {
                    Ident::new("ctx", name.span()).into()
                }
                (token, _) => token,
            }]);
        }
        Ok(bound)
    }
    syn::parse2(walk(entry.to_token_stream(), &entry.key, context)?)
}

/// What a rule applies to.
#[derive(Clone, Copy)]
struct Value<'a> {
    ty: Option<&'a Type>,
    /// Whether `inner` has reached it inside an `Option`.
    is_unwrapped: bool,
    context: &'a Context,
}

impl Value<'_> {
    fn read(self, entry: &Entry, rules: &mut Rules) -> syn::Result<()> {
        let key = &entry.key;
        let expression = || entry.parse::<Expr>(&format!("{key}(...)")).map(Expr::into_token_stream);
        let mut part = |rule: TokenStream| expression().map(|text| rules.text(key, quote!(#rule(&#text))));
        match &*entry.name() {
            "contains" => part(quote!(Contains))?,
            "prefix" => part(quote!(Prefix))?,
            "suffix" => part(quote!(Suffix))?,
            "skip" | "rename" | "code" => {}
            "dive" => rules.dives = Some(key.clone()),
            "required" => rules.not_null(key),
            "ascii" => rules.text(key, quote!(Ascii)),
            "alphanumeric" => rules.text(key, quote!(Alphanumeric)),
            format @ ("email" | "url" | "ip" | "ipv4" | "ipv6") => rules.format(key, format, self.ty),
            "range" => rules.bounds(entry, "range")?,
            "length" => rules.bounds(entry, length_rule(entry)?)?,
            "matches" => rules.equals.push(entry.parse("matches(field)")?),
            "pattern" => match entry.parse::<LitStr>("") {
                Ok(source) => {
                    regex::Regex::new(&source.value()).map_err(|error| syn::Error::new_spanned(&source, error))?;
                    rules.regex_source(key, &source.to_token_stream());
                }
                Err(_) => rules.regex(key, &expression()?),
            },
            "custom" => self.custom(key, &expression()?, rules)?,
            "inner" => self.inner(entry, rules)?,
            "if" => return Err(refuse(key, "a field's rules always hold", USE_RULE)),
            "adapt" => return Err(refuse(key, "it replaces garde's own rules", USE_CUSTOM)),
            _ => return Err(unknown(key)),
        }
        Ok(())
    }

    /// garde gives the function the whole field, `None` included.
    fn custom(self, key: &Ident, function: &TokenStream, rules: &mut Rules) -> syn::Result<()> {
        let context = match self.context {
            Context::None => quote!(&()),
            Context::Shared(_) => quote!(ctx),
            Context::Foreign(_) => return Err(refuse(key, "it needs garde's context", SHARE)),
        };
        rules.judges_none |= !self.is_unwrapped;
        let name = if self.is_unwrapped { "call" } else { "call_on_whole" };
        rules.add(key, name, quote_spanned!(key.span()=> |__value| (#function)(__value, #context)));
        Ok(())
    }

    /// To garde an `Option` is one more container, while our rules see through it.
    fn inner(self, entry: &Entry, rules: &mut Rules) -> syn::Result<()> {
        let (value, rules) = match self.ty.and_then(types::in_option) {
            Some(ty) => (Self { ty: Some(ty), is_unwrapped: true, ..self }, rules),
            None => (Self { ty: self.ty.and_then(types::item), is_unwrapped: false, ..self }, rules.inner(&entry.key)),
        };
        entry.arguments()?.iter().try_for_each(|entry| match &*entry.name() {
            "matches" => Err(refuse(&entry.key, "it compares an item with a field", USE_RULE)),
            _ => value.read(entry, rules),
        })
    }
}

/// Without a mode, garde counts the bytes of text.
fn length_rule(entry: &Entry) -> syn::Result<&'static str> {
    let mode = entry.arguments()?.iter().find_map(|argument| argument.flag().ok());
    match mode {
        Some(mode) if mode == "chars" => Ok("length"),
        Some(mode) if mode == "utf16" => Ok("length_utf16"),
        Some(mode) if mode != "simple" && mode != "bytes" => {
            Err(refuse(&mode, "it does not count these", "write `#[contract(length(...))]` to count code points"))
        }
        _ => Ok("length_utf8"),
    }
}

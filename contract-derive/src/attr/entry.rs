//! Splitting an attribute into entries first, so that a mistake in one does not hide the next.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Attribute, Ident, LitStr, Path, Token};

use crate::errors::Errors;

/// Entries that may be given more than once.
const REPEATABLE: &[&str] = &["rule", "example", "required_if", "custom", "custom_whole"];

/// `key`, `key(...)` or `key = ...`.
pub struct Entry {
    pub key: Ident,
    payload: Payload,
}

enum Payload {
    Nothing,
    Arguments(Group),
    Value(TokenStream),
}

/// The entries of every `#[contract(...)]` among `attrs`.
pub fn all(attrs: &[Attribute], errors: &mut Errors) -> Vec<Entry> {
    let lists = attrs.iter().filter(|attr| attr.path().is_ident("contract")).map(|attr| attr.parse_args_with(list));
    let entries = lists.filter_map(|list| errors.keep(list)).flatten().collect();
    without_repeats(entries, errors)
}

pub fn list(input: ParseStream<'_>) -> syn::Result<Vec<Entry>> {
    Ok(input.parse_terminated(<Entry as Parse>::parse, Token![,])?.into_iter().collect())
}

pub fn without_repeats(entries: Vec<Entry>, errors: &mut Errors) -> Vec<Entry> {
    let mut kept: Vec<Entry> = Vec::new();
    for entry in entries {
        if !REPEATABLE.contains(&&*entry.name()) && kept.iter().any(|earlier| earlier.key == entry.key) {
            errors.at(&entry.key, format!("`{}` is given twice; keep one", entry.key));
        } else {
            kept.push(entry);
        }
    }
    kept
}

pub fn until_comma(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let mut tokens = TokenStream::new();
    while !input.is_empty() && !input.peek(Token![,]) {
        tokens.extend([input.parse::<TokenTree>()?]);
    }
    Ok(tokens)
}

impl ToTokens for Entry {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.key.to_tokens(tokens);
        match &self.payload {
            Payload::Nothing => {}
            Payload::Arguments(group) => group.to_tokens(tokens),
            Payload::Value(value) => tokens.extend(quote!(= #value)),
        }
    }
}

impl Parse for Entry {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let key = Ident::parse_any(input)?;
        let payload = if input.peek(syn::token::Paren) {
            Payload::Arguments(input.parse()?)
        } else if input.parse::<Option<Token![=]>>()?.is_some() {
            Payload::Value(until_comma(input)?)
        } else {
            Payload::Nothing
        };
        Ok(Self { key, payload })
    }
}

impl Entry {
    /// The entries inside `key(...)`. A bare `key` has none.
    pub fn arguments(&self) -> syn::Result<Vec<Self>> {
        match &self.payload {
            Payload::Nothing => Ok(Vec::new()),
            Payload::Arguments(group) => list.parse2(group.stream()),
            Payload::Value(_) => Err(self.usage_error(&format!("{}(...)", self.key))),
        }
    }

    pub fn name(&self) -> String {
        self.key.to_string()
    }

    pub fn usage_error(&self, usage: &str) -> syn::Error {
        syn::Error::new_spanned(&self.key, format!("write `{usage}`"))
    }

    /// The key, if nothing follows it.
    pub fn flag(&self) -> syn::Result<Ident> {
        match self.payload {
            Payload::Nothing => Ok(self.key.clone()),
            _ => Err(syn::Error::new_spanned(&self.key, format!("`{}` takes no arguments", self.key))),
        }
    }

    /// The value of `key = value`. Here and below, `usage` is the example that an error shows.
    pub fn value<T: Parse>(&self, usage: &str) -> syn::Result<T> {
        match &self.payload {
            Payload::Value(tokens) if !tokens.is_empty() => {
                syn::parse2(tokens.clone()).map_err(|error| with_usage(&error, usage))
            }
            _ => Err(self.usage_error(usage)),
        }
    }

    /// A path, bare or in a string as serde has it.
    pub fn path(&self, usage: &str) -> syn::Result<Path> {
        self.value::<LitStr>(usage).map_or_else(|_| self.value(usage), |text| text.parse())
    }

    /// The arguments of `key(...)`.
    pub fn parse<T: Parse>(&self, usage: &str) -> syn::Result<T> {
        self.parse_with(usage, T::parse)
    }

    pub fn parse_with<T>(&self, usage: &str, parser: impl FnOnce(ParseStream<'_>) -> syn::Result<T>) -> syn::Result<T> {
        let Payload::Arguments(group) = &self.payload else { return Err(self.usage_error(usage)) };
        if group.stream().is_empty() {
            return Err(self.usage_error(usage));
        }
        // Parsing the parentheses too makes syn report missing input at the closing one.
        let inside = |input: ParseStream<'_>| {
            let content;
            syn::parenthesized!(content in input);
            let value = parser(&content)?;
            content.parse::<Option<Token![,]>>()?;
            Ok(value)
        };
        inside.parse2(TokenTree::from(group.clone()).into()).map_err(|error| with_usage(&error, usage))
    }
}

fn with_usage(error: &syn::Error, usage: &str) -> syn::Error {
    syn::Error::new(error.span(), format!("{error}; write `{usage}`"))
}

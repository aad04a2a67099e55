//! Splitting an attribute into entries first, so that a mistake in one does not hide the next.

use proc_macro2::{Group, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Attribute, Ident, LitStr, Path, Token};

use crate::errors::Errors;

/// Entries that may be given more than once.
const REPEATABLE: &[&str] = &["rule", "example", "required_if", "custom"];

/// `key`, `key(...)` or `key = ...`.
pub struct Entry {
    pub key: Ident,
    rest: Rest,
}

enum Rest {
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
    Ok(input.parse_terminated(Entry::split_off, Token![,])?.into_iter().collect())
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

impl Entry {
    fn split_off(input: ParseStream<'_>) -> syn::Result<Self> {
        let key = Ident::parse_any(input)?;
        let rest = if input.peek(syn::token::Paren) {
            Rest::Arguments(input.parse()?)
        } else if input.parse::<Option<Token![=]>>()?.is_some() {
            let mut value = TokenStream::new();
            while !input.is_empty() && !input.peek(Token![,]) {
                value.extend([input.parse::<TokenTree>()?]);
            }
            Rest::Value(value)
        } else {
            Rest::Nothing
        };
        Ok(Self { key, rest })
    }

    pub fn name(&self) -> String {
        self.key.to_string()
    }

    pub fn misused(&self, usage: &str) -> syn::Error {
        syn::Error::new_spanned(&self.key, format!("write `{usage}`"))
    }

    pub fn flag(&self) -> syn::Result<Ident> {
        match self.rest {
            Rest::Nothing => Ok(self.key.clone()),
            _ => Err(syn::Error::new_spanned(&self.key, format!("`{}` takes no arguments", self.key))),
        }
    }

    pub fn value<T: Parse>(&self, usage: &str) -> syn::Result<T> {
        match &self.rest {
            Rest::Value(tokens) if !tokens.is_empty() => {
                syn::parse2(tokens.clone()).map_err(|error| with_usage(&error, usage))
            }
            _ => Err(self.misused(usage)),
        }
    }

    /// A path, bare or in a string as serde has it.
    pub fn path(&self, usage: &str) -> syn::Result<Path> {
        self.value::<LitStr>(usage).map_or_else(|_| self.value(usage), |text| text.parse())
    }

    pub fn parse<T: Parse>(&self, usage: &str) -> syn::Result<T> {
        self.parse_with(usage, T::parse)
    }

    pub fn parse_with<T>(&self, usage: &str, parser: impl FnOnce(ParseStream<'_>) -> syn::Result<T>) -> syn::Result<T> {
        let Rest::Arguments(group) = &self.rest else { return Err(self.misused(usage)) };
        if group.stream().is_empty() {
            return Err(self.misused(usage));
        }
        // With the parentheses, an early end is reported at the closing one.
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

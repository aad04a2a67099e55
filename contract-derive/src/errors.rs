use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;

/// Collects mistakes, so that all are reported at once.
#[derive(Default)]
pub struct Errors(Vec<syn::Error>);

impl Errors {
    pub fn at(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.0.push(syn::Error::new_spanned(tokens, message));
    }

    pub fn keep<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.push(error)).ok()
    }

    pub fn into_tokens(self) -> Option<TokenStream> {
        (!self.0.is_empty()).then(|| self.0.into_iter().map(syn::Error::into_compile_error).collect())
    }
}

/// The end of a message about the unknown name `found`: its near miss, or else all the `known` ones.
pub fn suggest(found: &str, known: &[&str]) -> String {
    let nearest = known.iter().map(|name| (strsim::osa_distance(found, name), name)).min();
    match nearest {
        Some((distance, name)) if distance <= (found.len() / 3).max(1) => format!("did you mean `{name}`?"),
        Some(_) => format!("expected one of `{}`", known.join("`, `")),
        None => "there are none".to_owned(),
    }
}

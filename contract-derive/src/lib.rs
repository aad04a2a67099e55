//! The derive macros of `contract-core`, which re-exports and documents them.
//!
//! Work flows one way: `adopt` rewrites other crates' attributes into ours, `attr` parses those, `model`
//! checks them against the type, and `emit`, which cannot fail, writes tables and short calls into
//! `contract-core`.

mod adopt;
mod attr;
mod emit;
mod errors;
mod model;
mod types;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

use errors::Errors;

/// Derives the schema, the prompt and the check for a struct or an enum.
#[proc_macro_derive(Contract, attributes(contract, serde, garde, validate, schemars))]
pub fn derive_contract(input: TokenStream) -> TokenStream {
    let mut input = parse_macro_input!(input as DeriveInput);
    let mut errors = Errors::default();
    adopt::rewrite(&mut input, &mut errors);
    let (head, body) = model::build(&input, &mut errors);
    match (body, errors.into_tokens()) {
        (Some(body), None) => emit::contract(&head, &body),
        // One mistake should not redden every use of the type.
        (_, errors) => errors.into_iter().chain([emit::stub(&head)]).collect(),
    }
    .into()
}

/// Derives tool definitions and the check of a call, for an enum whose variants each hold one contract.
#[proc_macro_derive(Tools, attributes(contract))]
pub fn derive_tools(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    let mut errors = Errors::default();
    let (head, tools) = model::tools(&input, &mut errors);
    errors.into_tokens().into_iter().chain([emit::tools(&head, &tools)]).collect::<proc_macro2::TokenStream>().into()
}

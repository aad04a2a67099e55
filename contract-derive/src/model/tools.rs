//! An enum of tools.

use syn::{Data, DeriveInput, Fields, Ident, Type};

use super::Head;
use crate::attr::TypeAttrs;
use crate::errors::Errors;

pub struct Tool<'a> {
    pub variant: &'a Ident,
    pub ty: &'a Type,
}

pub fn tools<'a>(input: &'a DeriveInput, errors: &mut Errors) -> (Head<'a>, Vec<Tool<'a>>) {
    const ELSEWHERE: &str =
        "an enum of tools takes only `context`, `name` and `crate`; put this on the tool's own type";
    let attrs = TypeAttrs::parse(&input.attrs, errors);
    super::refuse_rules(&attrs.shape, ELSEWHERE, errors);
    attrs.ignore_case.iter().chain(&attrs.shape.open).chain(&attrs.partial).for_each(|flag| errors.at(flag, ELSEWHERE));
    attrs.examples.iter().for_each(|example| errors.at(&example.input, ELSEWHERE));
    let head = Head::new(input, attrs, errors);
    if !input.generics.params.is_empty() {
        errors.at(&input.generics, "an enum of tools cannot be generic, as each tool needs a fixed name");
    }
    let variants = match &input.data {
        Data::Enum(data) if !data.variants.is_empty() => &data.variants,
        _ => {
            errors.at(&input.ident, "`Tools` needs an enum with a variant for each tool, such as `Search(Search)`");
            return (head, Vec::new());
        }
    };
    let tools = variants.iter().filter_map(|variant| {
        let attrs = variant.attrs.iter().chain(variant.fields.iter().flat_map(|field| &field.attrs));
        attrs.filter(|attr| attr.path().is_ident("contract")).for_each(|attr| errors.at(attr, ELSEWHERE));
        match &variant.fields {
            Fields::Unnamed(fields) if fields.unnamed.len() == 1 => {
                Some(Tool { variant: &variant.ident, ty: &fields.unnamed[0].ty })
            }
            _ => {
                let name = &variant.ident;
                errors.at(
                    name,
                    format!(
                        "a tool holds one contract: write `{name}({name})`, with `struct {name} {{}}` for no arguments"
                    ),
                );
                None
            }
        }
    });
    (head, tools.collect())
}

//! `rule(expr, "message")`: which fields it names, and how the prompt states it.

use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::parse::Parser;
use syn::{Ident, parse_quote};

use super::fields::position;
use super::scope::Scope;
use super::{Field, Role, Rule, arithmetic};
use crate::attr;
use crate::errors::Errors;

pub fn check(parsed: attr::Rule, fields: &[Field], has_context: bool, errors: &mut Errors) -> Rule {
    let attr::Rule { keyword, mut holds, message, mut arguments } = parsed;
    let told = label_placeholders(&message.value(), |name| {
        let field = ident(name).and_then(|ident| position(fields, &ident).map(|index| (ident, index)));
        match field {
            _ if arguments.iter().any(|(argument, _)| argument.unraw() == name) => name.to_owned(),
            Some((ident, index)) => {
                arguments.push((ident.clone(), parse_quote!(#ident)));
                fields[index].names.name.value()
            }
            None => {
                let advice = "name a field, or add `name = expression` after the message; write a brace as `{{`";
                errors.at(&message, format!("nothing fills `{{{name}}}`; {advice}"));
                String::new()
            }
        }
    });
    let mut scope = Scope::new(fields, has_context);
    scope.resolve(&mut holds, errors);
    arguments.iter_mut().for_each(|(_, value)| scope.resolve(value, errors));
    arguments.iter_mut().map(|(_, value)| value).chain([&mut holds]).for_each(arithmetic::guard);
    if scope.named.iter().any(|&index| fields[index].role == Role::Skipped) {
        errors.at(keyword, "this rule names a skipped field, which is never read");
    }
    Rule { holds, message, arguments, told, fields: scope.named.into_iter().collect() }
}

/// The identifier for a name in a format string, where keywords go without their `r#`.
pub fn ident(name: &str) -> Option<Ident> {
    let tokens: TokenStream = name.parse().ok()?;
    syn::parse2(tokens.clone())
        .or_else(|_| syn::parse_str(&format!("r#{name}")))
        .or_else(|_| Ident::parse_any.parse2(tokens))
        .ok()
}

/// A format string with `<label>` in place of each placeholder.
pub fn label_placeholders(mut message: &str, mut label: impl FnMut(&str) -> String) -> String {
    let mut labelled = String::new();
    while let Some((text, rest)) = message.split_once('{') {
        labelled += &text.replace("}}", "}");
        if let Some(rest) = rest.strip_prefix('{') {
            labelled.push('{');
            message = rest;
        } else {
            let (placeholder, rest) = rest.split_once('}').unwrap_or((rest, ""));
            labelled += &format!("<{}>", label(placeholder.split(':').next().unwrap_or_default().trim()));
            message = rest;
        }
    }
    labelled + &message.replace("}}", "}")
}

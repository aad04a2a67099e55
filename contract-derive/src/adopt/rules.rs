//! The rules that other crates state for one value, in our words.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{Attribute, Ident, LitStr, Type, parse_quote};

use super::argument;
use crate::attr::entry::Entry;
use crate::types;

#[derive(Default)]
pub struct Rules {
    /// Each entry, after what makes it the same rule as another.
    list: Vec<(String, TokenStream)>,
    inner: Option<(Ident, Box<Rules>)>,
    /// Fields that this one must equal.
    pub equals: Vec<Ident>,
    /// `dive` or `nested`.
    pub dives: Option<Ident>,
    /// Whether a rule may refuse `None`.
    pub judges_none: bool,
}

impl Rules {
    /// Adds `name(arguments)`, with errors shown at `key`.
    pub fn add(&mut self, key: &Ident, name: &str, arguments: TokenStream) {
        self.add_once(format!("{name}{arguments}"), key, name, arguments);
    }

    pub fn add_once(&mut self, identity: String, key: &Ident, name: &str, arguments: TokenStream) {
        if self.list.iter().all(|(other, _)| *other != identity) {
            let name = Ident::new(name, key.span());
            let arguments = (!arguments.is_empty()).then(|| quote_spanned!(key.span()=> (#arguments)));
            self.list.push((identity, quote!(#name #arguments)));
        }
    }

    pub fn remove(&mut self, identity: &str) {
        self.list.retain(|(other, _)| other != identity);
    }

    pub fn inner(&mut self, key: &Ident) -> &mut Self {
        &mut self.inner.get_or_insert_with(|| (key.clone(), Box::default())).1
    }

    /// The bounds of a `length` or a `range`, as the rule `name`.
    pub fn bounds(&mut self, entry: &Entry, name: &str) -> syn::Result<()> {
        let equal = argument(entry, "equal")?;
        // An exclusive bound may stand beside an inclusive one, so they make two rules.
        for ends in [[("min", "min"), ("max", "max")], [("exclusive_min", "gt"), ("exclusive_max", "lt")]] {
            let mut bounds = Vec::new();
            for (theirs, ours) in ends {
                let value = argument(entry, theirs)?.or(equal.clone().filter(|_| theirs == ours));
                let ours = Ident::new(ours, entry.key.span());
                bounds.extend(value.map(|value| quote!(#ours = #value)));
            }
            if !bounds.is_empty() {
                self.add(&entry.key, name, quote!(#(#bounds),*));
            }
        }
        Ok(())
    }

    /// A variant of `TextRule`.
    pub fn text(&mut self, key: &Ident, rule: TokenStream) {
        self.add(key, "text_rule", quote!(__p::TextRule::#rule));
    }

    /// `email`, `url`, `ip`, `ipv4` or `ipv6`. A type that can hold nothing else needs no rule.
    pub fn format(&mut self, key: &Ident, format: &str, ty: Option<&Type>) {
        match (format, &*ty.map(types::without_options).map(types::name).unwrap_or_default()) {
            ("url", "Url") | ("ip", "IpAddr") | ("ip" | "ipv4", "Ipv4Addr") | ("ip" | "ipv6", "Ipv6Addr") => {}
            ("ip", _) => self.text(key, quote!(Ip)),
            ("ipv4", _) => self.text(key, quote!(Ipv4)),
            ("ipv6", _) => self.text(key, quote!(Ipv6)),
            _ => self.add(key, format, quote!()),
        }
    }

    pub fn not_null(&mut self, key: &Ident) {
        self.judges_none = true;
        self.add(key, "not_null", quote!());
    }

    /// A compiled expression, such as a `static` `Regex`.
    pub fn regex(&mut self, key: &Ident, regex: &TokenStream) {
        let arguments = quote_spanned!(key.span()=> (#regex).as_str(), |__text| (#regex).is_match(__text));
        self.add_once(pattern_identity(regex), key, "regex", arguments);
    }

    /// The text of an expression, which is compiled when it is first needed.
    pub fn regex_source(&mut self, key: &Ident, source: &TokenStream) {
        let regex = quote_spanned! {key.span()=> {
            static REGEX: __p::LazyRegex = __p::LazyRegex::new(|| (#source).to_string());
            &REGEX
        }};
        self.add_once(pattern_identity(source), key, "lazy_regex", regex);
    }

    fn entries(self) -> Vec<TokenStream> {
        let inner = self.inner.map(|(key, inner)| (key, inner.entries())).filter(|(_, entries)| !entries.is_empty());
        let inner = inner.map(|(key, entries)| quote!(#key(#(#entries),*)));
        self.list.into_iter().map(|(_, entry)| entry).chain(inner).collect()
    }

    pub fn into_attribute(self) -> Option<Attribute> {
        let entries = self.entries();
        let span = syn::spanned::Spanned::span(entries.first()?);
        let attribute = quote_spanned!(span=> #[contract(__adopted(#(#entries),*))]);
        Some(parse_quote!(#attribute))
    }
}

/// The same for `"a"` and `r"a"`, and for `RE` and `*RE`.
pub fn pattern_identity(pattern: &TokenStream) -> String {
    match syn::parse2::<LitStr>(pattern.clone()) {
        Ok(text) => format!("pattern {:?}", text.value()),
        Err(_) => format!("pattern {}", pattern.to_string().trim_start_matches(['*', '&', ' '])),
    }
}

//! The headers of impls. Only the parameters that read fields use are bounded: bounding whole
//! field types would loop on recursive ones.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{GenericArgument, Generics, Ident, Lifetime, PathArguments, Type, parse_quote};

use crate::attr::Reading;
use crate::model::{Body, Default, Fields, Head, Role, Style, Tagging};

pub struct Impls {
    ty: TokenStream,
    generics: Generics,
    /// With what the context adds.
    context_generics: Generics,
    context: TokenStream,
    /// What reading the fields needs.
    bounds: Vec<TokenStream>,
    /// What their defaults need.
    defaults: Vec<TokenStream>,
    /// What their keys need.
    records: Vec<TokenStream>,
}

impl Impls {
    pub fn new(head: &Head<'_>, body: Option<&Body>) -> Self {
        let (ident, arguments) = (head.ident, head.generics.split_for_impl().1);
        let mut context_generics = head.generics.clone();
        let context = match head.attrs.context.clone() {
            Some(mut ty) => {
                NameLifetimes(&mut context_generics).visit_type_mut(&mut ty);
                ty.into_token_stream()
            }
            None => {
                context_generics.params.push(parse_quote!(__C: ?__p::Sized));
                quote::quote!(__C)
            }
        };
        let (generics, ty) = (head.generics.clone(), code!(#ident #arguments));
        let mut impls = Self {
            ty,
            generics,
            context_generics,
            context,
            bounds: Vec::new(),
            defaults: Vec::new(),
            records: Vec::new(),
        };
        match body {
            Some(Body::Struct(fields)) => impls.bound_fields(fields, false),
            Some(Body::Enum(data)) => data.variants.iter().for_each(|variant| {
                impls.bound_fields(&variant.fields, matches!(data.tagging, Tagging::Internal(_)) && !variant.untagged);
            }),
            Some(Body::Converted { from, .. }) => impls.bound_read(from),
            None => {}
        }
        if let Some(bound) = &head.attrs.bound {
            impls.bounds = bound.iter().map(ToTokens::to_token_stream).collect();
        }
        impls
    }

    /// The context's type, fit to follow a `&`.
    pub fn context(&self) -> TokenStream {
        let context = &self.context;
        code!((#context))
    }

    /// `impl Trait for Type`, with one more `bound`.
    pub fn plain(&self, name: TokenStream, bound: TokenStream) -> TokenStream {
        self.header(&self.generics, &name, bound)
    }

    /// [`Self::plain`] for an impl that builds a value.
    pub fn building(&self, name: TokenStream, bound: TokenStream) -> TokenStream {
        let defaults = &self.defaults;
        self.plain(name, code!(#(#defaults,)* #bound))
    }

    pub fn record(&self) -> TokenStream {
        let records = &self.records;
        self.plain(code!(__p::Record), code!(#(#records,)*))
    }

    /// `impl Trait<Context> for Type`, with all that reading the type needs.
    pub fn with_context(&self, name: TokenStream) -> TokenStream {
        let Self { context, bounds, defaults, records, .. } = self;
        self.header(&self.context_generics, &code!(#name<#context>), code!(#(#bounds,)* #(#defaults,)* #(#records,)*))
    }

    fn header(&self, generics: &Generics, name: &TokenStream, bounds: TokenStream) -> TokenStream {
        let (ty, parameters) = (&self.ty, generics.split_for_impl().0);
        let own = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        let outlives = (!self.generics.params.is_empty()).then(|| code!(#ty: 'static,));
        code!(#[automatically_derived] impl #parameters #name for #ty where #(#own,)* #outlives #bounds)
    }

    fn bound_fields(&mut self, fields: &Fields, shares_with_tag: bool) {
        for field in &fields.all {
            let ty = &field.ty;
            if matches!(field.default, Some(Default::OfContainer(None))) && !self.generics.params.is_empty() {
                self.defaults.push(code!(Self: __p::Default));
            }
            let used = self.parameters_in(ty);
            if used.types.is_empty() {
                continue;
            }
            if matches!(field.default, Some(Default::Own(None))) {
                self.defaults.push(code!(#ty: __p::Default));
            }
            if field.role == Role::Flattened {
                self.records.push(code!(#ty: __p::Flatten));
            } else if shares_with_tag && matches!(fields.style, Style::Newtype { .. }) {
                self.records.push(code!(#ty: __p::Record));
            }
            if let Some(with) = &field.with {
                self.bound_read(&with.wire);
                self.bounds.extend(used.types.iter().map(|ty| code!(#ty: __p::DeserializeOwned)));
            } else if field.checks.levels().any(|checks| matches!(checks.reading, Some((_, Reading::FromStr)))) {
                self.bounds.extend(used.types.iter().map(|ty| code!(#ty: __p::FromStr<Err: __p::fmt::Display>)));
            } else if field.role != Role::Skipped && field.checks.is_foreign() {
                self.bounds.extend(used.types.iter().map(|ty| code!(#ty: __p::DeserializeOwned + __p::JsonSchema)));
            } else if field.role != Role::Skipped {
                self.bound_read(ty);
            }
        }
    }

    fn bound_read(&mut self, ty: &Type) {
        let (Used { types, keys, .. }, context) = (self.parameters_in(ty), &self.context);
        self.bounds.extend(types.iter().map(|ty| code!(#ty: __p::Decode<#context>)));
        self.bounds.extend(keys.iter().map(|ty| code!(#ty: __p::MapKey)));
    }

    fn parameters_in(&self, ty: &Type) -> Used {
        let parameters = self.generics.type_params().map(|parameter| parameter.ident.clone()).collect();
        let mut used = Used { parameters, types: Vec::new(), keys: Vec::new() };
        used.visit_type_mut(&mut ty.clone());
        used
    }
}

/// The type parameters in a type, and their associated types.
struct Used {
    parameters: Vec<Ident>,
    types: Vec<Type>,
    /// Those that key a standard map. Under an alias, `bound = "..."` has to say so.
    keys: Vec<Type>,
}

impl Used {
    fn is_parameter(&self, ty: &Type) -> bool {
        match ty {
            Type::Group(group) => self.is_parameter(&group.elem),
            Type::Path(path) => match &path.qself {
                Some(qself) => self.is_parameter(&qself.ty),
                None => path.path.segments.first().is_some_and(|first| self.parameters.contains(&first.ident)),
            },
            _ => false,
        }
    }
}

impl VisitMut for Used {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        if self.is_parameter(ty) { self.types.push(ty.clone()) } else { visit_mut::visit_type_mut(self, ty) }
    }

    fn visit_path_segment_mut(&mut self, segment: &mut syn::PathSegment) {
        if let PathArguments::AngleBracketed(arguments) = &segment.arguments
            && let Some(GenericArgument::Type(key)) = arguments.args.first()
            && (segment.ident == "HashMap" || segment.ident == "BTreeMap")
            && self.is_parameter(key)
        {
            self.keys.push(key.clone());
        }
        visit_mut::visit_path_segment_mut(self, segment);
    }
}

/// Declares the lifetimes that a context borrows for. A bound cannot hold an unnamed one.
struct NameLifetimes<'g>(&'g mut Generics);

impl VisitMut for NameLifetimes<'_> {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident == "_" {
            *lifetime = Lifetime::new(&format!("'__ctx{}", self.0.params.len()), Span::call_site());
        }
        if lifetime.ident != "static" && self.0.lifetimes().all(|declared| declared.lifetime != *lifetime) {
            self.0.params.insert(0, parse_quote!(#lifetime));
        }
    }
}

//! `#[contract(partial)]`: the view of a reply that is still arriving. It has the same readers.

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::ext::IdentExt;

use super::generics::Impls;
use super::reader::{self, Siblings, slot};
use crate::model::{Field, Fields, Head};

pub fn view(head: &Head<'_>, impls: &Impls, fields: &Fields) -> TokenStream {
    let (vis, krate) = (head.vis, super::krate(head));
    let view = format_ident!("Partial{}", head.ident.unraw(), span = head.ident.span());
    let doc = format!("A `{}` that is still arriving. Nothing in it is final.", head.ident);
    let generics = head.generics;
    let (parameters, arguments, clause) = generics.split_for_impl();
    let type_of = |Field { ty, partial, .. }: &Field| match partial {
        Some(_) => code_at!(ty => #krate::__private::Option<<#ty as #krate::__private::Partial>::View>),
        None => code!(#krate::__private::Draft<#ty>),
    };
    let types: Vec<_> = fields.read().map(|(_, field)| type_of(field)).collect();
    let members: Vec<_> = fields.read().map(|(_, field)| &field.member).collect();
    let labels = members.iter().map(|member| quote::quote!(#member).to_string());
    let visibilities = fields.read().map(|(_, field)| &field.vis);
    let ident = head.ident;
    // A parameter may be used by skipped fields alone.
    let [marker, marked] =
        [code!(__marker: #krate::__private::PhantomData<fn() -> #ident #arguments>), code!(__marker: __p::PhantomData)]
            .map(|tokens| (!generics.params.is_empty()).then_some(tokens));

    let (mut declare, mut arms, mut values) = (code!(), code!(), Vec::new());
    for (position, (index, field)) in fields.read().enumerate() {
        let (slot, ty, reader) = (slot(index), &field.ty, reader::of(field, fields, Siblings::Read));
        declare.extend(code!(let mut #slot = __p::None;));
        if field.partial.is_some() {
            arms.extend(code_at!(ty => #position => #slot = <#ty as __p::Preview<_>>::preview(__cursor, __ctx),));
            values.push(code!(#slot));
        } else {
            arms.extend(code_at!(ty => #position => #slot = __p::draft(__cursor, __ctx, #reader),));
            values.push(code!(__object.drafted(__cursor, #position, #slot)));
        }
    }
    let (count, context, own, title) = (values.len(), impls.context(), super::own_context(head), view.to_string());
    let (partial, preview) = (impls.plain(code!(__p::Partial), code!()), impls.with_context(code!(__p::Preview)));
    let own_bounds = clause.iter().flat_map(|clause| &clause.predicates);
    let impls = super::scoped(
        head,
        code! {
            #partial {
                type View = #view #arguments;
            }

            #preview {
                fn preview(__cursor: &mut __p::Cursor<'_>, __ctx: &#context) -> __p::Option<Self::View> {
                    #own
                    let mut __seen = [0; #count];
                    let mut __object = __p::Object::open(__cursor, <Self as __p::Record>::SHAPE, &mut __seen)?;
                    #declare
                    while let __p::Some(__index) = __object.next_or_end_view(__cursor) {
                        match __index { #arms _ => {} }
                    }
                    __p::Some(#view { #(#members: #values,)* #marked })
                }
            }

            #[automatically_derived]
            impl #parameters __p::fmt::Debug for #view #arguments where #(#own_bounds,)* #(for<'__w> #types: __p::fmt::Debug,)* {
                fn fmt(&self, __f: &mut __p::fmt::Formatter<'_>) -> __p::fmt::Result {
                    __f.debug_struct(#title) #(.field(#labels, &self.#members))* .finish()
                }
            }
        },
    );
    code! {
        #[doc = #doc]
        #[non_exhaustive]
        #vis struct #view #generics #clause {
            #(#[doc = "So far."] #visibilities #members: #types,)*
            #marker
        }

        #impls
    }
}

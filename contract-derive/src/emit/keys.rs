//! The impls that let a newtype or a unit enum be an id, a listed value or the key of a map.
//!
//! `for<'__w>` defers a bound that does not hold, which would otherwise be an error.

use proc_macro2::TokenStream;

use super::decode;
use super::generics::Impls;
use crate::model::{Enum, Fields, binding};

pub fn of_newtype(impls: &Impls, fields: &Fields, index: usize) -> TokenStream {
    let (ty, member, value) = (&fields.all[index].ty, &fields.all[index].member, binding(index));
    let (id, built) = (id(impls), decode::construct(&code!(Self), fields));
    let wire = impls.plain(code!(__p::ToLiteral), code!(for<'__w> #ty: __p::ToLiteral));
    let stated = impls.plain(code!(__p::StatedValue), code!(for<'__w> #ty: __p::StatedValue));
    let key = impls.building(code!(__p::MapKey), code!(for<'__w> #ty: __p::MapKey));
    code! {
        #id

        #wire {
            fn to_literal(&self) -> __p::Literal<'_> {
                __p::ToLiteral::to_literal(&self.#member)
            }
        }

        #stated {
            #[inline]
            fn claims(&self, __cursor: &mut __p::Cursor<'_>, __at: __p::usize, __each: __p::Claims<'_>) {
                __p::StatedValue::claims(&self.#member, __cursor, __at, __each);
            }
        }

        #key {
            const DIGITS: __p::Option<&'static __p::str> = <#ty as __p::MapKey>::DIGITS;

            fn from_digits(__digits: &__p::str) -> __p::Option<Self> {
                <#ty as __p::MapKey>::from_digits(__digits).map(|#value| #built)
            }
        }
    }
}

pub fn of_unit_enum(impls: &Impls, data: &Enum) -> TokenStream {
    let (idents, names) =
        (data.variants.iter().map(|variant| &variant.ident), data.variants.iter().map(|variant| &variant.names.name));
    let (id, wire, key) =
        (id(impls), impls.plain(code!(__p::ToLiteral), code!()), impls.plain(code!(__p::MapKey), code!()));
    // A skipped variant has no name, and equals none that a reply can hold.
    let skipped = data.skips.then(|| code!(_ => "",));
    code! {
        #id

        #wire {
            #[inline]
            fn to_literal(&self) -> __p::Literal<'_> {
                __p::Literal::text(match self { #(Self::#idents {} => #names,)* #skipped })
            }
        }

        #key {}
    }
}

pub fn of_converted(impls: &Impls, from: &syn::Type) -> TokenStream {
    let (id, key) = (id(impls), impls.plain(code!(__p::MapKey), code!(for<'__w> #from: __p::Text)));
    code!(#id #key {})
}

fn id(impls: &Impls) -> TokenStream {
    let header = impls.plain(code!(__p::Id), code!());
    code! {
        #header {
            type Key = Self;

            #[inline]
            fn key(&self) -> __p::Option<&Self> {
                __p::Some(self)
            }
        }
    }
}

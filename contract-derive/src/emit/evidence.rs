//! The expressions that say where a field's quote must be, or its value stated.

use proc_macro2::TokenStream;
use syn::Expr;

use super::reader::{Siblings, slot};
use crate::model::{Field, Fields, Style};

pub struct Evidence<'f> {
    pub field: &'f Field,
    pub fields: &'f Fields,
    pub siblings: Siblings,
}

impl Evidence<'_> {
    /// For a source, or the name of a sibling quote.
    pub fn within(&self, expr: &Expr) -> TokenStream {
        let Some(index) = self.fields.named_by(expr) else { return code_at!(expr => __p::source(&#expr)) };
        let sibling = &self.fields.all[index];
        let (key, position, value, has_default) =
            (&sibling.names.name, self.fields.slot(index), slot(index), sibling.default.is_some());
        match self.siblings {
            Siblings::Read => code!(__object.in_quote(#position, #value.is_some(), #has_default)),
            Siblings::Unread => code!(__p::InQuote::named(#key)),
        }
    }

    /// [`Self::within`], or with `by`, the document that a sibling names.
    pub fn quoted_from(&self, source: &Expr) -> TokenStream {
        let Some(index) = self.field.chosen_by else { return self.within(source) };
        let (key, position, value) = (&self.fields.all[index].names.name, self.fields.slot(index), slot(index));
        match self.siblings {
            Siblings::Read => code_at! { source =>
                __object.document((#source).as_id_set(), #position, &#value, |__id| __p::Guess(__id).json())
            },
            Siblings::Unread => code!(__p::NamedBy(#key)),
        }
    }

    pub fn peers(&self) -> TokenStream {
        let peers = self.fields.peers_of(self.field);
        let own = peers.iter().find(|&&peer| self.fields.all[peer].member == self.field.member);
        match (own, self.siblings, self.fields.style) {
            (Some(&own), Siblings::Read, Style::Named) => {
                let (own, all) = (self.fields.slot(own), peers.iter().map(|&peer| self.fields.slot(peer)));
                code!(__object.peers(#own, &[#(#all),*]))
            }
            _ => code!(__p::Peers::NONE),
        }
    }
}

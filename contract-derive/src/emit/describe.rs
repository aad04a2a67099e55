//! The body that gives the schema of a struct or a variant.

use proc_macro2::TokenStream;

use super::reader::{self, Siblings};
use crate::model::{Field, Fields, Role, Style};

pub fn fields(fields: &Fields, shape: &TokenStream) -> TokenStream {
    let items = fields.read().map(|(_, field)| {
        let (doc, schema) = (&field.doc, schema(field, fields));
        reader::apart(&code!(__p::documented(#doc, #schema)))
    });
    let mut schema = match fields.style {
        Style::Named => object(fields, shape),
        Style::Tuple => code!(__p::tuple([#(#items),*])),
        Style::Newtype { .. } => items.collect(),
        Style::Unit => code!(<() as __p::Decode>::describe(__walk, &())),
    };
    if !fields.rules.is_empty() {
        let told = fields.rules.iter().map(|rule| &rule.told);
        schema = code!(__p::with_rules(#schema, &[#(#told),*]));
    }
    let varies = fields.varies.then(|| code!(__walk.varies();));
    code!(#varies #schema)
}

fn schema(field: &Field, fields: &Fields) -> TokenStream {
    let reader = reader::of(field, fields, Siblings::Unread);
    code_at!(field.ty => __p::Reader::describe(#reader, __walk, __ctx))
}

fn object(fields: &Fields, shape: &TokenStream) -> TokenStream {
    let properties = fields.all.iter().map(|field| {
        let (doc, ty, reader) = (&field.doc, &field.ty, reader::of(field, fields, Siblings::Unread));
        match (field.role, reader::default(field)) {
            (Role::Skipped, _) => code!(),
            (Role::Flattened, _) => {
                let schema = schema(field, fields);
                code!(__fields.merge(__walk.inlined(|__walk| #schema));)
            }
            (Role::Read, Some(default)) => {
                code_at!(ty => __fields.add_defaulted(__walk, __ctx, #reader, #doc, &#default);)
            }
            (Role::Read, None) => {
                let absent = reader::absent(field);
                code_at!(ty => __fields.add(__walk, __ctx, #reader, #doc, #absent);)
            }
        }
    });
    let conditions =
        fields.read().flat_map(|(index, field)| field.required_if.iter().map(move |condition| (index, condition)));
    let conditions = conditions.map(|(index, (sibling, wanted))| {
        let (position, other, ty) = (fields.slot(index), fields.slot(*sibling), &fields.all[*sibling].ty);
        let unwritten = reader::default(&fields.all[*sibling])
            .map_or(code!(__p::None), |default| code!(__p::Some((&#default, !<__p::Probe<#ty>>::IS_OPTION))));
        code_at!(wanted => __fields.required_if::<#ty>(#position, #other, #wanted, #unwritten);)
    });
    let default = reader::container_default(fields);
    code!({
        #default
        let mut __fields = __p::Fields::new(#shape);
        #(#properties)*
        #(#conditions)*
        __fields.finish()
    })
}

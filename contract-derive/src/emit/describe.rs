//! The body that gives the schema of a struct or a variant.

use proc_macro2::TokenStream;

use super::reader::{self, Siblings};
use crate::model::{Default, Field, Fields, Role, Style};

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
                code_at!(ty => __fields.merge(__walk.inlined(|__walk| <#ty as __p::Decode<_>>::describe_flattened(__walk, __ctx)));)
            }
            (Role::Read, Some(default)) => defaulted(field, &reader, &default),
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
    let again = default.as_ref().map(|default| code!(let __again = { #default __default };));
    code!({
        #default
        #again
        let mut __fields = __p::Fields::new(#shape);
        #(#properties)*
        #(#conditions)*
        __fields.finish()
    })
}

fn defaulted(field: &Field, reader: &TokenStream, default: &TokenStream) -> TokenStream {
    let Field { doc, ty, member, .. } = field;
    let again = if let Some(Default::OfContainer(_)) = field.default { &code!(__again.#member) } else { default };
    let shown =
        if field.hides_default { code!(__p::None) } else { code!(__p::Some((&#again, __p::Guess(__value).json()))) };
    // A function may give another value tomorrow, so a schema that shows its value is not kept.
    let is_fixed = field.hides_default || matches!(field.default, Some(Default::Own(None)));
    let varies = (!is_fixed).then(|| code!(__walk.varies();));
    let identify = super::identify::field_value(&code!(__value), field);
    code_at! { ty => {
        let __value: &#ty = &#default;
        #varies
        __fields.add_defaulted(__walk, __ctx, #reader, #doc, &__p::FieldDefault {
            value: __value,
            is_none: <__p::Probe<#ty>>::NEW.lacks(__value),
            identify: &|__value: &#ty, __identity| #identify,
            shown: #shown,
        });
    }}
}

//! An enum of tools.

use proc_macro2::TokenStream;

use super::generics::Impls;
use crate::model::{Head, Tool};

pub fn tools(head: &Head<'_>, tools: &[Tool<'_>]) -> TokenStream {
    let (impls, name) = (Impls::new(head, None), &head.name);
    let (set, toolbox, context) =
        (impls.plain(code!(__p::ToolSet), code!()), impls.with_context(code!(__p::Toolbox)), impls.context());
    let names = tools.iter().map(|Tool { ty, .. }| code_at!(ty => <#ty as __p::Root>::NAME));
    let definitions = tools.iter().map(|Tool { ty, .. }| code_at!(ty => __p::Definition::of::<#ty, _>(__ctx)?));
    let arms = tools.iter().enumerate().map(|(index, Tool { variant, ty })| {
        code_at!(ty => #index => __p::Some(__p::check_payload::<#ty, _>(__payload, __ctx).map(Self::#variant)),)
    });
    let distinct = tools.iter().enumerate().map(|(index, Tool { variant, .. })| {
        let message =
            format!("the tool in `{variant}` shares its name with another; give it `#[contract(name = \"...\")]`");
        code_at!(variant => const _: () = __p::assert!(__p::occurrences(__TOOLS, __TOOLS[#index]) == 1, #message);)
    });
    super::scoped(
        head,
        code! {
            const __TOOLS: &[&__p::str] = &[#(#names),*];
            #(#distinct)*

            #set {
                const NAME: &'static __p::str = #name;
                const TOOLS: &'static [&'static __p::str] = __TOOLS;
            }

            #toolbox {
                fn define(__ctx: &#context) -> __p::Result<__p::Vec<__p::Definition>, __p::SetupError> {
                    __p::Ok(__p::From::from([#(#definitions),*]))
                }

                fn read(__index: __p::usize, __payload: __p::Payload<'_>, __ctx: &#context) -> __p::Option<__p::Result<Self, __p::Rejection>> {
                    match __index { #(#arms)* _ => __p::None }
                }
            }
        },
    )
}

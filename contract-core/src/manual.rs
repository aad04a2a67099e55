// The pages of `docs/`, as modules for rustdoc. Their code is tested by `tests/docs.rs`.
//
// A page links to another by a label, which it defines as a file. In Markdown the first definition of a label wins, so
// `manual-links.md`, which goes before each page, turns those links to the modules here.
#![doc = include_str!("manual-links.md")]
#![doc = include_str!("../docs/README.md")]

macro_rules! pages {
    ($folder:literal: $($page:ident)*) => {$(
        #[doc = include_str!("manual-links.md")]
        #[doc = include_str!(concat!("../", $folder, "/", stringify!($page), ".md"))]
        pub mod $page {}
    )*};
}

pages! { "docs":
    adopting advice batches contracts documents dynamic evaluation extending failures glossary grounding journal
    models recordings streaming testing tools tutorial
}

/// The exact rules, limits and formats
pub mod reference {
    pages! { "docs/reference":
        attributes client dialects dynamic exchange faults files formats limits matching providers scoring streams
        turns types windows
    }
}

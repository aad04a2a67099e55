//! The README and the manual, whose code runs as doctests.

#[cfg(doctest)]
macro_rules! pages {
    ($($(#[$only:meta])* $name:ident: $path:literal)*) => {$(
        $(#[$only])*
        #[doc = include_str!(concat!("../", $path))]
        struct $name;
    )*};
}

#[cfg(doctest)]
pages! {
    Readme: "README.md"
    Adopting: "docs/adopting.md"
    Contracts: "docs/contracts.md"
    Documents: "docs/documents.md"
    Dynamic: "docs/dynamic.md"
    Evaluation: "docs/evaluation.md"
    Exchange: "docs/exchange.md"
    Faults: "docs/faults.md"
    Grounding: "docs/grounding.md"
    Journal: "docs/journal.md"
    #[cfg(feature = "http")]
    Providers: "docs/providers.md"
    #[cfg(feature = "http")]
    Recordings: "docs/recordings.md"
    Streaming: "docs/streaming.md"
    Tools: "docs/tools.md"
}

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
    Batches: "docs/batches.md"
    Contracts: "docs/contracts.md"
    Documents: "docs/documents.md"
    Dynamic: "docs/dynamic.md"
    Evaluation: "docs/evaluation.md"
    #[cfg(feature = "http")]
    Extending: "docs/extending.md"
    Failures: "docs/failures.md"
    Grounding: "docs/grounding.md"
    Journal: "docs/journal.md"
    #[cfg(feature = "http")]
    Models: "docs/models.md"
    #[cfg(feature = "http")]
    Recordings: "docs/recordings.md"
    Streaming: "docs/streaming.md"
    Testing: "docs/testing.md"
    Tools: "docs/tools.md"
    #[cfg(feature = "http")]
    Tutorial: "docs/tutorial.md"
    Matching: "docs/reference/matching.md"
}

//! Quotes from real documents: entities, Markdown, footers.

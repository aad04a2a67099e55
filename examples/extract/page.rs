//! The reviewer's page. It is one file with no script, and the template escapes all that it is given.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use minijinja::value::Serde;
use minijinja::{Environment, context};
use regex::Regex;
use serde::Serialize;

use crate::findings::{Document, What};
use crate::scripted;

/// With its end, as `Source::locate` counts lines.
static LINE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[^\r\n\f]*(?:\r\n|[\r\n\f])|[^\r\n\f]+").expect("the pattern is valid"));

#[derive(Serialize)]
struct Line<'a> {
    page: usize,
    number: usize,
    pieces: Vec<Piece<'a>>,
}

/// Text in which no passage starts or ends. Elements cannot overlap, so passages that do are cut into these.
#[derive(Serialize)]
struct Piece<'a> {
    text: &'a str,
    /// The findings that start here, by index.
    starts: Vec<usize>,
    /// One for each finding that covers it.
    classes: Vec<&'static str>,
}

/// Without a model's name, the page says that it was scripted.
pub fn render(documents: &[Document], model: Option<&str>) -> Result<String, minijinja::Error> {
    let view = |document: &Document| {
        context! {
            name => document.name.as_str(),
            findings => Serde(&document.findings),
            counts => Serde(document.counts()),
            usage => Serde(document.usage),
            lines => Serde(lines(document)),
        }
    };
    let documents: Vec<_> = documents.iter().map(view).collect();
    let context = context! { documents, model, notice => scripted::NOTICE };
    // The name's ending turns escaping on.
    Environment::new().render_named_str("page.html", include_str!("page.html"), context)
}

fn lines(Document { source, findings, .. }: &Document) -> Vec<Line<'_>> {
    let spans = findings.iter().enumerate().filter_map(|(index, found)| Some((index, &found.place.as_ref()?.span)));
    let mut edges: BTreeSet<_> = spans.flat_map(|(index, span)| [(span.start, index), (span.end, index)]).collect();
    let (text, mut open) = (source.text(), BTreeSet::new());
    let line = |line: regex::Match| {
        let (mut at, mut pieces) = (line.start(), Vec::new());
        while at < line.end() {
            let mut starts = Vec::new();
            while let Some(&(_, index)) = edges.first().filter(|&&(edge, _)| edge <= at) {
                edges.pop_first();
                if !open.remove(&index) {
                    open.insert(index);
                    starts.push(index);
                }
            }
            let end = edges.first().map_or(line.end(), |&(edge, _)| edge.min(line.end()));
            let classes = open.iter().map(|&index| class(&findings[index].what)).collect();
            pieces.push(Piece { text: text[at..end].trim_end_matches(['\r', '\n', '\x0c']), starts, classes });
            at = end;
        }
        let start = source.locate(line.start());
        Line { page: start.page, number: start.line, pieces }
    };
    LINE.find_iter(text).map(line).collect()
}

fn class(what: &What) -> &'static str {
    match what {
        What::Accepted { ambiguous: false, .. } => "accepted",
        What::Accepted { ambiguous: true, .. } => "ambiguous",
        What::Rejected { .. } => "rejected",
        What::Gap { .. } | What::Unreadable { .. } => "gap",
    }
}

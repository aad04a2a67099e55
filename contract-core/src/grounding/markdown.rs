//! The markup of a Markdown text, as edits that take it out.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

use super::Source;
use super::edit::{Edit, Layer};

/// The HTML elements that only style or lay out their text, by what their tags are shown as. Others, such as `del`
/// and `sup`, change what it says.
const ELEMENTS: [(&str, &str); 3] = [
    ("a abbr b code em i img kbd mark picture small source span strong u", ""),
    ("td th", "\t"),
    (
        "blockquote br center dd details div dl dt h1 h2 h3 h4 h5 h6 hr li ol p pre summary table tbody thead tr ul",
        "\n",
    ),
];

/// A comment or a tag. The parser gives a block of HTML as it is written.
static TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)<!--.*?(?:-->|\z)|</?[a-zA-Z][^<>]*>").expect("the pattern is valid"));

impl Source {
    /// A source in Markdown. A quote may be of the text as written or as rendered.
    ///
    /// ```
    /// # use contract_core::Source;
    /// let source = Source::markdown("It is **not** [refundable](terms.md), and un**safe**.");
    /// assert_eq!(source.quote("is not refundable").unwrap().as_str(), "is **not** [refundable");
    /// assert!(source.find("is **not**").is_some());
    /// assert_eq!(source.find("safe"), None);
    /// ```
    ///
    /// Markup that carries meaning stays: strikethrough, the boxes of a task list, the numbers of a list.
    pub fn markdown(text: impl Into<String>) -> Self {
        let source = Self::new(text);
        Self { markup: markup(source.text()).into(), ..source }
    }
}

/// Whatever lies between the parser's pieces of text is markup.
fn markup(text: &str) -> Vec<Edit> {
    let body = text.trim_start_matches('\u{FEFF}');
    let offset = text.len() - body.len();
    let mut walk = Walk { text, at: offset, separator: "", edits: Vec::new() };
    // Strikethrough and task lists are not parsed, so their marks stay as text.
    for (event, range) in Parser::new_ext(body, Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES).into_offset_iter() {
        let range = range.start + offset..range.end + offset;
        let written = text.get(range.clone()).unwrap_or_default();
        match event {
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. }) => {
                walk.drop_until(range.start);
            }
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => walk.drop_until(range.end),
            Event::Start(Tag::TableCell) | Event::End(TagEnd::TableCell) => walk.part("\t"),
            Event::Start(Tag::Item) => {
                walk.part("\n");
                let marker = written.trim_start();
                let digits = marker.bytes().take_while(u8::is_ascii_digit).count();
                if digits > 0 {
                    let start = range.end - marker.len();
                    walk.keep(start..start + digits + 1);
                    walk.part("\t");
                }
            }
            Event::Start(Tag::HtmlBlock) => {
                walk.part("\n");
                walk.edits.extend(tags(written, range.start));
            }
            Event::Start(_) | Event::End(_) | Event::SoftBreak | Event::HardBreak | Event::Rule => walk.part("\n"),
            Event::Code(code) => {
                let ticks = written.bytes().take_while(|&byte| byte == b'`').count();
                let padded = written[ticks..].starts_with(' ') && !code.starts_with(' ');
                let fence = ticks + usize::from(padded);
                walk.drop_until(range.start);
                walk.keep(range.start + fence..range.end - fence);
                walk.drop_until(range.end);
            }
            Event::InlineHtml(tag) => match shown_as(&tag) {
                Some("") => {
                    walk.drop_until(range.start);
                    walk.drop_until(range.end);
                }
                Some(separator) => walk.part(separator),
                None => walk.keep(range),
            },
            _ => walk.keep(range),
        }
    }
    walk.drop_until(text.len());
    walk.edits
}

/// The markup in a `block` of HTML that starts at `offset`.
fn tags(block: &str, offset: usize) -> impl Iterator<Item = Edit> {
    let ends = (block.len() - block.trim_start().len(), block.trim_end().len());
    TAG.find_iter(block).filter_map(move |tag| {
        // Around a whole block, these make small print, not an exponent or an index.
        let is_small_print = (tag.start() == ends.0 || tag.end() == ends.1) && is_element(tag.as_str(), "sub sup");
        let with = shown_as(tag.as_str()).or(is_small_print.then_some("\t"))?;
        Some(edit(offset + tag.start()..offset + tag.end(), with))
    })
}

/// `None` if the tag carries meaning.
fn shown_as(tag: &str) -> Option<&'static str> {
    let element = || ELEMENTS.iter().find(|(names, _)| is_element(tag, names)).map(|(_, shown)| *shown);
    tag.starts_with("<!--").then_some("").or_else(element)
}

fn edit(range: Range<usize>, with: &'static str) -> Edit {
    Edit { range, with: with.into(), layer: if with.is_empty() { Layer::Inline } else { Layer::Block } }
}

fn is_element(tag: &str, names: &str) -> bool {
    let name = tag.trim_start_matches(['<', '/']).split(|c: char| c.is_whitespace() || c == '/' || c == '>').next();
    name.is_some_and(|name| names.split(' ').any(|known| known.eq_ignore_ascii_case(name)))
}

struct Walk<'a> {
    text: &'a str,
    /// All before this is kept or dropped.
    at: usize,
    /// What the markup from there on is shown as.
    separator: &'static str,
    edits: Vec<Edit>,
}

impl Walk<'_> {
    fn part(&mut self, separator: &'static str) {
        self.separator = self.separator.max(separator);
    }

    fn keep(&mut self, range: Range<usize>) {
        self.drop_until(range.start);
        self.at = self.at.max(range.end);
    }

    fn drop_until(&mut self, end: usize) {
        let with = std::mem::take(&mut self.separator);
        let Some(dropped) = self.text.get(self.at..end) else { return };
        if !dropped.trim().is_empty() {
            self.edits.push(edit(self.at..end, with));
        }
        self.at = end;
    }
}

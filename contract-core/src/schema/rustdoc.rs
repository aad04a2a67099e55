//! A doc comment as plain words, without what is there only for rustdoc.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// `doc` without its margin, its Rust code and the targets of its links. Code in other languages stays.
pub(super) fn plain_words(doc: &str) -> String {
    let lines = without_margin(doc.trim_start_matches('\u{feff}'));
    let labels: Vec<_> = lines.iter().filter_map(|line| defined_label(line)).collect();
    let (mut paragraphs, mut rest) = (Vec::new(), &lines[..]);
    // A heading waits for its section, which may turn out to be all code.
    let (mut heading, mut in_list) = (None, false);
    while let [first, after @ ..] = rest {
        let (length, words) = if let Some(fence) = fence(first) {
            let is_end =
                |line: &&str| line.trim().starts_with(fence) && line.trim().trim_matches(['`', '~']).is_empty();
            let length = after.iter().position(is_end).map_or(rest.len(), |end| end + 2);
            (length, (!is_rust(&first.trim()[fence.len()..])).then(|| rest[..length].join("\n")))
        } else if let Some(title) = heading_text(first) {
            heading = Some(unlinked(title, &labels));
            (1, None)
        } else if first.is_empty() || defined_label(first).is_some() || first.starts_with("    ") && !in_list {
            (1, None)
        } else {
            let ends =
                |line: &&str| line.is_empty() || fence(line).or(heading_text(line)).or(defined_label(line)).is_some();
            let length = 1 + after.iter().position(ends).unwrap_or(after.len());
            in_list = in_list && first.starts_with(' ') || rest[..length].iter().any(|line| is_list_item(line));
            (length, Some(unlinked(&rest[..length].join("\n"), &labels)))
        };
        if let Some(words) = words {
            paragraphs.extend(heading.take());
            paragraphs.push(words);
        }
        rest = &rest[length..];
    }
    // A comment such as `# of items` is not an empty section.
    if lines.iter().filter(|line| !line.is_empty()).count() == 1 && heading.is_some() {
        return doc.trim().to_owned();
    }
    paragraphs.join("\n\n").trim().to_owned()
}

/// The lines, without the stars of a `/** */` comment or the indent that they share.
fn without_margin(doc: &str) -> Vec<&str> {
    let mut lines: Vec<_> = doc.lines().map(str::trim_end).collect();
    // The derive ends each of several `///` lines with a line break. Their stars are a list's.
    let is_block = !doc.ends_with('\n') || doc.starts_with('\n');
    let [first, rest @ ..] = &mut lines[..] else { return lines };
    if is_block && rest.iter().all(|line| line.is_empty() || line.trim_start().starts_with('*')) {
        rest.iter_mut().for_each(|line| *line = line.trim_start().get(1..).unwrap_or_default());
    }
    let indent = |line: &&str| line.len() - line.trim_ascii_start().len();
    let own = rest.iter().chain((!is_block).then_some(&*first)).filter(|line| !line.is_empty());
    let margin = own.map(indent).min().unwrap_or(0);
    rest.iter_mut().for_each(|line| *line = line.get(margin..).unwrap_or_default());
    *first = first.trim_start();
    lines
}

/// The marks that open a code block.
fn fence(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let info = line.trim_start_matches(mark);
    Some(&line[..line.len() - info.len()]).filter(|fence| fence.len() >= 3 && !info.contains('`'))
}

/// As for rustdoc, a block is Rust unless it names another language.
fn is_rust(info: &str) -> bool {
    let marks =
        ["rust", "ignore", "no_run", "should_panic", "compile_fail", "edition", "test_harness", "standalone_crate"];
    let language = info.split([',', ' ']).find(|word| !word.is_empty());
    language.is_none_or(|word| word == "rs" || marks.iter().any(|mark| word.starts_with(mark)))
}

fn heading_text(line: &str) -> Option<&str> {
    line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ').filter(|title| !title.starts_with("of "))
}

fn is_list_item(line: &str) -> bool {
    let rest = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    ["- ", "* ", "+ ", ". ", ") "].iter().any(|mark| rest.starts_with(mark))
}

/// The label of a line such as `[label]: target "title"`.
fn defined_label(line: &str) -> Option<&str> {
    let (label, target) = line.trim_start().strip_prefix('[')?.split_once("]:")?;
    let mut words = target.split_whitespace();
    (words.next().is_some() && words.next().is_none_or(|title| title.starts_with(['"', '\'', '(']))).then_some(label)
}

/// Each link becomes its text. Other brackets stay, as in `[0, 1]`, `rows[i]` and `[a-z][0-9]`.
fn unlinked(text: &str, labels: &[&str]) -> String {
    static LINK: LazyLock<Result<Regex, regex::Error>> = LazyLock::new(|| {
        Regex::new(
            r#"(?x) ``.+?`` | `[^`]+` | [A-Za-z0-9_\\](?:\[[^\[\]]*\])+
            | <(?<url>https?://[^\s<>]+)>
            | !?\[(?<text>(?:`[^`]+`|[^\[\]`])+)\]
              (?: (?<target>\((?:[^\s()|]|\([^\s()]*\))+(?:\s+"[^"]*")?\)) | \[(?<label>[^\[\]]*)\] )?"#,
        )
    });
    let Some(Ok(link)) = text.contains(['[', '<']).then(|| &*LINK) else { return text.to_owned() };
    let words = |found: &Captures<'_>| {
        let part = |name| found.name(name).map(|part| part.as_str()).filter(|part| !part.is_empty());
        let Some(text) = part("text") else { return part("url").unwrap_or(&found[0]).to_owned() };
        let label = part("label").unwrap_or(text);
        if part("target").is_some() || labels.iter().any(|defined| defined.eq_ignore_ascii_case(label)) {
            text.to_owned()
        } else if is_item(label) {
            // Without a prefix such as `struct@`.
            text.split_once('@').filter(|_| label == text).map_or(text.to_owned(), |(_, name)| name.replace('`', ""))
        } else {
            found[0].to_owned()
        }
    };
    link.replace_all(text, words).into_owned()
}

/// Whether a link's label reads as the path of a Rust item.
fn is_item(label: &str) -> bool {
    let path = label.trim_matches('`');
    let is_type = path.starts_with(char::is_uppercase) && path.contains(char::is_lowercase);
    path.chars().all(|c| c.is_alphanumeric() || "_:@!()<>&".contains(c))
        && (path != label || is_type || path.contains("::") || path.ends_with("()"))
}

#[cfg(test)]
mod tests {
    use super::plain_words;

    #[test]
    fn what_is_only_for_rustdoc_goes() {
        for (doc, words) in [
            (
                " See [`Order::id`], [Order] and [the guide](https://a.example/b_(c)).",
                "See `Order::id`, Order and the guide.",
            ),
            (" A [long\n name][n] or [n].\n\n [n]: crate::Name\n", "A long\nname or n."),
            (" [`struct@Id`] at <https://a.example>", "Id at https://a.example"),
            (" Sum.\n\n # Examples\n\n ```\n # use a::b;\n\n b();\n ```\n", "Sum."),
            (" Sum.\n ~~~rust,no_run\n b();\n ~~~\n # Units\n Cents.\n\n     b();\n", "Sum.\n\nUnits\n\nCents."),
            ("\n     * One.\n     *\n     * * Two.\n     ", "One.\n\n* Two."),
            (" One\r\n     and two. ", "One\nand two."),
        ] {
            assert_eq!(plain_words(doc), words);
        }
    }

    #[test]
    fn what_the_model_needs_stays() {
        for words in [
            "In [0, 1], as rows[Index][j], `[Name]`, [a-z][0-9], [a-z](x|y) or [REDACTED].",
            "Either:\n* one\n* two\n\n    and more",
            "Such as:\n\n```json\n[Name]\n\n# 1\n```",
            "# of items",
        ] {
            assert_eq!(plain_words(&words.lines().map(|line| format!(" {line}\n")).collect::<String>()), words);
        }
    }
}

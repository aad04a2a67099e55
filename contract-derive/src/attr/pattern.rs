//! From JSON Schema's regular expressions (ECMA-262, with Unicode) to the regex crate's.
//!
//! What the two read differently is rewritten, and what only one of them has is refused, so that
//! our check and any schema validator agree. Spellings that only ECMA-262 refuses, such as a
//! needless escape, are corrected in the schema's copy.

use regex_syntax::ast::parse::Parser;
use regex_syntax::ast::{
    self, AssertionKind, Ast, ClassPerl, ClassPerlKind, ClassSetItem, ClassUnicode, ClassUnicodeKind,
    ClassUnicodeOpKind, GroupKind, HexLiteralKind, Literal, LiteralKind, Span, SpecialLiteralKind,
};

/// One pattern in both dialects.
pub struct Pattern {
    pub ecma: String,
    pub rust: String,
}

pub fn translate(pattern: &str) -> Result<Pattern, String> {
    let ast = Parser::new().parse(pattern).map_err(|error| match error.kind() {
        ast::ErrorKind::UnsupportedLookAround | ast::ErrorKind::UnsupportedBackreference => {
            format!("{}; providers refuse it too, so check this with `custom(...)`", error.kind())
        }
        kind => format!("this pattern does not compile: {kind}"),
    })?;
    let translated = ast::visit(&ast, Rewrite { pattern, ecma: Edited::default(), rust: Edited::default() })?;
    regex::Regex::new(&translated.rust).map_err(|error| format!("this pattern does not compile: {error}"))?;
    Ok(translated)
}

struct Rewrite<'p> {
    pattern: &'p str,
    ecma: Edited,
    rust: Edited,
}

/// A copy of the pattern, made from left to right with some spans replaced.
#[derive(Default)]
struct Edited {
    /// How much of the pattern is in `out`.
    copied: usize,
    out: String,
}

impl Edited {
    fn replace(&mut self, pattern: &str, span: &Span, with: &str) {
        self.out += &pattern[self.copied..span.start.offset];
        self.out += with;
        self.copied = span.end.offset;
    }

    fn finish(self, pattern: &str) -> String {
        self.out + &pattern[self.copied..]
    }
}

impl Rewrite<'_> {
    fn replace_in_rust(&mut self, span: &Span, with: &str) -> Result<(), String> {
        self.rust.replace(self.pattern, span, with);
        Ok(())
    }

    fn replace_in_ecma(&mut self, span: &Span, with: &str) -> Result<(), String> {
        self.ecma.replace(self.pattern, span, with);
        Ok(())
    }

    fn refuse(&self, span: &Span, advice: &str) -> Result<(), String> {
        let text = &self.pattern[span.start.offset..span.end.offset];
        Err(format!("`{text}` is not in JSON Schema's regular expressions; {advice}"))
    }

    fn class(&mut self, class: &ClassPerl) -> Result<(), String> {
        let members = match class.kind {
            ClassPerlKind::Digit => "0-9",
            ClassPerlKind::Word => "0-9A-Za-z_",
            ClassPerlKind::Space => r"\t-\r\p{Zs}\u2028\u2029\uFEFF",
        };
        self.replace_in_rust(&class.span, &format!("[{}{members}]", if class.negated { "^" } else { "" }))
    }

    fn property(&mut self, class: &ClassUnicode) -> Result<(), String> {
        let letter = if class.negated { 'P' } else { 'p' };
        match &class.kind {
            ClassUnicodeKind::OneLetter(name) => {
                self.replace_in_ecma(&class.span, &format!(r"\{letter}{{{}}}", name.to_ascii_uppercase()))
            }
            ClassUnicodeKind::Named(name) if regex_syntax::parse(&format!(r"\p{{Script={name}}}")).is_ok() => {
                self.replace_in_ecma(&class.span, &format!(r"\{letter}{{Script={name}}}"))
            }
            ClassUnicodeKind::Named(_) | ClassUnicodeKind::NamedValue { op: ClassUnicodeOpKind::Equal, .. } => Ok(()),
            ClassUnicodeKind::NamedValue { .. } => {
                self.refuse(&class.span, r"write `\p{Name=Value}` or `\P{Name=Value}`")
            }
        }
    }

    fn literal(&mut self, literal: &Literal, in_class: bool) -> Result<(), String> {
        let is_syntax = r"^$\.*+?()[]{}|/".contains(literal.c) || in_class && literal.c == '-';
        match literal.kind {
            LiteralKind::Meta | LiteralKind::Superfluous if !is_syntax => {
                self.replace_in_ecma(&literal.span, &literal.c.to_string())
            }
            LiteralKind::Verbatim if !in_class && matches!(literal.c, ']' | '}') => {
                self.replace_in_ecma(&literal.span, &format!(r"\{}", literal.c))
            }
            LiteralKind::HexFixed(HexLiteralKind::UnicodeLong)
            | LiteralKind::HexBrace(HexLiteralKind::X | HexLiteralKind::UnicodeLong)
            | LiteralKind::Special(SpecialLiteralKind::Bell) => {
                self.refuse(&literal.span, r"write `\uXXXX` or the character")
            }
            _ => Ok(()),
        }
    }
}

impl ast::Visitor for Rewrite<'_> {
    type Output = Pattern;
    type Err = String;

    fn finish(self) -> Result<Pattern, String> {
        Ok(Pattern { ecma: self.ecma.finish(self.pattern), rust: self.rust.finish(self.pattern) })
    }

    fn visit_pre(&mut self, ast: &Ast) -> Result<(), String> {
        const NO_FLAGS: &str = "it has no flags, so spell the choices out, as in `[Aa]`";
        match ast {
            Ast::Dot(span) => self.replace_in_rust(span, r"[^\n\r\u2028\u2029]"),
            Ast::ClassPerl(class) => self.class(class),
            Ast::ClassUnicode(class) => self.property(class),
            Ast::Literal(literal) => self.literal(literal, false),
            Ast::Repetition(repetition) if matches!(*repetition.ast, Ast::Repetition(_) | Ast::Assertion(_)) => {
                self.refuse(&repetition.span, "put what is repeated in a group")
            }
            Ast::Flags(flags) => self.refuse(&flags.span, NO_FLAGS),
            Ast::Group(group) => match &group.kind {
                GroupKind::NonCapturing(flags) if !flags.items.is_empty() => self.refuse(&flags.span, NO_FLAGS),
                GroupKind::CaptureName { starts_with_p: true, .. } => self.refuse(&group.span, "leave the name out"),
                _ => Ok(()),
            },
            Ast::Assertion(assertion) => match assertion.kind {
                AssertionKind::StartLine | AssertionKind::EndLine => Ok(()),
                AssertionKind::WordBoundary => self.replace_in_rust(&assertion.span, r"(?-u:\b)"),
                AssertionKind::NotWordBoundary => self.replace_in_rust(&assertion.span, r"(?-u:\B)"),
                _ => self.refuse(&assertion.span, r"write `^`, `$` or `\b`"),
            },
            _ => Ok(()),
        }
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Result<(), String> {
        match item {
            ClassSetItem::Perl(class) => self.class(class),
            ClassSetItem::Literal(literal) if literal.c == ']' && literal.kind == LiteralKind::Verbatim => {
                self.refuse(&literal.span, r"inside a class, write `\]`")
            }
            ClassSetItem::Unicode(class) => self.property(class),
            ClassSetItem::Literal(literal) => self.literal(literal, true),
            ClassSetItem::Range(range) => self.literal(&range.start, true).and(self.literal(&range.end, true)),
            ClassSetItem::Ascii(_) | ClassSetItem::Bracketed(_) => {
                self.refuse(item.span(), r"list the characters, and write a bracket as `\[`")
            }
            _ => Ok(()),
        }
    }

    fn visit_class_set_binary_op_pre(&mut self, operation: &ast::ClassSetBinaryOp) -> Result<(), String> {
        self.refuse(&operation.span, "list the characters")
    }
}

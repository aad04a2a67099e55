//! A value held to a JSON Schema. The `jsonschema` crate judges, and its errors get our codes, paths and wording.

use std::collections::BTreeSet;

use jsonschema::error::{TypeKind, ValidationErrorKind as Error};
use jsonschema::{JsonType, PatternOptions, ValidationError, Validator};
use serde_json::Value;

use super::cursor::{Cursor, Place};
use super::hints;
use super::reader::{Plain, Reader};
use super::rules::unique;
use crate::json::Lexer;
use crate::report::Code;
use crate::report::text::{one_line, quoted, with_list};
use crate::schema::phrase::phrase;

/// The regex crate's own limit on the size of a compiled pattern.
pub(crate) const PATTERN_BYTES: usize = 10 << 20;

pub(crate) struct Judge {
    validator: Validator,
    schema: Value,
}

/// How much is said of a value that fails. Listing errors can cost far more than the verdict.
#[derive(Clone, Copy)]
pub(crate) enum Detail {
    All,
    First,
    Verdict,
}

impl Judge {
    /// Formats are asserted, and no `$ref` is fetched. Patterns run in linear time, so one that needs
    /// look-around or a back-reference is an error here, as is one that compiles to over `pattern_bytes`.
    pub fn new(schema: Value, pattern_bytes: usize) -> Result<Self, String> {
        let options = jsonschema::options().offline().should_validate_formats(true);
        let validator = options.with_pattern_options(PatternOptions::regex().size_limit(pattern_bytes)).build(&schema);
        let validator = validator.map_err(|error| {
            let advice = match error.kind() {
                Error::Format { format } if format == "regex" => {
                    "; a pattern must be of modest size, with no look-around or back-reference"
                }
                _ => "",
            };
            format!("at #{}, {}{advice}", one_line(error.instance_path(), 200), one_line(&error, 300))
        })?;
        Ok(Self { validator, schema })
    }

    /// Consumes a value, and reports what is wrong with it. Syntax, limits and duplicate keys come first.
    pub fn passes(&self, cursor: &mut Cursor<'_>) -> bool {
        let at = cursor.json.pos();
        let Some(value) = Plain::<Value>::NEW.read_clean(cursor, &()) else { return false };
        self.accepts(&value) || {
            self.explain(cursor, at, &value, Detail::All);
            false
        }
    }

    pub fn accepts(&self, value: &Value) -> bool {
        self.validator.is_valid(value)
    }

    /// Reports why `value`, whose text is at `at`, is not accepted.
    #[cold]
    pub fn explain(&self, cursor: &mut Cursor<'_>, at: usize, value: &Value, detail: Detail) {
        let mark = cursor.mark();
        let errors: Vec<_> = match detail {
            Detail::All => self.validator.iter_errors(value).collect(),
            Detail::First => self.validator.validate(value).err().into_iter().collect(),
            Detail::Verdict => Vec::new(),
        };
        // Each fault costs a scan of the text, so there are no more than can be stored.
        let (mut room, mut errors) = (cursor.limits.faults, errors.iter());
        while room > 0
            && let Some(error) = errors.next()
        {
            self.report(cursor, at, error, &mut room);
        }
        if cursor.clean_since(mark) {
            cursor.expected(at, Code::NotAllowed, "a value that meets the schema");
        }
        if !cursor.faults.is_empty() && !cursor.backtracking.on_trial {
            cursor.faults.omit(errors.len());
        }
    }

    /// `root` is the offset of the whole value that was judged.
    fn report(&self, cursor: &mut Cursor<'_>, root: usize, error: &ValidationError<'_>, room: &mut usize) {
        if *room == 0 || cursor.json.halted() {
            return;
        }
        if let Error::AnyOf { context } | Error::OneOfNotValid { context } = error.kind()
            && let Some(meant) =
                context.iter().filter(|form| !is_another_form(error, form)).min_by_key(|form| form.len())
        {
            return meant.iter().for_each(|error| self.report(cursor, root, error, room));
        }
        *room -= 1;
        let path = error.instance_path().segments();
        let at = path.fold(root, |at, step| child(&cursor.json, at, &step.to_string()).unwrap_or(at));
        match error.kind() {
            Error::Required { property } => {
                let name = property.as_str().unwrap_or_default();
                let mut scan = cursor.json.fork(at);
                scan.skip();
                let place = Place { at, key: None, rank: scan.pos().saturating_sub(1) };
                cursor.fault_at_key(place, Some(name.to_owned().into()), Code::MissingField, |_| {
                    format!("the required key {} is missing", quoted(name))
                });
            }
            Error::AdditionalProperties { unexpected } | Error::UnevaluatedProperties { unexpected } => {
                let keys = error.schema_path().as_str().rsplit_once('/');
                let keys = keys.and_then(|(object, _)| self.schema.pointer(object)?["properties"].as_object());
                let unexpected: BTreeSet<_> = unexpected.iter().map(String::as_str).collect();
                for (key, at) in cursor.json.members(at).filter(|(key, _)| unexpected.contains(&**key)) {
                    cursor.fault(at, Code::UnknownField, |_| match keys {
                        Some(keys) => hints::choices("unknown key", &key, "keys", keys.keys().map(String::as_str)),
                        None => "unknown key".to_owned(),
                    });
                }
            }
            Error::UniqueItems if unique::check_written(cursor, at) => {}
            _ => match expectation(error) {
                (Code::WrongType, expected) => {
                    cursor.fault(at, Code::WrongType, |cursor| hints::wrong_type(cursor, at, &expected));
                }
                (code, expected) => cursor.expected(at, code, expected),
            },
        }
    }
}

/// The offset of the member or item that `step` names, in the value at `at`.
fn child(json: &Lexer<'_>, at: usize, step: &str) -> Option<usize> {
    if json.byte(at) == b'{' {
        return json.members(at).find(|(key, _)| key == step).map(|(_, value)| value);
    }
    json.items(at).nth(step.parse().ok()?)
}

/// Whether the errors of one `form` of a `union` show that it was not meant: its type, name or tag is another.
fn is_another_form(union: &ValidationError<'_>, form: &[ValidationError<'_>]) -> bool {
    let depth = |error: &ValidationError<'_>| error.instance_path().segments().count();
    form.iter().any(|error| match error.kind() {
        Error::Type { .. } | Error::Enum { .. } => depth(error) == depth(union),
        Error::Constant { .. } => depth(error) <= depth(union) + 1,
        _ => false,
    })
}

/// The code of an error, and what would have passed.
fn expectation(error: &ValidationError<'_>) -> (Code, String) {
    let must_be = |code, noun: &str, bound: Value| {
        let keyword = error.kind().keyword();
        (code, format!("{noun} {}", phrase(keyword, &bound).unwrap_or_else(|| format!("within the {keyword} {bound}"))))
    };
    match error.kind() {
        Error::Type { kind: TypeKind::Single(only) } => (Code::WrongType, noun(*only).to_owned()),
        Error::Type { kind: TypeKind::Multiple(all) } => {
            (Code::WrongType, all.iter().map(noun).collect::<Vec<_>>().join(" or "))
        }
        Error::Minimum { limit }
        | Error::Maximum { limit }
        | Error::ExclusiveMinimum { limit }
        | Error::ExclusiveMaximum { limit } => must_be(Code::OutOfRange, "a number that is", limit.clone()),
        Error::MultipleOf { multiple_of } => (Code::OutOfRange, format!("a multiple of {multiple_of}")),
        Error::MinLength { limit: 1 } | Error::MinItems { limit: 1 } | Error::MinProperties { limit: 1 } => {
            (Code::Length, "a value that is not empty".to_owned())
        }
        Error::MinLength { limit }
        | Error::MaxLength { limit }
        | Error::MinItems { limit }
        | Error::MaxItems { limit }
        | Error::MinProperties { limit }
        | Error::MaxProperties { limit } => must_be(Code::Length, "a length of", (*limit).into()),
        Error::AdditionalItems { limit } => (Code::Length, format!("at most {limit} items")),
        Error::Pattern { pattern } => (Code::Pattern, format!("text that matches {pattern}")),
        Error::Format { format } => must_be(Code::Format, "text that is", format.as_str().into()),
        Error::UniqueItems => (Code::NotUnique, "items that do not repeat".to_owned()),
        Error::Constant { expected_value } => (Code::NotAllowed, expected_value.to_string()),
        Error::Enum { options } => {
            (Code::NotAllowed, with_list("one of ".to_owned(), options.as_array().into_iter().flatten()))
        }
        Error::PropertyNames { error } => {
            let (code, expected) = expectation(error);
            (code, format!("each key to be {expected}"))
        }
        Error::AnyOf { context } | Error::OneOfNotValid { context } => {
            let is_telling = |part: &&ValidationError<'_>| is_another_form(error, std::slice::from_ref(*part));
            let forms = context.iter().filter_map(|form| form.iter().filter(is_telling).map(expectation).min());
            let (codes, mut forms): (Vec<_>, Vec<_>) = forms.unzip();
            forms.dedup();
            (codes.into_iter().max().unwrap_or(Code::NotAllowed), forms.join(" or "))
        }
        Error::OneOfMultipleValid { .. } => (Code::NotAllowed, "a value that fits only one of the forms".to_owned()),
        Error::FalseSchema => (Code::NotAllowed, "no value here".to_owned()),
        other => (Code::NotAllowed, format!("a value that meets the schema's `{}`", other.keyword())),
    }
}

fn noun(kind: JsonType) -> &'static str {
    match kind {
        JsonType::Array => "an array",
        JsonType::Boolean => "true or false",
        JsonType::Integer => "an integer",
        JsonType::Null => "null",
        JsonType::Number => "a number",
        JsonType::Object => "an object",
        JsonType::String => "a string",
    }
}

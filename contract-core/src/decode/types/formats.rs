//! Other crates' types that are written as strings.
//!
//! Their parsers forgive much that JSON Schema's formats do not, so a pattern judges the form
//! first, and the parser then judges the meaning.

use schemars::{Schema, json_schema};

use super::MapKey;
use crate::decode::Decode;
use crate::decode::cursor::Cursor;
use crate::decode::identity::Identity;
use crate::decode::rules::Pattern;
use crate::report::Code;
use crate::schema::Walk;

struct Format {
    /// JSON Schema's name for it. Without one, the schema states the pattern.
    name: Option<&'static str>,
    pattern: Pattern,
    expected: &'static str,
}

impl Format {
    const fn new(name: Option<&'static str>, pattern: &'static str, expected: &'static str) -> Self {
        Self { name, pattern: Pattern::new(pattern, pattern), expected }
    }

    fn read<T>(&self, cursor: &mut Cursor<'_>, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let at = cursor.json.pos();
        let text = cursor.string(self.expected)?;
        if !self.pattern.is_match(&text) {
            cursor.expected(at, Code::Format, self.expected);
            return None;
        }
        let value = parse(&text);
        if value.is_none() {
            cursor.fault(at, Code::Format, |cursor| {
                format!("expected {}; {} has that form, but no such value exists", self.expected, cursor.found(at))
            });
        }
        value
    }

    fn describe(&self) -> Schema {
        match self.name {
            Some(name) => json_schema!({ "type": "string", "format": name }),
            None => json_schema!({ "type": "string", "pattern": self.pattern.source() }),
        }
    }
}

macro_rules! formatted {
    ($ty:ty => $format:ident, $parse:expr) => {
        impl<C: ?Sized> Decode<C> for $ty {
            fn decode(cursor: &mut Cursor<'_>, _: &C) -> Option<Self> {
                $format.read(cursor, $parse)
            }

            fn identify(&self, identity: &mut Identity, _: &C) {
                identity.add(self);
            }

            fn describe(_: &mut Walk, _: &C) -> Schema {
                $format.describe()
            }
        }

        impl MapKey for $ty {}
    };
}

#[cfg(feature = "uuid")]
static UUID: Format = Format::new(
    Some("uuid"),
    "^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$",
    "a UUID of 8-4-4-4-12 hexadecimal digits",
);
#[cfg(feature = "uuid")]
formatted!(uuid::Uuid => UUID, |text| text.parse().ok());

/// The characters of RFC 3986. The parser would strip, encode or turn round any other.
#[cfg(feature = "url")]
static URL: Format = Format::new(
    Some("uri"),
    r"^[A-Za-z][A-Za-z0-9+.-]*:(//([A-Za-z0-9._~!$&'()*+,;=:%-]*@)?\[[0-9A-Fa-f:.]+\])?([A-Za-z0-9._~:/?@!$&'()*+,;=-]|%[0-9A-Fa-f]{2})*(#([A-Za-z0-9._~:/?@!$&'()*+,;=-]|%[0-9A-Fa-f]{2})*)?$",
    "an absolute URL, with spaces and other special characters percent-encoded",
);
#[cfg(feature = "url")]
formatted!(url::Url => URL, |text| text.parse().ok());

#[cfg(any(feature = "chrono", feature = "jiff", feature = "time"))]
mod dates {
    use std::cmp::Ordering;
    use std::fmt;

    use super::*;
    use crate::decode::rules::range::{IntoBound, Ranged};
    use crate::schema::patterns;

    static DATE: Format = Format::new(Some("date"), "^[0-9]{4}-[0-9]{2}-[0-9]{2}$", "a date as YYYY-MM-DD");
    // JSON Schema's `time` and `date-time` demand an offset, which these two types cannot hold.
    static TIME: Format = Format::new(None, patterns::TIME, "a time as HH:MM:SS");
    static LOCAL: Format = Format::new(None, patterns::LOCAL, "a date and time as YYYY-MM-DDTHH:MM:SS, with no offset");
    static INSTANT: Format = Format::new(
        Some("date-time"),
        r"^[0-9]{4}-[0-9]{2}-[0-9]{2}[Tt]([01][0-9]|2[0-3])(:[0-5][0-9]){2}(\.[0-9]{1,9})?([Zz]|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$",
        "a date and time as YYYY-MM-DDTHH:MM:SS, followed by Z or an offset such as +02:00",
    );

    /// A bound, shown as the model should write such a value.
    #[derive(Clone, Copy)]
    pub struct Moment<T>(T);

    macro_rules! dates {
        ($($ty:ty => $format:ident, $noun:literal;)*) => {
            dates! { $($ty => $format, $noun, |text| text.parse().ok(), |value| Some(format!("{value:?}"));)* }
        };
        ($($ty:ty => $format:ident, $noun:literal, $parse:expr, $write:expr;)*) => {$(
            formatted!($ty => $format, $parse);

            impl fmt::Display for Moment<$ty> {
                fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                    let write: fn($ty) -> Option<String> = $write;
                    f.write_str(&write(self.0).unwrap_or_else(|| self.0.to_string()))
                }
            }

            impl Ranged for $ty {
                type Bound = Moment<Self>;
                const NOUN: &'static str = $noun;

                fn compare(&self, bound: &Moment<Self>) -> Option<Ordering> {
                    self.partial_cmp(&bound.0)
                }
            }

            impl IntoBound<Moment<$ty>> for $ty {
                fn into_bound(self) -> Moment<Self> {
                    Moment(self)
                }
            }
        )*};
    }

    #[cfg(feature = "chrono")]
    dates! {
        chrono::NaiveDate => DATE, "a date";
        chrono::NaiveTime => TIME, "a time";
        chrono::NaiveDateTime => LOCAL, "a time";
        chrono::DateTime<chrono::Utc> => INSTANT, "a time";
        chrono::DateTime<chrono::FixedOffset> => INSTANT, "a time";
    }

    #[cfg(feature = "jiff")]
    dates! {
        jiff::civil::Date => DATE, "a date";
        jiff::civil::Time => TIME, "a time";
        jiff::civil::DateTime => LOCAL, "a time";
        jiff::Timestamp => INSTANT, "a time";
    }

    /// These have no `FromStr`, so each is read and written as a part of a whole RFC 3339 time.
    #[cfg(feature = "time")]
    mod time_crate {
        use time::format_description::well_known::Rfc3339;
        use time::{Date, OffsetDateTime, PrimitiveDateTime, Time, UtcDateTime};

        use super::*;

        fn parse(text: &str) -> Option<OffsetDateTime> {
            OffsetDateTime::parse(text, &Rfc3339).ok()
        }

        fn local(value: PrimitiveDateTime) -> Option<String> {
            Some(value.assume_utc().format(&Rfc3339).ok()?.strip_suffix('Z')?.to_owned())
        }

        dates! {
            Date => DATE, "a date",
                |text| Some(parse(&format!("{text}T00:00:00Z"))?.date()),
                |date| Some(date.to_string());
            Time => TIME, "a time",
                |text| Some(parse(&format!("1970-01-01T{text}Z"))?.time()),
                |time| Some(local(OffsetDateTime::UNIX_EPOCH.date().with_time(time))?.split_once('T')?.1.to_owned());
            PrimitiveDateTime => LOCAL, "a time",
                |text| parse(&format!("{text}Z")).map(|whole| whole.date().with_time(whole.time())),
                local;
            OffsetDateTime => INSTANT, "a time", parse, |instant| instant.format(&Rfc3339).ok();
            UtcDateTime => INSTANT, "a time", |text| parse(text)?.checked_to_utc(), |instant| instant.format(&Rfc3339).ok();
        }
    }
}

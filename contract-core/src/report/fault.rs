use std::borrow::Cow;
use std::fmt::{self, Display};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::text::{EXCERPT, head, is_one_line, one_line};
use super::{Code, Kind, Path, Segment};

/// Characters of a message. The longest of ours lists allowed values.
const MESSAGE: usize = 1000;

/// One thing that is wrong with a reply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    path: Path,
    code: Code,
    message: String,
}

impl Fault {
    /// A fault of your own, for a verify step. The model may be shown `message`. A string as `path`
    /// is one key, not a JSON Pointer; build a [`Path`] for a deeper place.
    ///
    /// ```
    /// use contract_core::{Code, Fault};
    ///
    /// let fault = Fault::new("owner", Code::UnknownId, "nobody has this id");
    /// assert_eq!(fault.to_string(), "/owner: nobody has this id");
    /// ```
    pub fn new(path: impl Into<Path>, code: Code, message: impl Into<String>) -> Self {
        let message = message.into();
        let message = if is_one_line(&message, MESSAGE) { message } else { one_line(message, MESSAGE).to_string() };
        Self { path: path.into(), code, message }
    }

    /// The same fault, as seen from a list whose item `index` has it.
    pub(crate) fn in_item(&self, index: usize) -> Self {
        Self { path: self.path.in_item(index), ..self.clone() }
    }

    /// The reverse of [`Self::in_item`].
    pub(crate) fn of_item(&self, index: usize) -> Option<Self> {
        let path = self.path.segments().strip_prefix(&[Segment::Index(index)])?.iter().cloned().collect();
        Some(Self { path, ..self.clone() })
    }

    /// The same fault, with long keys in its path cut short.
    pub(crate) fn abridged(&self) -> Self {
        let path = self.path.segments().iter().map(|segment| match segment {
            Segment::Key(key) => Segment::Key(head(key, 4 * EXCERPT).into()),
            index => index.clone(),
        });
        Self { path: path.collect(), ..self.clone() }
    }

    /// Where in the reply the fault is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What is wrong.
    pub fn code(&self) -> Code {
        self.code
    }

    /// How grave it is.
    pub fn kind(&self) -> Kind {
        self.code.kind()
    }

    /// What was found and what is allowed, on one line. The wording may change in any release.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Written in one piece, or the caller's string would grow for each step of the path.
        let mut line = String::with_capacity(EXCERPT + self.message.len());
        if !self.path.segments().is_empty() {
            self.path.write_abridged(&mut line)?;
            line.push_str(": ");
        }
        line.push_str(&self.message);
        f.write_str(&line)
    }
}

/// The serde form of a [`Fault`]. Journals and stored evidence have it, so it must not change.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Fault")]
struct Stored<'a> {
    path: String,
    code: Code,
    message: Cow<'a, str>,
}

/// As in a journal: `path`, `code` and `message`. A very long key in the path is shortened.
impl Serialize for Fault {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let path = self.path.abridged().to_string();
        Stored { path, code: self.code, message: self.message().into() }.serialize(serializer)
    }
}

/// A key of digits in the path reads back as an index, which displays the same.
impl<'de> Deserialize<'de> for Fault {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { path, code, message } = Stored::deserialize(deserializer)?;
        let path =
            Path::from_pointer(&path).ok_or_else(|| de::Error::custom("a fault's path is not a JSON Pointer"))?;
        Ok(Self::new(path, code, message))
    }
}

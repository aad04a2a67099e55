use std::fmt::{self, Write};
use std::sync::Arc;

use smallvec::SmallVec;

use super::text::{EXCERPT, is_plain_name, one_line};

/// A place in a reply, spelled with the keys that were sent. It displays as a JSON Pointer.
///
/// ```
/// use contract_core::Path;
///
/// assert_eq!(Path::root().key("lines").index(2).to_string(), "/lines/2");
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Path(SmallVec<[Segment; 3]>);

/// One step of a [`Path`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Segment {
    /// A member of an object. The text is shared, as many faults may lie under one long key.
    Key(Arc<str>),
    /// An item of an array.
    Index(usize),
}

impl Path {
    /// The reply as a whole.
    pub fn root() -> Self {
        Self::default()
    }

    /// The member `key` of the object at this path.
    #[must_use]
    pub fn key(mut self, key: &str) -> Self {
        self.0.push(Segment::Key(key.into()));
        self
    }

    /// The item `index` of the array at this path.
    #[must_use]
    pub fn index(mut self, index: usize) -> Self {
        self.0.push(Segment::Index(index));
        self
    }

    #[inline]
    pub(crate) fn push(&mut self, segment: Segment) {
        self.0.push(segment);
    }

    /// The same place, as seen from a list whose item `index` has it.
    pub(crate) fn in_item(&self, index: usize) -> Self {
        std::iter::once(Segment::Index(index)).chain(self.0.iter().cloned()).collect()
    }

    /// For messages and logs: the model chose the keys, so they may be long or hold line breaks.
    pub(crate) fn abridged(&self) -> impl fmt::Display {
        Abridged(self)
    }

    /// Writes [`abridged`](Self::abridged), mostly without the cost of a formatter.
    pub(super) fn write_abridged(&self, out: &mut impl Write) -> fmt::Result {
        self.0.iter().try_for_each(|segment| {
            out.write_char('/')?;
            match segment {
                Segment::Index(index) => write!(out, "{index}"),
                Segment::Key(key) if is_plain_name(key) => out.write_str(key),
                Segment::Key(_) => write!(out, "{}", one_line(segment, EXCERPT)),
            }
        })
    }

    /// Reads a JSON Pointer. That does not tell an index from a key of digits, so both are an index.
    pub(crate) fn from_pointer(pointer: &str) -> Option<Self> {
        let mut steps = pointer.split('/');
        let segment = |step: &str| match step.parse::<usize>() {
            Ok(index) if index.to_string() == step => Segment::Index(index),
            _ => Segment::Key(step.replace("~1", "/").replace("~0", "~").into()),
        };
        (steps.next() == Some("")).then(|| steps.map(segment).collect())
    }

    /// The steps from the root.
    pub fn segments(&self) -> &[Segment] {
        &self.0
    }
}

/// A key of the root object, taken literally.
impl From<&str> for Path {
    fn from(key: &str) -> Self {
        Self::root().key(key)
    }
}

impl FromIterator<Segment> for Path {
    fn from_iter<I: IntoIterator<Item = Segment>>(segments: I) -> Self {
        Self(segments.into_iter().collect())
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|segment| write!(f, "/{segment}"))
    }
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_string(), f)
    }
}

struct Abridged<'p>(&'p Path);

impl fmt::Display for Abridged<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.write_abridged(f)
    }
}

/// Escaped as in RFC 6901.
impl fmt::Display for Segment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Index(index) => write!(f, "{index}"),
            Self::Key(key) if !key.bytes().any(|byte| byte == b'~' || byte == b'/') => f.write_str(key),
            Self::Key(key) => key.chars().try_for_each(|c| match c {
                '~' => f.write_str("~0"),
                '/' => f.write_str("~1"),
                _ => f.write_char(c),
            }),
        }
    }
}

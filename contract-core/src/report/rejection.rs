use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::text::head;
use super::{Fault, Kind, Kinds, Path, Stop, StopClass};

/// Why a reply did not become a value. It displays as the complaint, worded for the model.
/// Clones share the reply and the faults.
///
/// In a contract, a `Result<T, Rejection>` is a `T` whose faults do not reject the rest of the reply:
///
/// ```
/// use contract_core::{Contract, Rejection};
///
/// let items = Vec::<Result<u8, Rejection>>::check("[1, 300, 3]", "stop")?;
/// assert_eq!(items[2], Ok(3));
/// assert_eq!(items[1].as_ref().unwrap_err().raw(), "300");
/// # Ok::<(), Rejection>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Rejection(Arc<Inner>);

#[derive(Clone, PartialEq, Eq)]
struct Inner {
    path: Path,
    raw: String,
    stop: Stop,
    faults: Vec<Fault>,
    omitted: usize,
    kinds: Kinds,
    complaint_bytes: usize,
}

impl Rejection {
    /// The default length of a complaint.
    pub(crate) const COMPLAINT_BYTES: usize = 4096;

    pub(crate) fn new(raw: &str, stop: Stop, faults: Vec<Fault>, complaint_bytes: usize) -> Self {
        let mut kinds = Kinds::default();
        faults.iter().for_each(|fault| kinds.insert(fault.kind()));
        Self(Arc::new(Inner {
            path: Path::root(),
            raw: raw.to_owned(),
            stop,
            faults,
            omitted: 0,
            kinds,
            complaint_bytes,
        }))
    }

    /// The faults of all `items` of the reply `raw` together, if there are any.
    pub(crate) fn of_items(raw: impl FnOnce() -> String, items: &[Self]) -> Option<Self> {
        let first = items.first()?;
        let faults = items.iter().flat_map(Self::faults).cloned().collect();
        let all = Self::new(&raw(), first.stop().clone(), faults, first.0.complaint_bytes);
        Some(items.iter().fold(all, |all, item| all.omitting(item.omitted(), item.kinds())))
    }

    /// Says that only the value at `path` was rejected.
    pub(crate) fn at(mut self, path: Path) -> Self {
        Arc::make_mut(&mut self.0).path = path;
        self
    }

    /// Makes its paths start from a list whose item `index` has it.
    pub(crate) fn move_into_item(&mut self, index: usize) {
        let inner = Arc::make_mut(&mut self.0);
        inner.path = inner.path.in_item(index);
        inner.faults.iter_mut().for_each(|fault| *fault = fault.in_item(index));
    }

    /// Accounts for faults that were found but not stored.
    pub(crate) fn omitting(mut self, count: usize, kinds: impl Iterator<Item = Kind>) -> Self {
        let inner = Arc::make_mut(&mut self.0);
        inner.omitted += count;
        kinds.for_each(|kind| inner.kinds.insert(kind));
        self
    }

    /// Keeps the first `cap` faults, and counts the rest.
    pub(crate) fn capped(mut self, cap: usize) -> Self {
        let inner = Arc::make_mut(&mut self.0);
        inner.omitted += inner.faults.len().saturating_sub(cap);
        inner.faults.truncate(cap);
        self
    }

    /// The kinds and the first fault, without the reply: its size does not depend on the reply's.
    pub(crate) fn abridged(&self) -> Self {
        let first = self.faults().iter().take(1).map(Fault::abridged).collect();
        let omitted = self.omitted() + self.faults().len().saturating_sub(1);
        Self::new("", self.stop().clone(), first, self.0.complaint_bytes).omitting(omitted, self.kinds())
    }

    /// About how much memory it takes.
    pub(crate) fn heap_bytes(&self) -> usize {
        let of_fault =
            |fault: &Fault| size_of::<Fault>() + size_of_val(fault.path().segments()) + fault.message().len();
        size_of::<Inner>() + self.raw().len() + self.faults().iter().map(of_fault).sum::<usize>()
    }

    /// Each code once, in order of first appearance.
    pub(crate) fn codes(&self) -> String {
        let mut codes = Vec::new();
        for code in self.faults().iter().map(|fault| fault.code().as_str()) {
            if !codes.contains(&code) {
                codes.push(code);
            }
        }
        codes.join(",")
    }

    /// The kind and the codes, for errors: those end up in logs, and a fault's path and message quote
    /// the reply and the source.
    pub(crate) fn summary(&self) -> String {
        format!("{} ({})", self.kind(), self.codes())
    }

    /// The gravest kind present, faults past the cap included.
    pub fn kind(&self) -> Kind {
        self.kinds().last().unwrap_or(Kind::Malformed)
    }

    /// Every kind present, mildest first, faults past the cap included.
    pub fn kinds(&self) -> impl Iterator<Item = Kind> + use<> {
        self.0.kinds.iter()
    }

    /// The faults in text order, up to the cap. There is at least one.
    pub fn faults(&self) -> &[Fault] {
        &self.0.faults
    }

    /// How many faults were past the cap.
    pub fn omitted(&self) -> usize {
        self.0.omitted
    }

    /// Where the rejected value is: the root, unless this is the rejection in a `Result`.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// The reply as received, or in a `Result`, that value's own text.
    pub fn raw(&self) -> &str {
        &self.0.raw
    }

    /// Why the model stopped.
    pub fn stop(&self) -> &Stop {
        &self.0.stop
    }
}

/// The faults come first, since this is what `unwrap` prints and a reply can be long.
impl fmt::Debug for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rejection")
            .field("kind", &self.kind())
            .field("faults", &self.faults())
            .field("omitted", &self.omitted())
            .field("stop", self.stop())
            .field("raw", &self.raw())
            .finish()
    }
}

impl Rejection {
    /// The faults as a list under `heading`, within the limit on a complaint.
    pub(crate) fn complaint(&self, heading: &str) -> String {
        /// Kept free for the line that counts the rest.
        const TAIL: usize = 32;

        let room = self.0.complaint_bytes.saturating_sub(TAIL);
        let mut text = String::from(heading);
        let mut left = self.faults().len().saturating_add(self.omitted());
        for (index, fault) in self.faults().iter().enumerate() {
            let line = format!("\n- {fault}");
            // Part of the first fault is better than none.
            if index > 0 && text.len() + line.len() > room {
                break;
            }
            text.push_str(head(&line, room.saturating_sub(text.len())));
            left -= 1;
        }
        if left > 0 {
            text.push_str(&format!("\n- and {left} more"));
        }
        head(&text, self.0.complaint_bytes).to_owned()
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.complaint("The reply was rejected:"))
    }
}

impl std::error::Error for Rejection {}

/// By its text, so that `unique` can compare items that hold one.
impl Hash for Rejection {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.raw().hash(state);
    }
}

/// The serde form of a [`Rejection`]. Users store it, so keys may only be added, with defaults.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Rejection")]
struct Stored<'a> {
    path: String,
    kind: Kind,
    faults: Cow<'a, [Fault]>,
    omitted: usize,
    raw: Cow<'a, str>,
    stop: Cow<'a, str>,
    stop_class: StopClass,
}

/// As `path`, `kind`, `faults`, `omitted`, `raw`, `stop` and `stop_class`.
impl Serialize for Rejection {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = Stored {
            path: self.path().abridged().to_string(),
            kind: self.kind(),
            faults: self.faults().into(),
            omitted: self.omitted(),
            raw: self.raw().into(),
            stop: self.stop().as_str().into(),
            stop_class: self.stop().class(),
        };
        stored.serialize(serializer)
    }
}

/// Of the faults past the cap, the count and the gravest kind are kept.
impl<'de> Deserialize<'de> for Rejection {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { path, kind, faults, omitted, raw, stop, stop_class } = Stored::deserialize(deserializer)?;
        let path = Path::from_pointer(&path).filter(|_| !faults.is_empty());
        let path =
            path.ok_or_else(|| de::Error::custom("a rejection needs a JSON Pointer as its path, and a fault"))?;
        let rejection = Self::new(&raw, Stop::new(stop_class, stop.into_owned()), faults.into(), Self::COMPLAINT_BYTES);
        Ok(rejection.omitting(omitted, [kind].into_iter()).at(path))
    }
}

//! The result of an evaluation, and its stored form.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fmt, fs, io};

use serde::{Deserialize, Serialize};

use super::score::{Notes, Points};
use super::{Comparison, Counts, Field};
use crate::exchange::Usage;
use crate::jsonl::about;

/// How each case and each field did.
///
/// It displays as tables. They and the serde form show excerpts of labels and answers; `Debug` does not.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Report {
    format: Format,
    pub(super) slips: Vec<String>,
    pub(super) unanswered: Vec<String>,
    fields: BTreeMap<String, Field>,
    cases: Vec<Scored>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u32")]
struct Format(u32);

impl Format {
    const CURRENT: Self = Self(1);
}

impl TryFrom<u32> for Format {
    type Error = String;

    fn try_from(number: u32) -> Result<Self, String> {
        let unknown = || format!("the report has format {number}, and this version reads format {}", Self::CURRENT.0);
        (Self(number) == Self::CURRENT).then_some(Self::CURRENT).ok_or_else(unknown)
    }
}

impl Report {
    pub(super) fn new(cases: Vec<Scored>, notes: Notes, mut slips: Vec<String>) -> Self {
        let (impossible, unanswered) = notes.unanswered();
        slips.extend(impossible);
        Self { format: Format::CURRENT, slips, unanswered, fields: notes.fields, cases }
    }

    /// Reads a report that was [saved](Self::save).
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let read = |text: String| Ok(serde_json::from_str(text.trim_start_matches('\u{feff}'))?);
        fs::read_to_string(&path).and_then(read).map_err(|error| about(path.as_ref(), &error))
    }

    /// Writes it as JSON, in place of any file at `path`. The same answers give the same bytes.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        fs::write(&path, serde_json::to_string_pretty(self)? + "\n").map_err(|error| about(path.as_ref(), &error))
    }

    /// The cases by verdict, without those that [failed](Self::failed).
    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        self.cases.iter().for_each(|case| counts.add(case.verdict));
        counts
    }

    /// The cases that got no verdict.
    pub fn failed(&self) -> impl Iterator<Item = &Scored> {
        self.cases.iter().filter(|case| case.verdict == Verdict::Failed)
    }

    /// All tokens that were spent, on repairs, refusals and failures too.
    pub fn usage(&self) -> Usage {
        self.cases.iter().map(|case| case.usage).sum()
    }

    /// All tokens, divided by the right cases if there are any.
    pub fn tokens_per_right(&self) -> Option<f64> {
        let right = self.counts().right;
        (right > 0).then(|| self.usage().total() as f64 / right as f64)
    }

    /// Each labelled path, such as `/items/*/price`.
    pub fn fields(&self) -> &BTreeMap<String, Field> {
        &self.fields
    }

    /// Each case, in the file's order.
    pub fn cases(&self) -> &[Scored] {
        &self.cases
    }

    /// Mistakes in the evaluation itself: a rule's path that no case has, or a label's key that the type
    /// lacks. Any of them fails a comparison.
    pub fn slips(&self) -> &[String] {
        &self.slips
    }

    /// What changed since `before`.
    pub fn against(&self, before: &Self) -> Comparison {
        Comparison::new(before, self)
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut report = f.debug_struct("Report");
        report.field("counts", &self.counts()).field("failed", &self.failed().count());
        report.field("slips", &self.slips).finish_non_exhaustive()
    }
}

/// How a case ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Every labelled value is right.
    Right,
    /// The program was given a wrong value, or a list that lacks an item or has one too many.
    Wrong,
    /// Nothing is wrong, but a check rejected the reply or a labelled part of it.
    Refused,
    /// An error says nothing of the answer: a failed call, a miss in a recording, or a gap in an extraction.
    Failed,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Right => "right",
            Self::Wrong => "accepted but wrong",
            Self::Refused => "refused",
            Self::Failed => "no verdict",
        })
    }
}

/// How one case did.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Scored {
    /// The [case's name](super::Case::name).
    pub name: String,
    pub(super) id: String,
    pub(super) content: String,
    /// How it ended.
    pub verdict: Verdict,
    pub(super) points: Points,
    /// The tokens of all its attempts.
    pub usage: Usage,
    /// The kind and codes of a refusal, or the error of a failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The first 20.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub differences: Vec<Difference>,
}

impl fmt::Debug for Scored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scored").field("name", &self.name).field("verdict", &self.verdict).finish_non_exhaustive()
    }
}

/// A place where an answer is not as labelled. The values are excerpts, for people to read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Difference {
    /// A JSON Pointer into the label. It ends in `-` for an item that no label asks for.
    pub path: String,
    /// The label's JSON, or `nothing`.
    pub expected: String,
    /// The answer's JSON, `nothing`, or `a rejection`.
    pub got: String,
}

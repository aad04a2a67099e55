//! What a replay found.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::fields::{Keys, starred};
use super::record::verdicts;
use super::{BadLine, Case, Outcome};
use crate::exchange::Wanted;
use crate::report::text::{EXCERPT, one_line, quoted};
use crate::report::{Code, Kind, Rejection};

/// The bytes of replies and faults that a report keeps whole.
const EVIDENCE: usize = 1 << 20;
/// Past this many tallies, keys that a model chose get none of their own.
const TALLIES: usize = 1000;

/// What a replay found. It displays as a summary for people, with no text of a prompt, source or
/// reply. For that, ask for a [`Change`]'s rejection.
#[derive(Clone)]
#[must_use = "call `into_result` to fail on a change"]
pub struct Report {
    path: PathBuf,
    contract: String,
    cases: usize,
    other_schema: usize,
    changes: Vec<Change>,
    /// The bytes of all changes' rejections, as they were found.
    evidence: usize,
    keys: Option<Keys>,
    tallies: BTreeMap<(String, Code), Tally>,
    skipped: BTreeMap<String, usize>,
    bad_lines: Vec<BadLine>,
}

/// A case whose outcome is not the expected one, or that has a new fault.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Change {
    /// The case's line, from 1.
    pub line: usize,
    /// The case's name, if it has one.
    pub name: Option<String>,
    /// What was expected.
    pub expected: Outcome,
    /// The rejection now, or `None` if the reply passes. Past a report's first MiB of replies, a
    /// rejection has its kinds and first fault, and an empty [`raw`](Rejection::raw).
    pub rejection: Option<Rejection>,
    /// In a reply that passes, the path of each `Result` whose verdict is not the expected one, with
    /// the kind of its rejection now, or `None` if it has none.
    pub items: Vec<(String, Option<Kind>)>,
    /// Each field and code that has a fault now, and had none on the journal's line. `*` stands for any index.
    /// Past a report's first MiB, there is only the first.
    pub new_faults: Vec<(String, Code)>,
}

/// How often one field has one fault.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// As the journal has it. A typed case records no faults.
    pub recorded: usize,
    /// In this replay.
    pub now: usize,
}

/// Why a replay failed.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// An outcome changed, a line could not be read, or there was no case to run.
    #[error("{0}")]
    Failed(Box<Report>),
}

/// As it displays, since this is what a failing test prints.
impl fmt::Debug for ReplayError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// As it displays, which keeps the replies out.
impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Report {
    /// How many cases ran.
    pub fn cases(&self) -> usize {
        self.cases
    }

    /// The cases whose outcome changed, or that have a new fault.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// The faults by field and code. In a field's path, `*` stands for any index, and past
    /// the first 1,000 tallies for any key that the contract does not declare.
    pub fn tallies(&self) -> impl Iterator<Item = (&str, Code, Tally)> {
        self.tallies.iter().map(|((field, code), tally)| (&**field, *code, *tally))
    }

    /// The lines that hold no case, or a typed one for a contract that was not expected.
    pub fn bad_lines(&self) -> &[BadLine] {
        &self.bad_lines
    }

    /// Fails if a case changed, if a line is bad without being torn, or if no case ran.
    pub fn into_result(self) -> Result<Self, ReplayError> {
        let passed = self.cases > 0 && self.changes.is_empty() && self.bad_lines.iter().all(|line| line.torn);
        if passed { Ok(self) } else { Err(ReplayError::Failed(Box::new(self))) }
    }

    pub(super) fn new(path: &Path, contract: &str) -> Self {
        let (cases, other_schema, changes, evidence, keys, tallies, skipped, bad_lines) = Default::default();
        let (path, contract) = (path.to_owned(), contract.to_owned());
        Self { path, contract, cases, other_schema, changes, evidence, keys, tallies, skipped, bad_lines }
    }

    /// A schema needs a context, so the contract's keys are known only once a case runs.
    pub(super) fn learn_keys(&mut self, wanted: impl FnOnce() -> Option<Wanted>) {
        if self.keys.is_none() {
            self.keys = wanted().as_ref().map(Keys::of);
        }
    }

    pub(super) fn bad_line(&mut self, bad: BadLine) {
        self.bad_lines.push(bad);
    }

    pub(super) fn skip(&mut self, contract: &str) {
        *self.skipped.entry(contract.to_owned()).or_default() += 1;
    }

    /// A typed case names a contract that the caller did not.
    pub(super) fn stray(&mut self, line: usize, contract: &str) {
        let problem = format!("`contract` is {}; correct it, or pass that name to `Cases::skipping`", quoted(contract));
        self.bad_line(BadLine { line, problem, torn: false });
    }

    pub(super) fn add(&mut self, case: &Case, rejection: Option<Rejection>, items: &[Rejection], other_schema: bool) {
        self.cases += 1;
        self.other_schema += usize::from(other_schema);
        let (mut known, mut new_faults) = (BTreeSet::new(), BTreeSet::new());
        for (path, code) in case.recorded.iter().flat_map(|(_, faults)| faults) {
            let fault = (field_at(path), *code);
            self.tally(&fault).recorded += 1;
            known.insert(fault);
        }
        for fault in rejection.iter().chain(items).flat_map(Rejection::faults) {
            let fault = (field_at(&fault.path().abridged().to_string()), fault.code());
            self.tally(&fault).now += 1;
            if case.pins_faults && !known.contains(&fault) {
                new_faults.insert(fault);
            }
        }
        let (then, now) = (&case.rejected_items, verdicts(items));
        let paths = now.keys().chain(then.keys().filter(|path| !now.contains_key(*path)));
        let changed = paths.filter(|path| rejection.is_none() && then.get(*path) != now.get(*path));
        let items: Vec<_> = changed.map(|path| (path.clone(), now.get(path).copied())).collect();
        if !case.expect.is_met_by(rejection.as_ref()) || !items.is_empty() || !new_faults.is_empty() {
            let mut new_faults = Vec::from_iter(new_faults);
            if self.evidence >= EVIDENCE {
                new_faults.truncate(1);
            }
            self.evidence += new_faults.iter().map(|(field, _)| field.len()).sum::<usize>();
            let rejection = rejection.map(|rejection| self.keep(rejection));
            let (line, name, expected) = (case.line, case.name.clone(), case.expect);
            self.changes.push(Change { line, name, expected, rejection, items, new_faults });
        }
    }

    fn keep(&mut self, rejection: Rejection) -> Rejection {
        let is_full = self.evidence >= EVIDENCE;
        let faults = rejection.faults().iter().map(|fault| size_of_val(fault) + fault.message().len());
        self.evidence = self.evidence.saturating_add(rejection.raw().len() + faults.sum::<usize>());
        if is_full { rejection.abridged() } else { rejection }
    }

    fn tally(&mut self, fault: &(String, Code)) -> &mut Tally {
        let mut key = fault.clone();
        if self.tallies.len() >= TALLIES && !self.tallies.contains_key(&key) {
            key.0 = starred(&key.0, |step| self.declares(step));
        }
        self.tallies.entry(key).or_default()
    }

    fn declares(&self, key: &str) -> bool {
        self.keys.as_ref().is_some_and(|keys| keys.contains(key))
    }

    /// A path as it is shown. Any key but the contract's own is text of a reply.
    fn shown(&self, path: &str) -> String {
        let is_ours = |step: &str| self.declares(step);
        if path.is_empty() { "(root)".to_owned() } else { starred(path, is_ours) }
    }
}

/// The field that a path is in, whichever item of a list that is.
fn field_at(path: &str) -> String {
    starred(path, |step| step.parse::<usize>().is_err())
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: {} case{} of `{}`, {} changed",
            self.path.display(),
            self.cases,
            if self.cases == 1 { "" } else { "s" },
            self.contract,
            self.changes.len()
        )?;
        if self.other_schema > 0 {
            write!(f, ", {} recorded under another schema", self.other_schema)?;
        }
        for (contract, count) in &self.skipped {
            write!(f, "\n  not run: {count} of `{}`", one_line(contract, EXCERPT))?;
        }
        for BadLine { line, problem, .. } in &self.bad_lines {
            write!(f, "\n  line {line} was not run: {}", one_line(problem, 300))?;
        }
        for Change { line, name, expected, rejection, items, new_faults } in &self.changes {
            let name = name.as_ref().map(|name| format!(" ({})", one_line(name, EXCERPT))).unwrap_or_default();
            if expected.is_met_by(rejection.as_ref()) {
                write!(f, "\n  line {line}{name}: still {expected}, but not as it was")?;
            } else {
                write!(f, "\n  line {line}{name}: expected {expected}, now {}", Outcome::of(rejection.as_ref()))?;
            }
            for (path, kind) in items.iter().take(3) {
                let now = kind.map_or(Outcome::Accept, Outcome::Reject);
                write!(f, "\n    the verdict on an item at {} has changed to {now}", self.shown(path))?;
            }
            for fault in rejection.iter().flat_map(Rejection::faults).take(3) {
                write!(f, "\n    {} at {}", fault.code(), self.shown(&fault.path().to_string()))?;
            }
            for (field, code) in new_faults.iter().take(3) {
                write!(f, "\n    new: {code} at {}", self.shown(field))?;
            }
        }
        let mut rows = BTreeMap::<_, Tally>::new();
        for (field, code, tally) in self.tallies() {
            let row = rows.entry((self.shown(field), code)).or_default();
            (row.recorded, row.now) = (row.recorded + tally.recorded, row.now + tally.now);
        }
        if !rows.is_empty() {
            write!(f, "\n  {:>8} {:>5}  {:<14} field", "recorded", "now", "code")?;
        }
        rows.iter().try_for_each(|((field, code), Tally { recorded, now })| {
            write!(f, "\n  {recorded:>8} {now:>5}  {code:<14} {field}")
        })
    }
}

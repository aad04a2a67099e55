//! What a replay found.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::{BadLine, Case, Outcome};
use crate::report::text::{EXCERPT, one_line, quoted};
use crate::report::{Code, Rejection};

/// What a replay found. It displays as a summary for people.
#[derive(Clone, Debug)]
#[must_use = "call `into_result` to fail on a change"]
pub struct Report {
    path: PathBuf,
    contract: String,
    cases: usize,
    other_schema: usize,
    changes: Vec<Change>,
    tallies: BTreeMap<(String, Code), Tally>,
    skipped: BTreeMap<String, usize>,
    bad_lines: Vec<BadLine>,
}

/// A case whose outcome is not the expected one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Change {
    /// The case's line, from 1.
    pub line: usize,
    /// The case's name, if it has one.
    pub name: Option<String>,
    /// What was expected.
    pub expected: Outcome,
    /// The rejection now, or `None` if the reply passes.
    pub rejection: Option<Rejection>,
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

impl Report {
    /// How many cases ran.
    pub fn cases(&self) -> usize {
        self.cases
    }

    /// The cases whose outcome changed.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// The faults by field and code. In a field's path, `*` stands for any index.
    pub fn tallies(&self) -> impl Iterator<Item = (&str, Code, Tally)> {
        self.tallies.iter().map(|((field, code), tally)| (&**field, *code, *tally))
    }

    /// The lines that hold no case, or a typed one for a contract that was not expected.
    pub fn bad_lines(&self) -> &[BadLine] {
        &self.bad_lines
    }

    /// Fails if an outcome changed, if a line is bad without being torn, or if no case ran.
    pub fn into_result(self) -> Result<Self, ReplayError> {
        let passed = self.cases > 0 && self.changes.is_empty() && self.bad_lines.iter().all(|line| line.torn);
        if passed { Ok(self) } else { Err(ReplayError::Failed(Box::new(self))) }
    }

    pub(super) fn new(path: &Path, contract: &str, bad_lines: &[BadLine]) -> Self {
        let (cases, other_schema, changes, tallies, skipped) = Default::default();
        let (path, contract, bad_lines) = (path.to_owned(), contract.to_owned(), bad_lines.to_vec());
        Self { path, contract, cases, other_schema, changes, tallies, skipped, bad_lines }
    }

    pub(super) fn skip(&mut self, contract: &str) {
        *self.skipped.entry(contract.to_owned()).or_default() += 1;
    }

    /// A typed case names a contract that the caller did not.
    pub(super) fn stray(&mut self, line: usize, contract: &str) {
        let problem = format!("`contract` is {}; correct it, or pass that name to `Cases::skipping`", quoted(contract));
        let index = self.bad_lines.partition_point(|bad| bad.line < line);
        self.bad_lines.insert(index, BadLine { line, problem, torn: false });
    }

    pub(super) fn add(&mut self, case: &Case, rejection: Option<Rejection>, other_schema: bool) {
        self.cases += 1;
        self.other_schema += usize::from(other_schema);
        for (path, code) in case.recorded.iter().flat_map(|(_, faults)| faults) {
            self.tally(path, *code).recorded += 1;
        }
        for fault in rejection.iter().flat_map(Rejection::faults) {
            self.tally(&fault.path().abridged().to_string(), fault.code()).now += 1;
        }
        if !case.expect.is_met_by(rejection.as_ref()) {
            self.changes.push(Change { line: case.line, name: case.name.clone(), expected: case.expect, rejection });
        }
    }

    fn tally(&mut self, path: &str, code: Code) -> &mut Tally {
        let field: Vec<_> =
            path.split('/').map(|step| if step.parse::<usize>().is_ok() { "*" } else { step }).collect();
        self.tallies.entry((field.join("/"), code)).or_default()
    }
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
        for Change { line, name, expected, rejection } in &self.changes {
            let name = name.as_ref().map(|name| format!(" ({})", one_line(name, EXCERPT))).unwrap_or_default();
            write!(f, "\n  line {line}{name}: expected {expected}, now {}", Outcome::of(rejection.as_ref()))?;
            rejection.iter().flat_map(Rejection::faults).take(3).try_for_each(|fault| write!(f, "\n    {fault}"))?;
        }
        if !self.tallies.is_empty() {
            write!(f, "\n  {:>8} {:>5}  {:<14} field", "recorded", "now", "code")?;
        }
        self.tallies().try_for_each(|(field, code, Tally { recorded, now })| {
            write!(f, "\n  {recorded:>8} {now:>5}  {code:<14} {}", if field.is_empty() { "(root)" } else { field })
        })
    }
}

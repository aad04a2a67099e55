//! A file of cases.

use std::borrow::Borrow;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use super::record::START;
use super::{Case, ReplayError, Report};
use crate::contract::Limits;
use crate::exchange::Answer;

/// Runs a journal or a file of cases as a regression test, with no model. It fails if an outcome
/// has changed, if a line cannot be read, if a typed case names another contract, or if no case is
/// for this one.
///
/// For a contract with a context, see [`Cases`].
pub fn replay<A: Answer>(path: impl AsRef<Path>) -> Result<Report, ReplayError> {
    Cases::open(path)?.replay::<A>().into_result()
}

/// The cases in a journal, or in a JSON Lines file whose lines look like this:
///
/// ```json
/// {"name": "too many stars", "reply": {"stars": 9}, "stop": "end_turn", "expect": "out_of_range"}
/// ```
#[derive(Clone, Debug)]
pub struct Cases {
    path: PathBuf,
    cases: Vec<Case>,
    bad_lines: Vec<BadLine>,
    contract: Option<String>,
    skipping: Vec<String>,
    limits: Limits,
}

/// A line that holds no case.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BadLine {
    /// From 1.
    pub line: usize,
    /// What is wrong with it.
    pub problem: String,
    /// Whether it is a journal's line that a crash cut short. That alone does not fail a replay.
    pub torn: bool,
}

impl Cases {
    /// Reads the file. A line that cannot be read costs that line alone, and is in every report.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        Self::read(path).map_err(|error| about(path, &error))
    }

    fn read(path: &Path) -> io::Result<Self> {
        let (mut cases, mut bad_lines) = (Vec::new(), Vec::new());
        for (line, text) in (1..).zip(BufReader::new(File::open(path)?).split(b'\n')) {
            let text = text?;
            if line == 1 && (text.starts_with(b"\xff\xfe") || text.starts_with(b"\xfe\xff")) {
                return Err(io::Error::new(io::ErrorKind::InvalidData, "the file is UTF-16; save it as UTF-8"));
            }
            let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text).trim_ascii();
            match Case::parse(line, text) {
                _ if text.is_empty() => {}
                Ok(case) => cases.push(case),
                Err(_) if is_torn(text) => {
                    bad_lines.push(BadLine { line, problem: "the line was cut short".into(), torn: true })
                }
                Err(problem) => bad_lines.push(BadLine { line, problem, torn: false }),
            }
        }
        Ok(Self {
            path: path.to_owned(),
            cases,
            bad_lines,
            contract: None,
            skipping: Vec::new(),
            limits: Limits::DEFAULT,
        })
    }

    /// Every case, whichever contract it is for.
    pub fn iter(&self) -> std::slice::Iter<'_, Case> {
        self.cases.iter()
    }

    /// The lines that hold no case.
    pub fn bad_lines(&self) -> &[BadLine] {
        &self.bad_lines
    }

    /// Replays the cases that name `contract`, in place of those that name the replayed type. Cases
    /// that name no contract always run.
    #[must_use]
    pub fn named(self, contract: impl Into<String>) -> Self {
        Self { contract: Some(contract.into()), ..self }
    }

    /// Passes over the typed cases that name `contract`. Any other name fails a replay, as it may
    /// be mistyped. A journal's lines for other contracts are always passed over.
    #[must_use]
    pub fn skipping(mut self, contract: impl Into<String>) -> Self {
        self.skipping.push(contract.into());
        self
    }

    /// Limits of your own, if the replies were checked under such.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Checks each case again.
    pub fn replay<A: Answer>(&self) -> Report {
        self.replay_with::<A, ()>(&())
    }

    /// [`replay`](Self::replay), with one context for all cases.
    pub fn replay_with<A: Answer<C>, C: ?Sized>(&self, context: &C) -> Report {
        self.run::<A, C, &C>(|_| context)
    }

    /// [`replay`](Self::replay), with a context that is built for each case.
    pub fn replay_each<'s, A: Answer<C>, C>(&'s self, context: impl FnMut(&'s Case) -> C) -> Report {
        self.run::<A, C, C>(context)
    }

    fn run<'s, A: Answer<C>, C: ?Sized, B: Borrow<C>>(&'s self, mut context: impl FnMut(&'s Case) -> B) -> Report {
        let label = self.contract.clone().unwrap_or_else(A::label);
        // A person may leave out the type arguments, and write in any case.
        let typed = [&label, self.contract.as_deref().unwrap_or(A::NAME)];
        let mut report = Report::new(&self.path, &label, &self.bad_lines);
        for case in &self.cases {
            let is_ours = |name: &str| match case.recorded {
                Some(_) => name == label,
                None => typed.iter().any(|ours| ours.eq_ignore_ascii_case(name)),
            };
            if let Some(other) = case.contract.as_ref().filter(|name| !is_ours(name)) {
                if case.recorded.is_some() || self.skipping.iter().any(|known| known.eq_ignore_ascii_case(other)) {
                    report.skip(other);
                } else {
                    report.stray(case.line, other);
                }
                continue;
            }
            let context = context(case);
            let schema = || A::wanted(context.borrow()).ok().map(|wanted| wanted.fingerprint());
            let other_schema = case.recorded.as_ref().is_some_and(|(then, _)| schema().as_ref() != Some(then));
            report.add(case, A::judge(&case.reply, context.borrow(), &self.limits).err(), other_schema);
        }
        report
    }
}

/// A crash leaves the start of a line, and on some file systems NULs in place of the rest.
fn is_torn(text: &[u8]) -> bool {
    let written = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let cut_short = || serde_json::from_slice::<serde::de::IgnoredAny>(written).is_err_and(|error| error.is_eof());
    (written.starts_with(START) || START.starts_with(written)) && cut_short()
}

pub(super) fn about(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

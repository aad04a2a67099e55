//! A file of cases.

use std::borrow::Borrow;
use std::io;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::record::is_torn;
use super::{Case, ReplayError, Report};
use crate::decode::Limits;
use crate::exchange::{Answer, Ask, ContractSource};
use crate::jsonl::{Lines, about};

/// Runs a journal or a file of cases as a regression test, with no model. It fails if an outcome
/// has changed, if a journal's reply has a new fault, if a line cannot be read, if a typed case names
/// another contract, or if no case is for this one.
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
///
/// A replay holds one line at a time. [`iter`](Self::iter) and [`bad_lines`](Self::bad_lines) load
/// the whole file, once for all clones.
#[derive(Clone, Debug)]
pub struct Cases {
    path: PathBuf,
    lines: Arc<Lines>,
    loaded: Arc<OnceLock<(Vec<Case>, Vec<BadLine>)>>,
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
    /// Opens the file. A line that cannot be read costs that line alone, and is in every report.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        Ok(Self {
            path: path.to_owned(),
            lines: Arc::new(Lines::open(path).map_err(|error| about(path, &error))?),
            loaded: Arc::default(),
            contract: None,
            skipping: Vec::new(),
            limits: Limits::DEFAULT,
        })
    }

    fn for_each(&self, mut visit: impl FnMut(Result<Case, BadLine>)) {
        self.lines.for_each(|line, text| {
            let written = text.as_ref().ok().copied();
            visit(text.and_then(|text| Case::parse(line, text)).map_err(|problem| {
                let torn = written.is_some_and(is_torn);
                BadLine { line, problem: if torn { "the line was cut short".into() } else { problem }, torn }
            }));
        });
    }

    fn load(&self) -> &(Vec<Case>, Vec<BadLine>) {
        self.loaded.get_or_init(|| {
            let (mut cases, mut bad_lines) = (Vec::new(), Vec::new());
            self.for_each(|line| match line {
                Ok(case) => cases.push(case),
                Err(bad) => bad_lines.push(bad),
            });
            (cases, bad_lines)
        })
    }

    /// Every case, whichever contract it is for.
    pub fn iter(&self) -> std::slice::Iter<'_, Case> {
        self.load().0.iter()
    }

    /// The lines that hold no case.
    pub fn bad_lines(&self) -> &[BadLine] {
        &self.load().1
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
        self.replay_question::<A, C, &C>(&ContractSource::OF_TYPE, |_| context)
    }

    /// [`replay`](Self::replay), with a context that is built for each case. It cannot borrow from
    /// the case, which is dropped before the next is read.
    pub fn replay_each<A: Answer<C>, C>(&self, context: impl FnMut(&Case) -> C) -> Report {
        self.replay_question::<A, C, C>(&ContractSource::OF_TYPE, context)
    }

    /// [`replay`](Self::replay), against what `request` asks for and with its context. This serves
    /// where no type tells that, as for a [turn](crate::ToolList::turn). Nothing is sent.
    pub fn replay_request<A: Answer<X::Target>, X: Deref, V, F>(&self, request: &Ask<A, X, V, F>) -> Report {
        self.replay_question::<A, X::Target, &X::Target>(&request.question, |_| &*request.context)
    }

    pub(crate) fn replay_question<A: Answer<C>, C: ?Sized, B: Borrow<C>>(
        &self,
        question: &ContractSource<A>,
        mut context: impl FnMut(&Case) -> B,
    ) -> Report {
        let label = self.contract.clone().unwrap_or_else(|| question.label::<C>());
        let name = question.name::<C>();
        // A person may leave out the type arguments, and write in any case.
        let typed = [&label, self.contract.as_deref().unwrap_or(&name)];
        let mut report = Report::new(&self.path, &label);
        self.for_each(|line| {
            let case = match line {
                Ok(case) => case,
                Err(bad) => return report.bad_line(bad),
            };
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
                return;
            }
            let context = context(&case);
            let wanted = || question.wanted::<C>(context.borrow()).ok();
            report.learn_keys(wanted);
            let schema = || wanted().map(|wanted| wanted.fingerprint());
            let other_schema = case.recorded.as_ref().is_some_and(|(then, _)| schema().as_ref() != Some(then));
            let (reading, rejected_items) = question.check::<C>(&case.reply, context.borrow(), &self.limits);
            report.add(&case, reading.result.err(), &rejected_items, other_schema);
        });
        report
    }
}

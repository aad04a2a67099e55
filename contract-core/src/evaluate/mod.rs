//! Scores a contract on labelled cases, and tells whether a change made its answers better.
//!
//! An [`Evaluation`] asks about each [`Case`] and gives a [`Report`]. [`Report::against`] compares two of
//! those. The [manual](crate::manual::evaluation) has the rules of scoring and the formats.

mod case;
mod comparison;
mod figures;
mod index;
mod node;
mod outcome;
mod overlap;
mod pairing;
mod report;
mod rules;
mod score;
mod serializer;
mod table;

use std::path::Path;
use std::{fmt, io};

use futures_util::{StreamExt, stream};
use serde_json::Value;

pub use self::case::Case;
pub use self::comparison::{Comparison, Regression};
pub use self::figures::{Counts, Field, Share};
pub use self::outcome::Outcome;
pub use self::report::{Difference, Report, Scored, Verdict};
use self::rules::Rules;
use self::score::Notes;
use crate::jsonl::about;

/// Labelled cases, and the rules by which an answer is compared with its label.
///
/// ```no_run
/// use contract_core::evaluate::{Evaluation, Report};
/// # use contract_core::{Contract, Script};
/// # #[derive(Contract, serde::Serialize)]
/// # struct Receipt { items: Vec<String> }
/// # let model = Script::new();
///
/// let report = Evaluation::open("receipts.jsonl")?
///     .unordered("/items")
///     .run(|case| Receipt::request(case.input()).run(&model));
/// println!("{report}");
/// report.against(&Report::open("receipts.report.json")?).into_result()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Evaluation {
    cases: Vec<Case>,
    rules: Rules,
    slips: Vec<String>,
}

impl Evaluation {
    /// Reads JSON Lines of `input`, `expected` and an optional `name`. The error names each line that has a slip.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let cases = case::read(path).map_err(|error| about(path, &error))?;
        Ok(Self { cases, rules: Rules::default(), slips: Vec::new() })
    }

    /// Matches the items of the list at `path` in any order. A path is a JSON Pointer with `*` for
    /// every item of a list, such as `/items/*/tags`. The whole answer is `""`.
    #[must_use]
    pub fn unordered(mut self, path: &str) -> Self {
        if !self.cases.iter().any(|case| rules::reaches(&case.expected, path, &|label| label.items().is_some())) {
            self.slips.push(rules::unmatched("unordered", path, "a list"));
        }
        self.rules.at(path).is_unordered = true;
        self
    }

    /// Lets `is_right(got, expected)` judge the value at `path`, which is written as for
    /// [`unordered`](Self::unordered). It is not called if either is null, or if the value was rejected.
    #[must_use]
    pub fn compare(mut self, path: &str, is_right: impl Fn(&Value, &Value) -> bool + Send + Sync + 'static) -> Self {
        if !self.cases.iter().any(|case| rules::reaches(&case.expected, path, &|_| true)) {
            self.slips.push(rules::unmatched("compare", path, "a value"));
        }
        self.rules.at(path).is_right = Some(Box::new(is_right));
        self
    }

    /// The cases, in the file's order.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// Asks about each case in turn. `ask` returns what the `run` of a request or an extraction returned.
    pub fn run<'a, O: Outcome>(&'a self, mut ask: impl FnMut(&'a Case) -> O) -> Report {
        let mut notes = Notes::default();
        let scored = self.cases.iter().map(|case| notes.case(case, ask(case).answer(), &self.rules)).collect();
        Report::new(scored, notes, self.slips.clone())
    }

    /// As [`run`](Self::run), with up to `concurrency` cases in flight. The order in which they end does
    /// not change the report.
    pub async fn run_async<'a, F>(&'a self, concurrency: usize, mut ask: impl FnMut(&'a Case) -> F) -> Report
    where
        F: Future<Output: Outcome>,
    {
        let (mut notes, mut scored) = (Notes::default(), Vec::new());
        let start = |index: usize| {
            let outcome = ask(&self.cases[index]);
            async move { (index, outcome.await.answer()) }
        };
        let mut answers = stream::iter(0..self.cases.len()).map(start).buffer_unordered(concurrency.max(1));
        while let Some((index, answer)) = answers.next().await {
            scored.push((index, notes.case(&self.cases[index], answer, &self.rules)));
        }
        scored.sort_by_key(|(index, _)| *index);
        Report::new(scored.into_iter().map(|(_, case)| case).collect(), notes, self.slips.clone())
    }
}

impl fmt::Debug for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Evaluation").field("cases", &self.cases.len()).finish_non_exhaustive()
    }
}

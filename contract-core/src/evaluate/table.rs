//! A report as text. All that came from a file or a model goes through `one_line`.

use std::cmp::Reverse;
use std::fmt::{self, Display, Formatter};

use super::{Difference, Report, Scored, Verdict};
use crate::report::text::{EXCERPT, one_line, with_list};

/// How much is printed. The report itself has everything.
const FIELDS: usize = 100;
const CASES: usize = 5;
const DIFFERENCES: usize = 5;
pub const LINE: usize = 600;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.slips.iter().try_for_each(|slip| writeln!(f, "slip: {}", one_line(slip, LINE)))?;
        table(f, self.headline().map(|(name, figure)| [name.to_owned(), figure]))?;

        let fields = self.fields().iter().take(FIELDS).map(|(path, field)| {
            let [right, wrong, refused] = field.counts.shares().map(|share| share.to_string());
            [shown(path), right, wrong, refused]
        });
        titled(f, ["field", "right", "accepted but wrong", "refused"], fields)?;
        let lists = self.fields().iter().take(FIELDS).filter_map(|(path, field)| {
            Some([shown(path), field.precision()?.to_string(), field.recall()?.to_string()])
        });
        titled(f, ["list", "precision", "recall"], lists)?;
        more(f, self.fields().len(), FIELDS, "fields")?;
        if !self.unanswered.is_empty() {
            let paths = self.unanswered.iter().map(|path| shown(path));
            writeln!(f, "\n{}", with_list("labelled, but in no answer: ".to_owned(), paths))?;
        }

        for verdict in [Verdict::Failed, Verdict::Wrong, Verdict::Refused] {
            let mut cases: Vec<_> = self.cases().iter().filter(|case| case.verdict == verdict).collect();
            cases.sort_by_key(|case| Reverse(case.points.wrong));
            if !cases.is_empty() {
                writeln!(f, "\n{verdict}:")?;
            }
            for case in cases.iter().take(CASES) {
                writeln!(f, "  {}", one_line(&case.name, EXCERPT))?;
                details(f, case)?;
            }
            more(f, cases.len(), CASES, "cases")?;
        }
        Ok(())
    }
}

impl Report {
    pub(super) fn headline(&self) -> impl Iterator<Item = (&'static str, String)> {
        let [right, wrong, refused] = self.counts().shares().map(|share| share.to_string());
        let at_least = if self.usage().incomplete { "at least " } else { "" };
        let tokens = self
            .tokens_per_right()
            .filter(|tokens| *tokens > 0.0)
            .map_or("-".to_owned(), |tokens| format!("{at_least}{tokens:.0}"));
        let failed = Some(self.failed().count()).filter(|count| *count > 0);
        [
            ("right", right),
            ("accepted but wrong", wrong),
            ("refused", refused),
            ("tokens for each right answer", tokens),
        ]
        .into_iter()
        .chain(failed.map(|count| ("no verdict", count.to_string())))
    }
}

impl Display for Difference {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: expected {}, got {}",
            shown(&self.path),
            one_line(&self.expected, LINE),
            one_line(&self.got, LINE)
        )
    }
}

pub fn shown(path: &str) -> String {
    one_line(if path.is_empty() { "(answer)" } else { path }, 2 * EXCERPT).to_string()
}

pub fn details(f: &mut Formatter<'_>, case: &Scored) -> fmt::Result {
    case.reason.iter().try_for_each(|reason| writeln!(f, "    {}", one_line(reason, LINE)))?;
    case.differences.iter().take(DIFFERENCES).try_for_each(|difference| writeln!(f, "    {difference}"))?;
    if case.differences.len() > DIFFERENCES { writeln!(f, "    and more") } else { Ok(()) }
}

pub fn more(f: &mut Formatter<'_>, count: usize, shown: usize, what: &str) -> fmt::Result {
    if count > shown { writeln!(f, "  and {} more {what}", count - shown) } else { Ok(()) }
}

/// Nothing, if there are no rows.
fn titled<const N: usize>(
    f: &mut Formatter<'_>,
    titles: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> fmt::Result {
    let mut rows = rows.peekable();
    if rows.peek().is_none() {
        return Ok(());
    }
    writeln!(f)?;
    table(f, [titles.map(str::to_owned)].into_iter().chain(rows))
}

pub fn table<const N: usize>(f: &mut Formatter<'_>, rows: impl Iterator<Item = [String; N]>) -> fmt::Result {
    let rows: Vec<_> = rows.collect();
    let widths: [_; N] = std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    rows.iter().try_for_each(|row| {
        let cells: Vec<_> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        writeln!(f, "{}", cells.join("   ").trim_end())
    })
}

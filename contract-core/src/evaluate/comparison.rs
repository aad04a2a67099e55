//! One report against an earlier one.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet, VecDeque};
use std::fmt;

use super::figures::sign_test;
use super::table::{LINE, details, more, shown, table};
use super::{Report, Scored, Verdict};
use crate::report::text::{EXCERPT, one_line, with_list};

/// The p-value below which a change is called more than chance.
const LEVEL: f64 = 0.05;
/// How many of the better and of the worse cases, and of the lists, are printed.
const LISTED: usize = 20;

/// What changed between two reports. Its `Display` shows differences, and its `Debug` only names.
#[derive(Clone)]
#[must_use = "call `into_result` to fail on a regression"]
pub struct Comparison {
    /// Each case that has a verdict in both reports: before, and after.
    pairs: Vec<(Scored, Scored)>,
    added: Vec<String>,
    removed: Vec<String>,
    relabelled: Vec<String>,
    /// Why the reports cannot be trusted to show a regression.
    flaws: Vec<String>,
    figures: Vec<[String; 3]>,
    allows_chance: bool,
}

impl Comparison {
    pub(super) fn new(before: &Report, after: &Report) -> Self {
        let mut earlier = HashMap::<_, VecDeque<_>>::new();
        for (at, case) in before.cases().iter().enumerate() {
            earlier.entry((&case.id, &case.content)).or_default().push_back(at);
        }
        let (mut left, mut pairs, mut new) =
            (before.cases().iter().map(Some).collect::<Vec<_>>(), Vec::new(), Vec::new());
        for case in after.cases() {
            match earlier.get_mut(&(&case.id, &case.content)).and_then(|places| left[places.pop_front()?].take()) {
                Some(old) if [old.verdict, case.verdict].contains(&Verdict::Failed) => {}
                Some(old) => pairs.push((old.clone(), case.clone())),
                None => new.push(case),
            }
        }
        let old: Vec<_> = left.into_iter().flatten().collect();
        let names = |cases: &[&Scored], others: &[&Scored], is_among| {
            let ids: HashSet<_> = others.iter().map(|case| &case.id).collect();
            cases.iter().filter(|case| ids.contains(&case.id) == is_among).map(|case| case.name.clone()).collect()
        };

        let mut flaws = Vec::new();
        for (report, which) in [(after, "this report"), (before, "the earlier report")] {
            flaws.extend(report.slips().iter().map(|slip| format!("{which} has a slip: {}", one_line(slip, LINE))));
            flaws.extend(listed(&format!("no verdict in {which}"), report.failed().map(|case| &*case.name)));
        }
        if pairs.is_empty() {
            flaws.push("no case has a verdict in both reports".to_owned());
        }
        Self {
            pairs,
            added: names(&new, &old, false),
            removed: names(&old, &new, false),
            relabelled: names(&new, &old, true),
            flaws,
            figures: figures(before, after),
            allows_chance: false,
        }
    }

    /// The names of the cases that got better.
    pub fn better(&self) -> Vec<&str> {
        self.that_went(Ordering::Greater).map(|(_, case)| &*case.name).collect()
    }

    /// The names of the cases that got worse.
    pub fn worse(&self) -> Vec<&str> {
        self.that_went(Ordering::Less).map(|(_, case)| &*case.name).collect()
    }

    /// The cases that the earlier report lacks.
    pub fn added(&self) -> &[String] {
        &self.added
    }

    /// The cases that only the earlier report has.
    pub fn removed(&self) -> &[String] {
        &self.removed
    }

    /// The cases whose label or input changed. They are not compared.
    pub fn relabelled(&self) -> &[String] {
        &self.relabelled
    }

    /// How often chance alone would split the better and the worse at least this unevenly: the exact
    /// two-sided sign test.
    pub fn p_value(&self) -> f64 {
        sign_test(self.better().len(), self.worse().len())
    }

    /// Lets a loss pass unless it is more than chance, at p < 0.05. This is for a live model, whose
    /// answers vary from run to run. It takes at least six worse cases to fail.
    pub fn allow_chance(mut self) -> Self {
        self.allows_chance = true;
        self
    }

    /// Fails if any case got worse, or unordered lists have fewer right items in all. It also fails if
    /// either report has a slip or a case with no verdict, or if they share no case.
    pub fn into_result(self) -> Result<(), Regression> {
        let reasons = self.reasons();
        if reasons.is_empty() { Ok(()) } else { Err(Regression(reasons)) }
    }

    fn that_went(&self, way: Ordering) -> impl Iterator<Item = &(Scored, Scored)> {
        self.pairs.iter().filter(move |(before, after)| change(before, after) == way)
    }

    fn reasons(&self) -> Vec<String> {
        let counts = |up, down| !self.allows_chance || down > up && sign_test(up, down) < LEVEL;
        let (mut reasons, worse) = (self.flaws.clone(), self.worse());
        if counts(self.better().len(), worse.len()) {
            reasons.extend(listed("worse", worse.into_iter()));
        }
        // Refusing a wrong list makes its case better, and yet loses the items that were right.
        let found = self.pairs.iter().map(|(before, after)| (before.points.found as u128, after.points.found as u128));
        let (before, after) = found.clone().fold((0, 0), |sum, case| (sum.0 + case.0, sum.1 + case.1));
        let (up, down) = (found.clone().filter(|(a, b)| b > a).count(), found.filter(|(a, b)| b < a).count());
        if after < before && counts(up, down) {
            reasons.push(format!("the right items of unordered lists fell from {before} to {after}"));
        }
        reasons
    }
}

/// By the verdict. Where that stands, any loss among the parts is a change for the worse.
fn change(before: &Scored, after: &Scored) -> Ordering {
    let rank =
        |case: &Scored| [Verdict::Wrong, Verdict::Refused, Verdict::Right].iter().position(|v| *v == case.verdict);
    let (old, new) = (before.points, after.points);
    let parts = [new.right.cmp(&old.right), new.found.cmp(&old.found), old.wrong.cmp(&new.wrong)];
    rank(after).cmp(&rank(before)).then(parts.into_iter().filter(|part| part.is_ne()).min().unwrap_or(Ordering::Equal))
}

fn listed<'a>(title: &str, names: impl Iterator<Item = &'a str>) -> Option<String> {
    let names: Vec<_> = names.map(|name| one_line(name, EXCERPT)).collect();
    (!names.is_empty()).then(|| with_list(format!("{title} ({}): ", names.len()), names))
}

/// The two headlines side by side, and the lists whose figures moved.
fn figures(before: &Report, after: &Report) -> Vec<[String; 3]> {
    let mut rows = vec![["", "before", "after"].map(str::to_owned)];
    rows.extend(before.headline().zip(after.headline()).map(|((name, old), (_, new))| [name.to_owned(), old, new]));
    let lists = after.fields().iter().filter_map(|(path, new)| Some((path, before.fields().get(path)?, new)));
    for (path, old, new) in lists.filter(|(_, old, new)| old.items != new.items).take(LISTED) {
        for (name, old, new) in
            [("precision", old.precision(), new.precision()), ("recall", old.recall(), new.recall())]
        {
            rows.extend(
                old.zip(new).map(|(old, new)| [format!("{name} of {}", shown(path)), old.to_string(), new.to_string()]),
            );
        }
    }
    rows
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        table(f, self.figures.iter().cloned())?;
        let (shared, better, worse, p) = (self.pairs.len(), self.better().len(), self.worse().len(), self.p_value());
        let chance = if p < LEVEL { "more than chance" } else { "within chance" };
        let p = if p < 0.001 { "p < 0.001".to_owned() } else { format!("p = {p:.3}") };
        writeln!(f, "\nof {shared} shared cases, {better} got better and {worse} got worse: {chance} ({p})")?;
        for (title, way, count) in [("worse", Ordering::Less, worse), ("better", Ordering::Greater, better)] {
            if count > 0 {
                writeln!(f, "\n{title}:")?;
            }
            for (before, after) in self.that_went(way).take(LISTED) {
                write!(f, "  {}: {} -> {}", one_line(&after.name, EXCERPT), before.verdict, after.verdict)?;
                if before.verdict == after.verdict {
                    let (old, new) = (before.points, after.points);
                    write!(f, " (right values {} -> {}, wrong {} -> {})", old.right, new.right, old.wrong, new.wrong)?;
                }
                writeln!(f)?;
                if way.is_lt() {
                    details(f, after)?;
                }
            }
            more(f, count, LISTED, "cases")?;
        }
        let apart = [("added", &self.added), ("removed", &self.removed), ("relabelled", &self.relabelled)];
        let apart = apart.into_iter().filter_map(|(title, names)| listed(title, names.iter().map(String::as_str)));
        let reasons = self.reasons().into_iter().map(|reason| format!("fails: {reason}"));
        let notes: Vec<_> = apart.chain(reasons).collect();
        if notes.is_empty() { Ok(()) } else { writeln!(f, "\n{}", notes.join("\n")) }
    }
}

impl fmt::Debug for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Comparison")
            .field("better", &self.better())
            .field("worse", &self.worse())
            .finish_non_exhaustive()
    }
}

/// Why a [`Comparison`] did not pass. It names cases, and has no text of an input, a label or a reply.
#[derive(Clone, thiserror::Error)]
#[error("the evaluation does not pass: {}", .0.join("; "))]
pub struct Regression(Vec<String>);

/// As `Display`, since this is what a failing test prints.
impl fmt::Debug for Regression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

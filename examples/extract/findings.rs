//! What was found in a file, in the one form that the JSON Lines and the page share.

use std::error::Error;
use std::io::{self, Write};
use std::ops::Range;
use std::{fmt, iter};

use contract_core::documents::{Extraction, Gap};
use contract_core::{Fault, Rejection, Source, Usage};
use serde::Serialize;
use serde_json::Value;

use crate::Charge;

pub struct Document {
    pub name: String,
    pub source: Source,
    pub findings: Vec<Finding>,
    pub usage: Usage,
}

#[derive(Serialize)]
pub struct Finding {
    #[serde(flatten)]
    pub what: What,
    #[serde(flatten)]
    pub place: Option<Place>,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum What {
    /// The amount is a string, so that no reader rounds it.
    Accepted {
        label: String,
        amount: String,
        due: Option<String>,
        quote: String,
        ambiguous: bool,
    },
    Rejected {
        faults: Vec<Fault>,
        raw: String,
    },
    Gap {
        error: String,
        replies: Vec<String>,
    },
    Unreadable {
        error: String,
    },
}

/// A range of the file's bytes, and where it starts.
#[derive(Serialize)]
pub struct Place {
    page: usize,
    line: usize,
    #[serde(flatten)]
    pub span: Range<usize>,
}

#[derive(Default, Serialize)]
pub struct Counts {
    accepted: usize,
    ambiguous: usize,
    rejected: usize,
    gaps: usize,
}

impl Document {
    pub fn new(name: String, source: Source, found: &Extraction<Charge>, gaps: &[Gap]) -> Self {
        let items = found.items.iter().map(|item| item.as_ref().map_or_else(|bad| rejected(bad, &source), accepted));
        let place = |span: Range<usize>| {
            let at = source.locate(span.start);
            Place { page: at.page, line: at.line, span }
        };
        let findings = gaps.iter().map(gap).chain(items).map(|(what, span)| Finding { what, place: span.map(place) });
        Self { name, findings: findings.collect(), source, usage: found.usage() }
    }

    pub fn unreadable(name: String, error: &io::Error) -> Self {
        let findings = vec![Finding { what: What::Unreadable { error: error.to_string() }, place: None }];
        Self { name, source: Source::new(""), findings, usage: Usage::default() }
    }

    pub fn is_complete(&self) -> bool {
        self.counts().gaps == 0
    }

    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        for finding in &self.findings {
            match finding.what {
                What::Accepted { ambiguous, .. } => {
                    counts.accepted += 1;
                    counts.ambiguous += usize::from(ambiguous);
                }
                What::Rejected { .. } => counts.rejected += 1,
                What::Gap { .. } | What::Unreadable { .. } => counts.gaps += 1,
            }
        }
        counts
    }

    /// Flushes, so that a run which is stopped later keeps this file's results.
    pub fn write_lines(&self, mut out: impl Write, model: &str) -> io::Result<()> {
        #[derive(Serialize)]
        struct Line<'a> {
            file: &'a str,
            model: &'a str,
            #[serde(flatten)]
            finding: &'a Finding,
        }
        for finding in &self.findings {
            serde_json::to_writer(&mut out, &Line { file: &self.name, model, finding })?;
            writeln!(out)?;
        }
        out.flush()
    }
}

/// The summary for the terminal.
impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, Counts { accepted, ambiguous, rejected, gaps }) = (&self.name, self.counts());
        let first = self.findings.first().map(|finding| &finding.what);
        if let Some(What::Unreadable { error }) = first {
            return write!(f, "error: cannot read {name}: {error}");
        }
        write!(f, "{name}: {accepted} accepted ({ambiguous} ambiguous), {rejected} rejected, {gaps} unread")?;
        if let Some(What::Gap { error, .. }) = first {
            write!(f, "\nerror: the first gap in {name}: {error}")?;
        }
        Ok(())
    }
}

type Found = (What, Option<Range<usize>>);

fn accepted(Charge { evidence, label, amount, due }: &Charge) -> Found {
    let what = What::Accepted {
        label: label.clone(),
        amount: amount.to_string(),
        due: due.map(|due| due.to_string()),
        quote: evidence.as_str().to_owned(),
        ambiguous: evidence.is_ambiguous(),
    };
    (what, Some(evidence.span()))
}

/// It has a place only if its quote occurs exactly once.
fn rejected(rejection: &Rejection, source: &Source) -> Found {
    let item: Value = serde_json::from_str(rejection.raw()).unwrap_or_default();
    let mut spans = source.find_all(item["evidence"].as_str().unwrap_or_default());
    let span = spans.next().filter(|_| spans.next().is_none());
    (What::Rejected { faults: rejection.faults().to_vec(), raw: rejection.raw().to_owned() }, span)
}

fn gap(gap: &Gap) -> Found {
    let attempts = gap.error.evidence().into_iter().flat_map(|evidence| evidence.attempts());
    let replies = attempts.map(|attempt| attempt.raw().into_owned()).collect();
    (What::Gap { error: causes(&*gap.error), replies }, Some(gap.span.clone()))
}

pub fn causes(error: &(dyn Error + 'static)) -> String {
    iter::successors(Some(error), |&error| error.source()).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

//! The loop over the windows.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use futures_util::stream::{FuturesUnordered, StreamExt};

use super::listed::{OfItems, WindowReply};
use super::merge::merge;
use super::models::Shared;
use super::windows::Size;
use super::{Extraction, Gap, Incomplete, Items, Progress, Window};
use crate::decode::{Decode, Root};
use crate::exchange::{Accepted, Ask, ContractSource, Error, Settings, SetupError, VerifyAsync};
use crate::grounding::Source;
use crate::model::{AsyncModel, Message};
use crate::provider::{ErrorKind, ProviderError};

/// What is to be read, and how.
pub(super) struct Plan {
    pub source: Source,
    pub size: Size,
    /// The user's own windows.
    pub given: Option<Vec<Range<usize>>>,
    pub concurrency: usize,
}

impl Plan {
    pub async fn read<T: Root + Decode<C>, C>(
        self,
        (settings, verify): (Settings, impl VerifyAsync<Items<T>> + Clone),
        (model, fallback): (impl AsyncModel, impl AsyncModel),
        mut context: impl FnMut(&Source) -> C,
        mut progress: impl FnMut(Progress),
    ) -> Result<Extraction<T>, Incomplete<T>> {
        let (model, fallback) = (&Shared::new(model), &Shared::new(fallback));
        let (mut tally, mut running) = (Tally::new(&self), FuturesUnordered::new());
        loop {
            while running.len() < self.concurrency
                && let Some(span) = tally.waiting.pop_front()
            {
                let window = self.source.window(span.clone());
                let (settings, context) = (settings_for(&settings, &window, &span), Box::new(context(&window)));
                let (verify, question) = (OfItems(verify.clone()), ContractSource::OF_TYPE);
                let ask = Ask { settings, context, verify, fallback, question };
                running.push(async move { (span, ask.run_async(model).await) });
            }
            let done = tally.progress.done;
            progress(Progress { total: done + running.len() + tally.waiting.len(), ..tally.progress });
            let Some((span, outcome)) = running.next().await else { return tally.finish() };
            tally.note(&self, span, outcome);
        }
    }
}

fn settings_for(all: &Settings, window: &Source, span: &Range<usize>) -> Settings {
    Settings {
        messages: vec![Message::user(window.text())],
        trace_id: all.trace_id.as_ref().map(|id| format!("{id}/{}-{}", span.start, span.end)),
        // Asked again for the same window, a model would make its list fit by leaving items out.
        policy: all.policy.refusing_cut_lists(),
        ..all.clone()
    }
}

/// What has become of each window.
struct Tally<T> {
    waiting: VecDeque<Range<usize>>,
    read: Vec<(Range<usize>, WindowReply<T>)>,
    gaps: Vec<Gap>,
    windows: Vec<Window>,
    progress: Progress,
}

impl<T> Tally<T> {
    fn new(Plan { source, size, given, .. }: &Plan) -> Self {
        let (text, mut gaps) = (source.text(), Vec::new());
        let mut spans = given.clone().unwrap_or_else(|| size.cut(source, 0..text.len()));
        if let Some(span) = spans.iter().find(|span| text.get((*span).clone()).is_none()) {
            gaps.push(Gap { span: 0..text.len(), error: Arc::new(SetupError::BadWindow(span.clone()).into()) });
            spans.clear();
        }
        spans.retain(|span| !text[span.clone()].trim_start().is_empty());
        Self { waiting: spans.into(), read: Vec::new(), gaps, windows: Vec::new(), progress: Progress::default() }
    }

    fn note(&mut self, plan: &Plan, span: Range<usize>, outcome: Result<Accepted<WindowReply<T>>, Error>) {
        self.progress.done += 1;
        let evidence = match outcome {
            Ok(Accepted { value, evidence }) => {
                self.read.push((span.clone(), value));
                Some(evidence)
            }
            Err(error) => {
                let evidence = error.evidence().cloned();
                self.split_or_give_up(plan, span.clone(), error);
                evidence
            }
        };
        if let Some(evidence) = evidence {
            self.progress.usage += evidence.usage();
            self.windows.push(Window { span, evidence });
        }
    }

    fn split_or_give_up(&mut self, plan: &Plan, span: Range<usize>, error: Error) {
        if is_too_long(&error)
            && let Some(parts) = plan.size.split(&plan.source, span.clone())
        {
            return parts.into_iter().rev().for_each(|part| self.waiting.push_front(part));
        }
        let unasked = if holds_for_every_window(&error) { self.waiting.len() } else { 0 };
        self.progress.done += unasked;
        let (error, spans) = (Arc::new(error), [span].into_iter().chain(self.waiting.drain(..unasked)));
        self.gaps.extend(spans.map(|span| Gap { span, error: Arc::clone(&error) }));
    }

    fn finish(self) -> Result<Extraction<T>, Incomplete<T>> {
        let Self { mut read, mut gaps, mut windows, .. } = self;
        // The result must not depend on which reply came first.
        read.sort_by_key(|(span, _)| (span.start, span.end));
        gaps.sort_by_key(|gap| (gap.span.start, gap.span.end));
        windows.sort_by_key(|window| (window.span.start, window.span.end));
        let found = Extraction { items: merge(read), windows };
        if gaps.is_empty() { Ok(found) } else { Err(Incomplete { found, gaps }) }
    }
}

fn is_too_long(error: &Error) -> bool {
    match error {
        Error::Refused(refusal) => refusal.was_cut(),
        Error::Model(failure) => ProviderError::kind_of(&*failure.cause) == Some(ErrorKind::ContextLength),
        _ => false,
    }
}

fn holds_for_every_window(error: &Error) -> bool {
    use ErrorKind::{Auth, Billing, Config, Schema};
    match error {
        Error::Setup(_) => true,
        Error::Model(failure) => {
            matches!(ProviderError::kind_of(&*failure.cause), Some(Auth | Billing | Config | Schema))
        }
        _ => false,
    }
}

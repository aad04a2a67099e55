//! What a format's stream decoder is given, and what it gives back. The framing is the decoder's own.

use super::AnswerForm;
use crate::model::{Call, Delta, Reply, Usage};
use crate::provider::ProviderError;
use crate::provider::stops::StopWords;
use crate::report::Stop;

/// Reads one streamed response, in whatever framing its format has.
pub trait StreamDecoder: Send + Sync {
    /// Takes the next bytes of the body, which may be split anywhere, and tells `sink` what they add.
    /// Every byte counts towards the size limit, so it is safe to buffer them.
    fn push(&mut self, bytes: &[u8], sink: &mut Sink) -> Result<Flow, ProviderError>;

    /// The whole reply, once the stream has ended. One with no stop reason counts as cut off.
    fn finish(self: Box<Self>) -> Result<Reply, ProviderError>;
}

/// Whether a stream goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// More may come.
    More,
    /// The reply is whole, and the rest of the body is not read.
    End,
}

/// Takes the pieces of a reply as they arrive. Give it text and calls alike: it passes on whichever
/// was asked for, to be checked and shown early.
pub struct Sink {
    pub(crate) form: AnswerForm,
    pub(crate) deltas: Vec<Delta>,
    pub(crate) stop: Stop,
    /// All the text that has been passed on, which an error must not repeat.
    pub(crate) passed_on: String,
    /// The bytes that count towards `limit`.
    pub(crate) size: usize,
    pub(crate) limit: usize,
    /// The names of the tools on offer.
    pub(crate) tools: Vec<String>,
    pub(crate) stop_words: StopWords,
    usage: Usage,
    in_answer: bool,
}

impl Sink {
    pub(crate) fn new(form: AnswerForm, limit: usize) -> Self {
        Self {
            form,
            deltas: Vec::new(),
            stop: Stop::default(),
            passed_on: String::new(),
            size: 0,
            limit,
            tools: Vec::new(),
            stop_words: StopWords::default(),
            usage: Usage::default(),
            in_answer: false,
        }
    }

    /// More of the reply's text. Leave out any thinking.
    pub fn text(&mut self, text: &str) {
        self.prose(text);
        if !self.form.is_call() && !text.is_empty() {
            if !self.in_answer {
                self.begin(None);
            }
            self.pass_on(text);
        }
    }

    /// Text that is no part of a contract's answer. Only a turn shows it.
    pub(crate) fn prose(&mut self, text: &str) {
        if self.form.is_turn && !text.is_empty() {
            self.passed_on.push_str(text);
            self.deltas.push(Delta::Prose(text.to_owned()));
        }
    }

    /// A call starts.
    pub fn call(&mut self, id: &str, name: &str) {
        if self.form.is_call() {
            self.begin(Some(Call::new(id, name, "")));
        }
    }

    /// More of the arguments of the latest call.
    pub fn arguments(&mut self, text: &str) {
        if self.form.is_call() && self.in_answer && !text.is_empty() {
            self.pass_on(text);
        }
    }

    /// Why the model stopped. Give it before any text of the same event, whose faults it may explain.
    /// A clean stop never undoes a bad one, here or in the finished reply.
    pub fn stop(&mut self, stop: &Stop) {
        let stop = &self.stop_words.read(stop.clone());
        if self.stop != *stop && !stop.as_str().is_empty() && !self.overrules(stop) {
            self.stop = stop.clone();
            self.deltas.push(Delta::Stop(stop.clone()));
        }
    }

    /// The tokens so far, which are counted even if the attempt is aborted.
    pub fn usage(&mut self, usage: Usage) {
        if usage != Usage::UNREPORTED && std::mem::replace(&mut self.usage, usage) != usage {
            self.deltas.push(Delta::Usage(usage));
        }
    }

    /// The text so far was a preamble, so any more of it starts the answer anew.
    pub(crate) fn discard_text(&mut self) {
        self.in_answer &= self.form.is_call();
    }

    /// Whether `later` is clean, and the stream has already given a stop that is not.
    pub(crate) fn overrules(&self, later: &Stop) -> bool {
        later.is_clean() && !self.stop.is_clean() && !self.stop.as_str().is_empty()
    }

    pub(crate) fn check_size(&self) -> Result<(), ProviderError> {
        if self.size > self.limit { Err(ProviderError::too_large()) } else { Ok(()) }
    }

    fn begin(&mut self, call: Option<Call>) {
        self.in_answer = true;
        self.deltas.push(Delta::Begin(self.form.mark(Reply::calling(call, Stop::ABORTED).with_usage(self.usage))));
    }

    fn pass_on(&mut self, text: &str) {
        self.passed_on.push_str(text);
        self.deltas.push(Delta::Text(text.to_owned()));
    }
}

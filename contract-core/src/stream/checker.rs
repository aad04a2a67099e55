use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use super::Pace;
use super::watch::{Prefix, Watch};
use crate::decode::Decode;
use crate::decode::Limits;
use crate::decode::check::{alone, check, doomed};
use crate::decode::shape::read_root;
use crate::report::{Code, Fault, Path, Rejection, Stop};

/// Checks a reply as it arrives, in any split, and reports a fault as soon as no continuation
/// could mend it. Only [`finish`](Self::finish) gives a value.
///
/// ```
/// use contract_core::{Code, Contract, stream::Checker};
///
/// #[derive(Debug, Contract)]
/// struct Rating {
///     stars: u8,
/// }
///
/// let mut checker = Checker::<Rating>::new();
/// checker.push(r#"{"sta"#)?;
/// checker.push(r#"rs": 4}"#)?;
/// assert_eq!(checker.finish("end_turn")?.stars, 4);
///
/// let early = Checker::<Rating>::new().push(r#"{"score""#).unwrap_err();
/// assert_eq!(early.faults()[0].code(), Code::UnknownField);
/// # Ok::<(), contract_core::Rejection>(())
/// ```
pub struct Checker<T, X = &'static ()> {
    context: X,
    limits: Limits,
    wrapped: bool,
    /// Whether a value that is complete is left for the final check.
    hears_out: bool,
    text: String,
    /// The first bytes of a character whose last have not come.
    tail: Vec<u8>,
    pace: Pace,
    doom: Option<Rejection>,
    contract: PhantomData<fn() -> T>,
}

impl<T, X> fmt::Debug for Checker<T, X> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checker").field("text", &self.text).field("rejection", &self.doom).finish_non_exhaustive()
    }
}

impl<T: Decode> Checker<T> {
    /// A checker for a contract without a context.
    pub fn new() -> Self {
        Self::with(&())
    }
}

impl<T: Decode> Default for Checker<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Decode<X::Target>, X: Deref> Checker<T, X> {
    /// A checker that holds the reply to the facts in `context`.
    pub fn with(context: X) -> Self {
        let (text, tail, pace) = Default::default();
        Self {
            context,
            limits: Limits::DEFAULT,
            wrapped: false,
            hears_out: false,
            text,
            tail,
            pace,
            doom: None,
            contract: PhantomData,
        }
    }

    /// Limits of your own.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Aborting a reply that is complete would save nothing, and lose its stop reason and usage.
    pub(super) fn for_exchange(self, wrapped: bool) -> Self {
        Self { wrapped, hears_out: true, ..self }
    }

    /// Takes the next bytes. Once it has failed, it gives the same rejection and keeps no more.
    pub fn push(&mut self, bytes: impl AsRef<[u8]>) -> Result<(), Rejection> {
        if self.doom.is_none() {
            if !self.append(bytes.as_ref()) {
                self.doom = Some(self.not_utf8(Stop::ABORTED));
            } else if self.pace.is_due(self.text.len(), self.text.len() > self.limits.reply_bytes) {
                self.doom = self.doomed();
            }
        }
        self.doom.clone().map_or(Ok(()), Err)
    }

    /// The text so far.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What `watch` has to show that is new. Call it after each push: it paces its own work.
    pub fn watch<W: Watch<T, X::Target>>(&self, watch: &mut W) -> Vec<W::Progress> {
        self.look(watch, false)
    }

    /// [`watch`](Self::watch) without the pacing. Call it once when the stream has ended.
    pub fn flush<W: Watch<T, X::Target>>(&self, watch: &mut W) -> Vec<W::Progress> {
        self.look(watch, true)
    }

    fn look<W: Watch<T, X::Target>>(&self, watch: &mut W, at_once: bool) -> Vec<W::Progress> {
        let Self { text, context, limits, wrapped, .. } = self;
        watch.look(&Prefix { text, context: &**context, limits, wrapped: *wrapped, at_once })
    }

    /// The full check. A stream that ended with no stop reason passes `None::<&str>`, and fails.
    pub fn finish(self, stop: impl Into<Stop>) -> Result<T, Rejection> {
        let stop = stop.into();
        match self.doom {
            Some(doom) if stop.is_read() => Err(doom),
            _ if stop.is_clean() && !self.tail.is_empty() => Err(self.not_utf8(stop)),
            _ => check(&self.text, stop, &self.limits, |cx| {
                read_root(cx, self.wrapped, |cx| T::decode(cx, &self.context))
            }),
        }
    }

    fn doomed(&self) -> Option<Rejection> {
        let mut complete = false;
        let doom = doomed(&self.text, &self.limits, |cx| {
            let value = read_root(cx, self.wrapped, |cx| T::decode(cx, &self.context));
            cx.json.finish();
            complete = !cx.json.halted();
            value
        });
        doom.filter(|_| !(complete && self.hears_out))
    }

    /// Tells whether the bytes are UTF-8 so far.
    fn append(&mut self, bytes: &[u8]) -> bool {
        self.tail.extend_from_slice(bytes);
        let (whole, fine) = match str::from_utf8(&self.tail) {
            Ok(text) => (text, true),
            Err(error) => {
                (self.tail.utf8_chunks().next().map_or("", |chunk| chunk.valid()), error.error_len().is_none())
            }
        };
        self.text.push_str(whole);
        self.tail.drain(..whole.len());
        fine
    }

    fn not_utf8(&self, stop: Stop) -> Rejection {
        alone(&self.text, stop, Fault::new(Path::root(), Code::NotJson, "the reply is not valid UTF-8"), &self.limits)
    }
}

//! Finding the faults of a reply before it is whole.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use super::Pace;
use super::watch::{Prefix, Watch};
use crate::decode::Decode;
use crate::decode::Limits;
use crate::decode::check::{check, check_prefix, reject_with};
use crate::decode::shape::wrapper::read_root;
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
    /// Whether to try the wrapped reading once the bare one has failed.
    may_be_wrapped: bool,
    /// Whether a value that is complete is left for the final check.
    waits_if_complete: bool,
    text: String,
    /// The first bytes of a character whose last have not come.
    tail: Vec<u8>,
    pace: Pace,
    rejection: Option<Rejection>,
    contract: PhantomData<fn() -> T>,
}

impl<T, X> fmt::Debug for Checker<T, X> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checker").field("text", &self.text).field("rejection", &self.rejection).finish_non_exhaustive()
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
            may_be_wrapped: false,
            waits_if_complete: false,
            text,
            tail,
            pace,
            rejection: None,
            contract: PhantomData,
        }
    }

    /// Limits of your own.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Aborting a reply that is complete would save nothing, and lose its stop reason and usage.
    /// `wrapped` is `None` if the reply may come in either form.
    pub(super) fn for_exchange(self, wrapped: Option<bool>) -> Self {
        Self { wrapped: wrapped == Some(true), may_be_wrapped: wrapped.is_none(), waits_if_complete: true, ..self }
    }

    /// Takes the next bytes. Once it has failed, it gives the same rejection and keeps no more.
    pub fn push(&mut self, bytes: impl AsRef<[u8]>) -> Result<(), Rejection> {
        if self.rejection.is_none() {
            if !self.append(bytes.as_ref()) {
                self.rejection = Some(self.not_utf8(Stop::ABORTED));
            } else if self.pace.is_due(self.text.len(), self.text.len() > self.limits.reply_bytes) {
                self.rejection = self.early_rejection();
            }
        }
        self.rejection.clone().map_or(Ok(()), Err)
    }

    /// The text so far.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What `watch` has to show that is new. Call it after each push: it paces its own work.
    pub fn watch<W: Watch<T, X::Target>>(&self, watch: &mut W) -> Vec<W::Progress> {
        self.look::<T, W>(watch, false)
    }

    /// [`watch`](Self::watch) without the pacing. Call it once when the stream has ended.
    pub fn flush<W: Watch<T, X::Target>>(&self, watch: &mut W) -> Vec<W::Progress> {
        self.look::<T, W>(watch, true)
    }

    /// `A` is `T`, or a turn whose final answer is a `T`.
    pub(super) fn look<A, W: Watch<A, X::Target>>(&self, watch: &mut W, at_once: bool) -> Vec<W::Progress> {
        let Self { text, context, limits, wrapped, .. } = self;
        watch.look(&Prefix { text, context: &**context, limits, wrapped: *wrapped, at_once })
    }

    /// The full check. A stream that ended with no stop reason passes `None::<&str>`, and fails.
    pub fn finish(self, stop: impl Into<Stop>) -> Result<T, Rejection> {
        let stop = stop.into();
        match self.rejection {
            Some(rejection) if stop.allows_decoding() => Err(rejection),
            _ if stop.is_clean() && !self.tail.is_empty() => Err(self.not_utf8(stop)),
            _ => check(&self.text, stop, &self.limits, |cursor| {
                read_root(cursor, self.wrapped, |cursor| T::decode(cursor, &self.context))
            }),
        }
    }

    /// The rejection, if no continuation could pass in any form that the reply may have.
    fn early_rejection(&mut self) -> Option<Rejection> {
        let (rejection, complete) = self.check_prefix(self.wrapped)?;
        if std::mem::take(&mut self.may_be_wrapped) && self.check_prefix(true).is_none() {
            self.wrapped = true;
            return None;
        }
        (!(complete && self.waits_if_complete)).then_some(rejection)
    }

    /// Why the text so far cannot pass in this form, and whether its value is complete.
    fn check_prefix(&self, wrapped: bool) -> Option<(Rejection, bool)> {
        let mut complete = false;
        let rejection = check_prefix(&self.text, &self.limits, |cursor| {
            let value = read_root(cursor, wrapped, |cursor| T::decode(cursor, &self.context));
            cursor.json.finish();
            complete = !cursor.json.halted();
            value
        });
        Some((rejection?, complete))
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
        reject_with(
            &self.text,
            stop,
            Fault::new(Path::root(), Code::NotJson, "the reply is not valid UTF-8"),
            &self.limits,
        )
    }
}

//! How a decoder reports a fault.

use std::borrow::Cow;
use std::fmt::Display;

use jiter::Jiter;

use super::{Cursor, Interruption, Mismatch, Place};
use crate::decode::hints;
use crate::report::text::{EXCERPT, head, is_one_line, one_line};
use crate::report::{Code, Kind};

impl<'a> Cursor<'a> {
    /// Notes a fault. `message` is called only if the fault is stored.
    #[cold]
    pub(crate) fn fault(&mut self, place: impl Into<Place>, code: Code, message: impl FnOnce(&Self) -> String) {
        let place = place.into();
        self.fault_at_key(place, place.key.map(Cow::Borrowed), code, message);
    }

    /// [`fault`](Self::fault), with a key that may be known only at run time in place of the key of `place`.
    pub(crate) fn fault_at_key(
        &mut self,
        place: Place,
        key: Option<Cow<'static, str>>,
        code: Code,
        message: impl FnOnce(&Self) -> String,
    ) {
        let (place, key) = self.faults.stand_in.map_or((place, key), |place| (place, place.key.map(Cow::Borrowed)));
        if let Some(index) = self.count(place, key.as_deref(), code) {
            let mut message = message(self);
            if self.faults.stand_in.is_some_and(|place| place.key.is_some()) {
                message = format!("give a value here, since the default will not do: {message}");
            }
            self.faults.store(index, place, key, code, message);
        }
    }

    /// Counts a fault, and gives its index if it is to be stored.
    fn count(&mut self, place: Place, key: Option<&str>, code: Code) -> Option<usize> {
        self.faults.seen += 1;
        if self.json.halted() {
            return None;
        }
        if !self.backtracking.on_trial {
            return self.faults.log(place, key, code);
        }
        if self.backtracking.ends_trial(code) {
            self.interrupt(Interruption::Mismatch(Mismatch { reach: self.json.pos(), expected: None }));
        }
        None
    }

    /// Notes that the value at `at` is not what `expected` says.
    #[cold]
    pub(crate) fn expected(&mut self, at: usize, code: Code, expected: impl Display) {
        self.fault(at, code, |cursor| format!("expected {expected}, found {}", cursor.found(at)));
    }

    /// Gives the fault just noted at `at` a more exact expectation, if it has that code.
    #[cold]
    pub(crate) fn reword(&mut self, at: usize, code: Code, expected: impl Display) {
        if self.faults.message_at(at, code).is_some() {
            let better = format!("expected {expected}, found {}", self.found(at));
            self.faults.message_at(at, code).into_iter().for_each(|message| message.clone_from(&better));
        }
    }

    #[cold]
    pub(crate) fn duplicate_key(&mut self, at: usize) {
        self.fault(at, Code::DuplicateKey, |_| "this key is given more than once; write it once".to_owned());
    }

    /// Reports and skips a value that is not of the `expected` JSON type.
    #[cold]
    pub(crate) fn wrong_type<T>(&mut self, expected: &'static str) -> Option<T> {
        let at = self.json.pos();
        // A value that has not begun may yet fit.
        if self.backtracking.on_trial && at < self.json.text().len() {
            self.interrupt(Interruption::Mismatch(Mismatch { reach: at, expected: Some(expected) }));
            return None;
        }
        self.reject_value(Code::WrongType, |cursor| hints::wrong_type(cursor, at, expected));
        None
    }

    /// Reports the next value and skips it.
    pub(crate) fn reject_value(&mut self, code: Code, message: impl FnOnce(&Self) -> String) {
        let at = self.json.pos();
        // A bracket settles the matter. A scalar is judged only once it is whole.
        if matches!(self.json.peek(), b'[' | b'{') {
            self.fault(at, code, message);
            self.skip();
        } else {
            self.skip();
            self.fault(at, code, message);
        }
    }

    /// Runs `validate` on a value that is not in the text, and tells whether it passed.
    pub(crate) fn validating(&mut self, place: Place, validate: impl FnOnce(&mut Self)) -> bool {
        let (mark, outer) = (self.mark(), self.faults.stand_in.replace(place));
        validate(self);
        self.faults.stand_in = outer;
        self.clean_since(mark)
    }

    /// Where the reply has the value that a rule was given at `at`. `None` for a default.
    pub(crate) fn written_at(&self, at: usize) -> Option<usize> {
        let place = self.faults.stand_in.unwrap_or(at.into());
        Some(place.at).filter(|&at| place.key.is_none() && at != super::NOWHERE)
    }

    /// A short excerpt of the value at `at`.
    pub(crate) fn found(&self, at: usize) -> Cow<'a, str> {
        // A value that is validated in place of a key has that key's text.
        let at = self.faults.stand_in.filter(|place| place.key.is_none()).map_or(at, |place| place.at);
        let Some(rest) = self.json.text().get(at..) else { return "another value".into() };
        let mut value = head(rest, EXCERPT * 8);
        let mut jiter = Jiter::new(value.as_bytes());
        if jiter.next_skip().is_ok() {
            value = head(value, jiter.current_index());
        }
        if is_one_line(value, EXCERPT) {
            return value.into();
        }
        one_line(value.lines().map(str::trim_ascii).collect::<Vec<_>>().join(" "), EXCERPT).to_string().into()
    }

    /// Whether a fault of `kind` at `at` would change nothing, so that a costly check can be left out.
    pub(crate) fn can_omit(&self, at: usize, kind: Kind) -> bool {
        self.backtracking.is_failing(self.faults.seen) || self.faults.would_omit(at, kind)
    }
}

//! What stops the reading. Such a fault stands alone.

use jiter::JsonErrorType;

use super::Cursor;
use crate::decode::slips;
use crate::report::text::one_line;
use crate::report::{Code, Fault, Path};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Halt {
    /// The text ran out, and could still be completed.
    Ended,
    Syntax {
        at: usize,
        problem: &'static str,
    },
    Trailing {
        at: usize,
    },
    TooDeep,
    Flood {
        to_the_end: bool,
    },
    LongNumber,
    OverBudget,
    OutOfMemory,
    /// The variant on trial does not fit. This never leaves the trial.
    Misfit(super::trial::Misfit),
}

impl Cursor<'_> {
    /// Halts, unless that has happened already. Moving to the end lets every loop run out by itself.
    #[cold]
    pub(super) fn stop(&mut self, halt: Halt) {
        self.halt.get_or_insert(halt);
        self.pos = self.text.len();
        self.troubles += 1;
    }

    #[inline]
    pub(crate) fn halted(&self) -> bool {
        self.halt.is_some()
    }

    /// Whether reading halted only because the text ran out.
    pub(crate) fn ended(&self) -> bool {
        matches!(self.halt, Some(Halt::Ended))
    }

    /// Runs `judge` even if the text has run out, so that a stream can be refused early.
    pub(crate) fn despite_the_end<T>(&mut self, judge: impl FnOnce(&mut Self) -> T) -> T {
        let ended = self.halt.take_if(|halt| matches!(halt, Halt::Ended));
        let result = judge(self);
        if let Some(ended) = ended {
            self.stop(ended);
        }
        result
    }

    /// The next token is not one that JSON allows here.
    #[cold]
    pub(crate) fn unexpected<T>(&mut self, problem: &'static str) -> Option<T> {
        let at = self.pos;
        self.stop(if at < self.text.len() { Halt::Syntax { at, problem } } else { Halt::Ended });
        None
    }

    /// jiter, started at the cursor, could not read a string or number.
    #[cold]
    pub(super) fn unreadable<T>(&mut self, error: &jiter::JiterError) -> Option<T> {
        use JsonErrorType::*;
        use jiter::JiterErrorType::JsonError;

        const ESCAPE: &str = r"this is not a JSON escape; write a backslash as \\";
        let syntax = |problem| Halt::Syntax { at: self.pos + error.index, problem };
        self.stop(match error.error_type {
            JsonError(EofWhileParsingString) if !can_be_closed(self.rest()) => syntax(ESCAPE),
            JsonError(EofWhileParsingString | EofWhileParsingValue) => Halt::Ended,
            JsonError(NumberOutOfRange) => Halt::LongNumber,
            JsonError(InvalidEscape) => syntax(ESCAPE),
            JsonError(ControlCharacterWhileParsingString) => {
                syntax(r"a string cannot hold a raw line break or control character; write \n for a line break and \t for a tab")
            }
            JsonError(LoneLeadingSurrogateInHexEscape | UnexpectedEndOfHexEscape) => {
                syntax("this escape is half of a surrogate pair; write the character itself")
            }
            _ => syntax("this is not a JSON number"),
        });
        None
    }

    /// The fault for what halted the reading, if anything did.
    pub(crate) fn halt_fault(&self) -> Option<Fault> {
        let (code, message) = match self.halt? {
            Halt::Ended | Halt::Flood { to_the_end: true } if self.text.trim_ascii().is_empty() => {
                (Code::Truncated, "the reply is empty".to_owned())
            }
            Halt::Ended => (Code::Truncated, "the reply ends before its JSON is complete".to_owned()),
            Halt::Flood { to_the_end } => {
                let code = if to_the_end && self.depth > 0 { Code::Truncated } else { Code::TooLarge };
                (code, format!("the reply has a run of over {} whitespace characters", self.limits.whitespace))
            }
            Halt::Syntax { at, problem } => (Code::NotJson, self.syntax_message(at, problem)),
            Halt::Trailing { at } => {
                let problem = slips::after_json(self.text.get(at..).unwrap_or_default());
                (Code::NotJson, self.syntax_message(at, problem))
            }
            Halt::TooDeep if self.depth < self.limits.depth => (Code::TooDeep, "the reply nests too deeply".to_owned()),
            Halt::TooDeep => (Code::TooDeep, format!("the reply nests more than {} levels deep", self.limits.depth)),
            Halt::OutOfMemory => (Code::TooLarge, "the reply has too many items to hold in memory".to_owned()),
            Halt::LongNumber => (Code::TooLarge, "a number has thousands of digits".to_owned()),
            Halt::OverBudget | Halt::Misfit(_) => {
                (Code::TooLarge, "the reply takes too much work to match; nest less, and write tags first".to_owned())
            }
        };
        Some(Fault::new(Path::root(), code, message))
    }

    fn syntax_message(&self, at: usize, problem: &str) -> String {
        if let Some(slip) = slips::instead_of_json(self.text) {
            return format!("{slip}; it starts with `{}`", one_line(self.text.trim_ascii_start(), 30));
        }
        let (before, after) = self.text.split_at_checked(at).unwrap_or((self.text, ""));
        let problem = slips::in_json(before, after).unwrap_or(problem);
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        format!("invalid JSON at line {line} column {column}, near `{}`: {problem}", one_line(after, 20))
    }
}

/// jiter asks for more text when a `\u` escape is short, even if what it has is already wrong.
fn can_be_closed(string: &[u8]) -> bool {
    // Some tail of this finishes any escape that can be finished, a surrogate pair included.
    const ENDING: &[u8] = br#"d800\udc00""#;
    // The longest unfinished escape is 11 bytes.
    !string.iter().rev().take(11).any(|&byte| byte == b'\\')
        || (0..ENDING.len()).rev().any(|from| {
            let closed = [string, &ENDING[from..]].concat();
            let mut jiter = jiter::Jiter::new(&closed);
            jiter.known_bytes().is_ok()
        })
}

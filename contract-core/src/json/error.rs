//! What halts the lexer.

use jiter::JsonErrorType;

use super::Lexer;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Error {
    /// The text ran out, and could still be completed.
    Ended,
    Syntax {
        at: usize,
        problem: &'static str,
    },
    /// Something follows the value.
    Trailing {
        at: usize,
    },
    TooDeep,
    LongWhitespace {
        to_the_end: bool,
    },
    LongNumber,
    /// The caller has a reason of its own to stop.
    Interrupted,
}

impl Lexer<'_> {
    /// Only the first error is kept.
    #[cold]
    pub fn halt(&mut self, error: Error) {
        self.error.get_or_insert(error);
        self.pos = self.text.len();
    }

    #[inline]
    pub fn error(&self) -> Option<Error> {
        self.error
    }

    #[inline]
    pub fn halted(&self) -> bool {
        self.error.is_some()
    }

    /// Whether reading halted only because the text ran out.
    pub fn ran_out(&self) -> bool {
        matches!(self.error, Some(Error::Ended))
    }

    /// Forgets the error, so that [`seek`](Self::seek) can go back.
    pub fn resume(&mut self) {
        self.error = None;
    }

    /// The next token is not one that JSON allows here.
    #[cold]
    pub(super) fn unexpected<T>(&mut self, problem: &'static str) -> Option<T> {
        let at = self.pos;
        self.halt(if at < self.text.len() { Error::Syntax { at, problem } } else { Error::Ended });
        None
    }

    /// jiter, started here, could not read a string or number.
    #[cold]
    pub(super) fn unreadable<T>(&mut self, error: &jiter::JiterError) -> Option<T> {
        use JsonErrorType::*;
        use jiter::JiterErrorType::JsonError;

        const ESCAPE: &str = r"this is not a JSON escape; write a backslash as \\";
        let syntax = |problem| Error::Syntax { at: self.pos + error.index, problem };
        self.halt(match error.error_type {
            JsonError(EofWhileParsingString) if !can_be_closed(self.rest()) => syntax(ESCAPE),
            JsonError(EofWhileParsingString | EofWhileParsingValue) => Error::Ended,
            JsonError(NumberOutOfRange) => Error::LongNumber,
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

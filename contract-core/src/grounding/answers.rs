//! The spans of quotes that were costly to find, as a reply may repeat one any number of times.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// Bytes of answers for each byte of the source: enough for every place of every word.
const ROOM: usize = 32;

type Spans = Arc<[Range<usize>]>;

/// How many of a quote's spans are sought.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    First,
    All,
}

/// Until there is an answer, asking takes no lock.
#[derive(Default)]
pub(super) struct Answers(OnceLock<Mutex<Table>>);

#[derive(Default)]
struct Table {
    spans: HashMap<Box<str>, (Wanted, Spans)>,
    bytes: usize,
}

impl Answers {
    pub(super) fn get(&self, quote: &str, wanted: Wanted) -> Option<Spans> {
        let table = lock(self.0.get()?);
        let (known, spans) = table.spans.get(quote)?;
        (*known == wanted || *known == Wanted::All).then(|| Arc::clone(spans))
    }

    /// Starts afresh when the room for a source of `len` bytes is used up, as it may outlive any number of quotes.
    pub(super) fn keep(&self, quote: &str, wanted: Wanted, spans: Spans, len: usize) {
        // A table that has just grown is half empty.
        let bytes = quote.len() + size_of_val(&*spans) + 2 * size_of::<(Box<str>, Wanted, Spans)>();
        let room = len.saturating_mul(ROOM);
        if bytes > room {
            return;
        }
        let mut table = lock(self.0.get_or_init(Mutex::default));
        if table.bytes + bytes > room {
            *table = Table::default();
        }
        table.bytes += bytes;
        table.spans.insert(quote.into(), (wanted, spans));
    }
}

fn lock(table: &Mutex<Table>) -> MutexGuard<'_, Table> {
    table.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::{Answers, ROOM, Wanted, lock};

    #[test]
    fn answers_stay_within_their_room() {
        let answers = Answers::default();
        for number in 0..1000 {
            answers.keep(&"e".repeat(number), Wanted::All, vec![0..1; number % 50].into(), 25);
            let table = lock(answers.0.get().unwrap());
            let bytes = table.spans.iter().map(|(quote, (_, spans))| quote.len() + size_of_val(&**spans));
            assert!(bytes.sum::<usize>() <= 25 * ROOM);
        }
    }
}

//! Choosing the variant of an untagged enum, by trying each in turn.

use std::any::TypeId;

use smallvec::SmallVec;

use crate::decode::cursor::{Choice, Cursor, Interruption, Mismatch};
use crate::json::Error;
use crate::report::Code;

/// Reads the variant with the given index.
type Attempt<'f, 'a> = &'f mut dyn FnMut(&mut Cursor<'a>, usize);

/// Reads the next value as the first of `count` variants that has no `Malformed` fault. If there is
/// none, the faults of the nearest are reported.
pub(super) fn first_fit<'a>(cx: &mut Cursor<'a>, id: TypeId, count: usize, attempt: Attempt<'_, 'a>) {
    let start = cx.json.position();
    // An enum that holds itself directly would recur without ever opening a bracket.
    if cx.backtracking.nesting > 32 + 4 * start.depth {
        return cx.json.halt(Error::TooDeep);
    }
    cx.backtracking.nesting += 1;
    cx.backtracking.expect_passes(count);
    let (key, mut types) = ((id, start.pos), Vec::new());
    let known = cx.backtracking.choices.as_ref().and_then(|choices| choices.0.get(&key).copied());
    match known.or_else(|| try_each(cx, key, count, attempt, &mut types)) {
        None => {}
        Some(Choice::Nearest(_, mismatch)) if cx.backtracking.on_trial => {
            cx.interrupt(Interruption::Mismatch(mismatch))
        }
        Some(Choice::Nearest(..)) if types.len() == count => {
            types.dedup();
            cx.reject_value(Code::WrongType, |cx| {
                format!("expected {}, found {}", types.join(" or "), cx.found(start.pos))
            });
        }
        Some(Choice::Fits(index) | Choice::Nearest(index, _)) => attempt(cx, index),
    }
    cx.backtracking.nesting -= 1;
    if cx.backtracking.nesting == 0 {
        cx.backtracking.choices = None;
    }
}

/// Gives `None` if a trial has dealt with the value, and otherwise leaves the cursor before it. If
/// every variant wants another JSON type, `types` lists them.
fn try_each<'a>(
    cx: &mut Cursor<'a>,
    key: (TypeId, usize),
    count: usize,
    attempt: Attempt<'_, 'a>,
    types: &mut Vec<&'static str>,
) -> Option<Choice> {
    let (start, nested) = (cx.json.position(), cx.backtracking.on_trial);
    let (faults, heap_left) = (cx.faults.seen, cx.memory.heap_left);
    let mut wanted = SmallVec::<[_; 8]>::new();
    let mut choice = Choice::Nearest(0, Mismatch { reach: 0, expected: None });
    if !nested {
        cx.backtracking.faults_before = faults;
    }
    for index in 0..count {
        let reach = match try_one(cx, index, attempt) {
            Some(mismatch) => {
                wanted.extend(mismatch.expected.filter(|_| mismatch.reach == start.pos));
                if matches!(choice, Choice::Nearest(_, best) if index == 0 || mismatch.reach > best.reach) {
                    choice = Choice::Nearest(index, mismatch);
                }
                mismatch.reach
            }
            None if cx.json.halted() => return None,
            None => {
                choice = Choice::Fits(index);
                if nested || cx.faults.seen == faults {
                    remember(cx, key, choice);
                    return None;
                }
                // Its graver faults were only counted, so it must be read once more.
                cx.json.pos()
            }
        };
        cx.json.resume();
        (cx.interruption, cx.faults.seen, cx.memory.heap_left) = (None, faults, heap_left);
        cx.rewind(start, reach);
        if cx.json.halted() {
            return None;
        }
        if let Choice::Fits(_) = choice {
            break;
        }
    }
    types.extend(wanted);
    remember(cx, key, choice);
    Some(choice)
}

#[inline]
fn try_one<'a>(cx: &mut Cursor<'a>, index: usize, attempt: Attempt<'_, 'a>) -> Option<Mismatch> {
    let outer = (cx.backtracking.on_trial, cx.backtracking.has_bad_value);
    (cx.backtracking.on_trial, cx.backtracking.has_bad_value) = (true, false);
    attempt(cx, index);
    let has_bad_value = cx.backtracking.has_bad_value;
    (cx.backtracking.on_trial, cx.backtracking.has_bad_value) = outer;
    match cx.interruption {
        Some(Interruption::Mismatch(mismatch)) => Some(mismatch),
        // One further than a variant that fails at the closing bracket.
        _ if has_bad_value && (!cx.json.halted() || cx.json.ended()) => {
            Some(Mismatch { reach: cx.json.pos() + 1, expected: None })
        }
        _ => None,
    }
}

fn remember(cx: &mut Cursor<'_>, key: (TypeId, usize), choice: Choice) {
    // Only an inner enum is met again, and only brackets can hold more of them.
    if cx.backtracking.nesting > 1 && matches!(cx.json.byte(key.1), b'[' | b'{') {
        cx.backtracking.choices.get_or_insert_default().0.insert(key, choice);
    }
}

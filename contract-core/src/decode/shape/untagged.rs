//! Choosing the variant of an untagged enum, by trying each in turn.

use std::any::TypeId;

use smallvec::SmallVec;

use crate::decode::cursor::{Choice, Cursor, Interruption, Mismatch};
use crate::json::Error;
use crate::report::Code;

/// Reads the variant with the given index.
type Attempt<'f, 'a> = &'f mut dyn FnMut(&mut Cursor<'a>, usize);

/// Reads the next value as the first of `count` variants that has no `Malformed` fault, or else as
/// the one that has them only inside `Result`s, and in the fewest. If there is none, the faults of the nearest are reported.
pub(crate) fn first_fit<'a>(cursor: &mut Cursor<'a>, id: TypeId, count: usize, attempt: Attempt<'_, 'a>) {
    let start = cursor.json.position();
    // An enum that holds itself directly would recur without ever opening a bracket.
    if cursor.backtracking.nesting > 32 + 4 * start.depth {
        return cursor.json.halt(Error::TooDeep);
    }
    cursor.backtracking.nesting += 1;
    cursor.backtracking.expect_passes(count);
    let (key, mut types) = ((id, start.pos), Vec::new());
    let known = cursor.backtracking.choices.as_ref().and_then(|choices| choices.0.get(&key).copied());
    match known.or_else(|| try_each(cursor, key, count, attempt, &mut types)) {
        None => {}
        Some(Choice::Nearest(_, mismatch)) if cursor.backtracking.on_trial => {
            cursor.interrupt(Interruption::Mismatch(mismatch))
        }
        Some(Choice::Nearest(..)) if types.len() == count => {
            types.dedup();
            cursor.reject_value(Code::WrongType, |cursor| {
                format!("expected {}, found {}", types.join(" or "), cursor.found(start.pos))
            });
        }
        Some(Choice::Fits(index) | Choice::Nearest(index, _)) => attempt(cursor, index),
    }
    cursor.backtracking.nesting -= 1;
    if cursor.backtracking.nesting == 0 {
        cursor.backtracking.choices = None;
    }
}

/// Gives `None` if a trial has dealt with the value, and otherwise leaves the cursor before it. If
/// every variant wants another JSON type, `types` lists them.
fn try_each<'a>(
    cursor: &mut Cursor<'a>,
    key: (TypeId, usize),
    count: usize,
    attempt: Attempt<'_, 'a>,
    types: &mut Vec<&'static str>,
) -> Option<Choice> {
    let (start, nested) = (cursor.json.position(), cursor.backtracking.on_trial);
    let (faults, heap_left) = (cursor.faults.seen, cursor.memory.heap_left);
    let (rejected, mut fewest_malformed) = (cursor.rejected_count(), None);
    let mut wanted = SmallVec::<[_; 8]>::new();
    let mut choice = Choice::Nearest(0, Mismatch { reach: 0, expected: None });
    if !nested {
        cursor.backtracking.faults_before = faults;
    }
    for index in 0..count {
        let reach = match try_one(cursor, index, attempt) {
            Some(mismatch) => {
                wanted.extend(mismatch.expected.filter(|_| mismatch.reach == start.pos));
                if matches!(choice, Choice::Nearest(_, best) if index == 0 || mismatch.reach > best.reach) {
                    choice = Choice::Nearest(index, mismatch);
                }
                mismatch.reach
            }
            None if cursor.json.halted() => return None,
            None if cursor.malformed_items_since(rejected) > 0 => {
                let this = (cursor.malformed_items_since(rejected), index);
                fewest_malformed = Some(this.min(fewest_malformed.unwrap_or(this)));
                cursor.json.pos()
            }
            None => {
                choice = Choice::Fits(index);
                if nested || cursor.faults.seen == faults {
                    remember(cursor, key, choice);
                    return None;
                }
                // Its graver faults were only counted, so it must be read once more.
                cursor.json.pos()
            }
        };
        cursor.json.resume();
        (cursor.interruption, cursor.faults.seen, cursor.memory.heap_left) = (None, faults, heap_left);
        cursor.forget_rejected(rejected);
        cursor.rewind(start, reach);
        if cursor.json.halted() {
            return None;
        }
        if let Choice::Fits(_) = choice {
            break;
        }
    }
    if let (Choice::Nearest(..), Some((_, index))) = (choice, fewest_malformed) {
        choice = Choice::Fits(index);
    }
    types.extend(wanted);
    remember(cursor, key, choice);
    Some(choice)
}

#[inline]
fn try_one<'a>(cursor: &mut Cursor<'a>, index: usize, attempt: Attempt<'_, 'a>) -> Option<Mismatch> {
    let outer = (cursor.backtracking.on_trial, cursor.backtracking.has_bad_value);
    (cursor.backtracking.on_trial, cursor.backtracking.has_bad_value) = (true, false);
    attempt(cursor, index);
    let has_bad_value = cursor.backtracking.has_bad_value;
    (cursor.backtracking.on_trial, cursor.backtracking.has_bad_value) = outer;
    match cursor.interruption {
        Some(Interruption::Mismatch(mismatch)) => Some(mismatch),
        // One further than a variant that fails at the closing bracket.
        _ if has_bad_value && (!cursor.json.halted() || cursor.json.ran_out()) => {
            Some(Mismatch { reach: cursor.json.pos() + 1, expected: None })
        }
        _ => None,
    }
}

fn remember(cursor: &mut Cursor<'_>, key: (TypeId, usize), choice: Choice) {
    // Only an inner enum is met again, and only brackets can hold more of them.
    if cursor.backtracking.nesting > 1 && matches!(cursor.json.byte(key.1), b'[' | b'{') {
        cursor.backtracking.choices.get_or_insert_default().0.insert(key, choice);
    }
}

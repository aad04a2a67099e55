//! An object under `allow_unknown_fields` is called open. If its fields are optional, it would take an echoed schema, a
//! wrapped answer or one with misspelled keys for an empty answer.

use super::object::{Object, WRAPPER};
use crate::decode::cursor::Cursor;
use crate::decode::hints;
use crate::json::Lexer;
use crate::report::Code;

impl<'a> Object<'_, 'a> {
    /// Reports an object that has none of its own keys, but has one nested or respelled.
    #[cold]
    pub(super) fn report_disguise(&self, cursor: &mut Cursor<'a>) {
        let Some(rare) = self.rare.as_ref().filter(|rare| !rare.unknown.is_empty()) else { return };
        if self.start.depth == 0 && rare.unknown.contains("properties") && hints::is_schema(cursor) {
            return cursor.fault(self.at(), Code::UnknownField, |_| hints::ECHOED_SCHEMA.to_owned());
        }
        if self.seen.iter().any(|&at| at != 0) {
            return;
        }
        // `seen` knows nothing of a flattened struct's keys.
        if !self.shape.flattened.is_empty() {
            cursor.charge(cursor.json.pos() - self.at());
            if cursor.json.members(self.at()).any(|(key, _)| self.shape.count(&key) > 0) {
                return;
            }
        }
        let own = self.shape.spellings();
        let is_own = |key: &str| own.iter().any(|name| letters(name).eq(letters(key)));
        // An enum's tag is not among the unknown keys.
        for (key, at) in cursor.json.members(self.at()).filter(|(key, _)| rare.unknown.contains(key)) {
            if is_own(&key) || hints::near_miss(&key, own.iter().copied()).is_some() {
                let message = |_: &_| hints::choices("unknown key", &key, "keys", self.shape.keys());
                return cursor.fault(at, Code::UnknownField, message);
            }
            if has_key(&mut cursor.json.fork(at), &is_own) {
                return cursor.fault(at, Code::UnknownField, |_| WRAPPER.to_owned());
            }
        }
    }
}

/// A key without its letter case and separators.
fn letters(key: &str) -> impl Iterator<Item = char> {
    key.chars().filter(|&c| !matches!(c, '_' | '-' | '.' | ' ')).flat_map(char::to_lowercase)
}

/// Consumes a value, and tells whether it has a wanted key at any depth.
fn has_key(scan: &mut Lexer<'_>, is_wanted: &dyn Fn(&str) -> bool) -> bool {
    let (opener, mut found) = (scan.peek(), false);
    if !matches!(opener, b'[' | b'{') || scan.open().is_none() {
        scan.skip();
        return false;
    }
    scan.until(if opener == b'{' { b'}' } else { b']' }, |scan| {
        if opener == b'{' {
            found |= scan.key().is_some_and(|(_, key)| is_wanted(&key));
            scan.colon();
        }
        found |= has_key(scan, is_wanted);
    });
    found
}

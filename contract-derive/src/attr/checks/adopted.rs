//! `__adopted(...)`, which `adopt` writes: our rules, and a few that only other crates have.

use quote::ToTokens;
use syn::Expr;

use super::{Bounds, Check, Checks, Reading, bounds};
use crate::attr::entry::Entry;
use crate::errors::Errors;

pub fn parse(list: &Entry, errors: &mut Errors) -> syn::Result<Box<Checks>> {
    let mut checks = Box::<Checks>::default();
    for entry in list.arguments()? {
        let check = match &*entry.name() {
            "length_utf8" | "length_utf16" => Check::Length(bounds(&entry, &["min", "max"], errors)?),
            "not_null" | "url" => Check::Flag,
            "regex" | "lazy_regex" => Check::Fixed(entry.parse("")?),
            "text_rule" => text_rule(entry.parse("")?),
            "call" | "call_on_whole" => Check::Custom(entry.parse("")?),
            "inner" => {
                checks.reading = Some((entry.key.clone(), Reading::Inner(parse(&entry, errors)?)));
                continue;
            }
            _ => {
                let result = checks.add(entry, &[], errors);
                errors.keep(result);
                continue;
            }
        };
        checks.list.push((entry.key, check));
    }
    Ok(checks)
}

/// A variant of `TextRule`. Only text that is computed keeps the schema from being cached.
fn text_rule(rule: Expr) -> Check {
    let is_fixed = |text: &Expr| matches!(text, Expr::Reference(text) if matches!(*text.expr, Expr::Lit(_)));
    match &rule {
        Expr::Call(call) if !call.args.iter().all(is_fixed) => Check::Method(vec![rule]),
        _ => Check::Fixed(rule.into_token_stream()),
    }
}

impl Checks {
    /// Adds what other crates state, except where these checks state the same rule or the same bound.
    pub fn adopt(&mut self, theirs: Self, errors: &mut Errors) {
        let own = self.list.len();
        for (key, mut check) in theirs.list {
            let mut is_stated = false;
            for (own_key, own) in &self.list[..own] {
                is_stated |= match (own, &mut check) {
                    (Check::Range(own), Check::Range(theirs)) | (Check::Length(own), Check::Length(theirs)) => {
                        theirs.yield_to(own)
                    }
                    (Check::Pattern(_), _) if key == "regex" || key == "lazy_regex" => true,
                    (Check::Custom(_), _) => false,
                    _ => *own_key == key,
                };
            }
            if !is_stated {
                self.list.push((key, check));
            }
        }
        // After this call, a rule cannot see inside the `Option`.
        self.list.sort_by_key(|(key, _)| key == "call_on_whole");
        match (&mut self.reading, theirs.reading) {
            (Some((_, Reading::Inner(own))), Some((_, Reading::Inner(theirs)))) => own.adopt(*theirs, errors),
            (_, Some((key, Reading::Inner(theirs)))) => {
                let mut inner = Box::<Self>::default();
                inner.adopt(*theirs, errors);
                errors.keep(self.set_reading(key, Reading::Inner(inner)));
            }
            _ => {}
        }
    }
}

impl Bounds {
    /// Drops each end that `own` has, and tells whether none is left.
    fn yield_to(&mut self, own: &Self) -> bool {
        self.lower.take_if(|_| own.lower.is_some());
        self.upper.take_if(|_| own.upper.is_some());
        self.lower.is_none() && self.upper.is_none()
    }
}

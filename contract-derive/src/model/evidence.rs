//! What ties a field to the quotes beside it: `quote_from(sibling)`, `stated_in(sibling)`, and a shared source.

use quote::ToTokens;
use syn::Expr;

use super::fields::position;
use super::{Field, Fields, Role, Style};
use crate::attr::{Check, Reading};
use crate::errors::Errors;

impl Fields {
    /// The field that `expr` names, if it is no more than that.
    pub fn named_by(&self, expr: &Expr) -> Option<usize> {
        match expr {
            Expr::Group(group) => self.named_by(&group.expr),
            Expr::Path(path) => position(&self.all, path.path.get_ident().filter(|name| *name != "ctx")?),
            _ => None,
        }
    }

    /// The siblings that must be read before `field` can be.
    pub fn awaited_by(&self, field: &Field) -> Vec<usize> {
        field.evidence().filter_map(|expr| self.named_by(expr)).chain(field.chosen_by).collect()
    }

    /// The fields that quote the same source as `field`, itself included, if there are others.
    pub fn peers_of(&self, field: &Field) -> Vec<usize> {
        let source = self.source_of(field);
        let peers = self.read().filter(|(_, other)| source.is_some() && self.source_of(other) == source);
        Some(peers.map(|(index, _)| index).collect::<Vec<_>>()).filter(|peers| peers.len() > 1).unwrap_or_default()
    }

    /// The expression for the source, and the field that chooses from it. `None` for a cycle.
    fn source_of(&self, field: &Field) -> Option<(String, Option<usize>)> {
        let outer = |field: &&Field| Some(&self.all[self.named_by(field.quoted_from()?)?]);
        let outermost = std::iter::successors(Some(field), outer).take(self.all.len() + 1).last()?;
        let source = outermost.quoted_from().filter(|source| self.named_by(source).is_none())?;
        Some((source.to_token_stream().to_string(), outermost.chosen_by))
    }
}

impl Field {
    fn quoted_from(&self) -> Option<&Expr> {
        self.checks.levels().find_map(|checks| match &checks.reading {
            Some((_, Reading::Quote { source, .. })) => Some(&**source),
            _ => None,
        })
    }

    /// The argument of each `quote_from` and `stated_in`.
    fn evidence(&self) -> impl Iterator<Item = &Expr> {
        let rules = self.checks.levels().flat_map(|checks| &checks.list);
        let stated = rules.filter_map(|(_, check)| if let Check::StatedIn(expr) = check { Some(expr) } else { None });
        stated.chain(self.quoted_from())
    }
}

pub fn check(fields: &Fields, errors: &mut Errors) {
    for (index, field) in fields.read() {
        for (expr, sibling) in field.evidence().filter_map(|expr| Some((expr, fields.named_by(expr)?))) {
            let quote = &fields.all[sibling];
            if fields.style != Style::Named || quote.role != Role::Read || quote.quoted_from().is_none() {
                errors.at(expr, "this must name a field that has `quote_from(...)`, or be a `Source`");
            } else if awaits(fields, sibling, index, fields.all.len()) {
                errors.at(expr, "a field cannot be its own evidence, even through others");
            }
        }
    }
}

/// Whether `from` is `target`, or waits for it within so many steps.
fn awaits(fields: &Fields, from: usize, target: usize, steps: usize) -> bool {
    let next = fields.awaited_by(&fields.all[from]);
    from == target || steps > 0 && next.into_iter().any(|next| awaits(fields, next, target, steps - 1))
}

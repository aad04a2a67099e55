//! Applying our attributes to the fields of a struct or a variant.

use syn::ext::IdentExt;
use syn::{Expr, Ident, Member};

use super::scope::Scope;
use super::{Field, Fields, Role, Style, refuse_collisions, rule};
use crate::attr::{Check, Checks, FieldAttrs, Reading, ShapeAttrs};
use crate::errors::{Errors, suggest};

pub fn check(
    fields: &mut Fields,
    syntax: &[&syn::Field],
    mut shape: ShapeAttrs,
    has_context: bool,
    errors: &mut Errors,
) {
    let mut attrs: Vec<_> = syntax.iter().map(|field| FieldAttrs::parse(&field.attrs, errors)).collect();
    let adopted: Vec<_> = attrs.iter_mut().map(|attrs| attrs.checks.adopted.take()).collect();
    shape.checks.adopted.take().into_iter().for_each(|theirs| shape.checks.adopt(*theirs, errors));
    if let Some(keyword) = shape.checks.first() {
        match fields.read().next().map(|(index, _)| &mut attrs[index].checks) {
            Some(own) if matches!(fields.style, Style::Newtype { .. }) && own.first().is_none() => *own = shape.checks,
            _ => errors.at(keyword, format!("`{keyword}` belongs on a field")),
        }
    }
    for ((attrs, adopted), field) in attrs.iter_mut().zip(adopted).zip(syntax) {
        adopted.into_iter().for_each(|theirs| attrs.checks.adopt(*theirs, errors));
        attrs.checks.refuse_impossible(&field.ty, errors);
    }
    if let Some(open) = shape.open.as_ref().filter(|_| fields.style != Style::Named) {
        errors.at(open, "`allow_unknown_fields` needs named fields");
    }
    fields.open = shape.open.is_some();
    if let Some((keyword, keys)) = &shape.order {
        apply_order(fields, &mut attrs, keyword, keys, errors);
    }
    for (index, attrs) in attrs.into_iter().enumerate() {
        apply(fields, index, attrs, has_context, errors);
    }
    super::evidence::check(fields, errors);
    fields.rules =
        shape.rules.into_iter().map(|parsed| rule::check(parsed, &fields.all, has_context, errors)).collect();
    if fields.style == Style::Named {
        refuse_collisions(fields.read().map(|(_, field)| &field.names), false, errors);
    }
}

/// The ordered fields trade places among themselves, so that the schema lists them as they must
/// be written.
fn apply_order(fields: &mut Fields, attrs: &mut [FieldAttrs], keyword: &Ident, keys: &[Ident], errors: &mut Errors) {
    let mut places = Vec::new();
    for key in keys {
        match sibling(fields, key, errors) {
            Some(index) if places.contains(&index) => errors.at(key, format!("`{key}` is named twice")),
            index => places.extend(index),
        }
    }
    if keys.len() < 2 {
        errors.at(keyword, "`order` needs at least two fields");
    }
    if places.len() < keys.len() {
        return;
    }
    places.sort_unstable();
    for (key, &place) in keys.iter().zip(&places) {
        let current = position(&fields.all, key).unwrap_or(place);
        fields.all.swap(current, place);
        attrs.swap(current, place);
    }
    fields.order = places;
}

fn apply(fields: &mut Fields, index: usize, mut attrs: FieldAttrs, has_context: bool, errors: &mut Errors) {
    let first = attrs.checks.first().or(attrs.required_if.first().map(|(sibling, _)| sibling));
    match (first, fields.all[index].role) {
        (Some(first), Role::Skipped) => errors.at(first, "a skipped field is never read, so no rule applies to it"),
        (Some(first), Role::Flattened) => {
            errors.at(first, "a flattened field takes no rules; put them on its own type")
        }
        _ => {}
    }
    if let (Some(partial), Some(_)) = (&attrs.partial, attrs.checks.first()) {
        errors.at(
            partial,
            "a field that is shown by its own view takes no rules; put them on its type, or leave `partial` out",
        );
    }
    let other_field = |name: &Ident, errors: &mut Errors| {
        let found = sibling(fields, name, errors)?;
        if found == index {
            errors.at(name, "this must name another field");
        }
        Some(found)
    };
    let mut required_if = Vec::new();
    let mut scope = Scope::new(&[], has_context);
    for (name, value) in attrs.required_if {
        let mut value = without_some(value);
        scope.resolve(&mut value, errors);
        required_if.extend(other_field(&name, errors).map(|sibling| (sibling, value)));
    }
    let chosen_by = attrs.checks.chosen_by().and_then(|name| Some((name, other_field(name, errors)?)));
    if let Some((name, _)) = chosen_by.filter(|&(_, sibling)| fields.all[sibling].default.is_some()) {
        errors.at(name, "the field that names the document cannot have a default; the model must name it");
    }
    let chosen_by = chosen_by.map(|(_, sibling)| sibling);
    resolve(&mut attrs.checks, &mut scope, errors);
    fields.varies |= scope.varies;
    let field = &mut fields.all[index];
    if let Some(required) = attrs.required.as_ref().filter(|_| field.default.is_some()) {
        errors.at(required, "a key that is required has no use for a default; keep one");
    }
    field.required = attrs.required.is_some();
    field.hides_default |= attrs.hide_default.is_some();
    field.with = super::wire::settle(field, attrs.wire, &attrs.checks, errors);
    field.partial = attrs.partial;
    (field.checks, field.required_if, field.chosen_by) = (attrs.checks, required_if, chosen_by);
}

/// Binds `ctx` in every expression. Only those that end up in the schema go through `scope`, so that
/// the others do not keep the schema from being cached.
fn resolve(checks: &mut Checks, scope: &mut Scope<'_>, errors: &mut Errors) {
    let mut outside_schema = Scope::new(&[], scope.has_context);
    match &mut checks.reading {
        Some((_, Reading::Inner(inner))) => resolve(inner, scope, errors),
        Some((_, Reading::Quote { source, .. })) => outside_schema.resolve(source, errors),
        _ => {}
    }
    for (_, check) in &mut checks.list {
        match check {
            Check::Range(bounds) | Check::Length(bounds) => {
                bounds.lower.iter_mut().chain(&mut bounds.upper).for_each(|(_, bound)| scope.resolve(bound, errors));
            }
            Check::Method(arguments) => arguments.iter_mut().for_each(|argument| scope.resolve(argument, errors)),
            Check::OneOf(values) => scope.resolve(values, errors),
            Check::ExistsIn(expr) | Check::StatedIn(expr) | Check::Custom(expr) => outside_schema.resolve(expr, errors),
            Check::Flag | Check::Pattern(_) | Check::Fixed(_) => {}
        }
    }
}

/// A rule on an `Option` applies to the value inside it, so `Some(x)` means `x`.
fn without_some(value: Expr) -> Expr {
    match &value {
        Expr::Call(call) if matches!(&*call.func, Expr::Path(func) if func.path.is_ident("Some")) => {
            call.args.first().cloned().unwrap_or(value)
        }
        _ => value,
    }
}

/// The field that `name` refers to, which must have a key of its own.
fn sibling(fields: &Fields, name: &Ident, errors: &mut Errors) -> Option<usize> {
    match position(&fields.all, name) {
        Some(index) if fields.all[index].role == Role::Read && fields.style == Style::Named => return Some(index),
        Some(_) => errors.at(name, format!("`{name}` has no key of its own in the reply")),
        None => {
            let known: Vec<_> = fields.all.iter().filter_map(rust_name).collect();
            let known: Vec<_> = known.iter().map(String::as_str).collect();
            errors.at(name, format!("no field is named `{name}`; {}", suggest(&name.to_string(), &known)));
        }
    }
    None
}

pub fn position(fields: &[Field], name: &Ident) -> Option<usize> {
    let name = name.unraw().to_string();
    fields.iter().position(|field| rust_name(field).as_ref() == Some(&name))
}

fn rust_name(field: &Field) -> Option<String> {
    match &field.member {
        Member::Named(ident) => Some(ident.unraw().to_string()),
        Member::Unnamed(_) => None,
    }
}

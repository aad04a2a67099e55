//! The names that tell answers apart in a journal.

use std::any::type_name;

/// `name` with the type arguments of `T`, as in `Page<Row>`. Paths are left out, so that a type
/// can move to another module.
pub(super) fn label<T>(name: &str) -> String {
    let pieces = type_name::<T>().split_inclusive(['<', '>', '(', ')', '[', ']', ',', ';', '&', ' ']);
    let short: String = pieces.filter_map(|piece| piece.rsplit("::").next()).collect();
    let mut ty = &*short;
    // A pointer is the same contract as what it points to.
    while let Some(inner) = ["Box<", "Rc<", "Arc<"].iter().find_map(|outer| ty.strip_prefix(outer)?.strip_suffix('>')) {
        ty = inner;
    }
    format!("{name}{}", ty.find('<').map_or("", |start| &ty[start..]))
}

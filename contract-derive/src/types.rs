//! What the spelling of a type tells. An alias tells nothing.

use syn::{GenericArgument, PathArguments, PathSegment, Type};

fn last_segment(ty: &Type) -> Option<&PathSegment> {
    match ty {
        Type::Group(group) => last_segment(&group.elem),
        Type::Paren(paren) => last_segment(&paren.elem),
        Type::Path(path) => path.path.segments.last(),
        _ => None,
    }
}

/// The type's name, without its path or arguments.
pub fn name(ty: &Type) -> String {
    last_segment(ty).map(|segment| segment.ident.to_string()).unwrap_or_default()
}

fn argument(ty: &Type, index: usize) -> Option<&Type> {
    let PathArguments::AngleBracketed(arguments) = &last_segment(ty)?.arguments else { return None };
    if let GenericArgument::Type(ty) = arguments.args.iter().nth(index)? { Some(ty) } else { None }
}

/// The `T` of an `Option<T>`.
pub fn in_option(ty: &Type) -> Option<&Type> {
    argument(ty, 0).filter(|_| name(ty) == "Option")
}

pub fn without_options(ty: &Type) -> &Type {
    in_option(ty).map_or(ty, without_options)
}

/// The type that rules apply to: the one inside any `Option` and `Result`.
pub fn ruled(ty: &Type) -> &Type {
    argument(ty, 0).filter(|_| matches!(&*name(ty), "Option" | "Result")).map_or(ty, ruled)
}

/// The type that `inner(...)` applies to.
pub fn item(ty: &Type) -> Option<&Type> {
    match ruled(ty) {
        Type::Group(group) => item(&group.elem),
        Type::Array(array) => Some(&array.elem),
        Type::Slice(slice) => Some(&slice.elem),
        ty => match &*name(ty) {
            "Box" | "Rc" | "Arc" => item(argument(ty, 0)?),
            "Vec" | "VecDeque" | "LinkedList" | "BinaryHeap" | "BTreeSet" | "HashSet" | "IndexSet" => argument(ty, 0),
            "BTreeMap" | "HashMap" | "IndexMap" => argument(ty, 1),
            _ => None,
        },
    }
}

/// The least and the greatest value of a primitive number.
pub fn limits(ty: &Type) -> Option<(f64, f64)> {
    macro_rules! limits {
        ($($name:pat => $ty:ty),*) => {
            match &*name(ty) { $($name => Some((<$ty>::MIN as f64, <$ty>::MAX as f64)),)* _ => None }
        };
    }
    limits! {
        "u8" => u8, "u16" => u16, "u32" => u32, "u64" | "usize" => u64, "u128" => u128,
        "i8" => i8, "i16" => i16, "i32" => i32, "i64" | "isize" => i64, "i128" => i128,
        "f32" => f32, "f64" => f64
    }
}

//! Generated code must compile cleanly wherever it is put.

#![no_implicit_prelude]
#![forbid(unused_qualifications, unused_results, unreachable_pub, trivial_casts, trivial_numeric_casts)]
#![forbid(single_use_lifetimes, unused_lifetimes, elided_lifetimes_in_paths, explicit_outlives_requirements)]
#![deny(warnings, unused, nonstandard_style, let_underscore_drop, clippy::pedantic)]
#![deny(clippy::unwrap_used, clippy::indexing_slicing, clippy::shadow_unrelated, clippy::nursery)]

use ::contract_core as renamed;
use ::std::option::Option as Maybe;
use ::std::string::String as Text;
use renamed::{Contract, Tools};

macro_rules! shadow {
    ($($name:ident)*) => { $(#[allow(dead_code, non_camel_case_types)] struct $name;)* };
}

shadow!(Result Option Some None Ok Err String Vec Box Default From Sized str bool usize std core contract_core);

#[allow(unused_macros)]
macro_rules! concat {
    () => {};
}

struct Facts<'a> {
    ids: &'a [u8],
    text: renamed::Source,
}

/// Two lines,
/// to be joined.
#[derive(Contract)]
#[contract(crate = renamed, partial, context(Facts<'_>), order(path, value))]
#[contract(rule(value > 0 && r#type != 9, "{value} and {type}"))]
struct Names {
    #[contract(quote_from(ctx.text), pattern("^a"), length(max = 3))]
    path: Text,
    #[contract(exists_in(ctx.ids), range(min = 0, max = 200), custom(fine))]
    value: u8,
    r#type: u8,
    #[contract(required_if(r#type = 2))]
    ctx: Maybe<u8>,
    #[serde(flatten)]
    rest: Guard<u8>,
}

const fn fine<T>(_: &T, facts: &Facts<'_>) -> ::std::result::Result<(), u8> {
    if facts.ids.is_empty() { ::std::result::Result::Err(0) } else { ::std::result::Result::Ok(()) }
}

#[derive(Contract)]
#[contract(crate = renamed, partial)]
struct Guard<T> {
    #[serde(default)]
    held: Maybe<T>,
}

impl<T> ::std::ops::Drop for Guard<T> {
    fn drop(&mut self) {}
}

macro_rules! bounded {
    ($name:ident, $field:ident: $ty:ty, $max:expr) => {
        #[derive(Contract)]
        #[contract(crate = renamed, rule($field != 3, "not three"))]
        struct $name {
            #[contract(range(max = $max))]
            $field: $ty,
        }
    };
}

bounded!(Made, count: u64, 5_000_000_000);

#[derive(Contract)]
#[contract(crate = renamed, partial)]
struct Aged {
    #[deprecated]
    old: Maybe<Shapes>,
}

#[derive(Contract)]
#[contract(crate = renamed)]
#[allow(dead_code)]
enum Shapes {
    #[deprecated]
    None,
    Some(Id),
    Ok(u8, Unit),
    Err {
        r#fn: Flag,
    },
    #[serde(untagged)]
    Other(Made),
}

#[derive(Contract)]
#[contract(crate = renamed)]
struct Id(u8);

#[derive(Contract)]
#[contract(crate = renamed)]
struct Unit;

#[derive(Contract)]
#[contract(crate = renamed)]
enum Flag {
    On,
}

#[derive(Tools)]
#[contract(crate = renamed, context(Facts<'_>))]
enum Action {
    Names(Names),
    Made(Made),
}

#[::std::prelude::v1::test]
fn hostile_surroundings_change_nothing() {
    let facts = Facts { ids: &[1], text: renamed::Source::new("a") };
    let call = renamed::Call::new("1", "Names", r#"{"path": "a", "value": 1, "type": 2, "ctx": 3, "held": 4}"#);
    ::std::assert!(Action::check_call_with(call, "stop", &facts).is_ok_and(|called| match called.tool {
        Action::Names(names) => names.rest.held == Maybe::Some(4),
        Action::Made(made) => made.count == 0,
    }));
    ::std::assert!(Aged::check(r#"{"old": {"count": 3}}"#, "stop").is_err());
}

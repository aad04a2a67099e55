//! `min_ok(n)`: at least so many of a collection's `Result`s are `Ok`.

use std::collections::{BTreeMap, HashMap};

use schemars::Schema;

use super::unique::List;
use super::{Length, Number, Rule, count};
use crate::decode::cursor::Cursor;
use crate::decode::reader::{Ruled, Rules};
use crate::report::{Code, Rejection};
use crate::schema::Edit;

#[diagnostic::on_unimplemented(
    message = "`min_ok` does not fit `{Self}`",
    label = "not a list or map of `Result<T, Rejection>`"
)]
pub trait Results: Length {
    fn count_ok(&self) -> usize;
}

#[diagnostic::do_not_recommend]
impl<T: 'static, L: List<Item = Result<T, Rejection>> + Length> Results for L {
    fn count_ok(&self) -> usize {
        self.items().filter(|item| item.is_ok()).count()
    }
}

macro_rules! map {
    ([$($param:tt)*] $ty:ty) => {
        impl<K, T, $($param)*> Results for $ty {
            fn count_ok(&self) -> usize {
                self.values().filter(|value| value.is_ok()).count()
            }
        }
    };
}

map!([] BTreeMap<K, Result<T, Rejection>>);
map!([S] HashMap<K, Result<T, Rejection>, S>);
#[cfg(feature = "indexmap")]
map!([S] indexmap::IndexMap<K, Result<T, Rejection>, S>);

pub struct MinOk(usize);

impl<T, R, const OPTIONS: u8> Rules<T, R, OPTIONS> {
    #[inline]
    pub fn min_ok(self, min: impl Into<Number>) -> Rules<T, Ruled<R, MinOk>, OPTIONS>
    where
        T: Results,
    {
        self.with(MinOk(count(min)))
    }
}

impl<T: Results> Rule<T> for MinOk {
    fn check(&self, value: &T, cursor: &mut Cursor<'_>, at: usize) {
        let (min, all) = (self.0, value.length());
        let passed = value.count_ok();
        if passed < min {
            cursor.fault(at, Code::Length, |_| {
                format!("expected at least {min} without a fault, found {passed} of {all}")
            });
            // The model must learn what to mend, and an invented quote must not be repaired as a slip.
            cursor.release_faults_since(at);
        }
    }

    fn describe(&self, schema: &mut Schema) {
        if self.0 > 0 {
            schema.tighten(T::UNIT.measure.keywords[0], self.0.into());
        }
    }
}

//! `sum` and `product`. The terms pass through a running total, which ends them before one that does not fit.

use std::ops::{Add, Mul};

use super::{Arithmetic, Fits, Op, Operand};

/// What `sum` or `product` is called on.
pub struct Terms<I>(I);

/// A method that takes `self` wins over one that takes `&self`.
pub trait AnyIterator: Iterator + Sized {
    #[inline]
    fn __terms(self) -> Terms<Self> {
        Terms(self)
    }
}

impl<I: Iterator> AnyIterator for I {}

pub trait NoIterator {
    #[inline]
    fn __terms(&self) -> Terms<&Self> {
        Terms(self)
    }
}

impl<T: ?Sized> NoIterator for T {}

/// An operand, or an `Option` or a `Result` of one.
pub trait Term {
    type Value: Copy;

    fn term(&self) -> Option<Self::Value>;
}

impl<T: Operand<Value: Copy>> Term for T {
    type Value = T::Value;

    fn term(&self) -> Option<T::Value> {
        Some(*self.value())
    }
}

impl<T: Term> Term for Option<T> {
    type Value = T::Value;

    fn term(&self) -> Option<T::Value> {
        self.as_ref()?.term()
    }
}

impl<T: Term, E> Term for Result<T, E> {
    type Value = T::Value;

    fn term(&self) -> Option<T::Value> {
        self.as_ref().ok()?.term()
    }
}

impl<V: Copy + Fits<V> + Add<Output = V>, I: Iterator<Item: Term<Value = V>>> Terms<I> {
    pub fn of_sum(self, arithmetic: &Arithmetic) -> impl Iterator<Item = I::Item> {
        self.while_fitting(Op::Add, V::add, arithmetic)
    }

    pub fn of_product(self, arithmetic: &Arithmetic) -> impl Iterator<Item = I::Item>
    where
        V: Mul<Output = V>,
    {
        self.while_fitting(Op::Mul, V::mul, arithmetic)
    }

    fn while_fitting(self, op: Op, apply: fn(V, V) -> V, arithmetic: &Arithmetic) -> impl Iterator<Item = I::Item> {
        let mut total: Option<V> = None;
        self.0.take_while(move |item| {
            let Some(term) = item.term() else { return true };
            let fits = arithmetic.require(total.is_none_or(|total| total.fits(op, &term, arithmetic)));
            if fits {
                total = Some(total.map_or(term, |total| apply(total, term)));
            }
            fits
        })
    }
}

pub trait UnguardedTerms<I> {
    fn of_sum(self, _: &Arithmetic) -> I;
    fn of_product(self, _: &Arithmetic) -> I;
}

impl<I> UnguardedTerms<I> for Terms<I> {
    fn of_sum(self, _: &Arithmetic) -> I {
        self.0
    }

    fn of_product(self, _: &Arithmetic) -> I {
        self.0
    }
}

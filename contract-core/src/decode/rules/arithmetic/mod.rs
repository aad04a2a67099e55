//! Arithmetic in a `rule(...)`, which neither wraps nor panics.
//!
//! The derive turns `a + b` into `Operands(&a, &b).guard(Op::Add, arithmetic).run(|| a + b)`. The
//! user's own operator still gives the value and its type, so inference works as in plain Rust. An
//! inherent method wins over a trait's, so a type that is not an [`Operand`] gets no guard.
//!
//! An operation may stand in a closure, which it cannot leave early. So a failure is noted in
//! [`Arithmetic`], a zero stands in for the result, and the rule is broken whatever it then says.

#[cfg(feature = "chrono")]
mod chrono;
#[cfg(feature = "rust_decimal")]
mod decimal;
#[cfg(feature = "jiff")]
mod jiff;
mod primitive;
mod terms;
#[cfg(feature = "time")]
mod time;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use primitive::Integer;
pub use terms::{AnyIterator, NoIterator, UnguardedTerms};

/// The state of one evaluation of a rule. It is atomic so that the rule's closures stay `Send`.
#[derive(Default)]
pub struct Arithmetic {
    failed: AtomicBool,
    /// Set once a decimal quotient has been rounded.
    #[cfg(feature = "rust_decimal")]
    inexact: AtomicBool,
}

impl Arithmetic {
    #[inline]
    pub fn has_failed(&self) -> bool {
        self.failed.load(Relaxed)
    }

    #[inline]
    fn require(&self, fits: bool) -> bool {
        if !fits {
            self.failed.store(true, Relaxed);
        }
        fits
    }

    #[inline]
    fn or_zero<T: Default>(&self, result: Option<T>) -> T {
        self.require(result.is_some());
        result.unwrap_or_default()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    /// Of the left operand.
    Neg,
    /// Of the left operand, to the type of the right.
    Cast,
}

/// A type whose arithmetic is guarded, or a reference to one.
pub trait Operand {
    type Value;

    fn value(&self) -> &Self::Value;
}

impl<T: Operand> Operand for &T {
    type Value = T::Value;

    #[inline]
    fn value(&self) -> &T::Value {
        T::value(self)
    }
}

macro_rules! operands {
    ($($ty:ty),*) => {$(
        impl super::Operand for $ty {
            type Value = Self;

            #[inline]
            fn value(&self) -> &Self {
                self
            }
        }
    )*};
}
use operands;

pub trait Fits<R> {
    /// Whether the operator would give the true result.
    fn fits(&self, op: Op, right: &R, arithmetic: &Arithmetic) -> bool;
}

/// Implements [`Fits`] from each operator's checked form. An operator that is not listed cannot fail.
macro_rules! checked_forms {
    ($($left:ty, $right:ty: |$l:ident, $r:ident| $($op:ident => $fits:expr),+;)*) => {$(
        impl super::Fits<$right> for $left {
            fn fits(&self, op: super::Op, &$r: &$right, _: &super::Arithmetic) -> bool {
                let &$l = self;
                match op {
                    $(super::Op::$op => $fits,)+
                    _ => true,
                }
            }
        }
    )*};
}
use checked_forms;

pub struct Operands<'o, L, R>(pub &'o L, pub &'o R);

impl<L: Operand<Value: Fits<R::Value>>, R: Operand> Operands<'_, L, R> {
    #[inline]
    pub fn guard(self, op: Op, arithmetic: &Arithmetic) -> Guard {
        Guard(arithmetic.require(self.0.value().fits(op, self.1.value(), arithmetic)))
    }
}

pub trait UnguardedOperands: Sized {
    #[inline]
    fn guard(self, _: Op, _: &Arithmetic) -> NoGuard {
        NoGuard
    }
}

impl<L, R> UnguardedOperands for Operands<'_, L, R> {}

/// Whether an operation may run.
pub struct Guard(bool);

impl Guard {
    #[inline]
    pub fn run<T: Default>(self, operation: impl FnOnce() -> T) -> T {
        if self.0 { operation() } else { T::default() }
    }
}

pub struct NoGuard;

impl NoGuard {
    #[inline]
    pub fn run<T>(self, operation: impl FnOnce() -> T) -> T {
        operation()
    }
}

/// What `abs` or `pow` is called on.
pub struct Receiver<'r, T: ?Sized>(pub &'r T);

impl<T: Operand<Value: Integer>> Receiver<'_, T> {
    #[inline]
    pub fn guarded(self, arithmetic: &Arithmetic) -> GuardedInteger<'_, T::Value> {
        GuardedInteger(*self.0.value(), arithmetic)
    }
}

pub trait UnguardedReceiver<'r, T: ?Sized> {
    fn guarded(self, _: &Arithmetic) -> &'r T;
}

impl<'r, T: ?Sized> UnguardedReceiver<'r, T> for Receiver<'r, T> {
    #[inline]
    fn guarded(self, _: &Arithmetic) -> &'r T {
        self.0
    }
}

pub struct GuardedInteger<'a, T>(T, &'a Arithmetic);

impl<T: Integer> GuardedInteger<'_, T> {
    pub fn abs(self) -> T {
        self.1.or_zero(self.0.exact_abs())
    }

    pub fn pow(self, exponent: u32) -> T {
        self.1.or_zero(self.0.exact_pow(exponent))
    }
}

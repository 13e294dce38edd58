//! Arithmetic with plain numbers. The generator gives the operators with a `Scalar`, and these lead to them.

use std::ops::*;

use crate::Tensor;
use crate::c10::Scalar;

/// `f32` or `f64`. With an impl for each, a literal's type would stay open until too late for `(&x * 0.5).sum()`.
pub trait Float: Into<Scalar> {}

impl Float for f32 {}
impl Float for f64 {}

/// One operator for a pair of types, as an expression over `$a` and `$b`.
macro_rules! lead {
    ([$($generics:tt)*] $op:ident $method:ident, $a:ident: $left:ty, $b:ident: $right:ty => $lent_a:expr, $lent_b:expr) => {
        impl<$($generics)*> $op<$right> for $left {
            type Output = Tensor;

            #[inline]
            #[track_caller]
            fn $method(self, $b: $right) -> Tensor {
                let $a = self;
                $op::$method($lent_a, $lent_b)
            }
        }
    };
}

macro_rules! with_numbers {
    ($op:ident $method:ident: $($generics:tt $right:ty, $left:ty;)*) => {$(
        lead!($generics $op $method, a: &Tensor, b: $right => a, &Into::<Scalar>::into(b));
        lead!($generics $op $method, a: Tensor, b: $right => &a, &Into::<Scalar>::into(b));
        lead!([] $op $method, a: $left, b: &Tensor => &Scalar::from(a), b);
        lead!([] $op $method, a: $left, b: Tensor => &Scalar::from(a), &b);
    )*};
}

macro_rules! assigning {
    ($op:ident $method:ident: $([$($generics:tt)*] $number:ty;)*) => {$(
        impl<$($generics)*> $op<$number> for Tensor {
            #[inline]
            #[track_caller]
            fn $method(&mut self, number: $number) {
                $op::$method(self, &Into::<Scalar>::into(number));
            }
        }
    )*};
}

macro_rules! arithmetic {
    ($($op:ident $method:ident $($assign:ident $assign_method:ident)?,)*) => {$(
        with_numbers!($op $method: [] i64, i64; [F: Float] F, f64;);
        $(assigning!($assign $assign_method: [] i64; [F: Float] F;);)?
    )*};
}

arithmetic! {
    Add add AddAssign add_assign,
    Sub sub SubAssign sub_assign,
    Mul mul MulAssign mul_assign,
    Div div DivAssign div_assign,
    Rem rem,
}

with_numbers!(BitAnd bitand: [] i64, i64; [] bool, bool;);
with_numbers!(BitOr bitor: [] i64, i64; [] bool, bool;);
with_numbers!(BitXor bitxor: [] i64, i64; [] bool, bool;);

//! Arithmetic with plain numbers and with tensors by value, so that expressions chain: `(&a + &b) * 2.0`.
//!
//! The generator gives the operators between references, and these lead to them.

use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use crate::Tensor;
use crate::c10::Scalar;

/// One operator for a pair of types, as an expression over `$a` and `$b`.
macro_rules! lead {
    ($op:ident $method:ident, $a:ident: $left:ty, $b:ident: $right:ty => $lent_a:expr, $lent_b:expr) => {
        impl $op<$right> for $left {
            type Output = Tensor;

            #[inline]
            fn $method(self, $b: $right) -> Tensor {
                let $a = self;
                $op::$method($lent_a, $lent_b)
            }
        }
    };
}

/// A second integer or float type would leave a literal's type open until too late for `(&x * 2).sum()`.
macro_rules! with_numbers {
    ($op:ident $method:ident $assign:ident $assign_method:ident: $($number:ty)*) => {$(
        lead!($op $method, a: &Tensor, b: $number => a, &Scalar::from(b));
        lead!($op $method, a: Tensor, b: $number => &a, &Scalar::from(b));
        lead!($op $method, a: $number, b: &Tensor => &Scalar::from(a), b);
        lead!($op $method, a: $number, b: Tensor => &Scalar::from(a), &b);

        impl $assign<$number> for Tensor {
            #[inline]
            fn $assign_method(&mut self, number: $number) {
                $assign::$assign_method(self, &Scalar::from(number));
            }
        }
    )*};
}

macro_rules! arithmetic {
    ($($op:ident $method:ident $assign:ident $assign_method:ident,)*) => {$(
        lead!($op $method, a: Tensor, b: Tensor => &a, &b);
        lead!($op $method, a: Tensor, b: &Tensor => &a, b);
        lead!($op $method, a: &Tensor, b: Tensor => a, &b);
        with_numbers!($op $method $assign $assign_method: i64 f64);

        impl $assign for Tensor {
            #[inline]
            fn $assign_method(&mut self, other: Tensor) {
                $assign::$assign_method(self, &other);
            }
        }
    )*};
}

arithmetic! {
    Add add AddAssign add_assign,
    Sub sub SubAssign sub_assign,
    Mul mul MulAssign mul_assign,
    Div div DivAssign div_assign,
}

impl Neg for Tensor {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        -&self
    }
}

//! C's arithmetic types that Rust lacks.

use std::fmt;

use crate::{AnyBits, Plain};

/// C's `long double` on x86-64: an 80-bit float in 16 bytes. It converts to and from `f64`.
#[repr(C, align(16))]
#[derive(Clone, Copy, Default)]
pub struct LongDouble {
    significand: u64,
    sign_exponent: u16,
    unused: [u16; 3],
}

const BIAS: i32 = 16383;
const NOT_FINITE: u16 = 0x7fff;
const INTEGER_BIT: u64 = 1 << 63;

impl LongDouble {
    /// The value with these 80 bits.
    pub const fn from_bits(bits: u128) -> Self {
        Self { significand: bits as u64, sign_exponent: (bits >> 64) as u16, unused: [0; 3] }
    }

    /// The 80 bits of the value.
    pub const fn to_bits(self) -> u128 {
        (self.sign_exponent as u128) << 64 | self.significand as u128
    }

    /// The nearest `f64`, ties to even, as a C cast gives it.
    pub fn to_f64(self) -> f64 {
        let magnitude = match self.sign_exponent & NOT_FINITE {
            NOT_FINITE if self.significand << 1 == 0 => f64::INFINITY,
            NOT_FINITE => f64::NAN,
            exponent => round(self.significand, i32::from(exponent) - BIAS),
        };
        if self.sign_exponent >> 15 == 1 { -magnitude } else { magnitude }
    }
}

/// `significand * 2^(exponent - 63)`, rounded once even where the result is subnormal.
fn round(significand: u64, exponent: i32) -> f64 {
    let zeros = significand.leading_zeros();
    let exponent = exponent - zeros as i32;
    if significand == 0 || exponent < -1076 {
        return 0.0;
    }
    if exponent > 1023 {
        return f64::INFINITY;
    }
    let dropped = 11 + (-1022 - exponent).max(0);
    let normal = u128::from(significand << zeros);
    let to_even = (1 << (dropped - 1)) - 1 + (normal >> dropped & 1);
    // The integer bit, or a carry out of it, adds itself to the exponent field.
    f64::from_bits((((exponent + 1022).max(0) as u64) << 52) + ((normal + to_even) >> dropped) as u64)
}

impl From<f64> for LongDouble {
    fn from(value: f64) -> Self {
        let bits = value.to_bits();
        let fraction = bits << 12 >> 1;
        let (significand, exponent) = match (bits >> 52 & 0x7ff) as i32 {
            0 if fraction == 0 => (0, 0),
            0 => {
                (fraction << fraction.leading_zeros(), (BIAS - 1022 - fraction.leading_zeros() as i32) as u16)
            }
            0x7ff => (INTEGER_BIT | fraction, NOT_FINITE),
            exponent => (INTEGER_BIT | fraction, (exponent - 1023 + BIAS) as u16),
        };
        Self { significand, sign_exponent: ((bits >> 63) as u16) << 15 | exponent, unused: [0; 3] }
    }
}

impl fmt::Debug for LongDouble {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_f64().fmt(f)
    }
}

// SAFETY: this is the x86-64 layout.
unsafe impl Plain for LongDouble {}
// SAFETY: its fields are integers, and fill it.
unsafe impl AnyBits for LongDouble {}

/// C's `_Complex` and C++'s `std::complex`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Complex<T> {
    /// The real part.
    pub re: T,
    /// The imaginary part.
    pub im: T,
}

// SAFETY: C lays a complex number out as an array of two.
unsafe impl<T: Plain> Plain for Complex<T> {
    const FIELDS: &'static [(&'static str, usize)] = &[("re", 0), ("im", size_of::<T>())];
}
// SAFETY: as above.
unsafe impl<T: AnyBits> AnyBits for Complex<T> {
    const PADDING: &'static [crate::Padding] = <[T; 2]>::PADDING;
}

/// What a `va_list` parameter points at. Rust can pass one on, but not make one.
#[repr(C)]
#[derive(Debug)]
pub struct VaList {
    opaque: crate::glue::Incomplete,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_double_survives_the_round_trip() {
        for value in [0.0, -0.0, 1.5, -3.25e300, f64::MIN_POSITIVE, 5e-324, 1e-310, f64::MAX, f64::INFINITY] {
            assert_eq!(LongDouble::from(value).to_f64().to_bits(), value.to_bits());
        }
        assert!(LongDouble::from(f64::NAN).to_f64().is_nan());
    }

    #[test]
    fn extra_precision_rounds_to_even() {
        let one = LongDouble::from(1.0).to_bits();
        assert_eq!(one, 0x3fff_8000_0000_0000_0000);
        assert_eq!(LongDouble::from_bits(one + 0x400).to_f64(), 1.0);
        assert_eq!(LongDouble::from_bits(one + 0x401).to_f64(), 1.0 + f64::EPSILON);
        assert_eq!(LongDouble::from_bits(one + 0xc00).to_f64(), 1.0 + 2.0 * f64::EPSILON);
        assert_eq!(LongDouble::from_bits(0x7ffe_8000_0000_0000_0000).to_f64(), f64::INFINITY);
    }
}

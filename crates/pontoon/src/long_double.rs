//! C's `long double`.

use std::fmt;

use crate::{AnyBits, Plain};

/// C's `long double`, in 16 bytes: a float of 80 bits on x86-64, and of 128 on aarch64. It converts to and from `f64`.
#[repr(C, align(16))]
#[derive(Clone, Copy, Default)]
pub struct LongDouble {
    bits: u128,
}

impl LongDouble {
    /// The value with these 80 or 128 bits.
    pub const fn from_bits(bits: u128) -> Self {
        Self { bits: bits & NATIVE.mask() }
    }

    /// The 80 or 128 bits of the value.
    pub const fn to_bits(self) -> u128 {
        self.bits & NATIVE.mask()
    }

    /// The nearest `f64`, ties to even, as a C cast gives it.
    pub fn to_f64(self) -> f64 {
        NATIVE.narrow(self.to_bits())
    }
}

impl From<f64> for LongDouble {
    fn from(value: f64) -> Self {
        Self { bits: NATIVE.widen(value) }
    }
}

impl fmt::Debug for LongDouble {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_f64().fmt(f)
    }
}

// SAFETY: it has the size and the alignment of C's on both targets.
unsafe impl Plain for LongDouble {}
// SAFETY: its field is an integer, and fills it.
unsafe impl AnyBits for LongDouble {}

/// A sign, then 15 bits of exponent, then the significand.
#[derive(Clone, Copy)]
struct Format {
    fraction_bits: u32,
    /// Whether the bit before the point is stored too.
    has_integer_bit: bool,
}

const X87: Format = Format { fraction_bits: 63, has_integer_bit: true };
const QUADRUPLE: Format = Format { fraction_bits: 112, has_integer_bit: false };
const NATIVE: Format = if cfg!(target_arch = "aarch64") { QUADRUPLE } else { X87 };

const BIAS: i32 = 16383;
const NOT_FINITE: i32 = 0x7fff;

impl Format {
    const fn stored_bits(self) -> u32 {
        self.fraction_bits + self.has_integer_bit as u32
    }

    const fn mask(self) -> u128 {
        u128::MAX >> (112 - self.stored_bits())
    }

    fn narrow(self, bits: u128) -> f64 {
        let (head, stored) = ((bits >> self.stored_bits()) as i32, bits & ((1 << self.stored_bits()) - 1));
        let implied = u128::from(!self.has_integer_bit && head & NOT_FINITE != 0) << self.fraction_bits;
        let significand = (implied | stored) << (126 - self.fraction_bits);
        let magnitude = match head & NOT_FINITE {
            NOT_FINITE if significand << 2 == 0 => f64::INFINITY,
            NOT_FINITE => f64::NAN,
            exponent => round(significand, exponent - BIAS),
        };
        if head >> 15 == 1 { -magnitude } else { magnitude }
    }

    fn widen(self, value: f64) -> u128 {
        let bits = value.to_bits();
        let fraction = bits << 12 >> 1;
        // The highest bit of the significand is the one before the point.
        let (significand, exponent) = match (bits >> 52 & 0x7ff) as i32 {
            0 if fraction == 0 => (0, 0),
            0 => (fraction << fraction.leading_zeros(), BIAS - 1022 - fraction.leading_zeros() as i32),
            0x7ff => (1 << 63 | fraction, NOT_FINITE),
            exponent => (1 << 63 | fraction, exponent - 1023 + BIAS),
        };
        let stored = u128::from(significand) << (self.fraction_bits - 63) & ((1 << self.stored_bits()) - 1);
        (u128::from(bits >> 63) << 15 | exponent as u128) << self.stored_bits() | stored
    }
}

/// `significand * 2^(exponent - 126)`, rounded once even where the result is subnormal. The highest bit is clear.
fn round(significand: u128, exponent: i32) -> f64 {
    let zeros = significand.leading_zeros() - 1;
    let exponent = exponent - zeros as i32;
    if significand == 0 || exponent < -1075 {
        return 0.0;
    }
    if exponent > 1023 {
        return f64::INFINITY;
    }
    let (normal, dropped) = (significand << zeros, 74 + (-1022 - exponent).max(0));
    let to_even = (1 << (dropped - 1)) - 1 + (normal >> dropped & 1);
    // The integer bit, or a carry out of it, adds itself to the exponent field.
    f64::from_bits((((exponent + 1022).max(0) as u64) << 52) + ((normal + to_even) >> dropped) as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_double_survives_the_round_trip() {
        for format in [X87, QUADRUPLE] {
            for value in
                [0.0, -0.0, 1.5, -3.25e300, f64::MIN_POSITIVE, 5e-324, 1e-310, f64::MAX, f64::INFINITY]
            {
                assert_eq!(format.narrow(format.widen(value)).to_bits(), value.to_bits());
            }
            assert!(format.narrow(format.widen(f64::NAN)).is_nan());
        }
    }

    #[test]
    fn extra_precision_rounds_to_even() {
        assert_eq!((X87.widen(1.0), QUADRUPLE.widen(-1.5)), (0x3_fff8 << 60, 0xb_fff8 << 108));
        for format in [X87, QUADRUPLE] {
            let (one, half) = (format.widen(1.0), 1 << (format.fraction_bits - 53));
            assert_eq!(format.narrow(one + half), 1.0);
            assert_eq!(format.narrow(one + half + 1), 1.0 + f64::EPSILON);
            assert_eq!(format.narrow(one + 3 * half), 1.0 + 2.0 * f64::EPSILON);
            let twice = 1 << format.stored_bits();
            assert_eq!(format.narrow(format.widen(f64::MAX) + twice), f64::INFINITY);
            let half_of_least = format.widen(5e-324) - twice;
            assert_eq!((format.narrow(half_of_least), format.narrow(half_of_least + 1)), (0.0, 5e-324));
        }
    }
}

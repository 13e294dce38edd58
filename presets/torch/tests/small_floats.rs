//! Every value of c10's other small floats survives a trip through `f32`.

use pontoon_torch::c10;

/// Each type is given with its bits for 1.0 and its number of NaNs, which follow from its format.
macro_rules! round_trips {
    ($($test:ident: $float:ident, $bits:ty, one $one:literal, nans $nans:literal;)*) => {$(
        #[test]
        fn $test() {
            let decode = |bits| f32::from(c10::$float::new_bits(bits, c10::$float::from_bits()));
            let (nans, numbers): (Vec<_>, Vec<_>) = (0..=<$bits>::MAX).partition(|&bits| decode(bits).is_nan());
            assert_eq!((decode($one), nans.len()), (1.0, $nans));
            for bits in numbers {
                assert_eq!(c10::$float::from(decode(bits)).x(), bits);
            }
            assert!(f32::from(c10::$float::from(f32::NAN)).is_nan());
            assert_eq!(size_of::<c10::$float>(), size_of::<$bits>());
        }
    )*};
}

round_trips! {
    half: Half, u16, one 0x3c00, nans 2046;
    bfloat16: BFloat16, u16, one 0x3f80, nans 254;
    float8_e4m3fn: Float8_e4m3fn, u8, one 0x38, nans 2;
    float8_e4m3fnuz: Float8_e4m3fnuz, u8, one 0x40, nans 1;
    float8_e5m2fnuz: Float8_e5m2fnuz, u8, one 0x40, nans 1;
    float8_e8m0fnu: Float8_e8m0fnu, u8, one 0x7f, nans 1;
}

#[test]
fn arithmetic_and_printing_are_c10s() {
    let (half, quarter) = (c10::Half::from(0.5), c10::Half::from(0.25));
    assert_eq!((-(half + quarter) * half).to_string(), "-0.375");
}

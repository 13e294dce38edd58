//! Properties of byte sizes as text, over random input.

use pontoon::memory::{format_bytes, parse_bytes, parse_bytes_with_base};
use proptest::prelude::*;

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_a_size_or_an_error(text in "[-0-9. ]{0,45}[kKmgtTiIbB%é ]{0,3}|\\PC*", base: usize) {
        match parse_bytes_with_base(&text, base) {
            Ok(size) => prop_assert!(isize::try_from(size).is_ok()),
            Err(error) => prop_assert!(error.to_string().contains(&format!("{text:?}")), "{error}"),
        }
    }

    #[test]
    fn a_decimal_is_scaled_exactly(whole in 0..1u128 << 22, thousandths in 0..1000u128, unit in 0..4usize) {
        let text = format!("{whole}.{thousandths:03} {}", ["k", "MB", "GiB", "t"][unit]);
        let expected = ((whole * 1000 + thousandths) << (10 * (unit + 1))) / 1000;
        prop_assert_eq!(parse_bytes(&text).unwrap() as u128, expected);
    }

    #[test]
    fn a_written_size_reads_back_within_a_hundredth(size in 0..=isize::MAX as usize, shift in 0..63u32) {
        let size = size >> shift;
        let read = parse_bytes(&format_bytes(size)).unwrap();
        prop_assert!(read <= size && size - read <= size / 100);
    }
}

//! `Float8_e5m2` against a table made by running the C++ type.

use pontoon_torch::c10::Float8_e5m2;

struct Row {
    bits: u8,
    float_bits: u32,
    is_nan: bool,
    is_infinite: bool,
    /// How many of the 2^32 floats round to these bits.
    inputs: u64,
}

fn table() -> Vec<Row> {
    let row = |line: &str| {
        let cells: Vec<&str> = line.split('\t').collect();
        Row {
            bits: u8::from_str_radix(&cells[0][2..], 16).unwrap(),
            float_bits: u32::from_str_radix(&cells[1][2..], 16).unwrap(),
            is_nan: cells[2] == "1",
            is_infinite: cells[3] == "1",
            inputs: cells[4].parse().unwrap(),
        }
    };
    let rows: Vec<Row> = include_str!("fixtures/float8-e5m2.tsv").lines().skip(1).map(row).collect();
    assert!(rows.iter().map(|row| row.bits).eq(0..=255));
    rows
}

#[test]
fn every_value_decodes_as_in_cpp() {
    for Row { bits, float_bits, is_nan, is_infinite, .. } in table() {
        let value = Float8_e5m2::new_bits(bits, Float8_e5m2::from_bits());
        let decoded = (value.x(), f32::from(value).to_bits(), value.isnan(), value.isinf());
        assert_eq!(decoded, (bits, float_bits, is_nan, is_infinite));
        if !is_nan {
            assert_eq!(Float8_e5m2::from(f32::from_bits(float_bits)).x(), bits);
        }
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "it makes 2^32 calls; run it with --release")]
fn every_float_rounds_as_in_cpp() {
    let count = |floats: std::ops::RangeInclusive<u32>| {
        let mut inputs = [0u64; 256];
        floats.for_each(|bits| inputs[usize::from(Float8_e5m2::from(f32::from_bits(bits)).x())] += 1);
        inputs
    };
    let negative = std::thread::spawn(move || count(1 << 31..=u32::MAX));
    let (positive, negative) = (count(0..=u32::MAX >> 1), negative.join().unwrap());
    for Row { bits, inputs, .. } in table() {
        assert_eq!(positive[usize::from(bits)] + negative[usize::from(bits)], inputs, "{bits:#04x}");
    }
}

//! A million floats to `Float8_e5m2` and back. `cpp/float8.cpp` has the same loop in C++.

use std::hint::black_box;

use pontoon_bench_harness::compare_with_library;
use pontoon_torch::c10::Float8_e5m2;

const LENGTH: usize = 1_000_000;

#[inline(never)]
fn round_trip(from: &[f32], to: &mut [f32]) {
    for (from, to) in from.iter().zip(to) {
        *to = Float8_e5m2::from(*from).into();
    }
}

fn main() {
    let floats: Vec<f32> = (0..LENGTH).map(|at| at as f32 / 16.0 - 30_000.0).collect();
    let mut rounded = vec![0.0; LENGTH];
    let mut once = |at: usize| {
        round_trip(&floats, &mut rounded);
        black_box(&rounded)[at * 7919 % LENGTH] as i64
    };
    // SAFETY: `cpp/float8.cpp` defines the function.
    unsafe { compare_with_library("float8_lto", |count| (0..count as usize).map(&mut once).sum()) };
}

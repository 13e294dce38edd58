//! Checked access to a pixel, beside the `opencv` crate's in `benches/peers/opencv`.

use std::hint::black_box;

use pontoon_bench_harness::compare_with_library;
use pontoon_opencv::{CV_8UC1, Mat};

fn opencv_pixel(count: i64) -> i64 {
    let image = Mat::filled_rows(64, 64, CV_8UC1, 3.0).unwrap();
    (0..count as i32).map(|at| i64::from(black_box(&*image).at::<u8>(at >> 6 & 63, at & 63).unwrap())).sum()
}

fn main() {
    // SAFETY: `benches/peers/opencv/src/lib.rs` defines the row's function.
    unsafe { compare_with_library("opencv_pixel", opencv_pixel) }
}

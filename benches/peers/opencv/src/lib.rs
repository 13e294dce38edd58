//! The baseline of `benches/images/src/bin/pixels.rs`.

use std::hint::black_box;

use opencv::core::{CV_8UC1, Mat, MatTraitConst, Scalar};

#[unsafe(no_mangle)]
extern "C" fn opencv_pixel(count: i64) -> i64 {
    let image = Mat::new_rows_cols_with_default(64, 64, CV_8UC1, Scalar::all(3.0)).unwrap();
    (0..count as i32)
        .map(|at| i64::from(*black_box(&image).at_2d::<u8>(at >> 6 & 63, at & 63).unwrap()))
        .sum()
}

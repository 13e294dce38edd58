//! How `pontoon audit` makes matrices, and reads them afterwards.

use pontoon_opencv::pontoon::Owned;
use pontoon_opencv::{CV_8U, CV_8UC3, CV_32F, CV_32FC2, CV_32S, CV_64F, Mat, Result, cv};

fn random(rows: u8, cols: u8, kind: i32, most: f64) -> Result<Owned<Mat>> {
    let mut mat = Mat::new_rows(rows.min(40).into(), cols.min(40).into(), kind)?;
    if !mat.empty() {
        cv::randu(&mut mat, cv::Scalar::all(0.0), cv::Scalar::all(most))?;
    }
    Ok(mat)
}

pub fn empty() -> Owned<Mat> {
    Mat::new()
}

pub fn gray(side: u8) -> Result<Owned<Mat>> {
    random(side.saturating_mul(8), side.saturating_mul(8), CV_8U, 256.0)
}

pub fn color(side: u8) -> Result<Owned<Mat>> {
    random(side.saturating_mul(8), side.saturating_mul(8), CV_8UC3, 256.0)
}

pub fn floats(rows: u8, cols: u8) -> Result<Owned<Mat>> {
    random(rows, cols, CV_32F, 4.0)
}

pub fn doubles(rows: u8, cols: u8) -> Result<Owned<Mat>> {
    random(rows, cols, CV_64F, 4.0)
}

pub fn integers(rows: u8, cols: u8) -> Result<Owned<Mat>> {
    random(rows, cols, CV_32S, 4.0)
}

pub fn points(count: u8) -> Result<Owned<Mat>> {
    random(count.saturating_mul(2), 1, CV_32FC2, 20.0)
}

pub fn any(rows: u8, cols: u8, depth: u8, channels: u8) -> Result<Owned<Mat>> {
    random(rows, cols, i32::from(depth % 7) + 8 * i32::from(channels % 4), 100.0)
}

pub fn read(mat: &Mat) -> Result<()> {
    mat.clone().map(drop)
}

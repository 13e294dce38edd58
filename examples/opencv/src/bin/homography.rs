//! Draws a scene, looks at it from another side, and finds that side again from the two views alone.
#![forbid(unsafe_code)]

use pontoon_opencv::cv::*;
use pontoon_opencv::pontoon::Owned;
use pontoon_opencv::{CV_8U, Result};

const CORNERS: [[f32; 2]; 4] = [[0.0, 0.0], [640.0, 0.0], [640.0, 480.0], [0.0, 480.0]];
const MOVED_CORNERS: [[f32; 2]; 4] = [[60.0, 30.0], [590.0, 70.0], [620.0, 440.0], [20.0, 400.0]];

fn scene() -> Result<Owned<Mat>> {
    let (mut image, mut random) = (Mat::filled((640, 480), CV_8U, 128.0)?, RNG::new_state(7)?);
    for _ in 0..400 {
        let place = (
            random.uniform(0, 640)?,
            random.uniform(0, 480)?,
            random.uniform(5, 60)?,
            random.uniform(5, 60)?,
        );
        rectangle_with(&mut image, place, random.uniform_double(0.0, 255.0)?).thickness(-1).call()?;
    }
    Ok(image)
}

fn features(image: &Mat) -> Result<(Vec<KeyPoint>, Owned<Mat>)> {
    let (mut keypoints, mut descriptors) = (Vec::new(), Mat::new());
    SIFT::create()?.detectAndCompute(image, noArray(), &mut keypoints, &mut descriptors)?;
    Ok((keypoints, descriptors))
}

/// The places that look alike in the two views.
fn matched(first: &Mat, second: &Mat) -> Result<(Vec<Point2f>, Vec<Point2f>)> {
    let ((from, described_from), (to, described_to)) = (features(first)?, features(second)?);
    let mut nearest: Vec<Vec<DMatch>> = Vec::new();
    BFMatcher::create()?.knnMatch_trainDescriptors(&described_from, &described_to, &mut nearest, 2)?;
    // A match counts if the next best is clearly worse.
    let clear = nearest.iter().filter(|two| two[0].distance < 0.75 * two[1].distance);
    Ok(clear.map(|two| (from[two[0].queryIdx as usize].pt, to[two[0].trainIdx as usize].pt)).unzip())
}

fn main() -> Result<()> {
    let (first, mut second) = (scene()?, Mat::new());
    warpPerspective(&first, &mut second, &getPerspectiveTransform(&CORNERS, &MOVED_CORNERS)?, first.size())?;

    let ((from, to), mut inliers) = (matched(&first, &second)?, Mat::new());
    let homography = findHomography_with(&from, &to).method(RANSAC).mask(&mut inliers).call()?;
    println!("matches: {}", from.len());
    println!("that fit the homography: {}", countNonZero(&inliers)?);

    let mut corners: Vec<[f32; 2]> = Vec::new();
    perspectiveTransform(&CORNERS, &mut corners, &homography)?;
    let error = norm_src2_with(&corners, &MOVED_CORNERS).normType(NORM_INF).call()?;
    println!("pixels by which a corner is off: {error:.2}");
    Ok(())
}

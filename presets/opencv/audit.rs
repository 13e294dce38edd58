//! How `pontoon audit` makes matrices, and uses them and the algorithms afterwards. It needs the feature `full`.

use pontoon_opencv::pontoon::Owned;
use pontoon_opencv::{CV_8U, CV_8UC3, CV_32F, CV_32FC2, CV_32FC3, CV_32S, CV_64F, Mat, Result, cv};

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

// An algorithm takes most settings on trust, so a bad one shows only when it runs.

/// Blocks of random brightness, which have corners and edges.
fn scene(kind: i32) -> Result<Owned<Mat>> {
    let mut scene = Mat::new();
    let blocks = random(8, 8, kind, 256.0)?;
    cv::resize_with(&blocks, &mut scene, (72, 72)).interpolation(cv::INTER_NEAREST).call()?;
    Ok(scene)
}

pub fn describe(detector: &cv::Feature2D) -> Result<()> {
    let (image, mut points) = (scene(CV_8U)?, Vec::new());
    detector.detect(&image, &mut points)?;
    detector.compute(&image, &mut points, &mut Mat::new())
}

pub fn pair_up(matcher: &cv::DescriptorMatcher, is_binary: bool) -> Result<()> {
    let descriptors = random(6, 32, if is_binary { CV_8U } else { CV_32F }, 256.0)?;
    matcher.knnMatch_trainDescriptors(&descriptors, &descriptors, &mut Vec::new(), 2)
}

pub fn find_depth(matcher: &cv::StereoMatcher) -> Result<()> {
    matcher.compute(&scene(CV_8U)?, &scene(CV_8U)?, &mut Mat::new())
}

pub fn find_flow(flow: &cv::DenseOpticalFlow) -> Result<()> {
    flow.calc(&scene(CV_8U)?, &scene(CV_8U)?, &mut Mat::new())
}

pub fn follow_points(flow: &cv::SparseOpticalFlow) -> Result<()> {
    flow.calc(&scene(CV_8U)?, &scene(CV_8U)?, &points(2)?, &mut Mat::new(), &mut Mat::new())
}

pub fn subtract(background: &cv::BackgroundSubtractor) -> Result<()> {
    (0..3).try_for_each(|_| background.apply(&color(2)?, &mut Mat::new()))
}

pub fn find_shape(finder: &cv::GeneralizedHough) -> Result<()> {
    finder.setTemplate(&gray(1)?)?;
    finder.detect(&gray(1)?, &mut Mat::new())
}

pub fn find_lines(finder: &cv::LineSegmentDetector) -> Result<()> {
    finder.detect(&scene(CV_8U)?, &mut Mat::new())
}

pub fn equalize(equalizer: &cv::CLAHE) -> Result<()> {
    equalizer.apply(&scene(CV_8U)?, &mut Mat::new())
}

pub fn map_tones(map: &cv::Tonemap) -> Result<()> {
    map.process(&random(16, 16, CV_32FC3, 4.0)?, &mut Mat::new())
}

/// A new tree refuses to learn, and so does a network with no layers.
pub fn grow(tree: &cv::ml::DTrees, has_classes: bool) -> Result<()> {
    tree.setCVFolds(0)?;
    tree.setMaxDepth(tree.getMaxDepth()?.min(8))?;
    learn(tree, has_classes)
}

pub fn connect(network: &cv::ml::ANN_MLP) -> Result<()> {
    network.setLayerSizes(&[2, 3, 1][..])?;
    learn(network, false)
}

pub fn learn(model: &cv::ml::StatModel, has_classes: bool) -> Result<()> {
    let (samples, responses) =
        (floats(24, 2)?, random(24, 1, if has_classes { CV_32S } else { CV_32F }, 2.0)?);
    model.train_samples(&samples, cv::ml::ROW_SAMPLE, &responses)?;
    model.predict(&floats(1, 2)?).map(drop)
}

//! An algorithm's setting that OpenCV would crash on is an `Err`, and its neighbour still works.

use pontoon::{Owned, Result};
use pontoon_opencv::cv::*;
use pontoon_opencv::{CV_8U, CV_32F, CV_32FC2};

use crate::refusal;

fn noise(rows: i32, cols: i32, kind: i32) -> Result<Owned<Mat>> {
    let mut image = Mat::new_rows(rows, cols, kind)?;
    randu(&mut image, Scalar::all(0.0), Scalar::all(255.0))?;
    Ok(image)
}

#[test]
fn a_detector_needs_levels_and_a_distance_that_fits() -> Result<()> {
    assert!(refusal(ORB::create_with().nlevels(0).call()).contains("nlevels > 0"));
    assert!(refusal(SIFT::create_with().nOctaveLayers(-3).call()).contains("nOctaveLayers"));
    assert!(refusal(GFTTDetector::create()?.setMinDistance(1e30)).contains("minDistance"));

    let mut corners = Vec::new();
    ORB::create_with().nlevels(1).call()?.detect(&noise(128, 128, CV_8U)?, &mut corners)?;
    assert!(!corners.is_empty());

    corners.truncate(1);
    (corners[0].size, corners[0].octave) = (1.0, 1);
    let (sift, image, no_mask, mut out) = (SIFT::create()?, noise(8, 8, CV_8U)?, Mat::new(), Mat::new());
    let described = sift.detectAndCompute_with(&image, &no_mask, &mut corners, &mut out);
    assert!(refusal(described.useProvidedKeypoints(true).call()).contains("can_be_described"));
    Ok(())
}

#[test]
fn a_hog_detector_has_one_weight_for_each_feature() -> Result<()> {
    let (mut hog, image) = (Owned::<HOGDescriptor>::default(), noise(128, 64, CV_8U)?);
    hog.setSVMDetector(&HOGDescriptor::getDefaultPeopleDetector()?)?;
    hog.detectMultiScale(&image, &mut Vec::new())?;
    hog.set_svmDetector(&[1.0]);
    assert!(refusal(hog.detectMultiScale(&image, &mut Vec::new())).contains("checkDetectorSize"));
    Ok(())
}

#[test]
fn optical_flow_needs_patches_that_cover_the_image() -> Result<()> {
    let (image, dis) = (noise(48, 64, CV_8U)?, DISOpticalFlow::create()?);
    let mut flow = Mat::new();
    dis.calc(&image, &image, &mut flow)?;
    assert_eq!(flow.sizes(), [48, 64]);

    let mut unknown = Mat::filled_rows(48, 64, CV_32FC2, f64::NAN)?;
    assert!(refusal(dis.calc(&image, &image, &mut unknown)).contains("is_a_finite_start"));
    assert!(dis.setFinestScale(-1).is_err() && dis.setVariationalRefinementGamma(f32::NAN).is_err());
    dis.setPatchStride(16)?;
    assert!(refusal(dis.calc(&image, &image, &mut Mat::new())).contains("has_patches_that_fit"));
    Ok(())
}

#[test]
fn stereo_needs_an_image_that_is_wider_than_the_search() -> Result<()> {
    let (image, matcher) = (noise(32, 64, CV_8U)?, StereoSGBM::create_with().mode(2).call()?);
    let mut disparity = Mat::new();
    matcher.compute(&image, &image, &mut disparity)?;
    assert_eq!(disparity.at::<i16>(16, 40)?, 0);

    matcher.setMinDisparity(64)?;
    assert!(refusal(matcher.compute(&image, &image, &mut disparity)).contains("is_wider_than_the_search"));
    Ok(())
}

#[test]
fn a_tree_learns_only_without_folds_and_a_classifier_only_from_classes() -> Result<()> {
    let samples = Mat::from_vec(4, 1, vec![0f32, 1., 8., 9.])?;
    let (classes, numbers) = (Mat::from_vec(4, 1, vec![3, 3, 7, 7])?, noise(4, 1, CV_32F)?);
    let tree = ml::DTrees::create()?;
    tree.setMaxDepth(2)?;
    tree.setMinSampleCount(1)?;
    assert!(refusal(tree.train_samples(&samples, ml::ROW_SAMPLE, &classes)).contains("CVFolds"));
    tree.setCVFolds(0)?;
    assert!(tree.train_samples(&samples, ml::ROW_SAMPLE, &classes)?);
    assert_eq!(tree.predict(&samples.row(3)?)?, 7.0);

    let data = ml::TrainData::create(&samples, ml::ROW_SAMPLE, &numbers)?;
    assert!(refusal(ml::NormalBayesClassifier::create()?.train(&data)).contains("has_the_classes_for"));
    let boost = ml::Boost::create()?;
    assert!(refusal(boost.train(&data)).contains("has_the_classes_for"));
    let three = Mat::from_vec(4, 1, vec![3, 5, 7, 7])?;
    assert!(refusal(boost.train_samples(&samples, ml::ROW_SAMPLE, &three)).contains("has_the_classes_for"));
    Ok(())
}

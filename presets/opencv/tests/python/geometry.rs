//! Contours, and the modules features2d, calib3d and video.

use pontoon_opencv::cv::*;

use crate::oracle::Oracle;

#[test]
fn contours() -> pontoon::Result<()> {
    let mut py = Oracle::start();
    let [mask, gray, left] = &py.inputs(["mask", "gray", "left"]);
    let mut all: Vec<Vec<Point>> = Vec::new();
    findContours(mask, &mut all, RETR_LIST, CHAIN_APPROX_SIMPLE)?;
    let found = "cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]";
    py.gives(found, || Ok(all.clone()));
    py.changes(&format!("cv2.drawContours(gray.copy(), {found}, -1, 7)"), gray, |out| {
        drawContours(out, &all, -1, 7.0)
    });

    let (shape, of) = (&all[1], |call: &str| call.replace("SHAPE", &format!("{found}[1]")));
    py.gives(&of("cv2.contourArea(SHAPE)"), || contourArea(shape));
    py.gives(&of("cv2.arcLength(SHAPE, True)"), || arcLength(shape, true));
    py.gives(&of("cv2.boundingRect(SHAPE)"), || boundingRect(shape));
    py.gives(&of("cv2.minAreaRect(SHAPE)"), || minAreaRect(shape));
    py.gives(&of("cv2.fitEllipse(SHAPE)"), || fitEllipse(shape));
    py.fills(&of("cv2.boxPoints(cv2.minAreaRect(SHAPE))"), |out| boxPoints(minAreaRect(shape)?, out));
    py.fills(&of("cv2.convexHull(SHAPE)"), |out| convexHull(shape, out));
    py.fills(&of("cv2.approxPolyDP(SHAPE, 2, True)"), |out| approxPolyDP(shape, out, 2.0, true));
    py.gives(&of("cv2.pointPolygonTest(SHAPE, (3, 4), True)"), || pointPolygonTest(shape, (3.0, 4.0), true));
    py.gives(&of("cv2.matchShapes(SHAPE, left, cv2.CONTOURS_MATCH_I2, 0)"), || {
        matchShapes(shape, left, CONTOURS_MATCH_I2, 0.0)
    });
    py.gives(&of("cv2.minEnclosingCircle(SHAPE)"), || {
        let (mut center, mut radius) = Default::default();
        minEnclosingCircle(shape, &mut center, &mut radius).map(|()| (center, radius))
    });
    py.fills("cv2.fitLine(left, cv2.DIST_L2, 0, 0.01, 0.01)", |out| {
        fitLine(left, out, DIST_L2, 0.0, 0.01, 0.01)
    });
    py.gives("cv2.moments(mask)['mu21']", || Ok(moments(mask)?.mu21));
    py.gives("cv2.HuMoments(cv2.moments(mask))", || {
        let mut invariants = [0.0; 7];
        HuMoments(moments(mask)?, &mut invariants).map(|()| invariants)
    });
    py.fills_all("cv2.connectedComponentsWithStats(mask)[1:]", |[labels, stats, centers]| {
        connectedComponentsWithStats(mask, labels, stats, centers)
    });
    py.gives("cv2.HoughLinesP(cv2.Canny(mask, 50, 150), 1, 0.02, 15)", || {
        let (mut edges, mut lines) = (Mat::new(), Vec::<[i32; 4]>::new());
        Canny(mask, &mut edges, 50.0, 150.0)?;
        HoughLinesP(&edges, &mut lines, 1.0, 0.02, 15).map(|()| lines)
    });
    py.fills("cv2.goodFeaturesToTrack(gray, 20, 0.01, 5)", |out| {
        goodFeaturesToTrack(gray, out, 20, 0.01, 5.0)
    });
    py.finish(19);
    Ok(())
}

#[test]
fn features() {
    let mut py = Oracle::start();
    let [gray, a, b] = &py.inputs(["gray", "a", "b"]);
    let described = |detector: &Feature2D| {
        let (mut keypoints, mut descriptors) = (Vec::new(), Mat::new());
        detector.detectAndCompute(gray, noArray(), &mut keypoints, &mut descriptors)?;
        Ok((keypoints, descriptors))
    };
    py.gives("cv2.SIFT_create().detectAndCompute(gray, None)", || described(&SIFT::create()?));
    py.gives("cv2.ORB_create(edgeThreshold=15).detectAndCompute(gray, None)", || {
        described(&ORB::create_with().edgeThreshold(15).call()?)
    });
    py.gives("cv2.FastFeatureDetector_create(30).detect(gray)", || {
        let (detector, mut keypoints) =
            (FastFeatureDetector::create_with().threshold(30).call()?, Vec::new());
        detector.detect(gray, &mut keypoints).map(|()| keypoints)
    });
    py.gives("cv2.BFMatcher(cv2.NORM_L1).match(a, b)", || {
        let (matcher, mut matches) = (BFMatcher::new_with().normType(NORM_L1).call()?, Vec::new());
        matcher.match_trainDescriptors(a, b, &mut matches).map(|()| matches)
    });
    py.gives("cv2.BFMatcher().knnMatch(a, b, 2)", || {
        let mut matches = Vec::new();
        BFMatcher::create()?.knnMatch_trainDescriptors(a, b, &mut matches, 2).map(|()| matches)
    });
    py.finish(4);
}

#[test]
fn cameras() {
    let mut py = Oracle::start();
    let [camera, distortion, space, left, right] =
        &py.inputs(["camera", "distortion", "space", "left", "right"]);
    let [gray, moved] = &py.inputs(["gray", "moved"]);
    py.fills("cv2.Rodrigues(np.array([0.1, 0.2, 0.3]))[0]", |out| Rodrigues(&[0.1, 0.2, 0.3], out));
    py.fills("cv2.projectPoints(space, np.zeros(3), np.array([0, 0, 4.0]), camera, distortion)[0]", |out| {
        projectPoints(space, &[0.0; 3], &[0.0, 0.0, 4.0], camera, distortion, out)
    });
    py.fills_all("cv2.solvePnP(space, right, camera, None, flags=cv2.SOLVEPNP_EPNP)[1:]", |[turn, shift]| {
        solvePnP_with(space, right, camera, noArray(), turn, shift).flags(SOLVEPNP_EPNP).call()
    });
    py.gives("cv2.findHomography(left, right, cv2.RANSAC)[0]", || {
        findHomography_with(left, right).method(RANSAC).call()
    });
    py.gives("cv2.findFundamentalMat(left, right, cv2.FM_8POINT)[0]", || {
        findFundamentalMat_with(left, right).method(FM_8POINT).call()
    });
    py.gives("cv2.estimateAffine2D(left, right)[0]", || estimateAffine2D(left, right));
    py.gives("cv2.estimateAffinePartial2D(left, right)[0]", || estimateAffinePartial2D(left, right));
    py.fills("cv2.undistort(gray, camera, distortion)", |out| undistort(gray, out, camera, distortion));
    py.fills("cv2.undistortPoints(left, camera, distortion)", |out| {
        undistortPoints(left, out, camera, distortion)
    });
    py.gives("cv2.getOptimalNewCameraMatrix(camera, distortion, (128, 96), 1)", || {
        let mut valid = Rect::default();
        let best = getOptimalNewCameraMatrix_with(camera, distortion, (128, 96), 1.0)
            .validPixROI(&mut valid)
            .call()?;
        Ok((best, valid))
    });
    py.fills("cv2.convertPointsToHomogeneous(left)", |out| convertPointsToHomogeneous(left, out));
    py.fills("cv2.StereoBM_create(16, 9).compute(moved, gray)", |out| {
        StereoBM::create_with().numDisparities(16).blockSize(9).call()?.compute(moved, gray, out)
    });
    py.finish(12);
}

#[test]
fn motion() {
    let mut py = Oracle::start();
    let [gray, moved, mask, left] = &py.inputs(["gray", "moved", "mask", "left"]);
    py.fills("cv2.calcOpticalFlowFarneback(gray, moved, None, 0.5, 2, 9, 2, 5, 1.1, 0)", |out| {
        calcOpticalFlowFarneback(gray, moved, out, 0.5, 2, 9, 2, 5, 1.1, 0)
    });
    py.fills_all("cv2.calcOpticalFlowPyrLK(gray, moved, left, None)[:2]", |[points, found]| {
        calcOpticalFlowPyrLK(gray, moved, left, points, found, &mut Mat::new())
    });
    py.fills("cv2.DISOpticalFlow_create().calc(gray, moved, None)", |out| {
        DISOpticalFlow::create()?.calc(gray, moved, out)
    });
    py.gives("cv2.meanShift(mask, (70, 20, 30, 30), (1, 10, 0))", || {
        let mut window = Rect::from((70, 20, 30, 30));
        Ok((meanShift(mask, &mut window, (1, 10, 0.0))?, window))
    });
    py.gives("cv2.CamShift(mask, (70, 20, 30, 30), (1, 10, 0))[0]", || {
        CamShift(mask, &mut Rect::from((70, 20, 30, 30)), (1, 10, 0.0))
    });
    py.gives("cv2.computeECC(gray, moved)", || computeECC(gray, moved));
    py.fills("cv2.createBackgroundSubtractorMOG2().apply(gray)", |out| {
        createBackgroundSubtractorMOG2()?.apply(gray, out)
    });
    py.finish(7);
}

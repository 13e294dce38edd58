//! A bad argument or a damaged file is an `Err`, or what OpenCV documents.

use pontoon::Result;
use pontoon_opencv::cv::*;
use pontoon_opencv::{CV_8U, CV_8UC3, CV_32F, CV_32FC2};

use crate::refusal;

#[test]
fn a_bad_argument_has_opencvs_message_and_code() -> Result<()> {
    let error = cvtColor(&Mat::new(), &mut Mat::new(), COLOR_BGR2GRAY).unwrap_err();
    assert!(error.to_string().contains("!_src.empty() in function 'cvtColor'"), "{error}");
    let thrown = error.exception().unwrap().downcast_ref::<Exception>().unwrap();
    // OpenCV 4 has an `int` there, and 5 the enum.
    let is_assertion = |code: i64| code == i64::from(Error::StsAssert);
    assert!(is_assertion(thrown.code().into()));

    let image = Mat::new_rows(4, 4, CV_8UC3)?;
    assert!(refusal(GaussianBlur(&image, &mut Mat::new(), (4, 4), 0.0)).contains("ksize"));
    assert!(image.row(4).is_err() && imencode(".nothing", &image, &mut Vec::new()).is_err());
    Ok(())
}

#[test]
fn what_opencv_does_not_check_the_preset_does() -> Result<()> {
    let image = Mat::new_rows(4, 4, CV_8UC3)?;
    assert!(refusal(image.roi((i32::MAX, 0, 2, 1))).contains("has_end(roi)"));
    assert!(image.diag_with().d(4).call().is_err() && image.reshape(-1).is_err());
    assert!(
        Mat::eye_rows(0, 0, -1).is_err()
            && circle(&mut Mat::new_sizes_type(&[2, 2, 2], CV_8UC3)?, (1, 1), 1, 0.0).is_err()
    );
    let classifier = ml::NormalBayesClassifier::create()?;
    assert!(refusal(classifier.train_samples(&image, ml::ROW_SAMPLE, &Mat::new())).contains("can_learn"));
    assert!(divUp(1, 0).is_err() && borderInterpolate(5, 0, BORDER_WRAP).is_err());
    assert!(RNG::new()?.op_call_unsigned_int(0).is_err());
    assert!(std::panic::catch_unwind(|| Point::from((4, 4)) / 0).is_err());
    Ok(())
}

#[test]
fn so_does_it_for_arguments_that_do_not_fit_each_other() -> Result<()> {
    let (camera, mut out) = (Mat::eye_rows(3, 3, CV_32F)?.to_Mat()?, Mat::new());
    assert!(refusal(solve(&camera, &Mat::new_rows(2, 1, CV_32F)?, &mut out)).contains("src2.rows()"));
    let (point, lens) = (Mat::new_rows(1, 1, CV_32FC2)?, Mat::new_rows(1, 14, CV_32FC2)?);
    assert!(refusal(undistortPoints(&point, &mut out, &camera, &lens)).contains("have_one_channel"));

    let (color, mut gray) = (Mat::new_rows(16, 16, CV_8UC3)?, Mat::new_rows(16, 16, CV_8U)?);
    let mixed = [color.share(), gray.share()];
    assert!(refusal(dnn::blobFromImages(&mixed[..])).contains("have_the_same_channels"));
    assert!(refusal(HoughLinesP(&gray, &mut out, 1000.0, 0.1, 1)).contains("rho <="));
    assert!(refusal(fillPoly(&mut gray, &vec![Vec::<Point>::new()], 1.0)).contains("are_filled"));
    let mut lost = Mat::filled_rows(1, 1, CV_32FC2, f64::NAN)?;
    let criteria = TermCriteria::from((3, 10, 0.1));
    assert!(refusal(cornerSubPix(&gray, &mut lost, (3, 3), (-1, -1), criteria)).contains("checkRange"));
    assert!(refusal(kmeans(&lost, 1, &mut out, criteria, 1, KMEANS_PP_CENTERS)).contains("can_be_squared"));
    Ok(())
}

#[test]
fn contours_are_drawn_by_their_own_hierarchy_and_not_by_a_cycle() -> Result<()> {
    let mut rings = Mat::new_rows(40, 80, CV_8U)?;
    for (x, radius) in [(20, 15), (20, 8), (60, 9)] {
        circle_with(&mut rings, (x, 20), radius, 255.0).thickness(2).call()?;
    }
    let (mut contours, mut links) = (Vec::<Vec<Point>>::new(), Vec::<[i32; 4]>::new());
    findContours_hierarchy(&rings, &mut contours, &mut links, RETR_TREE, CHAIN_APPROX_NONE)?;
    assert_eq!(links.len(), 6);
    let mut draw =
        |links: &Vec<[i32; 4]>| drawContours_with(&mut rings, &contours, 0, 9.0).hierarchy(links).call();
    draw(&links)?;
    links[0][2] = 0;
    assert!(refusal(draw(&links)).contains("is_a_forest"));
    Ok(())
}

#[test]
fn so_does_it_for_an_image_that_failed_to_load() -> Result<()> {
    let (missing, mut out) = (imread("no such file.png")?, Mat::new());
    assert!(refusal(connectedComponents(&missing, &mut out)).contains("!image.empty()"));
    assert!(refusal(copyMakeBorder(&missing, &mut out, 1, 1, 1, 1, BORDER_REFLECT)).contains("!src.empty()"));
    assert!(refusal(dct(&missing, &mut out)).contains("!src.empty()"));
    assert!(
        refusal(pontoon::Owned::<HOGDescriptor>::default().compute(&missing, &mut Vec::new()))
            .contains("winSize")
    );
    let (mut hog, image) =
        (pontoon::Owned::<HOGDescriptor>::default(), Mat::filled_rows(128, 64, CV_8UC3, 1.0)?);
    hog.set_blockStride((0, 0));
    assert!(refusal(hog.compute(&image, &mut Vec::new())).contains("has_a_layout"));
    assert!(
        refusal(seamlessClone(&image, &image, &image, (i32::MIN, 0), &mut out, 1)).contains("contains(p)")
    );
    assert!(refusal(mixChannels(&image, &mut Mat::new(), &[1, 0])).contains("are_filled(dst)"));
    assert!(refusal(filter2D(&image, &mut out, i32::MAX, &image)).contains("ddepth"));
    assert!(refusal(rectangle_pt1(&mut out, (0, 0), (i32::MIN, i32::MIN), 0.0)).contains("is_near"));
    assert!(refusal(fastNlMeansDenoisingMulti(&image, &mut out, i32::MAX, 3)).contains("imgToDenoiseIndex"));
    let map = Mat::new_rows(1, 1, CV_32FC2)?;
    assert!(refusal(remap(&missing, &mut out, &map, &missing, INTER_NEAREST)).contains("!src.empty()"));
    assert!(refusal(ellipse_center(&mut out, (1, 1), (0, 0), 1.0, -1e30, -1.0, 0.0)).contains("are_angles"));
    assert!(
        refusal(perspectiveTransform(&map, &mut out, &Mat::new_rows(0, 3, CV_32F)?)).contains("m.rows()")
    );
    assert!(refusal(calcHist(&map, &[1], &missing, &mut out, &[0], &[0.0, 1.0])).contains("are_bins"));
    assert!(refusal(invert(&missing, &mut out)).contains("!src.empty()"));
    assert!(refusal(line(&mut out, (1, i32::MIN), (0, 0), Scalar::all(1.0))).contains("is_near"));
    assert!(refusal(VideoWriter::new()?.open("film.avi", 0, -1.0, (8, 8))).contains("fps >= 0"));
    Ok(())
}

#[test]
fn a_damaged_image_gives_an_empty_matrix_or_what_could_be_read() -> Result<()> {
    let mut image = Mat::new_rows(40, 30, CV_8UC3)?;
    randu(&mut image, Scalar::all(0.0), Scalar::all(255.0))?;
    for format in [".png", ".jpg", ".bmp", ".tiff", ".webp", ".ppm"] {
        let mut file = Vec::new();
        imencode(format, &image, &mut file)?;
        assert_eq!(imdecode(&file, IMREAD_COLOR)?.sizes(), [40, 30]);
        assert!(imdecode(&file[..12], IMREAD_COLOR).ok().is_none_or(|it| it.empty()), "{format}");
        let half = imdecode(&file[..file.len() / 2], IMREAD_COLOR).ok();
        assert!(half.is_none_or(|it| it.empty() || it.sizes() == [40, 30]), "{format}");
    }
    assert!(imread("no such file.png")?.empty());
    Ok(())
}

#[test]
fn a_matrix_with_no_elements_is_no_region_to_widen() -> Result<()> {
    assert!(refusal(Mat::new_rows(0, 64, CV_8U)?.adjustROI(1, 1, -1, 1)).contains("empty"));
    let mut region = Mat::new_rows(4, 4, CV_8U)?.roi((1, 1, 2, 2))?;
    assert_eq!(region.adjustROI(1, 0, 0, 0)?.sizes(), [3, 2]);
    Ok(())
}

#[test]
fn a_search_for_lines_at_two_scales_needs_a_cell() -> Result<()> {
    let (dot, mut lines) = (Mat::filled_rows(1, 1, CV_8U, Scalar::all(1.0))?, Mat::new());
    assert!(refusal(HoughLines_with(&dot, &mut lines, 3.0, 1.0, 1).srn(1.0).stn(1.0).call()).contains("srn"));
    HoughLines(&dot, &mut lines, 3.0, 1.0, 1)
}

#[test]
fn a_window_without_a_display_is_an_error() {
    let test = "refusals::a_window_without_a_display_is_an_error";
    let displays = ["DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"];
    if displays.iter().all(|name| std::env::var_os(name).is_none()) {
        return assert!(refusal(namedWindow("view")).contains("has_a_display"));
    }
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    displays.iter().for_each(|name| _ = again.env_remove(name));
    assert!(again.args(["--exact", test]).output().unwrap().status.success());
}

//! The modules imgproc, imgcodecs, photo and videoio.

use pontoon_opencv::cv::*;
use pontoon_opencv::{CV_16S, CV_32F};

use crate::oracle::Oracle;

#[test]
fn filters() {
    let mut py = Oracle::start();
    let [color, gray, mask, a] = &py.inputs(["color", "gray", "mask", "a"]);
    py.fills("cv2.cvtColor(color, cv2.COLOR_BGR2HSV)", |out| cvtColor(color, out, COLOR_BGR2HSV));
    py.fills("cv2.applyColorMap(gray, cv2.COLORMAP_JET)", |out| applyColorMap(gray, out, COLORMAP_JET));
    py.fills("cv2.blur(color, (3, 5))", |out| blur(color, out, (3, 5)));
    py.fills("cv2.boxFilter(gray, cv2.CV_32F, (4, 4))", |out| boxFilter(gray, out, CV_32F, (4, 4)));
    py.fills("cv2.GaussianBlur(color, (5, 5), 1.5, borderType=cv2.BORDER_REPLICATE)", |out| {
        GaussianBlur_with(color, out, (5, 5), 1.5).borderType(BORDER_REPLICATE).call()
    });
    py.fills("cv2.medianBlur(color, 5)", |out| medianBlur(color, out, 5));
    py.fills("cv2.bilateralFilter(color, 5, 30, 3)", |out| bilateralFilter(color, out, 5, 30.0, 3.0));
    py.fills("cv2.filter2D(gray, cv2.CV_32F, a)", |out| filter2D(gray, out, CV_32F, a));
    py.fills("cv2.sepFilter2D(gray, cv2.CV_32F, a[0], a[1])", |out| {
        sepFilter2D(gray, out, CV_32F, &a.row(0)?, &a.row(1)?)
    });
    py.fills("cv2.Sobel(gray, cv2.CV_16S, 1, 0)", |out| Sobel(gray, out, CV_16S, 1, 0));
    py.fills("cv2.Scharr(gray, cv2.CV_16S, 0, 1)", |out| Scharr(gray, out, CV_16S, 0, 1));
    py.fills("cv2.Laplacian(gray, cv2.CV_16S)", |out| Laplacian(gray, out, CV_16S));
    py.fills("cv2.Canny(gray, 50, 150)", |out| Canny(gray, out, 50.0, 150.0));
    py.gives("cv2.getGaussianKernel(7, 2)", || getGaussianKernel(7, 2.0));
    py.gives("cv2.getGaborKernel((7, 7), 2, 0.5, 4, 0.5)", || getGaborKernel((7, 7), 2.0, 0.5, 4.0, 0.5));
    py.gives("cv2.getStructuringElement(cv2.MORPH_CROSS, (5, 3))", || {
        getStructuringElement(MORPH_CROSS, (5, 3))
    });
    py.fills("cv2.erode(mask, None, iterations=2)", |out| {
        erode_with(mask, out, noArray()).iterations(2).call()
    });
    py.fills("cv2.dilate(mask, None)", |out| dilate(mask, out, noArray()));
    py.fills("cv2.morphologyEx(gray, cv2.MORPH_GRADIENT, None)", |out| {
        morphologyEx(gray, out, MORPH_GRADIENT, noArray())
    });
    py.gives("cv2.threshold(gray, 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)", || {
        let mut out = Mat::new();
        Ok((threshold(gray, &mut out, 0.0, 255.0, THRESH_BINARY | THRESH_OTSU)?, out))
    });
    py.fills(
        "cv2.adaptiveThreshold(gray, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, 7, 2)",
        |out| adaptiveThreshold(gray, out, 255.0, ADAPTIVE_THRESH_MEAN_C, THRESH_BINARY, 7, 2.0),
    );
    py.fills("cv2.equalizeHist(gray)", |out| equalizeHist(gray, out));
    py.fills("cv2.createCLAHE(3).apply(gray)", |out| {
        createCLAHE_with().clipLimit(3.0).call()?.apply(gray, out)
    });
    py.fills("cv2.calcHist([color], [0, 2], mask, [4, 8], [0, 256, 0, 256])", |out| {
        calcHist(&[&**color], &[0, 2], mask, out, &[4, 8], &[0.0, 256.0, 0.0, 256.0])
    });
    py.gives("cv2.compareHist(a[:1], a[1:2], cv2.HISTCMP_CHISQR)", || {
        compareHist(&a.row(0)?, &a.row(1)?, HISTCMP_CHISQR)
    });
    py.fills("cv2.integral(gray)", |out| integral(gray, out));
    py.fills("cv2.distanceTransform(mask, cv2.DIST_L2, 3)", |out| distanceTransform(mask, out, DIST_L2, 3));
    py.fills("cv2.cornerHarris(gray, 2, 3, 0.04)", |out| cornerHarris(gray, out, 2, 3, 0.04));
    py.fills("cv2.matchTemplate(gray, gray[10:30, 15:40], cv2.TM_SQDIFF_NORMED)", |out| {
        matchTemplate(gray, &gray.roi((15, 10, 25, 20))?, out, TM_SQDIFF_NORMED)
    });
    py.finish(29);
}

#[test]
fn warps_and_drawing() {
    let mut py = Oracle::start();
    let [color, gray, a, b] = &py.inputs(["color", "gray", "a", "b"]);
    py.fills("cv2.resize(color, (50, 31), interpolation=cv2.INTER_AREA)", |out| {
        resize_with(color, out, (50, 31)).interpolation(INTER_AREA).call()
    });
    py.fills("cv2.pyrDown(color)", |out| pyrDown(color, out));
    py.fills("cv2.pyrUp(a)", |out| pyrUp(a, out));
    py.gives("cv2.getRotationMatrix2D((60, 40), 30, 0.8)", || getRotationMatrix2D((60.0, 40.0), 30.0, 0.8));
    py.fills("cv2.warpAffine(color, a[:2, :3], (40, 30))", |out| {
        warpAffine(color, out, &a.roi((0, 0, 3, 2))?, (40, 30))
    });
    py.fills("cv2.warpPerspective(color, a[:3, :3], (9, 9), borderValue=(1, 2, 3))", |out| {
        warpPerspective_with(color, out, &a.roi((0, 0, 3, 3))?, (9, 9)).borderValue((1.0, 2.0, 3.0)).call()
    });
    py.gives("cv2.getAffineTransform(a[:3, :2].copy(), b[:3, :2].copy())", || {
        getAffineTransform(&a.roi((0, 0, 2, 3))?.clone()?, &b.roi((0, 0, 2, 3))?.clone()?)
    });
    py.fills("cv2.remap(gray, a, b, cv2.INTER_LINEAR)", |out| remap(gray, out, a, b, INTER_LINEAR));
    py.fills("cv2.getRectSubPix(color, (9, 7), (30.5, 20.25))", |out| {
        getRectSubPix(color, (9, 7), (30.5, 20.25), out)
    });

    let red = (0.0, 0.0, 255.0);
    py.changes("cv2.line(color.copy(), (3, 4), (90, 70), (0, 0, 255), 2, cv2.LINE_AA)", color, |out| {
        line_with(out, (3, 4), (90, 70), red).thickness(2).lineType(LINE_AA).call()
    });
    py.changes("cv2.rectangle(color.copy(), (3, 4, 50, 20), (0, 0, 255))", color, |out| {
        rectangle(out, (3, 4, 50, 20), red)
    });
    py.changes("cv2.circle(color.copy(), (40, 40), 25, (0, 0, 255))", color, |out| {
        circle(out, (40, 40), 25, red)
    });
    py.changes(
        "cv2.fillPoly(color.copy(), [np.int32([[1, 2], [80, 9], [30, 70]])], (0, 0, 255))",
        color,
        |out| fillPoly(out, &vec![Vec::from([(1, 2), (80, 9), (30, 70)].map(Point::from))], red),
    );
    py.changes(
        "cv2.putText(color.copy(), 'Rust', (5, 50), cv2.FONT_HERSHEY_DUPLEX, 1, (0, 0, 255))",
        color,
        |out| putText(out, "Rust", (5, 50), FONT_HERSHEY_DUPLEX, 1.0, red),
    );
    py.gives("cv2.getTextSize('Rust', cv2.FONT_HERSHEY_DUPLEX, 1.5, 2)", || {
        getTextSize("Rust", FONT_HERSHEY_DUPLEX, 1.5, 2)
    });
    py.changes("cv2.floodFill(color.copy(), None, (30, 30), (0, 0, 255))[1]", color, |out| {
        floodFill(out, (30, 30), red)
    });
    py.finish(16);
}

#[test]
fn photographs() {
    let mut py = Oracle::start();
    let [color, gray, mask] = &py.inputs(["color", "gray", "mask"]);
    py.fills("cv2.inpaint(color, mask, 3, cv2.INPAINT_TELEA)", |out| {
        inpaint(color, mask, out, 3.0, INPAINT_TELEA)
    });
    py.fills("cv2.fastNlMeansDenoising(gray, h=20)", |out| {
        fastNlMeansDenoising_with(gray, out).h(20.0).call()
    });
    py.fills("cv2.edgePreservingFilter(color)", |out| edgePreservingFilter(color, out));
    py.fills("cv2.detailEnhance(color)", |out| detailEnhance(color, out));
    py.fills_all("cv2.pencilSketch(color)", |[plain, tinted]| pencilSketch(color, plain, tinted));
    py.fills("cv2.createTonemap(2.2).process(np.float32(color))", |out| {
        let mut wide = Mat::new();
        color.convertTo(&mut wide, CV_32F)?;
        createTonemap_with().gamma(2.2).call()?.process(&wide, out)
    });
    py.finish(6);
}

#[test]
fn files() -> pontoon::Result<()> {
    let mut py = Oracle::start();
    let ([color], folder) = (&py.inputs(["color"]), tempfile::tempdir().unwrap());
    let [image, film] = ["image.png", "film.avi"].map(|name| folder.path().join(name).display().to_string());
    let mut jpeg: Vec<u8> = Vec::new();
    imencode_with(".jpg", color, &mut jpeg).params(&[IMWRITE_JPEG_QUALITY.into(), 60]).call()?;
    let encoded = "cv2.imencode('.jpg', color, [cv2.IMWRITE_JPEG_QUALITY, 60])[1]";
    py.gives(encoded, || Ok(jpeg.clone()));
    py.gives(&format!("cv2.imdecode({encoded}, cv2.IMREAD_GRAYSCALE)"), || imdecode(&jpeg, IMREAD_GRAYSCALE));
    assert!(imwrite(&image, color)?);
    py.gives(&format!("cv2.imread({image:?})"), || imread(&image));

    let [m, j, p, g] = b"MJPG".map(|letter| letter as _);
    let mut writer = VideoWriter::to_file(&film, VideoWriter::fourcc(m, j, p, g)?, 25.0, color.size())?;
    writer.write(color)?;
    writer.release()?;
    py.fills(&format!("cv2.VideoCapture({film:?}).read()[1]"), |out| {
        VideoCapture::from_file(&film)?.read(out)
    });
    py.gives(&format!("cv2.VideoCapture({film:?}).get(cv2.CAP_PROP_FPS)"), || {
        VideoCapture::from_file(&film)?.get(CAP_PROP_FPS)
    });
    py.finish(5);
    Ok(())
}

//! The module core.

use pontoon_opencv::cv::*;
use pontoon_opencv::{CV_32F, CV_64F};

use crate::oracle::Oracle;

#[test]
fn arithmetic() {
    let mut py = Oracle::start();
    let [a, b, color, gray, mask] = &py.inputs(["a", "b", "color", "gray", "mask"]);
    py.fills("cv2.add(a, b)", |out| add(a, b, out));
    py.fills("cv2.add(color, (1, 20, 200, 0))", |out| add(color, (1.0, 20.0, 200.0), out));
    py.fills("cv2.add(gray, gray, mask=mask)", |out| add_with(gray, gray, out).mask(mask).call());
    py.fills("cv2.subtract(a, 2.5)", |out| subtract(a, 2.5, out));
    py.fills("cv2.multiply(a, b, scale=3)", |out| multiply_with(a, b, out).scale(3.0).call());
    py.fills("cv2.divide(a, b)", |out| divide(a, b, out));
    py.fills("cv2.scaleAdd(a, 2, b)", |out| scaleAdd(a, 2.0, b, out));
    py.fills("cv2.addWeighted(a, 0.3, b, 0.7, 1)", |out| addWeighted(a, 0.3, b, 0.7, 1.0, out));
    py.fills("cv2.absdiff(a, b)", |out| absdiff(a, b, out));
    py.fills("cv2.convertScaleAbs(a, alpha=-9)", |out| convertScaleAbs_with(a, out).alpha(-9.0).call());
    py.fills("cv2.bitwise_and(gray, mask)", |out| bitwise_and(gray, mask, out));
    py.fills("cv2.bitwise_or(gray, mask)", |out| bitwise_or(gray, mask, out));
    py.fills("cv2.bitwise_xor(gray, mask)", |out| bitwise_xor(gray, mask, out));
    py.fills("cv2.bitwise_not(color)", |out| bitwise_not(color, out));
    py.fills("cv2.compare(a, b, cv2.CMP_GT)", |out| compare(a, b, out, CMP_GT));
    py.fills("cv2.inRange(color, (0, 50, 0), (200, 255, 99))", |out| {
        inRange(color, (0.0, 50.0, 0.0), (200.0, 255.0, 99.0), out)
    });
    py.gives("cv2.min(a, b)", || min(a, b)?.to_Mat());
    py.gives("cv2.max(a, b)", || max(a, b)?.to_Mat());
    py.gives("(a + b).T", || (a + b).t()?.to_Mat());
    py.fills("cv2.sqrt(a)", |out| sqrt(a, out));
    py.fills("cv2.pow(a, 1.5)", |out| pow(a, 1.5, out));
    py.fills("cv2.exp(a)", |out| exp(a, out));
    py.fills("cv2.log(a)", |out| log(a, out));
    py.fills("cv2.phase(a, b)", |out| phase(a, b, out));
    py.fills("cv2.magnitude(a, b)", |out| magnitude(a, b, out));
    py.fills_all("cv2.cartToPolar(a, b)", |[length, angle]| cartToPolar(a, b, length, angle));
    py.fills_all("cv2.polarToCart(a, b)", |[x, y]| polarToCart(a, b, x, y));
    let table = Vec::from_iter((0..=255u8).rev());
    py.fills("cv2.LUT(gray, np.arange(255, -1, -1, np.uint8))", |out| LUT(gray, &table, out));
    py.fills("cv2.randu(np.zeros((2, 3)), 0, 9)", |out| {
        out.create_rows(2, 3, CV_64F)?;
        randu(out, 0.0, 9.0)
    });
    py.finish(26);
}

#[test]
fn shapes_and_statistics() {
    let mut py = Oracle::start();
    let [a, b, color, gray, mask] = &py.inputs(["a", "b", "color", "gray", "mask"]);
    py.gives("cv2.split(color)", || {
        let mut planes: Vec<pontoon::Owned<Mat>> = Vec::new();
        split(color, &mut planes).map(|()| planes)
    });
    py.fills("cv2.merge([a, b])", |out| merge(&vec![a.share(), b.share()], out));
    py.fills("cv2.extractChannel(color, 1)", |out| extractChannel(color, out, 1));
    py.changes("cv2.insertChannel(mask, color.copy(), 2)", color, |out| insertChannel(mask, out, 2));
    py.fills("cv2.flip(color, -1)", |out| flip(color, out, -1));
    py.fills("cv2.rotate(a, cv2.ROTATE_90_CLOCKWISE)", |out| rotate(a, out, ROTATE_90_CLOCKWISE));
    py.fills("cv2.transpose(a)", |out| transpose(a, out));
    py.gives("cv2.repeat(a, 2, 3)", || repeat(a, 2, 3));
    py.fills("cv2.hconcat([a, b])", |out| hconcat(&[&**a, &**b], out));
    py.fills("cv2.vconcat([a, b])", |out| vconcat_src1(a, b, out));
    py.fills("cv2.copyMakeBorder(a, 1, 2, 3, 4, cv2.BORDER_WRAP)", |out| {
        copyMakeBorder(a, out, 1, 2, 3, 4, BORDER_WRAP)
    });
    py.fills("cv2.sort(a, cv2.SORT_DESCENDING)", |out| sort(a, out, SORT_DESCENDING));
    py.fills("cv2.sortIdx(a, cv2.SORT_EVERY_COLUMN)", |out| sortIdx(a, out, SORT_EVERY_COLUMN));
    py.fills("cv2.reduce(a, 0, cv2.REDUCE_AVG)", |out| reduce(a, out, 0, REDUCE_AVG));
    py.gives("cv2.sumElems(color)", || sum(color));
    py.gives("cv2.mean(color, mask)", || mean_with(color).mask(mask).call());
    py.fills_all("cv2.meanStdDev(color)", |[mean, deviation]| meanStdDev(color, mean, deviation));
    py.gives("cv2.countNonZero(mask)", || countNonZero(mask));
    py.gives("cv2.findNonZero(mask)", || {
        let mut points: Vec<Point> = Vec::new();
        findNonZero(mask, &mut points).map(|()| points)
    });
    py.gives("cv2.minMaxLoc(a)", || minMaxLoc(a));
    py.gives("cv2.norm(a, b, cv2.NORM_L1)", || norm_src2_with(a, b).normType(NORM_L1).call());
    py.gives("cv2.PSNR(gray, mask)", || PSNR(gray, mask));
    py.fills("cv2.normalize(gray, None, 0, 1, cv2.NORM_MINMAX, cv2.CV_32F)", |out| {
        normalize_with(gray, out).alpha(0.0).beta(1.0).norm_type(NORM_MINMAX).dtype(CV_32F).call()
    });
    py.finish(23);
}

#[test]
fn linear_algebra() {
    let mut py = Oracle::start();
    let [a, b, square, samples, left, camera] = &py.inputs(["a", "b", "square", "samples", "left", "camera"]);
    py.fills("cv2.gemm(a, b, 2, None, 0, flags=cv2.GEMM_2_T)", |out| {
        gemm_with(a, b, 2.0, noArray(), 0.0, out).flags(GEMM_2_T).call()
    });
    py.fills("cv2.mulTransposed(a, True)", |out| mulTransposed(a, out, true));
    py.gives("cv2.determinant(square)", || determinant(square));
    py.gives("cv2.trace(square)", || trace(square));
    py.fills("cv2.invert(square, flags=cv2.DECOMP_SVD)[1]", |out| {
        invert_with(square, out).flags(DECOMP_SVD).call()
    });
    py.fills("cv2.solve(square, square[:, :1])[1]", |out| solve(square, &square.col(0)?, out));
    py.fills("cv2.solveCubic(np.array([1.0, -6, 11, -6]))[1]", |out| {
        solveCubic(&[1.0, -6.0, 11.0, -6.0], out)
    });
    py.fills("cv2.solvePoly(np.array([6.0, -5, 1]))[1]", |out| solvePoly(&[6.0, -5.0, 1.0], out));
    py.fills_all("cv2.eigen(square)[1:]", |[values, vectors]| {
        eigen_with(square, values).eigenvectors(vectors).call()
    });
    py.fills_all("cv2.SVDecomp(a)", |[w, u, vt]| SVDecomp(a, w, u, vt));
    py.fills_all("cv2.PCACompute(samples, None)", |[mean, axes]| PCACompute(samples, mean, axes));
    py.fills_all(
        "cv2.calcCovarMatrix(samples, None, cv2.COVAR_NORMAL | cv2.COVAR_ROWS)",
        |[covariance, mean]| calcCovarMatrix(samples, covariance, mean, COVAR_NORMAL | COVAR_ROWS),
    );
    py.gives("cv2.Mahalanobis(square[:1], square[1:2], square)", || {
        Mahalanobis(&square.row(0)?, &square.row(1)?, square)
    });
    py.fills("cv2.perspectiveTransform(left, camera)", |out| perspectiveTransform(left, out, camera));
    py.fills("cv2.dft(a, flags=cv2.DFT_COMPLEX_OUTPUT)", |out| {
        dft_with(a, out).flags(DFT_COMPLEX_OUTPUT).call()
    });
    py.fills("cv2.idft(a)", |out| idft(a, out));
    py.fills("cv2.dct(a)", |out| dct(a, out));
    py.fills("cv2.mulSpectrums(a, b, cv2.DFT_ROWS)", |out| mulSpectrums(a, b, out, DFT_ROWS));
    py.gives("cv2.getOptimalDFTSize(97)", || getOptimalDFTSize(97));
    py.fills("cv2.kmeans(samples, 2, None, (1, 10, 0), 2, cv2.KMEANS_PP_CENTERS)[1]", |out| {
        kmeans(samples, 2, out, (1, 10, 0.0), 2, KMEANS_PP_CENTERS)
    });
    py.finish(20);
}

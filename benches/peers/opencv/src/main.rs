//! The twin of `benches/images/src/bin/job.rs`.

use opencv::core::{CV_8UC3, Point, Rect, Scalar, Size, Vector, add_def};
use opencv::prelude::*;
use opencv::{imgcodecs, imgproc};

fn main() -> opencv::Result<()> {
    let mut image = Mat::zeros(100, 100, CV_8UC3)?.to_mat()?;
    let color = Scalar::new(0.0, 200.0, 255.0, 0.0);
    imgproc::rectangle(&mut image, Rect::new(10, 10, 30, 20), color, -1, imgproc::LINE_8, 0)?;
    let (mut gray, mut soft, mut brighter) = (Mat::default(), Mat::default(), Mat::default());
    imgproc::cvt_color_def(&image, &mut gray, imgproc::COLOR_BGR2GRAY)?;
    imgproc::gaussian_blur_def(&gray, &mut soft, Size::new(5, 5), 1.5)?;
    add_def(&soft, &5.0, &mut brighter)?;
    let mut contours = Vector::<Vector<Point>>::new();
    imgproc::find_contours_def(&gray, &mut contours, imgproc::RETR_EXTERNAL, imgproc::CHAIN_APPROX_SIMPLE)?;
    let area = imgproc::contour_area_def(&contours.get(0)?)?;
    println!("{} {area} {}", contours.len(), brighter.at_2d::<u8>(20, 20)?);
    let mut file = Vector::new();
    imgcodecs::imencode_def(".png", &image, &mut file)?;
    println!("{}", imgcodecs::imdecode(&file, imgcodecs::IMREAD_COLOR)?.cols());
    Ok(())
}

//! The program whose build is timed. It draws, filters, finds a contour, and encodes.

use pontoon_opencv::cv::*;
use pontoon_opencv::{CV_8UC3, Result};

fn main() -> Result<()> {
    let mut image = Mat::zeros_rows(100, 100, CV_8UC3)?.to_Mat()?;
    rectangle_with(&mut image, Rect::from((10, 10, 30, 20)), (0.0, 200.0, 255.0)).thickness(-1).call()?;
    let (mut gray, mut soft, mut brighter) = (Mat::new(), Mat::new(), Mat::new());
    cvtColor(&image, &mut gray, COLOR_BGR2GRAY)?;
    GaussianBlur(&gray, &mut soft, (5, 5), 1.5)?;
    add(&soft, 5.0, &mut brighter)?;
    let mut contours: Vec<Vec<Point>> = Vec::new();
    findContours(&gray, &mut contours, RETR_EXTERNAL, CHAIN_APPROX_SIMPLE)?;
    println!("{} {} {}", contours.len(), contourArea(&contours[0][..])?, brighter.at::<u8>(20, 20)?);
    let mut file = Vec::new();
    imencode(".png", &image, &mut file)?;
    println!("{}", imdecode(&file[..], IMREAD_COLOR)?.cols());
    Ok(())
}

//! The job that the command's tests bind by use reads the same here, where an enum needs no `into`.

use pontoon_opencv::CV_8UC3;
use pontoon_opencv::cv::*;

macro_rules! job {
    ($($into:ident)?) => {{
        let mut image = Mat::zeros_rows(100, 100, CV_8UC3)?.to_Mat()?;
        rectangle_with(&mut image, Rect::from((10, 10, 30, 20)), (0.0, 200.0, 255.0)).thickness(-1).call()?;
        let (mut gray, mut soft, mut brighter) = (Mat::new(), Mat::new(), Mat::new());
        cvtColor(&image, &mut gray, COLOR_BGR2GRAY$(.$into())?)?;
        GaussianBlur(&gray, &mut soft, (5, 5), 1.5)?;
        add(&soft, 5.0, &mut brighter)?;
        let mut contours: Vec<Vec<Point>> = Vec::new();
        findContours(&gray, &mut contours, RETR_EXTERNAL$(.$into())?, CHAIN_APPROX_SIMPLE$(.$into())?)?;
        let mut file = Vec::new();
        imencode(".png", &image, &mut file)?;
        let width = imdecode(&file[..], IMREAD_COLOR$(.$into())?)?.cols();
        (contours.len(), contourArea(&contours[0][..])?, brighter.at::<u8>(20, 20)?, width)
    }};
}

#[test]
fn the_job_gives_what_it_does_in_cxx() -> pontoon::Result<()> {
    assert_eq!([job!(), job!(into)], [(1, 551.0, 199, 100); 2]);
    Ok(())
}

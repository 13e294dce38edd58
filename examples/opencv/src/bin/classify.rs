//! Usage: FOLDER. Classifies a photograph with the ResNet-18 that `python/resnet.py` has exported there.
#![forbid(unsafe_code)]

use std::error::Error;
use std::fs::read_to_string;

use pontoon_opencv::cv::{self, dnn};
use pontoon_opencv::{CV_32F, Mat};

/// ImageNet's, blue first.
const MEAN: (f64, f64, f64) = (0.406, 0.456, 0.485);
const DEVIATION: (f64, f64, f64) = (0.225, 0.224, 0.229);

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args().nth(1).ok_or("name the folder that python/resnet.py has filled")?;
    let photograph = cv::imread(format!("{folder}/photograph.png"))?;
    if photograph.empty() {
        return Err(format!("{folder}/photograph.png is missing, or is no image").into());
    }
    let (mut scaled, mut normalised) = (Mat::new(), Mat::new());
    photograph.convertTo_with(&mut scaled, CV_32F).alpha(1.0 / 255.0).call()?;
    cv::divide(&(&scaled - &cv::Scalar::from(MEAN)), DEVIATION, &mut normalised)?;

    let mut net = dnn::readNetFromONNX(format!("{folder}/resnet18.onnx"))?;
    net.setInput(&dnn::blobFromImage_with(&normalised).swapRB(true).call()?)?;
    let scores = net.forward()?;

    let (_, _, _, best) = cv::minMaxLoc(&scores)?;
    let labels = read_to_string(format!("{folder}/labels.txt"))?;
    println!("it shows: {}", labels.lines().nth(best.x as usize).ok_or("labels.txt is too short")?);

    let expected = read_to_string(format!("{folder}/scores.txt"))?;
    let expected = expected.lines().map(str::parse).collect::<Result<Vec<f32>, _>>()?;
    let apart = cv::norm_src2_with(&scores.to_vec::<f32>()?, &expected).normType(cv::NORM_INF).call()?;
    println!("the scores differ from PyTorch's by {apart:.1e}");
    Ok(())
}

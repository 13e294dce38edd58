//! `ndarray` and `image`.

use image::{GrayImage, Luma, Rgb, RgbImage};
use pontoon::Result;
use pontoon::ndarray::{Array, array, s};
use pontoon_opencv::{CV_16UC3, Mat};

use crate::refusal;

#[test]
fn an_array_goes_in_and_out_with_no_copy() -> Result<()> {
    let array =
        Array::from_shape_fn((2, 4, 3), |(row, col, channel)| (row * 100 + col * 10 + channel) as u16);
    let (expected, address) = (array.clone().into_dyn(), array.as_ptr());
    let mut mat = Mat::from_ndarray(array)?;
    assert_eq!((mat.r#type(), mat.at::<[u16; 3]>(1, 2)?), (CV_16UC3, [120, 121, 122]));
    assert_eq!(mat.to_ndarray::<u16>()?, expected);
    assert_eq!(mat.as_ndarray::<u16>()?.as_ptr(), address);

    let mut region = mat.roi((1, 0, 2, 2))?;
    drop(mat);
    assert_eq!(region.as_ndarray::<u16>()?, expected.slice(s![.., 1..3, ..]).into_dyn());
    assert!(region.as_ndarray::<u8>().is_err());
    Ok(())
}

#[test]
fn an_array_of_any_layout_keeps_its_values() -> Result<()> {
    let array = array![[1, 2, 3], [4, 5, 6]];
    assert_eq!(Mat::from_ndarray(array.clone().reversed_axes())?.to_vec::<i32>()?, [1, 4, 2, 5, 3, 6]);
    assert_eq!(Mat::from_ndarray(array.clone().slice_move(s![1.., ..]))?.to_vec::<i32>()?, [4, 5, 6]);
    assert_eq!(Mat::from_ndarray(array.slice_move(s![0, ..;-1]))?.to_vec::<i32>()?, [3, 2, 1]);

    let block = Array::from_shape_fn((2, 1, 3, 2), |(a, _, b, c)| (a * 6 + b * 2 + c) as f32);
    assert_eq!(Mat::from_ndarray(block.clone())?.as_ndarray::<f32>()?, block.into_dyn());
    for mut empty in [Mat::from_ndarray(Array::<u8, _>::zeros((0, 3, 2)))?, Mat::new()] {
        assert!(empty.to_ndarray::<u8>()?.is_empty() && empty.as_ndarray::<u8>()?.is_empty());
    }
    Ok(())
}

#[test]
fn an_image_goes_in_and_out_with_no_copy() -> Result<()> {
    let image = RgbImage::from_fn(3, 2, |x, y| Rgb([x as u8, y as u8, 9]));
    let (expected, address) = (image.clone(), image.as_ptr());
    let mut mat = Mat::from_image(image)?;
    assert_eq!((mat.at::<[u8; 3]>(1, 2)?, mat.to_image()?), ([2, 1, 9], expected));
    assert_eq!(mat.as_image::<Rgb<u8>>()?.as_ptr(), address);
    assert!(refusal(mat.to_image::<Luma<u8>>()).contains("has 3 channels, and the image 1"));
    assert!(mat.as_image::<Rgb<f32>>().is_err());
    assert!(Mat::from_image(GrayImage::new(0, 5))?.empty());
    Ok(())
}

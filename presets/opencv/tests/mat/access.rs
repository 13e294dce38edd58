//! Typed access checks the type and the bounds.

use pontoon::Result;
use pontoon_opencv::cv::{self, Point2f, Size};
use pontoon_opencv::{CV_8U, CV_8UC3, CV_32F, CV_64FC4, Mat};

use crate::refusal;

#[test]
fn an_element_has_the_type_of_its_matrix() -> Result<()> {
    let mut image = Mat::filled_rows(2, 3, CV_8UC3, (1.0, 2.0, 3.0))?;
    image.set_at(1, 2, [7u8, 8, 9])?;
    assert_eq!([image.at::<[u8; 3]>(0, 0)?, image.at(1, 2)?], [[1, 2, 3], [7, 8, 9]]);
    assert!(refusal(image.at::<u8>(0, 0)).contains("holds CV_8UC3, not `u8`"));
    assert!(refusal(image.set_at(0, 0, [0f32; 3])).contains("holds CV_8UC3, not `[f32; 3]`"));
    assert!(refusal(image.as_mut_slice::<[u8; 2]>()).contains("CV_8UC3"));
    assert!(refusal(image.to_vec::<i8>()).contains("CV_8UC3"));

    let points = Mat::from_slice(1, 2, &[[1f32, 2.0], [3.0, 4.0]])?;
    assert_eq!(points.at::<Point2f>(0, 1)?.y, 4.0);
    Ok(())
}

#[test]
fn an_index_stays_inside_its_region() -> Result<()> {
    let whole = Mat::from_vec(4, 4, Vec::from_iter(0..16))?;
    let region = whole.roi((1, 2, 2, 1))?;
    assert_eq!((region.at::<i32>(0, 1)?, region.size()), (10, Size::from((2, 1))));
    for (row, col) in [(1, 0), (0, 2), (-1, 0), (0, -1), (i32::MAX, i32::MAX), (i32::MIN, 0)] {
        assert!(refusal(region.at::<i32>(row, col)).contains(&format!("[1, 2] has no ({row}, {col})")));
    }
    assert!(Mat::new().at::<u8>(0, 0).is_err());
    Ok(())
}

#[test]
fn a_region_is_copied_without_its_gaps() -> Result<()> {
    let whole = Mat::from_vec(3, 3, Vec::from_iter(0..9))?;
    assert_eq!(whole.roi((1, 1, 2, 2))?.to_vec::<i32>()?, [4, 5, 7, 8]);
    assert_eq!(whole.diag()?.to_vec::<i32>()?, [0, 4, 8]);
    assert_eq!(Mat::new().to_vec::<f32>()?, []);
    Ok(())
}

#[test]
fn more_dimensions_give_a_slice_but_no_rows() -> Result<()> {
    let mut block = Mat::new_sizes_type_s(&[2, 3, 4], CV_32F, 1.5)?;
    assert_eq!((block.sizes(), &*block.as_mut_slice::<f32>()?), (vec![2, 3, 4], &[1.5; 24][..]));
    assert!(block.at::<f32>(0, 0).is_err() && block.row_slice::<f32>(0).is_err());
    assert!(block.row_slices::<f32>().is_err());
    Ok(())
}

#[test]
fn new_elements_are_zero() -> Result<()> {
    for _ in 0..20 {
        let mut fresh = Mat::new_rows(9, 9, CV_8U)?;
        assert_eq!(cv::countNonZero(&fresh)?, 0);
        fresh.setTo(255.0)?;
    }
    Ok(())
}

#[test]
fn a_size_that_overflows_is_refused_and_leaves_an_empty_matrix() -> Result<()> {
    assert!(refusal(Mat::new_sizes_type(&[1 << 30, 1 << 30, 16], CV_8U)).contains("has_a_total"));
    assert!(refusal(Mat::new_sizes_type(&[1 << 30, 1 << 30, 4], CV_32F)).contains("overflows"));
    let mut mat = Mat::new_rows(2, 2, CV_8U)?;
    assert!(mat.create_rows(i32::MAX, i32::MAX, CV_64FC4).is_err());
    assert_eq!((mat.rows(), mat.total()), (0, 0));
    assert!(cv::resize(&Mat::new_rows(1, 1, CV_64FC4)?, &mut mat, (i32::MAX, i32::MAX)).is_err());
    assert_eq!((mat.rows(), mat.total()), (0, 0));
    Ok(())
}

#[test]
fn a_vector_has_to_fill_its_matrix() -> Result<()> {
    assert!(refusal(Mat::from_slice(2, 3, &[0u8; 5])).contains("5 elements do not make 2 rows of 3"));
    assert!(Mat::from_slice(-1, -1, &[0u8]).is_err());
    assert!(Mat::from_slice(1, 1, &[[0u8; 0]]).is_err() && Mat::from_slice(1, 1, &[[0u8; 600]]).is_err());
    assert!(Mat::from_slice::<u8>(0, 3, &[])?.empty());
    Ok(())
}

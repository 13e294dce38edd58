//! Nothing can change or free the elements that Rust has a reference to.

use pontoon::Result;
use pontoon_opencv::cv::{self, BFMatcher, ml};
use pontoon_opencv::{Mat, SendMat};

use crate::refusal;

#[test]
fn whatever_shares_the_elements_stops_a_slice() -> Result<()> {
    let mut mat = Mat::from_vec(2, 2, vec![1f32, 2.0, 3.0, 4.0])?;
    let (matcher, labels) = (BFMatcher::create()?, Mat::from_slice(2, 1, &[0, 1])?);
    matcher.add(&mat)?;
    let sharers: Vec<Box<dyn std::any::Any>> = vec![
        Box::new(mat.share()),
        Box::new(mat.row(1)?),
        Box::new(mat.reshape(2)?),
        Box::new(mat.t()?),
        Box::new(matcher),
        Box::new(ml::TrainData::create(&mat, ml::ROW_SAMPLE, &labels)?),
    ];
    for sharer in sharers {
        assert!(refusal(mat.as_mut_slice::<f32>()).contains("shares its elements"));
        assert!(mat.row_slice::<f32>(0).is_err() && mat.row_slices::<f32>().is_err());
        assert!(mat.as_ndarray::<f32>().is_err());
        drop(sharer);
    }
    assert_eq!(mat.as_mut_slice::<f32>()?, [1.0, 2.0, 3.0, 4.0]);
    Ok(())
}

#[test]
fn a_region_keeps_a_vector_alive_and_then_has_it_alone() -> Result<()> {
    let elements = Vec::from_iter(0..9);
    let middle = &raw const elements[4];
    let whole = Mat::from_vec(3, 3, elements)?;
    let mut region = whole.roi((1, 1, 2, 2))?;
    region.set_at(0, 1, -5)?;
    assert_eq!(whole.at::<i32>(1, 2)?, -5);

    drop(whole);
    assert_eq!(Vec::from_iter(region.row_slices::<i32>()?), [[4, -5], [7, 8]]);
    assert_eq!(region.row_slice::<i32>(0)?.as_ptr(), middle);
    assert!(refusal(region.as_mut_slice::<i32>()).contains("gaps"));
    Ok(())
}

#[test]
fn what_keeps_an_array_takes_no_slice() -> Result<()> {
    let (mat, row) = (Mat::from_slice(1, 2, &[1f32, 2.0])?, [1f32, 2.0]);
    assert!(refusal(mat.mul(&row)).contains("is_counted"));
    assert!(refusal(BFMatcher::create()?.add(&row)).contains("is_counted"));
    assert!(refusal(ml::TrainData::create(&mat, ml::ROW_SAMPLE, &[1])).contains("is_counted"));
    assert_eq!(mat.mul(&mat)?.to_Mat()?.to_vec::<f32>()?, [1.0, 4.0]);
    Ok(())
}

#[test]
fn a_matrix_goes_to_another_thread_itself_only_if_it_is_alone() -> Result<()> {
    let mut mat = Mat::from_vec(1, 3, vec![1u8, 2, 3])?;
    let address = mat.as_mut_slice::<u8>()?.as_ptr();
    let copied = SendMat::new(mat.share())?;
    mat.setTo(0.0)?;
    let moved = SendMat::new(mat)?;
    assert_eq!(moved.as_slice::<u8>()?.as_ptr(), address);

    std::thread::scope(|scope| {
        scope.spawn(|| assert_eq!(copied.row_slice::<u8>(0).unwrap(), [1, 2, 3]));
        scope.spawn(|| assert_eq!(cv::countNonZero(&copied.to_mat().unwrap()).unwrap(), 3));
        scope.spawn(|| assert_eq!(cv::countNonZero(&moved.into_inner()).unwrap(), 0));
    });
    Ok(())
}

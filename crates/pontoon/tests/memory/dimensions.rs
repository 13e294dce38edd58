use pontoon::ndarray::{ShapeBuilder, array, s};
use pontoon::{Pointer, Result};

use crate::support::*;

#[test]
fn every_axis_is_checked() -> Result<()> {
    let _exclusive = exclusive();
    let numbers = Pointer::from_slice(&[0, 1, 2, 3, 4, 5, 6])?.offset(1)?;
    let elements = numbers.as_slice()?;
    let matrix = elements.array((2, 3))?;
    assert_eq!((matrix.get([1, 2]), matrix.get([0, 4])), (Some(&6), None));
    assert_eq!(elements.array((2, 2).strides((1, 4)))?, array![[1, 5], [2, 6]]);
    assert_eq!(elements.array(&[1, 2, 3][..])?.ndim(), 3);
    Ok(())
}

#[test]
fn writes_reach_the_memory() -> Result<()> {
    let _exclusive = exclusive();
    let mut numbers = Pointer::<f32>::new(6)?;
    numbers.as_mut_slice()?.array_mut((2, 3))?.slice_mut(s![.., ..;2]).fill(1.0);
    assert_eq!(numbers.to_vec()?, [1.0, 0.0, 1.0, 1.0, 0.0, 1.0]);
    Ok(())
}

#[test]
fn a_shape_must_fit_and_a_writable_one_must_not_alias() -> Result<()> {
    let _exclusive = exclusive();
    let mut numbers = Pointer::<u8>::new(6)?;
    let message = numbers.as_slice()?.array((2, 4)).unwrap_err().to_string();
    assert!(message.starts_with("shape [2, 4] does not fit 6 elements"), "{message}");
    assert_refused!(numbers.as_slice()?.array((usize::MAX, 2)), InvalidShape { .. });
    assert_refused!(numbers.as_slice()?.array((2, 2).strides((5, 1))), InvalidShape { .. });
    assert_refused!(numbers.as_mut_slice()?.array_mut((2, 2).strides((1, 1))), InvalidShape { .. });
    Ok(())
}

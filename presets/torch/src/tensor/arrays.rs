//! Copies to and from `ndarray`.

use pontoon::ndarray::{ArrayBase, ArrayD, Data, Dimension};

use super::{Element, failure};
use crate::{Result, Tensor};

impl Tensor {
    /// A CPU tensor with the shape and a copy of the elements of an array or a view.
    #[track_caller]
    pub fn from_ndarray<T: Element>(array: &ArrayBase<impl Data<Elem = T>, impl Dimension>) -> Result<Self> {
        let sizes: Vec<i64> = array.shape().iter().map(|&size| size as i64).collect();
        match array.as_slice() {
            Some(elements) => Self::from_slice_sizes(elements, &sizes),
            None => Self::from_slice_sizes(&array.iter().copied().collect::<Vec<_>>(), &sizes),
        }
    }

    /// An array with the tensor's shape and a copy of its elements. The dtype must be `T`'s.
    #[track_caller]
    pub fn to_ndarray<T: Element>(&self) -> Result<ArrayD<T>> {
        let elements = self.to_vec()?;
        let shape: Vec<usize> = self.sizes().iter().map(|&size| size as usize).collect();
        ArrayD::from_shape_vec(shape, elements).map_err(|error| failure(error.to_string()))
    }
}

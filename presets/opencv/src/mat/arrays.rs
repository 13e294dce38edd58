//! To and from `ndarray`. As in Python, several channels are the last axis.

use pontoon::Owned;
use pontoon::ndarray::{Array, ArrayD, ArrayViewMutD, Dimension, IxDyn, ShapeBuilder};

use super::Channel;
use crate::{__layer, CV_CN_MAX, Mat, Result};

impl Mat {
    /// A matrix that takes over an array's elements, with no copy if they lie row by row.
    ///
    /// An array of one axis gives a column. The last of three axes gives the channels, if it is short enough.
    pub fn from_ndarray<T: Channel>(array: Array<T, impl Dimension>) -> Result<Owned<Self>> {
        let (sizes, channels) = match *array.shape() {
            [] => (vec![1, 1], 1),
            [rows] => (vec![rows, 1], 1),
            [rows, cols, channels] if (1..=CV_CN_MAX as usize).contains(&channels) => {
                (vec![rows, cols], channels)
            }
            _ => (array.shape().to_vec(), 1),
        };
        let (data, start) = match array.is_standard_layout() {
            true => array.into_raw_vec_and_offset(),
            false => (array.iter().copied().collect(), None),
        };
        Self::adopt(&sizes, channels, data, start.unwrap_or(0))
    }

    /// Its elements, with no copy. It is an error if the matrix [is shared](Self::is_shared).
    pub fn as_ndarray<T: Channel>(&mut self) -> Result<ArrayViewMutD<'_, T>> {
        self.require_alone()?;
        let shape = self.axes();
        if self.empty() {
            return Ok(ArrayViewMutD::from_shape(shape, &mut []).expect("one of its sizes is 0"));
        }
        let grid = self.grid();
        grid.aligned_parts::<T>()?;
        let mut strides = Vec::from_iter(__layer::steps_of(&*self).iter().map(|step| step / size_of::<T>()));
        strides.resize(shape.ndim(), 1);
        // SAFETY: these are the matrix's own steps, only `self` leads to the elements, and it stays borrowed.
        Ok(unsafe { ArrayViewMutD::from_shape_ptr(shape.strides(IxDyn(&strides)), grid.row(0)) })
    }

    /// An array with a copy of its elements.
    pub fn to_ndarray<T: Channel>(&self) -> Result<ArrayD<T>> {
        Ok(ArrayD::from_shape_vec(self.axes(), self.to_vec()?).expect("it has an element for each index"))
    }

    fn axes(&self) -> IxDyn {
        let channels = Some(self.channels()).filter(|&channels| channels > 1);
        IxDyn(&Vec::from_iter(self.sizes().into_iter().chain(channels).map(|size| size as usize)))
    }
}

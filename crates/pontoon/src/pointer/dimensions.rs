//! N-dimensional views.
//!
//! They borrow from a guard and not from the pointer, because an `ArrayView` can be copied out of whatever
//! holds it and must not outlive the borrow flag.

use ndarray::{ArrayView, ArrayViewMut, Dimension, ShapeError, StrideShape};

use super::{ReadGuard, WriteGuard};
use crate::memory::MemoryError;
use crate::{Error, Result};

impl<T> ReadGuard<'_, [T]> {
    /// Sees the elements as an array of `shape`, which may have strides and must fit inside them.
    ///
    /// ```
    /// let numbers = pontoon::Pointer::from_slice(&[1, 2, 3, 4, 5, 6])?;
    /// let elements = numbers.as_slice()?;
    /// let matrix = elements.array((2, 3))?;
    /// assert_eq!((matrix[[1, 0]], matrix.get([0, 4])), (4, None));
    /// # Ok::<(), pontoon::Error>(())
    /// ```
    pub fn array<D: Dimension>(&self, shape: impl Into<StrideShape<D>>) -> Result<ArrayView<'_, T, D>> {
        let shape = shape.into();
        ArrayView::from_shape(shape.clone(), self).map_err(|error| misfit(&shape, self.len(), &error))
    }
}

impl<T> WriteGuard<'_, [T]> {
    /// As [`ReadGuard::array`], for writing. The strides must not give one element two indices.
    pub fn array_mut<D: Dimension>(
        &mut self,
        shape: impl Into<StrideShape<D>>,
    ) -> Result<ArrayViewMut<'_, T, D>> {
        let (shape, len) = (shape.into(), self.len());
        ArrayViewMut::from_shape(shape.clone(), self).map_err(|error| misfit(&shape, len, &error))
    }
}

fn misfit<D: Dimension>(shape: &StrideShape<D>, len: usize, error: &ShapeError) -> Error {
    let reason = format!("shape {:?} does not fit {len} elements: {error}", shape.raw_dim().slice());
    MemoryError::InvalidShape { reason }.into()
}

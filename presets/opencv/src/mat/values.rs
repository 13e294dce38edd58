//! Copies of elements, which any matrix gives and takes.

use super::{Element, failure};
use crate::__layer;
use crate::cv::Error::StsOutOfRange;
use crate::cv::Size;
use crate::{Error, Mat, Result};

impl Mat {
    /// Its width and height. Both are 0 if it has more than two dimensions.
    pub fn size(&self) -> Size {
        let grid = self.grid();
        Size { width: grid.cols, height: grid.rows }
    }

    /// Its length in each dimension, rows first.
    pub fn sizes(&self) -> Vec<i32> {
        __layer::sizes_of(self)
    }

    /// The element at a row and a column. `T` must be the matrix's type, such as `[u8; 3]` for `CV_8UC3`.
    #[inline]
    pub fn at<T: Element>(&self, row: i32, col: i32) -> Result<T> {
        let place = self.place::<T>(row, col)?;
        // SAFETY: it is an element of the matrix. Nothing has a reference to it, or is on another thread.
        Ok(unsafe { place.read_unaligned() })
    }

    /// Changes the element at a row and a column, also for the matrices that share it.
    #[inline]
    pub fn set_at<T: Element>(&mut self, row: i32, col: i32, value: T) -> Result<()> {
        let place = self.place::<T>(row, col)?;
        // SAFETY: as in `at`.
        unsafe { place.write_unaligned(value) };
        Ok(())
    }

    /// A copy of all its elements, or of all their channels, row by row.
    pub fn to_vec<T: Element>(&self) -> Result<Vec<T>> {
        if !self.isContinuous() && !self.empty() {
            return self.clone()?.to_vec();
        }
        // SAFETY: nothing changes the elements before this statement ends.
        Ok(unsafe { &*self.whole::<T>()? }.to_vec())
    }

    #[inline]
    fn place<T: Element>(&self, row: i32, col: i32) -> Result<*mut T> {
        let grid = self.grid();
        if !grid.holds::<T>() {
            return Err(grid.mismatch::<T>());
        }
        if !(0..grid.rows).contains(&row) || !(0..grid.cols).contains(&col) {
            return Err(self.no_place(row, col));
        }
        Ok(grid.row::<T>(row).wrapping_add(col as usize))
    }

    /// Apart, or each access would store its indices for the message.
    #[cold]
    fn no_place(&self, row: i32, col: i32) -> Error {
        self.outside(format_args!("({row}, {col})"))
    }

    #[cold]
    pub(super) fn outside(&self, index: std::fmt::Arguments) -> Error {
        failure(StsOutOfRange, format!("A matrix of the sizes {:?} has no {index}", self.sizes()))
    }
}

//! References to elements, which only a matrix that shares them with nothing gives.

use std::ptr::{self, NonNull};

use super::grid::Grid;
use super::{Element, failure};
use crate::__layer;
use crate::cv::Error::{BadAlign, BadStep, StsBadArg};
use crate::{Mat, Result};

impl Mat {
    /// Whether a copy, a region or an object of OpenCV can reach its elements too. If so, it gives no slices.
    pub fn is_shared(&self) -> bool {
        !__layer::is_alone(self)
    }

    /// All its elements, or all their channels, row by row and with no copy.
    ///
    /// It is an error if the matrix [is shared](Self::is_shared), or has gaps between its rows.
    pub fn as_mut_slice<T: Element>(&mut self) -> Result<&mut [T]> {
        self.require_alone()?;
        // SAFETY: only `self` leads to the elements, and it is borrowed for as long as they are.
        Ok(unsafe { &mut *self.whole()? })
    }

    /// One row, with no copy. It is an error if the matrix [is shared](Self::is_shared).
    pub fn row_slice<T: Element>(&mut self, row: i32) -> Result<&mut [T]> {
        self.require_alone()?;
        // SAFETY: as in `as_mut_slice`.
        Ok(unsafe { &mut *self.one_row(row)? })
    }

    /// Each row, with no copy. It is an error if the matrix [is shared](Self::is_shared).
    pub fn row_slices<T: Element>(
        &mut self,
    ) -> Result<impl ExactSizeIterator<Item = &mut [T]> + DoubleEndedIterator> {
        self.require_alone()?;
        if self.dims() > 2 {
            return Err(self.outside(format_args!("rows")));
        }
        let grid = self.grid();
        let len = if grid.rows == 0 { 0 } else { grid.row_len::<T>()? };
        // SAFETY: as in `as_mut_slice`, and no two rows overlap.
        Ok((0..grid.rows).map(move |row| unsafe { std::slice::from_raw_parts_mut(grid.row(row), len) }))
    }

    pub(super) fn require_alone(&self) -> Result<()> {
        let problem = "The matrix shares its elements. Drop its copies and regions, or use `clone()`";
        if self.is_shared() { Err(failure(StsBadArg, problem)) } else { Ok(()) }
    }

    /// Valid for as long as the matrix stays as it is. A matrix with no element has none of any type.
    pub(super) fn whole<T: Element>(&self) -> Result<*mut [T]> {
        if self.empty() {
            return Ok(ptr::slice_from_raw_parts_mut(NonNull::dangling().as_ptr(), 0));
        }
        if !self.isContinuous() {
            return Err(failure(
                BadStep,
                "The matrix has gaps between its rows. Take each row, or use `clone()`",
            ));
        }
        let grid = self.grid();
        Ok(ptr::slice_from_raw_parts_mut(grid.row(0), self.total() * grid.aligned_parts::<T>()?))
    }

    pub(super) fn one_row<T: Element>(&self, row: i32) -> Result<*mut [T]> {
        let grid = self.grid();
        if !(0..grid.rows).contains(&row) {
            return Err(self.outside(format_args!("row {row}")));
        }
        Ok(ptr::slice_from_raw_parts_mut(grid.row(row), grid.row_len::<T>()?))
    }
}

impl Grid {
    fn row_len<T: Element>(&self) -> Result<usize> {
        Ok(self.cols as usize * self.aligned_parts::<T>()?)
    }

    pub(super) fn aligned_parts<T: Element>(&self) -> Result<usize> {
        let parts = self.parts::<T>()?;
        // Bytes that were given another type can lie anywhere.
        let is_aligned = (self.start | self.row_step).is_multiple_of(align_of::<T>());
        if is_aligned {
            Ok(parts)
        } else {
            Err(failure(BadAlign, "The elements are not aligned. Use `clone()`"))
        }
    }
}

//! Where a matrix has its elements. It is read from the fields, so that one pixel costs no call.

use std::ptr;

use crate::__layer::{are_steps_in_place, steps_offset};
use crate::{CV_CN_SHIFT, CV_MAT_CN_MASK, CV_MAT_DEPTH_MASK, Mat};

/// The elements of a matrix of at most two dimensions. One of more has no rows here.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub start: usize,
    pub row_step: usize,
    pub rows: i32,
    pub cols: i32,
    pub depth: i32,
    pub channels: i32,
}

impl Mat {
    #[inline]
    pub(super) fn grid(&self) -> Grid {
        let (start, rows, cols, flags) =
            (self.data().expose_provenance(), self.rows(), self.cols(), self.flags());
        let is_flat = start != 0 && self.dims() <= 2 && rows > 0 && cols > 0;
        let (rows, cols) = if is_flat { (rows, cols) } else { (0, 0) };
        let (depth, channels) = (flags & CV_MAT_DEPTH_MASK, ((flags & CV_MAT_CN_MASK) >> CV_CN_SHIFT) + 1);
        Grid {
            start,
            row_step: if self.dims() == 2 { self.first_step() } else { 0 },
            rows,
            cols,
            depth,
            channels,
        }
    }

    #[inline]
    fn first_step(&self) -> usize {
        // SAFETY: the compiler gave the offset and the type of `step.p`, which always has an element.
        unsafe {
            let steps = ptr::from_ref(self).cast::<usize>().byte_add(steps_offset);
            if are_steps_in_place { *steps } else { **steps.cast::<*const usize>() }
        }
    }
}

impl Grid {
    #[inline]
    pub fn row<T>(&self, row: i32) -> *mut T {
        ptr::with_exposed_provenance_mut(self.start + row as usize * self.row_step)
    }
}

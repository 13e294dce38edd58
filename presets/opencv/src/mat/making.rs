//! Matrices from Rust's data.

use std::ffi::c_void;

use pontoon::Owned;

use super::{Element, failure};
use crate::cv::Error::{StsBadSize, StsUnmatchedSizes};
use crate::{__layer, Mat, Result};

impl Mat {
    /// A matrix with a copy of the elements, which are given row by row.
    pub fn from_slice<T: Element>(rows: i32, cols: i32, elements: &[T]) -> Result<Owned<Self>> {
        Self::from_vec(rows, cols, elements.to_vec())
    }

    /// A matrix that takes over the elements, with no copy.
    pub fn from_vec<T: Element>(rows: i32, cols: i32, elements: Vec<T>) -> Result<Owned<Self>> {
        match (usize::try_from(rows), usize::try_from(cols)) {
            (Ok(rows), Ok(cols)) if rows * cols == elements.len() => {
                Self::adopt(&[rows, cols], 1, elements, 0)
            }
            _ => {
                let problem = format!("{} elements do not make {rows} rows of {cols}", elements.len());
                Err(failure(StsUnmatchedSizes, problem))
            }
        }
    }

    /// A matrix of what `data` has from `start` on. Each `parts` of those are one element.
    pub(super) fn adopt<T: Element>(
        sizes: &[usize],
        parts: usize,
        mut data: Vec<T>,
        start: usize,
    ) -> Result<Owned<Self>> {
        extern "C" fn release<T>(context: *mut c_void) {
            // SAFETY: it is the box below, and C++ calls this once.
            drop(unsafe { Box::from_raw(context.cast::<Vec<T>>()) });
        }

        let too_large = |_| failure(StsBadSize, format!("The sizes {sizes:?} are too large for a matrix"));
        let channels = i32::try_from(parts * T::CHANNELS).map_err(too_large)?;
        let lengths =
            sizes.iter().map(|&size| size.try_into().map_err(too_large)).collect::<Result<Vec<_>>>()?;
        assert!(start + parts * sizes.iter().product::<usize>() <= data.len());
        let (first, context) = (data.as_mut_ptr().wrapping_add(start), Box::into_raw(Box::new(data)));
        // SAFETY: the elements are there, and stay until `release`, which any thread may call.
        unsafe {
            __layer::adopt(&lengths, T::DEPTH, channels, first.cast(), context.cast(), Some(release::<T>))
        }
    }
}

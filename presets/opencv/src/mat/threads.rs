//! Handing a matrix to other threads.

use pontoon::Owned;

use super::Element;
use crate::cv::Size;
use crate::{Mat, Result};

/// A matrix that nothing else can reach, and so may go to another thread, or be read by several.
///
/// A [`Mat`] may not: its copies and its regions would stay behind.
///
/// ```
/// # use pontoon_opencv::{Mat, SendMat, cv};
/// let parcel = SendMat::new(Mat::from_slice(1, 3, &[1u8, 0, 2])?)?;
/// let count = std::thread::spawn(move || cv::countNonZero(&parcel.into_inner()));
/// assert_eq!(count.join().unwrap()?, 2);
/// # Ok::<(), pontoon_opencv::Error>(())
/// ```
pub struct SendMat(Owned<Mat>);

// SAFETY: `new` has made this the only way to the elements, and it stays so because the matrix is never lent.
unsafe impl Send for SendMat {}
// SAFETY: the methods that take `&self` only read.
unsafe impl Sync for SendMat {}

impl SendMat {
    /// Takes the matrix itself if it shares nothing and has no gaps, and otherwise a copy.
    pub fn new(mat: Owned<Mat>) -> Result<Self> {
        Ok(Self(if mat.is_shared() || !mat.isContinuous() { Mat::clone(&mat)? } else { mat }))
    }

    /// The matrix, for the thread that has it now.
    pub fn into_inner(self) -> Owned<Mat> {
        self.0
    }

    /// A matrix with a copy of the elements.
    pub fn to_mat(&self) -> Result<Owned<Mat>> {
        Mat::clone(&self.0)
    }

    /// Its width and height.
    pub fn size(&self) -> Size {
        self.0.size()
    }

    /// All its elements, or all their channels, row by row.
    pub fn as_slice<T: Element>(&self) -> Result<&[T]> {
        // SAFETY: nothing can change or free the elements while `self` is borrowed.
        Ok(unsafe { &*self.0.whole()? })
    }

    /// One row of those.
    pub fn row_slice<T: Element>(&self, row: i32) -> Result<&[T]> {
        // SAFETY: as in `as_slice`.
        Ok(unsafe { &*self.0.one_row(row)? })
    }
}

impl std::fmt::Debug for SendMat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SendMat").field("sizes", &self.0.sizes()).finish_non_exhaustive()
    }
}

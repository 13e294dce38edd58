//! Checked access to a matrix's elements.
//!
//! Copies and regions of a [`Mat`](crate::Mat) share their elements, and OpenCV writes through any of them. So
//! single elements are copied in and out, and a reference is given only by a `&mut Mat` that nothing shares with.

#[cfg(feature = "ndarray")]
mod arrays;
mod element;
mod grid;
#[cfg(feature = "image")]
mod images;
mod making;
mod slices;
mod threads;
mod values;

pub use element::{Channel, Element};
pub use threads::SendMat;

use crate::cv::Error::Code;
use crate::{__layer, Error};

/// The layer's own errors are `cv::Exception`s too, so that callers meet one kind.
#[cold]
fn failure(code: Code, message: impl AsRef<str>) -> Error {
    __layer::fail(code, message.as_ref()).expect_err("it always throws")
}

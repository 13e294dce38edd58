//! OpenCV for Rust, generated from the installed headers.
//!
//! The namespace `cv` is a module here, with the names of OpenCV's C++ manual. The items beside it are the
//! hand-written layer: checked access to a [`Mat`]'s elements, and handing one to another thread.

// rustdoc needs no more than the outline, but rustc would.
#![cfg(any(doc, not(pontoon_outline)))]

pub use pontoon::{self, Error, Result};

pontoon::include_bindings!();

mod mat;
mod scalar;

pub use self::cv::Mat;
pub use mat::{Channel, Element, SendMat};

#[cfg(all(doctest, feature = "full", feature = "image", feature = "ndarray"))]
#[doc = include_str!("../../../docs/opencv.md")]
struct Manual;

//! The layer over `at::Tensor`.

#[cfg(feature = "ndarray")]
mod arrays;
mod conversions;
mod data;
mod dlpack;
mod element;
pub(crate) mod failure;
mod indexing;
pub(crate) mod modes;
pub(crate) mod nested;
mod operators;
mod threads;

pub use dlpack::Dlpack;
pub use element::Element;
pub use failure::{backtrace, failure};
pub use indexing::{Ellipsis, Indices, NewAxis, Step};
pub use modes::{autocast, no_autocast, no_grad};
pub use nested::Nested;
pub use threads::SendTensor;

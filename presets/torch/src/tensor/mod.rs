//! The layer over `at::Tensor`.

#[cfg(feature = "ndarray")]
mod arrays;
mod conversions;
mod data;
mod dlpack;
mod element;
mod failure;
#[cfg(any(feature = "nn", feature = "safetensors"))]
mod files;
mod indexing;
mod operators;
mod threads;

pub use dlpack::Dlpack;
pub use element::Element;
pub use failure::backtrace;
pub(crate) use failure::failure;
#[cfg(any(feature = "nn", feature = "safetensors"))]
pub(crate) use files::replace_file;
pub use indexing::{Ellipsis, Indices, NewAxis, Step};
pub use threads::SendTensor;

/// Runs `work` without recording operations for autograd, as Python's `with torch.no_grad()` does.
pub fn no_grad<T>(work: impl FnOnce() -> T) -> T {
    let _guard = crate::c10::NoGradGuard::new();
    work()
}

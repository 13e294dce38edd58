//! libtorch for Rust, generated from the installed headers.
//!
//! The namespaces `at`, `c10`, `torch` and `c10d` are modules here, with the names of libtorch's C++
//! manual. The items beside them are the hand-written layer: data in and out, threads, and what C++
//! offers only as a template.

pub use pontoon::{self, Error, Result};

pontoon::include_bindings!();

#[cfg(feature = "autograd")]
mod autograd;
#[cfg(feature = "cuda")]
pub mod cuda;
#[cfg(feature = "distributed")]
pub mod distributed;
#[cfg(feature = "nn")]
mod modules;
#[cfg(feature = "optim")]
mod optimizers;
#[cfg(feature = "aoti")]
mod package;
#[cfg(feature = "safetensors")]
pub mod safetensors;
#[cfg(feature = "jit")]
mod script;
#[cfg(feature = "tensor")]
mod tensor;

#[cfg(feature = "tensor")]
pub use self::at::Tensor;
#[cfg(feature = "autograd")]
pub use autograd::Function;
#[cfg(feature = "aoti")]
pub use package::PackagedModel;
#[cfg(feature = "jit")]
pub use script::SharedModel;
#[cfg(feature = "tensor")]
pub use tensor::{Dlpack, Element, Ellipsis, Indices, NewAxis, SendTensor, Step, backtrace, no_grad};

#[cfg(all(doctest, feature = "optim"))]
#[doc = include_str!("../../../docs/torch.md")]
struct Manual;

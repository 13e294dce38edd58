//! libtorch for Rust, generated from the installed headers.
//!
//! The namespaces `at`, `c10`, `torch` and `c10d` are modules here, with the names of libtorch's C++
//! manual. The items beside them are the hand-written layer: data in and out, models, threads, and what
//! Python has and C++ lacks.

// rustdoc needs no more than the outline, but rustc would.
#![cfg(any(doc, not(pontoon_outline)))]

pub use pontoon::{self, Error, Result};

pontoon::include_bindings!();

#[cfg(feature = "autograd")]
mod autograd;
#[cfg(feature = "cuda")]
pub mod cuda;
#[cfg(feature = "tensor")]
pub mod data;
#[cfg(feature = "distributed")]
pub mod distributed;
#[cfg(feature = "tensor")]
mod extended;
#[cfg(feature = "tensor")]
mod files;
#[cfg(feature = "autograd")]
mod library;
#[cfg(feature = "nn")]
pub mod model;
#[cfg(feature = "nn")]
mod modules;
#[cfg(feature = "aoti")]
mod package;
#[cfg(feature = "autograd")]
pub mod profiler;
#[cfg(feature = "pyo3")]
pub mod python;
#[cfg(feature = "jit")]
mod script;
#[cfg(feature = "tensor")]
mod tensor;
#[cfg(feature = "optim")]
pub mod training;

#[cfg(feature = "tensor")]
pub use self::at::Tensor;
#[cfg(feature = "autograd")]
pub use autograd::Function;
#[cfg(feature = "tensor")]
pub use extended::torch;
#[cfg(feature = "safetensors")]
pub use files::safetensors;
#[cfg(feature = "tensor")]
pub use files::{Value, load, save};
#[cfg(feature = "autograd")]
pub use library::Operator;
#[cfg(feature = "nn")]
pub use model::{Module, SharedModule};
#[cfg(feature = "aoti")]
pub use package::PackagedModel;
#[cfg(feature = "nn")]
pub use pontoon_torch_derive::Module;
#[cfg(feature = "jit")]
pub use script::SharedModel;
#[cfg(feature = "tensor")]
pub use tensor::{
    Dlpack, Element, Ellipsis, Indices, Nested, NewAxis, SendTensor, Step, autocast, backtrace, failure,
    no_autocast, no_grad,
};

#[cfg(all(doctest, feature = "optim", feature = "safetensors"))]
#[doc = include_str!("../../../docs/torch.md")]
#[doc = include_str!("../../../docs/torch-training.md")]
struct Manual;

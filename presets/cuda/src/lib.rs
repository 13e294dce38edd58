//! CUDA for Rust, generated from the installed headers.

pub use pontoon;

/// All of `cuda.h` and `cuda_runtime_api.h`, under the names of NVIDIA's manuals.
///
/// The libraries are loaded at first use, so a program starts on a machine with no driver.
pub mod sys {
    pontoon::include_bindings!();
}

//! NCCL for Rust, generated from the installed headers.

pub use pontoon;

/// All of `nccl.h`. Its streams are those of [`pontoon_cuda::sys`].
///
/// The library is loaded at first use, so a program starts on a machine without it.
pub mod sys {
    pontoon::include_bindings!();
}

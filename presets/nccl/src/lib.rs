//! NCCL for Rust: bindings generated from the installed header in [`sys`], and a safe layer over them.
//!
//! Make a [`Communicator`] on each rank, then add operations to a stream through [`Communicator::on`], or
//! several at once through a [`Group`].

// rustdoc needs no more than the outline, but rustc would.
#![cfg(any(doc, not(pontoon_outline)))]

mod communicator;
mod config;
mod group;
mod ledger;
mod operations;
mod status;
mod types;
mod unique_id;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use communicator::Communicator;
pub use config::Config;
pub use cuda::{Error, ErrorKind, Progress, Result, Status};
pub use group::Group;
pub use operations::Queue;
pub use pontoon;
#[cfg(not(pontoon_outline))]
pub use pontoon_cuda as cuda;
#[cfg(pontoon_outline)]
pub use sys::cuda;
pub use types::{BFloat16, DataType, Float8E4M3, Float8E5M2, Float16, Reduction};
pub use unique_id::UniqueId;

/// All of `nccl.h`. Its streams are those of [`cuda::sys`].
///
/// The library is loaded at first use, so a program starts on a machine without it.
pub mod sys {
    pontoon::include_bindings!();
}

/// The version of the library in use, such as 22809 for 2.28.9. It needs no GPU.
pub fn version() -> Result<u32> {
    let mut version = 0;
    // SAFETY: it writes one integer.
    unsafe { status::call!(ncclGetVersion(&mut version)) }?;
    Ok(version as u32)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Compiles the samples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/cuda.md")]
struct Manual;

//! CUDA for Rust: bindings generated from the installed headers in [`sys`], and a safe layer over them.
//!
//! | For | Use |
//! |---|---|
//! | GPUs and queues | [`Device`], [`Context`], [`Stream`], [`Event`] |
//! | Memory | [`DeviceBuffer`], [`Context::pinned`], [`Transfer`], [`Array`], [`TilePool`] |
//! | Kernels | `nvrtc::Program`, [`Module`], [`Kernel`], [`Stream::launch`] |
//! | Graphs | [`Graph`], [`Stream::capture`], [`MemOp`], [`EdgeKind`], [`GraphExec`] |
//! | Calling `sys` | [`Status`], [`Stream::submit`], [`Access`], [`Resource`] |

// rustdoc needs no more than the outline, but rustc would.
#![cfg(any(doc, not(pontoon_outline)))]

mod array;
mod buffer;
mod context;
mod copy;
mod device;
mod error;
mod event;
mod graph;
mod handle;
mod launch;
mod module;
#[cfg(feature = "nvrtc")]
pub mod nvrtc;
mod resource;
mod status;
mod stream;
mod submit;
mod transfer;

pub use array::{Array, ArrayElement, ArrayLayout, Region, TilePool, Tiles};
pub use buffer::DeviceBuffer;
pub use context::Context;
pub use device::Device;
pub use error::{Error, ErrorKind, Result};
pub use event::Event;
pub use graph::{Condition, Edge, EdgeKind, Graph, GraphExec, MemOp, MemOpWord, Node};
pub use launch::{KernelArg, LaunchConfig, ReadOnly};
pub use module::{Kernel, Module};
pub use pontoon;
pub use resource::{Access, Resource};
pub use status::{Progress, Status, StatusError};
pub use stream::Stream;
pub use transfer::Transfer;

/// The driver, the runtime and each library whose feature is on, under the names of NVIDIA's manuals.
///
/// The libraries are loaded at first use, so a program starts on a machine with no driver.
pub mod sys {
    pontoon::include_bindings!();
}

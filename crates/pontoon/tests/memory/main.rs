//! Native memory, through the public API. One binary, so that valgrind starts once.

mod access;
mod allocation;
mod budgets;
mod c_functions;
mod c_interop;
mod casts;
#[cfg(feature = "ndarray")]
mod dimensions;
mod model;
mod ownership;
mod sizes;
mod support;
mod threads;

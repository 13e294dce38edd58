//! The safe layer against a recording stand-in for the driver: the calls, their order, and the clean-up.

#[path = "../support/mod.rs"]
mod support;

mod arrays;
mod buffers;
mod graphs;
mod kernels;
mod streams;
mod transfers;

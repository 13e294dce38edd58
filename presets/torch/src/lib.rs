//! libtorch for Rust, generated from the installed headers.
//!
//! It has c10's small value types: [`c10::Half`], [`c10::BFloat16`] and every Float8 kind.

pub use pontoon;

pontoon::include_bindings!();

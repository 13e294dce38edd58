//! What the user has asked for, and what that means on this machine.

mod crate_source;
pub mod exports;
pub mod limits;
pub mod lock;
pub mod preset;
pub mod project;
pub mod setup;
pub mod uses;

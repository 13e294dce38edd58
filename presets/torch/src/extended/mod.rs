//! Namespaces of the bindings that have more names here.

pub mod torch;

//! The plain data that the stages hand to each other.

pub mod class;
pub mod codec;
pub mod ir;
pub mod keywords;
pub mod kin;
pub mod rust_type;
pub mod skip;
pub mod subject;
pub mod tokens;

//! Accounting, budgets, byte sizes and checked forms of C's memory functions.

pub(crate) mod budget;
mod c_functions;
mod cgroup;
mod error;
pub(crate) mod ledger;
mod physical;
mod size;

pub use budget::{
    max_bytes, max_physical_bytes, set_max_bytes, set_max_physical_bytes, total_bytes, total_count,
};
pub use c_functions::{calloc, free, malloc, memchr, memcmp, memcpy, memmove, memset, realloc};
pub use error::{Budget, MemoryError};
pub use physical::{available_physical_bytes, physical_bytes, total_physical_bytes};
pub use size::{format_bytes, parse_bytes, parse_bytes_with_base};

pub use crate::pointer::{Castable, ForeignOwner, ReadGuard, WriteGuard};

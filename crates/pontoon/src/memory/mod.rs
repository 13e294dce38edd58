//! Accounting, budgets and byte sizes.

use std::fmt;

/// Why an operation on native memory was refused.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum MemoryError {
    /// The pointer is null.
    Null,
}

impl fmt::Display for MemoryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("the pointer is null"),
        }
    }
}

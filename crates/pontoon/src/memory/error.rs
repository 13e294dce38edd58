//! Why an operation on native memory was refused.

use std::fmt;

/// Why an operation on native memory was refused. A refused operation changes nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum MemoryError {
    /// The pointer is null.
    Null,
    /// The pointer has no known length, so no access can be checked.
    UnknownLength,
    /// The pointer already has a length.
    KnownLength,
    /// An index is outside the elements from position to limit.
    #[non_exhaustive]
    IndexOutOfRange {
        /// The index asked for.
        index: usize,
        /// The number of elements.
        len: usize,
    },
    /// A position, limit, offset or length is outside its bounds.
    #[non_exhaustive]
    OutOfRange {
        /// What the value is, such as `position`.
        what: &'static str,
        /// The value asked for.
        value: i128,
        /// The least value allowed.
        min: i128,
        /// The greatest value allowed.
        max: i128,
    },
    /// A size is below zero.
    NegativeSize(i64),
    /// `count` × `size` is more than an allocation can hold.
    #[non_exhaustive]
    TooLarge {
        /// The number of elements.
        count: usize,
        /// The bytes in each.
        size: usize,
    },
    /// The C allocator returned null.
    #[non_exhaustive]
    AllocationFailed {
        /// The bytes asked for.
        requested: usize,
    },
    /// The request does not fit a budget.
    #[non_exhaustive]
    OverBudget {
        /// The budget that refused it.
        budget: Budget,
        /// The bytes asked for.
        requested: usize,
        /// The bytes in use, as that budget measures them.
        used: usize,
        /// The budget, in bytes.
        limit: usize,
    },
    /// An alignment is not a power of two.
    InvalidAlignment(usize),
    /// An address does not suit a type.
    #[non_exhaustive]
    Misaligned {
        /// The address.
        address: usize,
        /// The type's name.
        target: &'static str,
        /// The type's alignment.
        align: usize,
    },
    /// The bytes to cast are not a whole number of the new elements.
    #[non_exhaustive]
    Indivisible {
        /// The bytes from position to limit.
        bytes: usize,
        /// The new type's name.
        target: &'static str,
        /// The new type's size.
        size: usize,
    },
    /// Another borrow of the same allocation is in the way.
    #[non_exhaustive]
    Borrowed {
        /// Whether that borrow is for writing.
        mutably: bool,
    },
    /// The operation needs the only handle to the allocation.
    #[non_exhaustive]
    Shared {
        /// The number of handles, this one included.
        references: usize,
    },
    /// There is no deallocator to run.
    NotOwned,
    /// Pontoon did not allocate the memory, so it cannot allocate more of the same kind.
    NotResizable,
    /// The source and target of a `memcpy` overlap.
    Overlap,
    /// A type has no such field.
    #[non_exhaustive]
    UnknownField {
        /// The type's name.
        owner: &'static str,
        /// The name asked for.
        field: String,
        /// The fields it has, with their offsets.
        fields: &'static [(&'static str, usize)],
    },
    /// Text for a C string holds a NUL.
    #[non_exhaustive]
    InteriorNul {
        /// The NUL's byte offset.
        offset: usize,
    },
    /// There is no NUL between position and capacity.
    Unterminated,
    /// A C string is not UTF-8.
    InvalidUtf8(std::str::Utf8Error),
    /// An N-dimensional shape does not fit the elements.
    #[non_exhaustive]
    InvalidShape {
        /// The shape, the number of elements and what is wrong.
        reason: String,
    },
    /// Text is not a byte size.
    #[non_exhaustive]
    InvalidSize {
        /// The text.
        text: String,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// An environment variable does not hold a budget.
    #[non_exhaustive]
    InvalidVariable {
        /// The variable's name.
        name: &'static str,
        /// What is wrong with its value.
        reason: String,
    },
    /// The operating system did not say how much memory there is.
    #[non_exhaustive]
    Unmeasurable {
        /// The file, and what is wrong with it.
        reason: String,
    },
}

/// One of the limits on allocation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Budget {
    /// [`max_bytes`](super::max_bytes), on the bytes that pointers own.
    Bytes,
    /// [`max_physical_bytes`](super::max_physical_bytes), on the process's physical memory.
    PhysicalBytes,
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bytes => "max_bytes",
            Self::PhysicalBytes => "max_physical_bytes",
        })
    }
}

impl fmt::Display for MemoryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("the pointer is null"),
            Self::UnknownLength => {
                f.write_str("the pointer's length is unknown; give it one with `assume_capacity`")
            }
            Self::KnownLength => f.write_str("the pointer already has a length; narrow it with `view`"),
            Self::IndexOutOfRange { index, len } => {
                write!(f, "index {index} is out of range for {len} elements")
            }
            Self::OutOfRange { what, value, min, max } => {
                write!(f, "{what} {value} is out of range: it must be from {min} to {max}")
            }
            Self::NegativeSize(size) => write!(f, "the size {size} is negative"),
            Self::TooLarge { count, size } => {
                write!(f, "{count} elements of {size} bytes are more than an allocation can hold")?;
                match count.cast_signed() {
                    signed @ ..0 => write!(f, " (was the count {signed}, cast to unsigned?)"),
                    _ => Ok(()),
                }
            }
            Self::AllocationFailed { requested } => {
                write!(f, "the system could not allocate {requested} bytes")
            }
            Self::OverBudget { budget, requested, used, limit } => {
                write!(f, "cannot take {requested} bytes: {used} are in use and {budget} is {limit}")
            }
            Self::InvalidAlignment(align) => write!(f, "the alignment {align} is not a power of two"),
            Self::Misaligned { address, target, align } => {
                write!(f, "address {address:#x} is misaligned: `{target}` needs a multiple of {align}")
            }
            Self::Indivisible { bytes, target, size } => {
                write!(f, "{bytes} bytes are not a whole number of `{target}`, which has {size}")
            }
            Self::Borrowed { mutably } => {
                let purpose = if *mutably { "writing" } else { "reading" };
                write!(f, "the allocation is already borrowed for {purpose}; drop that guard first")
            }
            Self::Shared { references } => {
                write!(f, "the allocation has {references} handles; release the others first")
            }
            Self::NotOwned => f.write_str("the pointer does not own its memory"),
            Self::NotResizable => f.write_str("only memory that Pontoon allocated can be resized"),
            Self::Overlap => f.write_str("the source and target of memcpy overlap; use memmove"),
            Self::UnknownField { owner, field, fields } => {
                let names: Vec<_> = fields.iter().map(|(name, _)| *name).collect();
                write!(f, "`{owner}` has no field `{field}`; its fields are [{}]", names.join(", "))
            }
            Self::InteriorNul { offset } => write!(f, "the text has a NUL at byte {offset}"),
            Self::Unterminated => f.write_str("the string has no NUL before the end of its memory"),
            Self::InvalidUtf8(error) => write!(f, "the string is not UTF-8: {error}"),
            Self::InvalidShape { reason } => f.write_str(reason),
            Self::InvalidSize { text, reason } => write!(f, "{text:?} is not a byte size: {reason}"),
            Self::InvalidVariable { name, reason } => write!(f, "{name}: {reason}"),
            Self::Unmeasurable { reason } => write!(f, "cannot measure physical memory: {reason}"),
        }
    }
}

impl std::error::Error for MemoryError {}

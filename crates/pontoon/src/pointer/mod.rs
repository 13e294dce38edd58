//! [`Pointer`] and its kin.
//!
//! Four invariants make it safe:
//! 1. A handle holds a reference to its `Block`, and only the last reference frees the memory.
//! 2. `position <= limit <= capacity`, and `capacity` aligned, valid elements lie inside the block. With no
//!    known length all three are 0.
//! 3. The elements are touched only under the block's borrow flag (`guard.rs`).
//! 4. Once a block can be seen as more than one type, all its bytes stay initialised (`cast.rs`).

mod access;
mod allocate;
mod array;
mod block;
mod cast;
mod cursor;
mod deallocator;
#[cfg(feature = "ndarray")]
mod dimensions;
mod guard;
mod ownership;
mod scope;
mod string;

use std::any::type_name;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::panic::{RefUnwindSafe, UnwindSafe};

pub use array::PointerArray;
use block::{BlockRef, Scrub};
pub use cast::Castable;
pub(crate) use cursor::within;
pub use deallocator::Deallocator;
pub use guard::{ReadGuard, WriteGuard};
pub use ownership::ForeignOwner;
pub use scope::PointerScope;

use crate::memory::MemoryError;
use crate::{Plain, Result};

/// A handle to native memory: one value or an array of them. `Pointer<c_void>` is untyped and counts bytes.
///
/// Each handle has its own cursor, and operations act on the elements from its position to its limit.
/// Clones and views share the memory, which lives until the last of them is gone. As with a `RefCell`, an
/// allocation has many readers or one writer at a time, and a conflict is an error.
///
/// ```
/// use pontoon::Pointer;
///
/// let mut numbers = Pointer::<i32>::new(4)?;
/// numbers.as_mut_slice()?.copy_from_slice(&[1, 2, 3, 4]);
/// let tail = numbers.offset(2)?;
/// drop(numbers);
/// assert_eq!(tail.to_vec()?, [3, 4]);
/// # Ok::<(), pontoon::Error>(())
/// ```
pub struct Pointer<T> {
    /// The element at position 0.
    base: *mut T,
    position: usize,
    limit: usize,
    capacity: usize,
    /// `None` for null, and for a bare address of unknown length.
    block: Option<BlockRef>,
    /// Set by a cast. `None` means that `T` is the type that the block was made with.
    scrub: Option<Scrub>,
}

// SAFETY: the count and the borrow flag are atomic, and deallocators may run on any thread. As with `Arc`,
// handles on different threads share the elements and can move them, hence both bounds.
unsafe impl<T: Send + Sync> Send for Pointer<T> {}
// SAFETY: as above; a `&Pointer` gives no more than a clone does.
unsafe impl<T: Send + Sync> Sync for Pointer<T> {}

// Only the boxed closure in a block keeps these from being inferred, and no handle can observe it.
impl<T: RefUnwindSafe> UnwindSafe for Pointer<T> {}
impl<T: RefUnwindSafe> RefUnwindSafe for Pointer<T> {}

impl<T> Pointer<T> {
    /// The null pointer. Reading or writing through it is an error.
    pub const fn null() -> Self {
        Self::from_raw(std::ptr::null_mut())
    }

    /// Whether this is the null pointer.
    pub fn is_null(&self) -> bool {
        self.base.is_null()
    }

    /// The address of element 0, whatever the position.
    pub fn address(&self) -> usize {
        self.base.expose_provenance()
    }

    /// The element at the position, for C to read. It is valid while any handle to the memory lives.
    ///
    /// Raw access bypasses the borrow flag: the code that uses it must not overlap a write.
    pub fn as_ptr(&self) -> *const T {
        self.current()
    }

    /// The element at the position, for C to write. It is valid while any handle to the memory lives.
    ///
    /// Raw access bypasses the borrow flag: the code that uses it must not overlap any other access, and must
    /// leave valid values. If the memory has been cast or seen as bytes, that includes initialised padding.
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.current()
    }

    /// The size of an element in bytes; 1 for an untyped pointer.
    pub const fn size_of() -> usize {
        size_of::<T>()
    }

    fn current(&self) -> *mut T {
        self.base.wrapping_add(self.position)
    }

    /// A handle to all of a block that holds `capacity` elements from `base` on.
    #[inline]
    fn spanning(base: *mut T, capacity: usize, block: BlockRef) -> Self {
        Self { base, position: 0, limit: capacity, capacity, block: Some(block), scrub: None }
    }
}

impl<T: Plain> Pointer<T> {
    /// The byte offset of a field, by its name in C.
    pub fn offset_of(field: &str) -> Result<usize> {
        let bare = field.trim_start_matches("r#");
        let found = T::FIELDS.iter().find(|(name, _)| name.trim_start_matches("r#") == bare);
        found.map(|&(_, offset)| offset).ok_or_else(|| {
            MemoryError::UnknownField { owner: type_name::<T>(), field: field.to_owned(), fields: T::FIELDS }
                .into()
        })
    }
}

/// Another handle to the same memory, with its own cursor. No element is copied.
impl<T> Clone for Pointer<T> {
    fn clone(&self) -> Self {
        Self { block: self.block.clone(), ..*self }
    }
}

/// The null pointer.
impl<T> Default for Pointer<T> {
    fn default() -> Self {
        Self::null()
    }
}

/// Handles are equal when their positions are at the same address, however they got there.
impl<T> PartialEq for Pointer<T> {
    fn eq(&self, other: &Self) -> bool {
        self.current() == other.current()
    }
}

impl<T> Eq for Pointer<T> {}

impl<T> Hash for Pointer<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.current().hash(state);
    }
}

impl<T> fmt::Pointer for Pointer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Pointer::fmt(&self.current(), f)
    }
}

impl<T> fmt::Debug for Pointer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pointer<{}>", type_name::<T>())?;
        if self.is_null() {
            return f.write_str("(null)");
        }
        let mut fields = f.debug_struct("");
        fields.field("address", &self.base);
        if self.len().is_some() {
            fields.field("position", &self.position).field("limit", &self.limit);
            fields.field("capacity", &self.capacity);
        } else {
            fields.field("capacity", &format_args!("unknown"));
        }
        if let Some(block) = &self.block {
            fields.field("references", &block.references());
        }
        let owner = self.block.as_ref().map_or("none", |block| block.owner.describe());
        fields.field("deallocator", &format_args!("{owner}")).finish()
    }
}

/// Runs the samples in the manual.
#[cfg(all(doctest, feature = "ndarray"))]
mod manual {
    #[doc = include_str!("../../../../docs/native-memory.md")]
    struct NativeMemory;

    #[doc = include_str!("../../../../docs/coming-from-javacpp.md")]
    struct ComingFromJavaCpp;
}

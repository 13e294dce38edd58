//! The state that all handles to an allocation share, and its reference count.
//!
//! In memory that Pontoon allocates, the block lies after the elements. So one `malloc` serves both, and
//! the first element is at the address that C's `free` expects when the memory is given away.

use std::alloc::Layout;
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::ptr::{self, NonNull};
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use super::Deallocator;
use super::guard::BorrowFlag;
use crate::Result;
use crate::memory::budget::Request;
use crate::memory::{MemoryError, ledger};

/// The alignment of every `malloc` that is at least as large as a block.
const MALLOC_ALIGN: usize = 2 * size_of::<usize>();

/// Zeroes the padding of the elements in a range of bytes, given by its start and length.
pub(super) type Scrub = unsafe fn(*mut u8, usize);

pub(super) struct Block {
    references: AtomicUsize,
    pub flag: BorrowFlag,
    /// The first element.
    pub start: *mut u8,
    /// The length of the elements, if it is known.
    pub bytes: Option<usize>,
    /// For the type that the block was made with. Set when its bytes are first exposed.
    pub scrub: OnceLock<Scrub>,
    pub owner: Owner,
}

/// Who frees the elements.
pub(super) enum Owner {
    /// They share a `malloc` with the block.
    Pontoon {
        align: usize,
    },
    /// The deallocator, with the address that was adopted.
    Adopted(*mut c_void, Deallocator),
    Nobody,
}

impl Owner {
    pub fn describe(&self) -> &'static str {
        match self {
            Self::Pontoon { .. } => "free",
            Self::Adopted(_, deallocator) => deallocator.describe(),
            Self::Nobody => "none",
        }
    }
}

impl Block {
    #[inline]
    fn new(start: *mut u8, bytes: Option<usize>, owner: Owner) -> Self {
        Self {
            references: AtomicUsize::new(1),
            flag: BorrowFlag::new(),
            start,
            bytes,
            scrub: OnceLock::new(),
            owner,
        }
    }

    pub fn references(&self) -> usize {
        self.references.load(Acquire)
    }
}

/// Takes an allocation off the ledger when dropped, so also when its deallocator panics.
struct Refund(Option<usize>);

impl Drop for Refund {
    #[inline]
    fn drop(&mut self) {
        ledger::record(-self.0.unwrap_or(0).cast_signed(), -1);
    }
}

/// One counted reference to a block. It is not an `Arc`, which must start its own allocation.
pub(super) struct BlockRef(NonNull<Block>);

impl BlockRef {
    /// Allocates and counts uninitialised elements. `replaces` is as in [`Request`].
    #[inline]
    pub fn allocate(elements: Layout, replaces: Option<usize>) -> Result<Self> {
        let (bytes, align) = (elements.size(), elements.align());
        // A layout's size is at most `isize::MAX`, so this cannot overflow.
        let offset = bytes.next_multiple_of(align_of::<Block>());
        let size = offset + size_of::<Block>();
        // SAFETY: `c_allocate` gives null or `size` fresh bytes, which is more than `bytes`.
        let start = unsafe { Request { bytes, replaces }.allocate(move || c_allocate(size, align)) }?;
        // SAFETY: the block fits at `offset`, and both that and `start` are multiples of its alignment.
        unsafe {
            let block = start.add(offset).cast::<Block>();
            block.write(Block::new(start.as_ptr(), Some(bytes), Owner::Pontoon { align }));
            Ok(Self(block))
        }
    }

    /// A block for memory from elsewhere. If that is adopted, it is on the ledger already.
    pub fn foreign(start: *mut u8, bytes: Option<usize>, deallocator: Option<Deallocator>) -> Self {
        let owner =
            deallocator.map_or(Owner::Nobody, |deallocator| Owner::Adopted(start.cast(), deallocator));
        Self(Box::leak(Box::new(Block::new(start, bytes, owner))).into())
    }

    /// The block, if this is the only reference. With `&mut self`, no other can then appear.
    pub fn unique(&mut self) -> Result<&mut Block> {
        match self.references() {
            // SAFETY: nothing else refers to the block, and `Acquire` ordered the other handles' last uses.
            1 => Ok(unsafe { self.0.as_mut() }),
            references => Err(MemoryError::Shared { references }.into()),
        }
    }

    pub fn is(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    /// Drops the reference, and says whether that ran a deallocator.
    pub fn release(self) -> bool {
        // SAFETY: `ManuallyDrop` keeps the reference from being used or dropped again.
        unsafe { ManuallyDrop::new(self).decrement() }
    }

    /// Ends the block, but leaves the elements allocated. Returns the address to free.
    pub fn disown(mut self) -> Result<*mut u8> {
        self.unique()?;
        let this = ManuallyDrop::new(self);
        if let Owner::Pontoon { .. } = this.owner {
            drop(Refund(this.bytes));
            return Ok(this.start);
        }
        // SAFETY: a foreign block is a leaked box, and this was its only reference.
        let block = unsafe { Box::from_raw(this.0.as_ptr()) };
        let Owner::Adopted(address, deallocator) = block.owner else { return Ok(block.start) };
        drop(Refund(block.bytes));
        // Dropping a closure would drop what it captured, and that may be what owns the memory.
        std::mem::forget(deallocator);
        Ok(address.cast())
    }

    /// Frees an allocation whose place on the ledger another has taken.
    ///
    /// # Safety
    /// This is the only reference, and the owner is Pontoon.
    pub unsafe fn free_replaced(self) {
        let start = ManuallyDrop::new(self).start;
        // SAFETY: `start` came from `c_allocate`, and nothing refers to it any more.
        unsafe { libc::free(start.cast()) }
    }

    pub fn into_context(self) -> *mut c_void {
        ManuallyDrop::new(self).0.as_ptr().cast()
    }

    /// # Safety
    /// `context` is null or came from [`Self::into_context`], and is used this once.
    pub unsafe fn from_context(context: *mut c_void) -> Option<Self> {
        NonNull::new(context.cast()).map(Self)
    }

    /// # Safety
    /// `self` is not used afterwards.
    #[inline]
    unsafe fn decrement(&mut self) -> bool {
        // The sole reference needs no locked instruction: nobody is left to clone it.
        if self.references.load(Acquire) != 1 && self.references.fetch_sub(1, AcqRel) != 1 {
            return false;
        }
        if let Owner::Pontoon { .. } = self.owner {
            let (start, _refund) = (self.start, Refund(self.bytes));
            // SAFETY: `start` came from `c_allocate`, and this was the last reference. A block with this
            // owner holds nothing that needs dropping.
            unsafe { libc::free(start.cast()) };
            return true;
        }
        // SAFETY: the block is foreign, and this was its last reference.
        unsafe { destroy_foreign(self.0) }
    }
}

/// # Safety
/// The block came from [`BlockRef::foreign`], and no reference to it is left.
unsafe fn destroy_foreign(block: NonNull<Block>) -> bool {
    // SAFETY: such a block is a leaked box.
    let block = unsafe { Box::from_raw(block.as_ptr()) };
    let Owner::Adopted(address, deallocator) = block.owner else { return false };
    let _refund = Refund(block.bytes);
    // SAFETY: whoever adopted the address promised that this deallocator frees it.
    unsafe { deallocator.run(address) };
    true
}

/// Null, or `size` bytes that `free` can free, aligned to `align` and at least to [`MALLOC_ALIGN`].
#[inline]
fn c_allocate(size: usize, align: usize) -> *mut u8 {
    // Rust's pointer arithmetic cannot span more, whatever the allocator would grant.
    if size > isize::MAX.cast_unsigned() {
        return ptr::null_mut();
    }
    if align <= MALLOC_ALIGN {
        // SAFETY: `malloc` takes any size.
        return unsafe { libc::malloc(size).cast() };
    }
    let mut start = ptr::null_mut();
    // SAFETY: `start` is writable; a bad size or alignment only makes the call fail.
    let status = unsafe { libc::posix_memalign(&mut start, align, size) };
    if status == 0 { start.cast() } else { ptr::null_mut() }
}

impl Deref for BlockRef {
    type Target = Block;

    #[inline]
    fn deref(&self) -> &Block {
        // SAFETY: this reference keeps the block alive.
        unsafe { self.0.as_ref() }
    }
}

impl Clone for BlockRef {
    #[inline]
    fn clone(&self) -> Self {
        // Only forgotten handles can count this high, and wrapping round would free live memory.
        if self.references.fetch_add(1, Relaxed) > isize::MAX.cast_unsigned() {
            std::process::abort();
        }
        Self(self.0)
    }
}

impl Drop for BlockRef {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: nothing uses a value after its `drop`.
        unsafe { self.decrement() };
    }
}

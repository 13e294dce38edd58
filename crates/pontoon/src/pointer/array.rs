//! Arrays of pointers, such as `char**`.

use std::ffi::c_char;
use std::{fmt, ptr};

use super::Pointer;
use crate::Result;
use crate::memory::MemoryError;

/// A native array of addresses that keeps their targets alive. A null follows the last, as in `argv`.
///
/// ```
/// use pontoon::PointerArray;
///
/// let options = PointerArray::from_strings(["--std=c++17", "-O3"])?;
/// assert_eq!(&*options.get(1)?.as_str()?, "-O3");
/// # Ok::<(), pontoon::Error>(())
/// ```
pub struct PointerArray<T> {
    /// Never cloned, so only this array and C write to it.
    addresses: Pointer<*mut T>,
    targets: Vec<Pointer<T>>,
    /// Whether C may have rewritten the addresses, as `getopt` and output parameters do.
    lent: bool,
}

// SAFETY: the addresses are only compared, never followed; the rest is `Pointer<T>`, with these bounds.
unsafe impl<T: Send + Sync> Send for PointerArray<T> {}
// SAFETY: as above.
unsafe impl<T: Send + Sync> Sync for PointerArray<T> {}

impl<T: 'static> PointerArray<T> {
    /// Allocates `len` nulls.
    pub fn new(len: usize) -> Result<Self> {
        let addresses = Pointer::filled(len.saturating_add(1), ptr::null_mut())?;
        let mut targets = Vec::new();
        let requested = len.saturating_mul(size_of::<Pointer<T>>());
        targets.try_reserve_exact(len).map_err(|_| MemoryError::AllocationFailed { requested })?;
        targets.resize_with(len, Pointer::null);
        Ok(Self { addresses, targets, lent: false })
    }

    /// Allocates an array with the address of each target's position. Nulls are allowed.
    pub fn from_pointers(targets: impl IntoIterator<Item = Pointer<T>>) -> Result<Self> {
        let targets: Vec<_> = targets.into_iter().collect();
        let mut addresses = Pointer::filled(targets.len() + 1, ptr::null_mut())?;
        for (address, target) in addresses.as_mut_slice()?.iter_mut().zip(&targets) {
            *address = target.current();
        }
        Ok(Self { addresses, targets, lent: false })
    }

    /// The number of slots, without the null after them.
    pub fn len(&self) -> usize {
        self.targets.len()
    }

    /// Whether there are no slots.
    pub fn is_empty(&self) -> bool {
        self.targets.is_empty()
    }

    /// A handle to what a slot points at.
    ///
    /// If C has moved a target there, or pointed the slot into one, the handle shares that target. Any other
    /// address from C comes back unowned and of unknown length.
    pub fn get(&self, index: usize) -> Result<Pointer<T>> {
        self.check(index)?;
        let address = self.addresses.get(index)?;
        if address == self.targets[index].current() {
            return Ok(self.targets[index].clone());
        }
        // Adopted targets may lie end to end, and then the one that starts at the address is meant.
        let views = self.targets.iter().filter_map(|target| view_at(target, address));
        Ok(views.min_by_key(Pointer::is_empty).unwrap_or(Pointer::from_raw(address)))
    }

    /// Points a slot at `target`'s position, and lets go of what it held.
    pub fn set(&mut self, index: usize, target: Pointer<T>) -> Result<()> {
        self.check(index)?;
        let current =
            self.lent.then(|| (0..self.len()).map(|slot| self.get(slot)).collect::<Result<Vec<_>>>());
        // The handles follow C's changes first, or this could free a target that another slot now points at.
        // The old ones go last, so that a deallocator that panics finds the array consistent.
        let _stale = current.transpose()?.map(|current| std::mem::replace(&mut self.targets, current));
        self.addresses.set(index, target.current())?;
        let _replaced = std::mem::replace(&mut self.targets[index], target);
        Ok(())
    }

    /// The array as C's `T *const *`.
    pub fn as_ptr(&self) -> *const *mut T {
        self.addresses.as_ptr()
    }

    /// The array as C's `const T *const *`.
    pub fn as_const_ptr(&self) -> *const *const T {
        self.as_ptr().cast()
    }

    /// The array as C's `T **`. C may rewrite the slots.
    pub fn as_mut_ptr(&mut self) -> *mut *mut T {
        self.lent = true;
        self.addresses.as_mut_ptr()
    }

    fn check(&self, index: usize) -> Result<()> {
        let len = self.len();
        if index < len { Ok(()) } else { Err(MemoryError::IndexOutOfRange { index, len }.into()) }
    }
}

/// A view of `target` that starts at `address`, if that is one of its elements or its limit.
fn view_at<T>(target: &Pointer<T>, address: *mut T) -> Option<Pointer<T>> {
    if target.current() == address {
        return Some(target.clone());
    }
    target.len()?;
    let bytes = address.addr().wrapping_sub(target.current().addr()).cast_signed();
    let view = target.offset(bytes.checked_div(size_of::<T>().cast_signed())?).ok()?;
    (view.current() == address).then_some(view)
}

impl PointerArray<c_char> {
    /// Allocates a [C string](Pointer::c_string) for each text, and the array of them.
    pub fn from_strings(texts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<Self> {
        Self::from_pointers(texts.into_iter().map(Pointer::c_string).collect::<Result<Vec<_>>>()?)
    }
}

impl<T: 'static> fmt::Debug for PointerArray<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries((0..self.len()).flat_map(|slot| self.get(slot))).finish()
    }
}

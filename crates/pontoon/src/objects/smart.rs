//! C++ smart pointers. Each carries the functions that copy and destroy it, so deleters are kept.

use std::cell::UnsafeCell;
use std::ffi::{c_char, c_long, c_void};
use std::fmt;
use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use crate::glue::{self, Reader, Status, Word};
use crate::{Inherits, MutPtr, Native, Object, WeakPtr};

/// `pontoon::SharedOps` in the shim.
#[repr(C)]
struct SharedOps {
    copy: unsafe extern "C" fn(to: *mut [Word; 2], from: *const [Word; 2]),
    destroy: unsafe extern "C" fn(*mut [Word; 2]) -> Status,
    type_name: *const c_char,
    /// Writes a `WeakPtr`, unless the pointer is a look-alike.
    downgrade: unsafe extern "C" fn(to: *mut c_void, from: *const c_void) -> bool,
    /// Negative if the pointer is a look-alike that does not tell.
    use_count: unsafe extern "C" fn(*const [Word; 2]) -> c_long,
}

/// A `std::shared_ptr<T>`, or a library's look-alike, that is not null.
///
/// Other owners can change the object, so it lends no `&mut T` in safe code.
#[repr(C)]
pub struct SharedPtr<T: ?Sized> {
    address: NonNull<c_void>,
    ops: NonNull<SharedOps>,
    owner: UnsafeCell<[Word; 2]>,
    class: PhantomData<T>,
}

// SAFETY: C++ counts owners atomically; as with `Arc`, any thread may use or destroy the object.
unsafe impl<T: Object + Send + Sync + ?Sized> Send for SharedPtr<T> {}
// SAFETY: as above.
unsafe impl<T: Object + Send + Sync + ?Sized> Sync for SharedPtr<T> {}

impl<T: Native + ?Sized> SharedPtr<T> {
    /// The pointer to the object.
    pub fn as_ptr(this: &Self) -> MutPtr<T> {
        MutPtr::from_address(this.address.as_ptr())
    }

    /// The object, to call its non-const methods.
    ///
    /// # Safety
    /// While the reference lives, no other owner uses the object or holds a borrow from it.
    pub unsafe fn as_mut(this: &mut Self) -> &mut T {
        // SAFETY: `this` keeps the object alive; the caller rules out other uses.
        unsafe { &mut *T::from_address(this.address.as_ptr()) }
    }

    /// How many pointers own the object, in Rust and in C++.
    ///
    /// # Panics
    /// If this is a library's look-alike with no `use_count`.
    pub fn use_count(this: &Self) -> usize {
        // SAFETY: `ops` was made for the pointer that `owner` holds.
        let count = unsafe { (this.ops.as_ref().use_count)(this.owner.get()) };
        count.try_into().expect("this is a library's look-alike of `std::shared_ptr`, with no `use_count`")
    }

    /// A pointer to the same object that does not keep it alive.
    ///
    /// # Panics
    /// If this is a library's look-alike, which no `std::weak_ptr` can watch.
    pub fn downgrade(this: &Self) -> WeakPtr<T> {
        let mut weak = WeakPtr::new();
        // SAFETY: `ops` was made for this pointer, and the empty `weak` may be overwritten.
        let is_standard =
            unsafe { (this.ops.as_ref().downgrade)(glue::address_mut(&mut weak), glue::address(this)) };
        assert!(
            is_standard,
            "only a `std::shared_ptr` can be downgraded, and this is a library's look-alike"
        );
        weak
    }

    /// The same ownership, of a base.
    pub fn upcast<Base: ?Sized>(self) -> SharedPtr<Base>
    where
        T: Inherits<Base>,
    {
        // SAFETY: the object is alive, and the base of a non-null object is not null.
        let address = unsafe { NonNull::new_unchecked(T::upcast(self.address.as_ptr())) };
        self.aim_at(address)
    }

    /// The same ownership, of a derived class, or `self` again if the object is not one.
    pub fn downcast<Derived: Inherits<T> + ?Sized>(self) -> Result<SharedPtr<Derived>, Self> {
        // SAFETY: the object is alive.
        match NonNull::new(unsafe { Derived::downcast(self.address.as_ptr()) }) {
            Some(address) => Ok(self.aim_at(address)),
            None => Err(self),
        }
    }

    fn aim_at<U: ?Sized>(self, address: NonNull<c_void>) -> SharedPtr<U> {
        let mut this = ManuallyDrop::new(self);
        let owner = UnsafeCell::new(*this.owner.get_mut());
        SharedPtr { address, ops: this.ops, owner, class: PhantomData }
    }
}

impl<T: Copy> SharedPtr<T> {
    /// A copy of the value.
    pub fn get(&self) -> T {
        // SAFETY: `self` keeps the value alive.
        unsafe { self.address.cast().read() }
    }
}

impl<T: ?Sized> Clone for SharedPtr<T> {
    fn clone(&self) -> Self {
        let mut owner = [MaybeUninit::uninit(); 2];
        // SAFETY: `ops` is a static of the shim, made for the pointer that `owner` holds.
        unsafe { (self.ops.as_ref().copy)(&mut owner, self.owner.get()) };
        Self { address: self.address, ops: self.ops, owner: UnsafeCell::new(owner), class: PhantomData }
    }
}

impl<T: ?Sized> Drop for SharedPtr<T> {
    fn drop(&mut self) {
        // SAFETY: as in `clone`; the pointer is not used again.
        glue::dropped(unsafe { (self.ops.as_ref().destroy)(self.owner.get()) });
    }
}

impl<T: Object + ?Sized> Deref for SharedPtr<T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: `self` keeps the object alive, and a reference to an `Object` allows changes.
        unsafe { &*T::from_address(self.address.as_ptr()) }
    }
}

impl<T: ?Sized> fmt::Debug for SharedPtr<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SharedPtr").field(&self.address).finish()
    }
}

/// The only owner of something that a deleter of its own frees: a `std::unique_ptr<T, D>`, or a
/// pointer from C with the function that frees it. It is not null.
#[repr(C)]
pub struct UniquePtr<T: ?Sized> {
    address: NonNull<c_void>,
    owner: *mut c_void,
    destroy: unsafe extern "C" fn(*mut c_void) -> Status,
    type_name: *const c_char,
    class: PhantomData<T>,
}

impl<T: ?Sized> UniquePtr<T> {
    pub(super) fn address(this: &Self) -> *mut c_void {
        this.address.as_ptr()
    }

    /// # Safety
    /// Unless null, `address` is that of a `T` which `destroy` frees, and nothing else does.
    #[doc(hidden)]
    pub unsafe fn __adopt(
        address: *mut c_void,
        destroy: unsafe extern "C" fn(*mut c_void) -> Status,
    ) -> Option<Self> {
        let type_name = c"".as_ptr();
        NonNull::new(address).map(|to| Self {
            address: to,
            owner: address,
            destroy,
            type_name,
            class: PhantomData,
        })
    }
}

impl<T: ?Sized> Drop for UniquePtr<T> {
    fn drop(&mut self) {
        // SAFETY: `destroy` was made for `owner`, which is not used again.
        glue::dropped(unsafe { (self.destroy)(self.owner) });
    }
}

impl<T: Native + ?Sized> Deref for UniquePtr<T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the object lives as long as `self`.
        unsafe { &*T::from_address(self.address.as_ptr()) }
    }
}

impl<T: Native + ?Sized> DerefMut for UniquePtr<T> {
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the object lives as long as `self`, its only owner.
        unsafe { &mut *T::from_address(self.address.as_ptr()) }
    }
}

impl<T: ?Sized> fmt::Debug for UniquePtr<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("UniquePtr").field(&self.address).finish()
    }
}

impl Reader {
    /// Reads a smart pointer, which the shim writes as an optional value.
    ///
    /// # Safety
    /// The shim wrote a `P` here.
    pub unsafe fn smart<P>(&mut self) -> Option<P> {
        // SAFETY: the caller's promise.
        unsafe { self.optional(|reader| reader.value()) }
    }
}

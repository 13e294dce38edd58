//! Raw pointers to C++ objects. `*mut T` will not do: to an unsized type it is two words wide.

use std::ffi::c_void;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use crate::{AnyBits, Inherits, Native, Plain};

macro_rules! raw_pointer {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[repr(transparent)]
        pub struct $name<T: ?Sized> {
            address: *mut c_void,
            class: PhantomData<*mut T>,
        }

        impl<T: ?Sized> $name<T> {
            /// The null pointer.
            pub const fn null() -> Self {
                Self::from_address(std::ptr::null_mut())
            }

            /// A pointer with this address.
            pub const fn from_address(address: *mut c_void) -> Self {
                Self { address, class: PhantomData }
            }

            /// The address.
            pub const fn address(self) -> *mut c_void {
                self.address
            }

            /// Whether the pointer is null.
            pub const fn is_null(self) -> bool {
                self.address.is_null()
            }

            /// The object, or `None` for null.
            ///
            /// # Safety
            /// Unless null, the pointer is to an object that lives for `'a`.
            #[inline]
            pub unsafe fn as_ref<'a>(self) -> Option<&'a T>
            where
                T: Native,
            {
                // SAFETY: the caller's promise.
                unsafe { T::from_address(self.address).as_ref() }
            }

            /// The pointer to a base of the object. Null stays null.
            ///
            /// # Safety
            /// Unless null, the pointer is to a live object.
            pub unsafe fn upcast<Base: ?Sized>(self) -> $name<Base>
            where
                T: Inherits<Base>,
            {
                // SAFETY: the caller's promise.
                $name::from_address(if self.is_null() { self.address } else { unsafe { T::upcast(self.address) } })
            }
        }

        impl<T: ?Sized> Clone for $name<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T: ?Sized> Copy for $name<T> {}

        impl<T: ?Sized> Default for $name<T> {
            fn default() -> Self {
                Self::null()
            }
        }

        impl<T: ?Sized> PartialEq for $name<T> {
            fn eq(&self, other: &Self) -> bool {
                self.address == other.address
            }
        }

        impl<T: ?Sized> Eq for $name<T> {}

        impl<T: ?Sized> Hash for $name<T> {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.address.hash(state)
            }
        }

        impl<T: ?Sized> fmt::Debug for $name<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.address.fmt(f)
            }
        }

        /// From the object, its owner, or an object of a derived class.
        impl<T: ?Sized, U: AsMut<T> + ?Sized> From<&mut U> for $name<T> {
            fn from(object: &mut U) -> Self {
                Self::from_address(crate::glue::address_mut(object.as_mut()))
            }
        }

        // SAFETY: it is a C pointer.
        unsafe impl<T: ?Sized + 'static> Plain for $name<T> {}
        // SAFETY: any address is valid; only following it is unsafe.
        unsafe impl<T: ?Sized + 'static> AnyBits for $name<T> {}
    };
}

raw_pointer! {
    /// A C++ `const T*` to an [`Object`](crate::Object).
    ConstPtr
}

raw_pointer! {
    /// A C++ `T*` to an [`Object`](crate::Object).
    MutPtr
}

impl<T: Native + ?Sized> MutPtr<T> {
    /// The object, or `None` for null.
    ///
    /// # Safety
    /// Unless null, the pointer is to an object that lives for `'a`, and nothing borrows from it.
    #[inline]
    pub unsafe fn as_mut<'a>(self) -> Option<&'a mut T> {
        // SAFETY: the caller's promise.
        unsafe { T::from_address(self.address).as_mut() }
    }
}

impl<T: ?Sized> From<MutPtr<T>> for ConstPtr<T> {
    fn from(pointer: MutPtr<T>) -> Self {
        Self::from_address(pointer.address)
    }
}

/// From the object, its owner, or an object of a derived class.
impl<T: ?Sized, U: AsRef<T> + ?Sized> From<&U> for ConstPtr<T> {
    fn from(object: &U) -> Self {
        Self::from_address(crate::glue::address(object.as_ref()))
    }
}

//! What generated code calls. Each item has a twin in the shim's C++ header; none is for users.

mod bits;
mod closure;
mod held;
mod proxy;
mod release;
mod status;
mod stored;
mod stream;
mod tape;
mod time;
mod verdict;
mod write_back;

use std::cell::UnsafeCell;
use std::ffi::{CStr, c_char, c_void};
use std::marker::{PhantomData, PhantomPinned};
use std::mem::MaybeUninit;

pub use bits::{get_bits, get_member, get_signed_bits, set_bits, set_member};
pub use closure::{Callable, Closure, Reply, Scoped, c_callback, drop_context, running};
pub use held::{held_or, held_text};
pub use proxy::Proxy;
pub use release::{made_for, terminated};
pub(crate) use status::Thrown;
pub use status::{Status, dropped, finish, no_fail, or_throw, resume_panic};
pub use stored::{Changed, Copyable, Items, Keys, Op, Request, Stored};
pub use stream::{CxxStream, Stream};
pub use tape::{Reader, Sink, Tape, Word, span};
pub use verdict::Verdict;
pub use write_back::WriteBack;

pub use crate::deduce::Spelled;
pub use crate::{__flags as flags, __installed as installed, __integers as integers};
use crate::{Delete, Error, ErrorKind, Held, Inherits, Iter, MutPtr, Native, Owned};

/// The tail of a class that stays in place. It makes the class unsized, `!Send` and `!Sync`.
#[repr(C)]
pub struct Opaque {
    marker: PhantomData<(*mut u8, PhantomPinned)>,
    bytes: [UnsafeCell<MaybeUninit<u8>>],
}

/// The only field of a type that is declared but never defined.
#[repr(C)]
#[derive(Debug)]
pub struct Incomplete {
    bytes: UnsafeCell<[u8; 0]>,
    marker: PhantomData<(*mut u8, PhantomPinned)>,
}

/// Bytes of a class that only C++ may touch. They make the class `!Send` and `!Sync`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Private<const N: usize> {
    bytes: [MaybeUninit<u8>; N],
    marker: PhantomData<*mut u8>,
}

/// The address of an object, for C++.
#[inline]
pub fn address<T: ?Sized>(object: &T) -> *mut c_void {
    std::ptr::from_ref(object).cast_mut().cast()
}

/// The address of an object that C++ will change.
#[inline]
pub fn address_mut<T: ?Sized>(object: &mut T) -> *mut c_void {
    std::ptr::from_mut(object).cast()
}

/// An object as its base.
#[inline]
pub fn base<Base: Native + ?Sized, T: Inherits<Base> + ?Sized>(object: &T) -> &Base {
    // SAFETY: `Inherits` promises the address of a base that lives as long as the object.
    unsafe { &*Base::from_address(T::upcast(address(object))) }
}

/// # Safety
/// The base is not assigned as a whole if the derived class uses its padding.
#[inline]
pub unsafe fn base_mut<Base: Native + ?Sized, T: Inherits<Base> + ?Sized>(object: &mut T) -> &mut Base {
    // SAFETY: as for `base`, and the caller's promise.
    unsafe { &mut *Base::from_address(T::upcast(address_mut(object))) }
}

/// # Safety
/// Unless null, `text` is terminated and lives for `'a`.
#[inline]
pub unsafe fn c_string<'a>(text: *const c_char) -> Option<&'a CStr> {
    // SAFETY: the caller's promise.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) })
}

/// A pointer that the preset says is never null.
#[inline]
#[track_caller]
pub fn not_null<T>(pointer: Option<T>) -> T {
    pointer.expect("C++ passed a null pointer where the preset says that it cannot")
}

/// A slice's length as the integer type that C takes.
#[inline]
#[track_caller]
pub fn length<T: TryFrom<usize>>(len: usize) -> T {
    T::try_from(len).unwrap_or_else(|_| panic!("a slice of {len} elements is too long for its C length type"))
}

/// Takes over the objects that C++ has filled a vector with.
///
/// # Safety
/// Each pointer is null, or came from C++'s `new` and has no other owner.
pub unsafe fn adopt_all<T: Delete + ?Sized>(pointers: Vec<MutPtr<T>>) -> Vec<Owned<T>> {
    // SAFETY: the caller's promise.
    pointers.into_iter().map(|pointer| not_null(unsafe { Owned::from_raw(pointer) })).collect()
}

/// A class that a parameter can take by value or by reference.
pub trait Class {
    /// How Rust owns one: the class itself, or [`Owned`].
    type Value: std::borrow::Borrow<Self>;
}

/// The object itself if it was made for the call, and otherwise a `copy`.
#[inline]
pub fn to_owned<T: Class + ?Sized>(held: Held<'_, T>, copy: impl FnOnce(&T) -> T::Value) -> T::Value {
    match held {
        Held::Borrowed(object) => copy(object),
        Held::Made(value) => value,
    }
}

/// A class whose copies share one object.
///
/// # Safety
/// C++ can read a copy of its bytes in its place, for as long as it lives.
pub unsafe trait Handle {}

/// The error of a builder whose arguments fit different overloads of `function`.
#[cold]
#[track_caller]
pub fn no_overload(function: &str) -> Error {
    Error::new(ErrorKind::Precondition(format!("no overload of `{function}` takes this mix of arguments")))
}

/// `Clone` for [`Owned`].
pub trait Duplicate: Delete {
    /// Calls the copy constructor.
    fn duplicate(&self) -> Owned<Self>;
}

/// `Default` for [`Owned`].
pub trait Create: Delete {
    /// Calls the default constructor.
    fn create() -> Owned<Self>;
}

/// `From` for [`Owned`].
pub trait Convert<Source>: Delete {
    /// Calls the converting constructor.
    fn convert(source: Source) -> Owned<Self>;
}

/// An operator for `&Owned<Self>`.
#[diagnostic::on_unimplemented(message = "`&{Self}` has no operator {TAG} for `{Right}`")]
pub trait Operator<'a, const TAG: char, Right> {
    /// The operator's result.
    type Output;
    /// Calls the operator.
    fn apply(&'a self, right: Right) -> Self::Output;
}

/// `IntoIterator` for `&Owned<Self>`.
pub trait Iterate {
    /// The element.
    type Item<'a>
    where
        Self: 'a;
    /// Calls `begin` and `end`.
    fn iterate(&self) -> Iter<'_, Self::Item<'_>>;
}

/// A class that an exception can be caught as.
///
/// # Safety
/// `catch` returns null or the address of the thrown object as this class.
pub unsafe trait Catch: Native {
    /// # Safety
    /// `thrown` is a live `pontoon::Thrown`.
    unsafe fn catch(thrown: *mut c_void) -> *mut c_void;
}

/// Gives an enum the bit operators that C gives it.
#[doc(hidden)]
#[macro_export]
macro_rules! __flags {
    ($name:ident) => {
        $crate::__flags!($name BitOr bitor BitOrAssign bitor_assign);
        $crate::__flags!($name BitAnd bitand BitAndAssign bitand_assign);
        $crate::__flags!($name BitXor bitxor BitXorAssign bitxor_assign);
        impl ::core::ops::Not for $name {
            type Output = Self;
            fn not(self) -> Self {
                Self(!self.0)
            }
        }
    };
    ($name:ident $op:ident $method:ident $assign:ident $assign_method:ident) => {
        impl ::core::ops::$op for $name {
            type Output = Self;
            fn $method(self, __right: Self) -> Self {
                Self(::core::ops::$op::$method(self.0, __right.0))
            }
        }
        impl ::core::ops::$assign for $name {
            fn $assign_method(&mut self, __right: Self) {
                ::core::ops::$assign::$assign_method(&mut self.0, __right.0)
            }
        }
    };
}

/// Lets an enum be passed as an integer, as C does.
#[doc(hidden)]
#[macro_export]
macro_rules! __integers {
    ($name:ident: $($integer:ty),*) => {$(
        impl ::core::convert::From<$name> for $integer {
            #[inline]
            fn from(__value: $name) -> Self {
                __value.0 as Self
            }
        }
    )*};
}

//! What all the types in place share: how they ask the shim, and how a program owns one.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ptr;

use crate::glue::{self, Op, Reader, Request, Sink, Stored, Tape};

/// One request to the wrapper of the type `C`.
pub(super) struct Ask<C>(Request, PhantomData<C>);

impl<C: Stored> Ask<C> {
    #[inline]
    pub fn new(op: Op, object: *mut c_void) -> Self {
        Self(Request { op, object, number: 0, tape: ptr::null(), out: ptr::null_mut() }, PhantomData)
    }

    #[inline]
    pub fn number(mut self, number: usize) -> Self {
        self.0.number = number;
        self
    }

    #[inline]
    pub fn tape(mut self, tape: *const c_void) -> Self {
        self.0.tape = tape;
        self
    }

    /// Makes a request that answers with two words, or with nothing.
    ///
    /// # Safety
    /// The object, the number and the tape are what the shim expects for the `Op`.
    #[inline]
    #[track_caller]
    pub unsafe fn words(mut self) -> [*mut c_void; 2] {
        let mut words = [ptr::null_mut(); 2];
        self.0.out = glue::address_mut(&mut words);
        // SAFETY: the caller's promise.
        glue::no_fail(unsafe { glue::finish(C::serve(&self.0), MaybeUninit::new(())) });
        words
    }

    /// Makes a request that answers with a value.
    ///
    /// # Safety
    /// As for `words`, and `get` reads that value.
    #[track_caller]
    pub unsafe fn value<T>(mut self, get: unsafe fn(&mut Reader) -> T) -> T {
        // SAFETY: the caller's promise.
        unsafe {
            let mut sink = Sink::new(|reader| get(reader));
            self.0.out = sink.as_ptr();
            let status = C::serve(&self.0);
            glue::no_fail(sink.finish(status))
        }
    }
}

/// A tape with one value, which has to stay where it is while C++ reads.
#[inline]
pub(super) fn tape_of<T>(value: &mut T, put: unsafe fn(&mut Tape, &mut T)) -> Tape {
    let mut tape = Tape::new();
    // SAFETY: writing a tape only takes addresses.
    unsafe { put(&mut tape, value) };
    tape
}

/// Declares a type that stands for a C++ object, with the traits and methods that all have.
macro_rules! in_place {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[repr(C)]
        pub struct $name<C> {
            class: ::std::marker::PhantomData<C>,
            object: $crate::glue::Opaque,
        }

        // SAFETY: the cast keeps the address.
        unsafe impl<C> $crate::Native for $name<C> {
            #[inline]
            fn from_address(address: *mut ::std::ffi::c_void) -> *mut Self {
                ::std::ptr::slice_from_raw_parts_mut(address, 0) as *mut Self
            }
        }

        // SAFETY: it covers no bytes.
        unsafe impl<C> $crate::Object for $name<C> {}

        // SAFETY: `Op::Destroy` is `delete`.
        unsafe impl<C: $crate::glue::Stored> $crate::Delete for $name<C> {
            const VIRTUAL: bool = false;

            unsafe fn delete(address: *mut ::std::ffi::c_void) {
                // SAFETY: the caller's promise.
                unsafe { Ask::<C>::new(Op::Destroy, address).words() };
            }
        }

        impl<C: $crate::glue::Stored> $name<C> {
            /// A new C++ object with the contents of a Rust value.
            pub fn from_value(mut value: C::Value) -> $crate::Owned<Self>
            where
                C: $crate::glue::Stored<Object = Self>,
            {
                let tape = tape_of(&mut value, C::put);
                // SAFETY: the tape has a whole value, and the answer is a new object.
                unsafe { Self::adopt(Ask::<C>::new(Op::Create, ::std::ptr::null_mut()).tape(tape.as_ptr()).words()[0]) }
            }

            /// A new C++ object that is empty.
            pub fn new() -> $crate::Owned<Self>
            where
                C: $crate::glue::Stored<Object = Self, Value: Default>,
            {
                Self::from_value(C::Value::default())
            }

            /// Replaces all its contents.
            pub fn assign(&mut self, mut value: C::Value) {
                let tape = tape_of(&mut value, C::put);
                // SAFETY: the tape has a whole value.
                unsafe { self.ask(Op::Assign).tape(tape.as_ptr()).words() };
            }

            /// A copy of its contents, as their Rust kin.
            pub fn to_value(&self) -> C::Value
            where
                C: $crate::glue::Copyable,
            {
                // SAFETY: the answer is a whole value.
                unsafe { self.ask(Op::Copy).value(C::get) }
            }

            #[inline]
            fn ask(&self, op: Op) -> Ask<C> {
                Ask::new(op, $crate::glue::address(self))
            }

            /// # Safety
            /// `address` came from `new`.
            unsafe fn adopt(address: *mut ::std::ffi::c_void) -> $crate::Owned<Self> {
                // SAFETY: the caller's promise.
                unsafe { $crate::Owned::from_raw($crate::MutPtr::from_address(address)) }.expect("`new` gives no null")
            }
        }

        impl<C: $crate::glue::Copyable> $crate::glue::Duplicate for $name<C> {
            fn duplicate(&self) -> $crate::Owned<Self> {
                // SAFETY: the answer is a new object.
                unsafe { Self::adopt(self.ask(Op::Duplicate).words()[0]) }
            }
        }

        impl<C: $crate::glue::Copyable> ToOwned for $name<C> {
            type Owned = $crate::Owned<Self>;

            fn to_owned(&self) -> Self::Owned {
                $crate::glue::Duplicate::duplicate(self)
            }
        }

        impl<C: $crate::glue::Stored<Object = Self, Value: Default>> $crate::glue::Create for $name<C> {
            fn create() -> $crate::Owned<Self> {
                Self::new()
            }
        }

        impl<C: $crate::glue::Stored<Object = $name<C>, Value: FromIterator<T>>, T> FromIterator<T> for $crate::Owned<$name<C>> {
            fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
                $name::from_value(elements.into_iter().collect())
            }
        }

        // SAFETY: the tape has the address of a `C`.
        unsafe impl<C: $crate::glue::Stored> super::Argument<C> for $name<C> {
            #[inline]
            unsafe fn __put(&self, tape: &mut $crate::glue::Tape) {
                tape.value($crate::glue::address(self));
            }
        }

        // SAFETY: the address is that of a `C`.
        unsafe impl<C: $crate::glue::Stored> super::MutArgument<C> for $name<C> {
            #[inline]
            fn __lend(&mut self) -> $crate::glue::Changed<'_, C::Value> {
                $crate::glue::Changed::InPlace($crate::glue::address_mut(self), ::std::marker::PhantomData)
            }
        }
    };
}
pub(super) use in_place;

/// Compares a container with Rust's, by value or through either reference: `assert_eq!(shop.names(), ["a"])`.
macro_rules! comparable {
    ($name:ident, $([$($generics:tt)*] $other:ty,)* where $bounds:tt |$this:ident, $that:ident| $body:expr) => {$(
        comparable!(@one $name<C>, [$($generics)*] $other, $bounds |$this, $that| $body);
        comparable!(@one &$name<C>, [$($generics)*] $other, $bounds |$this, $that| $body);
        comparable!(@one &mut $name<C>, [$($generics)*] $other, $bounds |$this, $that| $body);
        comparable!(@one $crate::Owned<$name<C>>, [$($generics)*] $other, $bounds |$this, $that| $body);
    )*};
    (@one $own:ty, [$($generics:tt)*] $other:ty, {$($bounds:tt)*} |$this:ident, $that:ident| $body:expr) => {
        impl<C, $($generics)*> PartialEq<$other> for $own
        where
            $($bounds)*
        {
            fn eq(&self, $that: &$other) -> bool {
                let $this = self;
                $body
            }
        }
    };
}
pub(super) use comparable;

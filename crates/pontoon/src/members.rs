//! Pointers to members. Only C++ can make or follow one, so Rust just carries it.

use std::fmt;
use std::marker::PhantomData;

use crate::Plain;

macro_rules! member_pointer {
    ($(#[$doc:meta])* $name:ident, $words:literal, $null:expr) => {
        $(#[$doc])*
        #[repr(C)]
        pub struct $name<Object, Member> {
            words: [isize; $words],
            // Invariant, so that it fits no other member.
            types: PhantomData<fn(Object, Member) -> (Object, Member)>,
        }

        impl<Object, Member> $name<Object, Member> {
            /// C++'s `nullptr`.
            pub const NULL: Self = Self { words: [$null; $words], types: PhantomData };

            /// Whether it leads to no member.
            pub fn is_null(self) -> bool {
                // Arm marks a virtual method in the second word, and the first in a vtable has the offset 0.
                let is_virtual = cfg!(target_arch = "aarch64") && self.words.get(1).is_some_and(|it| it & 1 == 1);
                self.words[0] == $null && !is_virtual
            }
        }

        impl<Object, Member> Clone for $name<Object, Member> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<Object, Member> Copy for $name<Object, Member> {}

        impl<Object, Member> PartialEq for $name<Object, Member> {
            fn eq(&self, other: &Self) -> bool {
                self.words == other.words || self.is_null() && other.is_null()
            }
        }

        impl<Object, Member> Eq for $name<Object, Member> {}

        impl<Object, Member> fmt::Debug for $name<Object, Member> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.words).finish()
            }
        }

        // SAFETY: these are its words in the Itanium ABI.
        unsafe impl<Object: 'static, Member: 'static> Plain for $name<Object, Member> {}
    };
}

member_pointer! {
    /// `int Lamp::*` is a `FieldPtr<*mut Lamp, *mut i32>`.
    FieldPtr, 1, -1
}

member_pointer! {
    /// `int (Lamp::*)() const` is a `MethodPtr<*const Lamp, unsafe extern "C" fn() -> i32>`.
    MethodPtr, 2, 0
}

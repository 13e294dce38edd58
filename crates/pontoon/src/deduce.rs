//! The C++ type that a template sees for each Rust argument.

use crate::{BStr, BString, Delete, Owned};

/// An argument of a template that is bound by use. Rust types that mean one C++ type
/// share their [`As`](Self::As), and so their instantiation.
///
/// | Rust | C++ |
/// |---|---|
/// | A number. A bare literal is an `i32` or an `f64`. | That number |
/// | `&str`, `&String`, `&BStr`, `&BString` | `const std::string &` |
/// | A `&` to a slice, an array or a `Vec` of numbers or `Copy` structs | `const std::vector<T> &` |
/// | A class, its `Owned`, or a `&` to either | `const T &` |
/// | A `&mut` to a number, a `BString`, a `Vec` or a class | `T &`, or else `T *` |
/// | A tuple of these | A parameter pack |
#[diagnostic::on_unimplemented(message = "C++ has no type for a template to deduce from `{Self}`")]
pub trait Deduce {
    /// The one Rust type that stands for the C++ type.
    type As;

    /// The element, if it is a slice.
    #[doc(hidden)]
    type Element;

    /// `T`, once rustc knows `Self`. A bound on it waits for a literal's default, and cannot choose the literal's type.
    #[doc(hidden)]
    type Then<T>;

    /// The value as that type.
    fn deduce(self) -> Self::As;
}

/// The same wait for a type in a turbofish, which rustc does not know while it looks for the method.
pub trait Spelled {
    /// `T`
    type Then<T>;
}

impl<S> Spelled for S {
    type Then<T> = T;
}

macro_rules! deduce {
    ($([$($generics:tt)*] $own:ty => $as:ty, |$value:pat_param| $made:expr;)*) => {$(
        impl<$($generics)*> Deduce for $own {
            type As = $as;
            type Element = ();
            type Then<Next> = Next;

            #[inline]
            fn deduce(self) -> $as {
                let $value = self;
                $made
            }
        }
    )*};
}

// Each number has impls of its own, so that only a literal's default can choose among them.
macro_rules! numbers {
    ($($number:ty)*) => {$(deduce! {
        [] $number => $number, |it| it;
        ['a] &'a mut $number => &'a mut $number, |it| it;
        ['a] &'a mut Vec<$number> => &'a mut Vec<$number>, |it| it;
    })*};
}
numbers!(bool i8 i16 i32 i64 isize u8 u16 u32 u64 usize f32 f64);

macro_rules! slices {
    ($([$($generics:tt)*] $own:ty,)*) => {$(
        impl<'a, T: Deduce<As = T>, $($generics)*> Deduce for &'a $own {
            type As = &'a [T];
            type Element = T;
            type Then<Next> = T::Then<Next>;

            #[inline]
            fn deduce(self) -> &'a [T] {
                self
            }
        }
    )*};
}
slices!([] [T], [] Vec<T>, [const N: usize] [T; N],);

deduce! {
    ['a] &'a str => &'a BStr, |it| it.into();
    ['a] &'a String => &'a BStr, |it| it.as_str().into();
    ['a] &'a BStr => &'a BStr, |it| it;
    ['a] &'a BString => &'a BStr, |it| it.as_ref();
    ['a] &'a mut BString => &'a mut BString, |it| it;
    ['a] &'a mut Vec<BString> => &'a mut Vec<BString>, |it| it;
    [T: Delete + ?Sized] Owned<T> => Owned<T>, |it| it;
    ['a, T: Delete + ?Sized] &'a Owned<T> => &'a T, |it| it;
    ['a, T: Delete + ?Sized] &'a mut Owned<T> => &'a mut T, |it| it;
}

impl Deduce for () {
    type As = ();
    type Element = ();
    type Then<Next> = Next;

    fn deduce(self) {}
}

macro_rules! packs {
    () => {};
    ($first:ident $first_value:ident $($part:ident $value:ident)*) => {
        impl<$first: Deduce, $($part: Deduce),*> Deduce for ($first, $($part,)*) {
            type As = ($first::As, $($part::As,)*);
            type Element = ();
            type Then<Next> = $first::Then<<($($part,)*) as Deduce>::Then<Next>>;

            #[inline]
            fn deduce(self) -> Self::As {
                let ($first_value, $($value,)*) = self;
                ($first_value.deduce(), $($value.deduce(),)*)
            }
        }
        packs!($($part $value)*);
    };
}
packs!(A a B b C c D d E e F f G g H h I i J j K k L l);

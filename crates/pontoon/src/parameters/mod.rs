//! What a parameter takes besides its own type, as it would in C++.
//!
//! A signature says `impl Fits<P, _>`. rustc infers the second argument, and `P` is one of these:
//!
//! | `P` | Takes |
//! |---|---|
//! | A number, or [`Is<T>`] | That type |
//! | [`Like<T>`], [`LikeRef<T>`] | That class, or what it converts from |
//! | `&T` | The object by value, or a reference that dereferences to it |
//! | `&[T]` | A reference to a slice, an array or a `Vec` |
//! | [`OneOrMore<T>`] | The same, or one element |
//! | [`Handles<T>`] | The same of handles, or of references to them |
//! | `&BStr`, [`Text`] | A reference to any text. The second takes an owned one too. |
//! | `&CStr` | A reference that dereferences to one |
//! | `Option<P>` | An `Option`, or the bare value. For a slice, `None` has to say its type. |
//! | [`Variant2<P, Q>`](crate::Variant2) and its kin | The enum, or what exactly one alternative takes. Overloads are written so too. |

mod choices;
mod lists;
mod references;
mod values;

use std::marker::PhantomData;

pub use choices::Chosen;
pub use lists::{Handles, OneOrMore};
pub use references::{LikeRef, Text};
pub use values::{Is, Like};

/// A value that can be passed for the parameter `P`. The [module](self) has the table.
#[diagnostic::on_unimplemented(message = "a `{Self}` cannot be passed here", label = "this takes `{P}`")]
pub trait Fits<P: Parameter, How> {
    #[doc(hidden)]
    fn __fit(self) -> P::Held;
}

/// A kind of parameter. The [module](self) lists them.
pub trait Parameter {
    /// The one type that it takes inside an `Option` or a variant, so that `None` needs no annotation.
    #[doc(hidden)]
    type Plain;

    /// The argument while it waits for the call.
    #[doc(hidden)]
    type Held;

    /// The argument during the call.
    #[doc(hidden)]
    type Lent<'h>
    where
        Self: 'h;

    #[doc(hidden)]
    fn __lend<'h>(held: &'h Self::Held) -> Self::Lent<'h>
    where
        Self: 'h;
}

/// An argument that one generated function hands on to another.
#[doc(hidden)]
pub struct Ready<P: Parameter>(pub P::Held);

impl<P: Parameter> Fits<P, how::Ready> for Ready<P> {
    #[inline]
    fn __fit(self) -> P::Held {
        self.0
    }
}

/// The ways to fit. They keep impls apart that would otherwise overlap.
#[doc(hidden)]
pub mod how {
    use super::PhantomData;

    pub struct Itself;
    pub struct Ready;
    pub struct Unsized;
    pub struct Dereferenced<How>(PhantomData<How>);
    pub struct Borrowed<How>(PhantomData<How>);
    pub struct Wrapped<How>(PhantomData<How>);
    pub struct Bare<How>(PhantomData<How>);
    pub struct Alternative<const AT: usize, How>(PhantomData<How>);
}

//! Parameters that are made of others: optionals, variants, and the arguments of overloads.

use super::{Fits, OneOrMore, Parameter, how};
use crate::variant::*;

impl<P: Parameter> Parameter for Option<P> {
    type Plain = Option<P::Plain>;
    type Held = Option<P::Held>;
    type Lent<'h>
        = Option<P::Lent<'h>>
    where
        Self: 'h;

    #[inline]
    fn __lend<'h>(held: &'h Self::Held) -> Self::Lent<'h>
    where
        Self: 'h,
    {
        held.as_ref().map(P::__lend)
    }
}

/// A parameter whose `Option` holds only its plain type.
pub trait Single: Parameter {}

impl<P: Single, How> Fits<Option<P>, how::Wrapped<How>> for Option<P::Plain>
where
    P::Plain: Fits<P, How>,
{
    #[inline]
    fn __fit(self) -> Option<P::Held> {
        self.map(Fits::__fit)
    }
}

// Inside a `Some`, rustc would not turn an array into a slice.
macro_rules! optional_lists {
    ($($kind:ty),*) => {$(
        impl<'a, T, How, U: ?Sized> Fits<Option<$kind>, how::Borrowed<How>> for Option<&'a U>
        where
            &'a U: Fits<$kind, How>,
        {
            #[inline]
            fn __fit(self) -> Option<<$kind as Parameter>::Held> {
                self.map(Fits::__fit)
            }
        }
    )*};
}

optional_lists!(&'a [T], OneOrMore<'a, T>);

impl<P: Parameter, How, A: Fits<P, How>> Fits<Option<P>, how::Bare<How>> for A {
    #[inline]
    fn __fit(self) -> Option<P::Held> {
        Some(A::__fit(self))
    }
}

/// The builder of the overload that a call's arguments have picked.
pub trait Chosen<Builders> {
    /// That builder.
    type Builder;

    #[doc(hidden)]
    fn __take(builders: Builders) -> Self::Builder;
}

macro_rules! alternative {
    ($name:ident [$($all:ident)*] $at:literal $own:ident) => {
        impl<$($all: Parameter,)* How, A: Fits<$own, How>> Fits<$name<$($all),*>, how::Alternative<$at, How>> for A {
            #[inline]
            fn __fit(self) -> $name<$($all::Held),*> {
                $name::$own(A::__fit(self))
            }
        }

        impl<$($all,)* How> Chosen<$name<$($all),*>> for how::Alternative<$at, How> {
            type Builder = $own;

            #[inline]
            fn __take(builders: $name<$($all),*>) -> $own {
                let $name::$own(builder) = builders else { unreachable!("the same marker has made the choice") };
                builder
            }
        }
    };
}

macro_rules! variants {
    ($($name:ident $all:tt $($at:literal $own:ident $how:ident)*;)*) => {$(
        impl<$($own: Parameter),*> Parameter for $name<$($own),*> {
            type Plain = $name<$($own::Plain),*>;
            type Held = $name<$($own::Held),*>;
            type Lent<'h>
                = $name<$($own::Lent<'h>),*>
            where
                Self: 'h;

            #[inline]
            fn __lend<'h>(held: &'h Self::Held) -> Self::Lent<'h> where Self: 'h {
                match held {
                    $($name::$own(held) => $name::$own($own::__lend(held)),)*
                }
            }
        }

        impl<$($own: Parameter),*> Single for $name<$($own),*> {}

        impl<$($own: Parameter, $how),*> Fits<$name<$($own),*>, how::Wrapped<($($how),*)>> for $name<$($own::Plain),*>
        where
            $($own::Plain: Fits<$own, $how>,)*
        {
            #[inline]
            fn __fit(self) -> $name<$($own::Held),*> {
                match self {
                    $(Self::$own(given) => $name::$own(given.__fit()),)*
                }
            }
        }

        $(alternative!($name $all $at $own);)*
    )*};
}

/// Calls `variants!` for each number of alternatives from two on.
macro_rules! growing {
    ([$($at:literal $own:ident $how:ident)*]) => {};
    ([$($at:literal $own:ident $how:ident)*] $name:ident($($next:tt)*) $($rest:tt)*) => {
        growing!(@with $name $($at $own $how)* $($next)*);
        growing!([$($at $own $how)* $($next)*] $($rest)*);
    };
    (@with $name:ident $($at:literal $own:ident $how:ident)*) => {
        variants!($name [$($own)*] $($at $own $how)*;);
    };
}

growing! {
    [0 V0 H0]
    Variant2(1 V1 H1) Variant3(2 V2 H2) Variant4(3 V3 H3) Variant5(4 V4 H4) Variant6(5 V5 H5)
    Variant7(6 V6 H6) Variant8(7 V7 H7) Variant9(8 V8 H8) Variant10(9 V9 H9)
    Variant11(10 V10 H10) Variant12(11 V11 H11)
}

macro_rules! tuples {
    ($(($($own:ident $given:ident $how:ident $at:tt),*))*) => {$(
        impl<$($own: Parameter),*> Parameter for ($($own,)*) {
            type Plain = ($($own::Plain,)*);
            type Held = ($($own::Held,)*);
            type Lent<'h>
                = ($($own::Lent<'h>,)*)
            where
                Self: 'h;

            #[inline]
            fn __lend<'h>(held: &'h Self::Held) -> Self::Lent<'h> where Self: 'h {
                ($($own::__lend(&held.$at),)*)
            }
        }

        impl<$($own: Parameter, $how, $given: Fits<$own, $how>),*> Fits<($($own,)*), how::Wrapped<($($how),*)>> for ($($given,)*) {
            #[inline]
            fn __fit(self) -> ($($own::Held,)*) {
                ($($given::__fit(self.$at),)*)
            }
        }
    )*};
}

tuples! {
    (P0 A0 H0 0, P1 A1 H1 1)
    (P0 A0 H0 0, P1 A1 H1 1, P2 A2 H2 2)
}

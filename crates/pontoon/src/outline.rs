//! Types that stand for generated ones, where there are no headers to generate from.

/// Declares types in an `outline.rs`, which stands for a build script's bindings on docs.rs.
///
/// ```
/// pub mod shapes {
///     pontoon::placeholders!(Circle Square Corner<'s>);
/// }
/// pub struct Wheel(pontoon::Owned<shapes::Circle>);
/// ```
#[macro_export]
macro_rules! placeholders {
    ($($name:ident $(<$lifetime:lifetime>)?)*) => {$(
        /// It is generated from headers that docs.rs lacks. `cargo doc` shows all of it, and its neighbours.
        #[allow(non_camel_case_types)]
        pub struct $name<$($lifetime)?>($(::core::marker::PhantomData<&$lifetime ()>)?);

        // These only satisfy bounds. The real type may lack them, so they are hidden.
        #[doc(hidden)]
        impl<$($lifetime)?> ::core::marker::Copy for $name<$($lifetime)?> {}

        #[doc(hidden)]
        impl<$($lifetime)?> ::core::clone::Clone for $name<$($lifetime)?> {
            fn clone(&self) -> Self {
                *self
            }
        }

        #[doc(hidden)]
        impl<$($lifetime)?> $crate::glue::Class for $name<$($lifetime)?> {
            type Value = Self;
        }

        // SAFETY: it has no bytes.
        #[doc(hidden)]
        unsafe impl<$($lifetime)?> $crate::Plain for $name<$($lifetime)?> where Self: 'static {}

        // SAFETY: as above.
        #[doc(hidden)]
        unsafe impl<$($lifetime)?> $crate::Object for $name<$($lifetime)?> {}

        // SAFETY: so there is nothing to free.
        #[doc(hidden)]
        unsafe impl<$($lifetime)?> $crate::Delete for $name<$($lifetime)?> {
            const VIRTUAL: bool = false;

            unsafe fn delete(_: *mut ::core::ffi::c_void) {}
        }
    )*};
}

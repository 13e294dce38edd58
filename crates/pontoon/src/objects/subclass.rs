//! C++ objects whose virtual methods are written in Rust.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use crate::{Delete, Inherits, Owned};

/// An object of the generated subclass `C`, whose virtual methods are those of the Rust value `T`.
pub struct Subclass<C: Delete + ?Sized, T> {
    object: Owned<C>,
    implementation: Arc<T>,
}

impl<C: Delete + ?Sized, T> Subclass<C, T> {
    #[doc(hidden)]
    pub fn __join(object: Owned<C>, implementation: Arc<T>) -> Self {
        Self { object, implementation }
    }

    /// The Rust value.
    pub fn implementation(&self) -> &T {
        &self.implementation
    }

    /// The C++ object alone. The Rust value is dropped with it.
    pub fn into_owned(self) -> Owned<C> {
        self.object
    }

    /// The object owned through a base, ready to be handed to C++.
    pub fn upcast<Base: Delete + ?Sized>(self) -> Owned<Base>
    where
        C: Inherits<Base>,
    {
        self.object.upcast()
    }

    /// Keeps the object for the rest of the program.
    pub fn leak(self) -> &'static mut C {
        Owned::leak(self.object)
    }
}

impl<C: Delete + ?Sized, T> Deref for Subclass<C, T> {
    type Target = C;

    fn deref(&self) -> &C {
        &self.object
    }
}

impl<C: Delete + ?Sized, T> DerefMut for Subclass<C, T> {
    fn deref_mut(&mut self) -> &mut C {
        &mut self.object
    }
}

impl<C: Delete + AsRef<U> + ?Sized, T, U: ?Sized> AsRef<U> for Subclass<C, T> {
    fn as_ref(&self) -> &U {
        self.object.as_ref()
    }
}

impl<C: Delete + AsMut<U> + ?Sized, T, U: ?Sized> AsMut<U> for Subclass<C, T> {
    fn as_mut(&mut self) -> &mut U {
        self.object.as_mut()
    }
}

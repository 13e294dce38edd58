//! Walking a container from either end.

use std::ffi::c_void;
use std::iter::FusedIterator;
use std::marker::PhantomData;

use super::object::Ask;
use crate::glue::{self, Op, Stored};

/// The addresses of an element: of a key and a value, or of the one that it has.
pub(super) type Addresses = [*mut c_void; 2];

/// An iterator over a container in place, in C++'s order.
///
/// # Panics
/// If it is reversed, and the container is an unordered one.
pub struct Walk<'a, C, T> {
    container: *mut c_void,
    ends: Addresses,
    left: usize,
    lend: unsafe fn(Addresses) -> T,
    lender: PhantomData<(&'a (), C)>,
}

impl<C: Stored, T> Walk<'_, C, T> {
    /// # Safety
    /// The container is a `C` that stays borrowed for as long as the walk and its items, and `lend` fits it.
    pub(super) unsafe fn new(container: *mut c_void, lend: unsafe fn(Addresses) -> T) -> Self {
        // SAFETY: the caller's promise.
        let [[left, _], ends] =
            [Op::Size, Op::Open].map(|op| unsafe { Ask::<C>::new(op, container).words() });
        Self { container, ends, left: left.addr(), lend, lender: PhantomData }
    }

    #[inline]
    fn step(&mut self, op: Op, end: usize) -> Option<T> {
        let left = self.left.checked_sub(1)?;
        // SAFETY: an element lies between the two ends, and each is given once.
        let element = unsafe {
            (self.lend)(
                Ask::<C>::new(op, self.container).tape(glue::address_mut(&mut self.ends[end])).words(),
            )
        };
        self.left = left;
        Some(element)
    }
}

impl<C: Stored, T> Iterator for Walk<'_, C, T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.step(Op::Next, 0)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl<C: Stored, T> DoubleEndedIterator for Walk<'_, C, T> {
    fn next_back(&mut self) -> Option<T> {
        self.step(Op::Previous, 1)
    }
}

impl<C: Stored, T> ExactSizeIterator for Walk<'_, C, T> {}

impl<C: Stored, T> FusedIterator for Walk<'_, C, T> {}

// A `&mut` is not `Clone`, so none is given twice.
impl<C, T: Clone> Clone for Walk<'_, C, T> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

//! A `vector` whose elements have the same bytes in Rust.

use std::fmt;
use std::ops::{Deref, DerefMut, Index, IndexMut};
use std::slice::SliceIndex;

use super::Walk;
use super::elements::Element;
use super::growing::growing;
use super::object::{Ask, comparable, in_place, tape_of};
use super::sequence::Ref;
use crate::glue::{self, Items, Op};

in_place! {
    /// A `std::vector` of numbers or `Copy` structs, where it lies. It dereferences to a slice.
    Vector
}

growing!(Vector);

impl<C: Items> Vector<C> {
    #[inline]
    fn elements(&self) -> *mut [C::Item] {
        // SAFETY: `self` is a container.
        let [start, len] = unsafe { self.ask(Op::Data).words() };
        std::ptr::slice_from_raw_parts_mut(
            if start.is_null() { std::ptr::dangling_mut() } else { start.cast() },
            len.addr(),
        )
    }

    /// Its elements.
    pub fn as_slice(&self) -> &[C::Item] {
        self
    }

    /// Its elements, to change.
    pub fn as_mut_slice(&mut self) -> &mut [C::Item] {
        self
    }

    /// Removes the element at an index, puts the last in its place, and gives it.
    #[track_caller]
    pub fn swap_remove(&mut self, at: usize) -> C::Item {
        let last = self.len().saturating_sub(1);
        self.swap(at, last);
        self.remove(last)
    }
}

impl<C: Items> Deref for Vector<C> {
    type Target = [C::Item];

    #[inline]
    fn deref(&self) -> &[C::Item] {
        // SAFETY: bindings give a `Vector` only where the elements are `Item`s side by side.
        unsafe { &*self.elements() }
    }
}

impl<C: Items> DerefMut for Vector<C> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [C::Item] {
        // SAFETY: as for `deref`, and nothing else reaches them while `self` is borrowed.
        unsafe { &mut *self.elements() }
    }
}

impl<C: Items> AsRef<[C::Item]> for Vector<C> {
    fn as_ref(&self) -> &[C::Item] {
        self
    }
}

impl<C: Items, I: SliceIndex<[C::Item]>> Index<I> for Vector<C> {
    type Output = I::Output;

    #[track_caller]
    fn index(&self, at: I) -> &I::Output {
        &self.as_slice()[at]
    }
}

impl<C: Items, I: SliceIndex<[C::Item]>> IndexMut<I> for Vector<C> {
    #[track_caller]
    fn index_mut(&mut self, at: I) -> &mut I::Output {
        &mut self.as_mut_slice()[at]
    }
}

impl<'a, C: Items> IntoIterator for &'a Vector<C> {
    type Item = &'a C::Item;
    type IntoIter = std::slice::Iter<'a, C::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, C: Items> IntoIterator for &'a mut Vector<C> {
    type Item = &'a mut C::Item;
    type IntoIter = std::slice::IterMut<'a, C::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

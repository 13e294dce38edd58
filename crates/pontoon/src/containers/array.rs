//! A C array whose elements only C++ can lay out.

use std::ffi::c_void;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use crate::Native;
use crate::glue::{self, Opaque};

/// A C array of `N` strings, containers or objects. One of several dimensions has its rows one after the other.
#[repr(C)]
pub struct Array<T: ?Sized, const N: usize> {
    element: PhantomData<T>,
    /// It has no bytes. Its length is the size of an element, which only the shim's compiler knows.
    stride: [Spacer],
}

struct Spacer(PhantomData<Opaque>);

impl<T: Native + ?Sized, const N: usize> Array<T, N> {
    /// From what `pontoon::place_array` wrote.
    #[doc(hidden)]
    pub fn __placed([start, stride]: [*mut c_void; 2]) -> *mut Self {
        std::ptr::slice_from_raw_parts_mut(start, stride.addr()) as *mut Self
    }

    /// `N`.
    pub fn len(&self) -> usize {
        N
    }

    /// Whether `N` is 0.
    pub fn is_empty(&self) -> bool {
        N == 0
    }

    fn element(&self, index: usize) -> Option<*mut T> {
        (index < N).then(|| T::from_address(glue::address(self).wrapping_byte_add(index * self.stride.len())))
    }

    /// The element at `index`, if there is one.
    pub fn get(&self, index: usize) -> Option<&T> {
        // SAFETY: it is one of the array's elements.
        self.element(index).map(|element| unsafe { &*element })
    }

    /// The same, to change it.
    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        // SAFETY: it is one of the array's elements, and `self` has them alone.
        self.element(index).map(|element| unsafe { &mut *element })
    }

    /// The elements in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator {
        (0..N).map(|index| &self[index])
    }

    /// The same, to change them.
    pub fn iter_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut T> {
        // SAFETY: `self` has the elements alone, and each is given once.
        (0..N).filter_map(|index| self.element(index)).map(|element| unsafe { &mut *element })
    }
}

#[track_caller]
fn out_of_bounds(len: usize, index: usize) -> ! {
    panic!("index out of bounds: the len is {len} but the index is {index}")
}

impl<T: Native + ?Sized, const N: usize> Index<usize> for Array<T, N> {
    type Output = T;

    #[track_caller]
    fn index(&self, index: usize) -> &T {
        let Some(element) = self.get(index) else { out_of_bounds(N, index) };
        element
    }
}

impl<T: Native + ?Sized, const N: usize> IndexMut<usize> for Array<T, N> {
    #[track_caller]
    fn index_mut(&mut self, index: usize) -> &mut T {
        let Some(element) = self.get_mut(index) else { out_of_bounds(N, index) };
        element
    }
}

impl<T: Native + fmt::Debug + ?Sized, const N: usize> fmt::Debug for Array<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

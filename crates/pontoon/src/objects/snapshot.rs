//! A copy that can only be read.

use std::fmt;
use std::ops::Deref;

/// A copy of what lies in a shared object, where C++ has the original and could write to it.
///
/// It dereferences only to `&T`, so a write that the object would never see does not compile.
///
/// ```
/// let sizes = pontoon::Snapshot::new(vec![2, 3]);
/// assert_eq!(sizes, [2, 3]);
/// let mut mine = sizes.into_inner();
/// mine.push(4);
/// ```
///
/// ```compile_fail,E0596
/// pontoon::Snapshot::new(vec![2, 3]).push(4);
/// ```
// It is not `Clone`, so that `clone()` gives a `T`, as it does through a reference.
#[repr(transparent)]
pub struct Snapshot<T>(T);

impl<T> Snapshot<T> {
    /// Makes a value read-only.
    pub const fn new(value: T) -> Self {
        Self(value)
    }

    /// The copy, as a value of your own. Changing it changes nothing else.
    pub fn into_inner(self) -> T {
        self.0
    }
}

impl<T> Deref for Snapshot<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: AsRef<U>, U: ?Sized> AsRef<U> for Snapshot<T> {
    fn as_ref(&self) -> &U {
        self.0.as_ref()
    }
}

impl<T: PartialEq<U>, U: ?Sized> PartialEq<U> for Snapshot<T> {
    fn eq(&self, other: &U) -> bool {
        self.0 == *other
    }
}

impl<T: IntoIterator> IntoIterator for Snapshot<T> {
    type Item = T::Item;
    type IntoIter = T::IntoIter;

    fn into_iter(self) -> T::IntoIter {
        self.0.into_iter()
    }
}

// For any `T`, the bound on `&T` would send rustc's inference into endless recursion.
impl<'s, T> IntoIterator for &'s Snapshot<Vec<T>> {
    type Item = &'s T;
    type IntoIter = std::slice::Iter<'s, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl<T: fmt::Debug> fmt::Debug for Snapshot<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T: fmt::Display> fmt::Display for Snapshot<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

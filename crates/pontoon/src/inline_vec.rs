//! The copy that stands in for a view which could not be lent.

use std::fmt;
use std::ops::Deref;

use smallvec::SmallVec;

const INLINE: usize = 8;

/// A copy of a C++ span. Up to eight elements need no allocation. It dereferences to a slice.
#[derive(Clone, Default)]
pub struct InlineVec<T>(SmallVec<[T; INLINE]>);

impl<T: Copy> From<&[T]> for InlineVec<T> {
    #[inline]
    fn from(elements: &[T]) -> Self {
        match elements.split_last() {
            // For so few elements, a call of `memcpy` would cost more than the copy.
            Some((&last, rest)) if rest.len() < INLINE => {
                let padded = std::array::from_fn(|at| rest.get(at).copied().unwrap_or(last));
                Self(SmallVec::from_buf_and_len(padded, elements.len()))
            }
            _ => Self(SmallVec::from_slice(elements)),
        }
    }
}

impl<T> Deref for InlineVec<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> AsRef<[T]> for InlineVec<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T: PartialEq, Other: AsRef<[T]>> PartialEq<Other> for InlineVec<T> {
    fn eq(&self, other: &Other) -> bool {
        **self == *other.as_ref()
    }
}

impl<T: Eq> Eq for InlineVec<T> {}

impl<'a, T> IntoIterator for &'a InlineVec<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: fmt::Debug> fmt::Debug for InlineVec<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_length_is_copied_whole() {
        let all: Vec<usize> = (1..=2 * INLINE).collect();
        for len in 0..=all.len() {
            let copy = InlineVec::from(&all[..len]);
            assert_eq!((&*copy, copy.0.spilled()), (&all[..len], len > INLINE));
        }
    }
}

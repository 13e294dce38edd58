//! Position, limit and capacity, and views of a part.

use std::ops::{Bound, RangeBounds};

use super::Pointer;
use super::block::BlockRef;
use crate::Result;
use crate::memory::MemoryError;

/// `value`, if it is in `min..=max`.
#[inline]
pub(crate) fn within(what: &'static str, value: usize, min: usize, max: usize) -> Result<usize> {
    within_signed(what, value as i128, min as i128, max as i128).map(|()| value)
}

#[inline]
fn within_signed(what: &'static str, value: i128, min: i128, max: i128) -> Result<()> {
    if (min..=max).contains(&value) {
        Ok(())
    } else {
        Err(MemoryError::OutOfRange { what, value, min, max }.into())
    }
}

impl<T> Pointer<T> {
    /// The element that indices count from, and that C is given.
    pub fn position(&self) -> usize {
        self.position
    }

    /// The element before which every access stops; 0 if the length is unknown.
    pub fn limit(&self) -> usize {
        self.limit
    }

    /// The greatest limit; 0 if the length is unknown.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// The number of elements from position to limit, or `None` if the length is unknown. Null has none.
    pub fn len(&self) -> Option<usize> {
        let known = self.is_null() || self.block.as_ref().is_some_and(|block| block.bytes.is_some());
        known.then_some(self.limit - self.position)
    }

    /// Whether there are known to be no elements from position to limit.
    pub fn is_empty(&self) -> bool {
        self.len() == Some(0)
    }

    /// Moves the position, at most to the limit.
    pub fn set_position(&mut self, position: usize) -> Result<&mut Self> {
        self.sized_block()?;
        self.position = within("position", position, 0, self.limit)?;
        Ok(self)
    }

    /// Moves the limit, between the position and the capacity.
    pub fn set_limit(&mut self, limit: usize) -> Result<&mut Self> {
        self.sized_block()?;
        self.limit = within("limit", limit, self.position, self.capacity)?;
        Ok(self)
    }

    /// A view whose element 0 is `count` elements from the position. It ends where this handle does.
    ///
    /// It can start anywhere from the beginning of the allocation to the limit. If the length is unknown, so
    /// is the view's, and only the address is checked for overflow.
    pub fn offset(&self, count: isize) -> Result<Self> {
        if self.is_null() {
            return Err(MemoryError::Null.into());
        }
        let address = self.current().addr();
        let elements = |bytes: usize| bytes.checked_div(size_of::<T>()).unwrap_or(0) as i128;
        let base = self.current().wrapping_offset(count);
        let Some(len) = self.len() else {
            within_signed("offset", count as i128, -elements(address - 1), elements(usize::MAX - address))?;
            return Ok(self.part(base, 0, 0));
        };
        let before = elements(address - self.sized_block()?.start.addr());
        within_signed("offset", count as i128, -before, len as i128)?;
        let rest = |end: usize| (end - self.position).wrapping_add_signed(-count);
        Ok(self.part(base, rest(self.limit), rest(self.capacity)))
    }

    /// A view of `range`, which counts from the position and must end by the limit.
    pub fn view(&self, range: impl RangeBounds<usize>) -> Result<Self> {
        let len = self.known_len()?;
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&start) => start.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&end) => end.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => len,
        };
        within("range end", end, 0, len)?;
        within("range start", start, 0, end)?;
        Ok(self.part(self.current().wrapping_add(start), end - start, end - start))
    }

    /// As [`len`](Self::len), but null and an unknown length are errors.
    pub(crate) fn known_len(&self) -> Result<usize> {
        self.sized_block().map(|_| self.limit - self.position)
    }

    /// The block, if there are elements to check an access against.
    pub(super) fn sized_block(&self) -> Result<&BlockRef> {
        match &self.block {
            Some(block) if block.bytes.is_some() => Ok(block),
            _ if self.is_null() => Err(MemoryError::Null.into()),
            _ => Err(MemoryError::UnknownLength.into()),
        }
    }

    fn part(&self, base: *mut T, limit: usize, capacity: usize) -> Self {
        Self { base, position: 0, limit, capacity, block: self.block.clone(), scrub: self.scrub }
    }
}

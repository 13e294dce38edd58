//! `std::string`.

use std::ops::{Bound, Deref, DerefMut, RangeBounds};
use std::{fmt, io};

use bstr::{BStr, BString};

use super::object::{Ask, in_place, tape_of};
use crate::glue::{self, Op, Stored, Tape};

in_place! {
    /// A `std::string` where it lies. It dereferences to a [`BStr`].
    Text
}

impl<C: Stored> Text<C> {
    #[inline]
    fn bytes(&self) -> *mut [u8] {
        // SAFETY: `self` is a string, whose data is never null.
        let [start, len] = unsafe { self.ask(Op::Data).words() };
        std::ptr::slice_from_raw_parts_mut(start.cast(), len.addr())
    }

    /// Replaces some of its bytes with others.
    ///
    /// # Panics
    /// If the range is not within the string.
    #[track_caller]
    pub fn replace_range(&mut self, range: impl RangeBounds<usize>, text: impl AsRef<[u8]>) {
        let bounds: (Bound<usize>, Bound<usize>) = (range.start_bound().cloned(), range.end_bound().cloned());
        let all: &[u8] = self;
        let (start, removed) = (all.len() - all[(bounds.0, Bound::Unbounded)].len(), all[bounds].len());
        let mut tape = Tape::new();
        tape.value(removed);
        tape.value(glue::span(text.as_ref()));
        // SAFETY: the range is within the string, and the tape has a count and a span.
        unsafe { self.ask(Op::Splice).number(start).tape(tape.as_ptr()).words() };
    }

    /// Replaces all its bytes.
    pub fn set(&mut self, text: impl AsRef<[u8]>) {
        self.replace_range(.., text);
    }

    /// Appends text.
    pub fn push_str(&mut self, text: impl AsRef<[u8]>) {
        self.replace_range(self.len().., text);
    }

    /// Appends bytes.
    pub fn extend_from_slice(&mut self, bytes: &[u8]) {
        self.push_str(bytes);
    }

    /// Appends a byte.
    pub fn push(&mut self, byte: u8) {
        self.push_str([byte]);
    }

    /// Appends a character, in UTF-8.
    pub fn push_char(&mut self, letter: char) {
        self.push_str(letter.encode_utf8(&mut [0; 4]).as_bytes());
    }

    /// Puts text before the byte at an index.
    #[track_caller]
    pub fn insert_str(&mut self, at: usize, text: impl AsRef<[u8]>) {
        self.replace_range(at..at, text);
    }

    /// Puts a byte before the one at an index.
    #[track_caller]
    pub fn insert(&mut self, at: usize, byte: u8) {
        self.insert_str(at, [byte]);
    }

    /// Removes the byte at an index, and gives it.
    #[track_caller]
    pub fn remove(&mut self, at: usize) -> u8 {
        let byte = self[at];
        self.replace_range(at..=at, "");
        byte
    }

    /// Removes the last byte, and gives it.
    pub fn pop(&mut self) -> Option<u8> {
        Some(self.remove(self.len().checked_sub(1)?))
    }

    /// Keeps at most this many bytes.
    pub fn truncate(&mut self, len: usize) {
        self.replace_range(len.min(self.len()).., "");
    }

    /// Removes every byte.
    pub fn clear(&mut self) {
        self.truncate(0);
    }

    /// Makes room for this many more bytes.
    pub fn reserve(&mut self, more: usize) {
        // SAFETY: `self` is a string.
        unsafe { self.ask(Op::Reserve).number(self.len().saturating_add(more)).words() };
    }
}

impl<C: Stored> Deref for Text<C> {
    type Target = BStr;

    #[inline]
    fn deref(&self) -> &BStr {
        // SAFETY: the bytes stay as they are while `self` is borrowed.
        BStr::new(unsafe { &*self.bytes() })
    }
}

impl<C: Stored> DerefMut for Text<C> {
    fn deref_mut(&mut self) -> &mut BStr {
        // SAFETY: nothing else reaches the bytes while `self` is borrowed.
        bstr::ByteSlice::as_bstr_mut(unsafe { &mut *self.bytes() })
    }
}

impl<C: Stored> AsRef<[u8]> for Text<C> {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl<C: Stored, Other: AsRef<[u8]> + ?Sized> PartialEq<Other> for Text<C> {
    fn eq(&self, other: &Other) -> bool {
        self.as_ref() == other.as_ref()
    }
}

impl<C: Stored> From<&Text<C>> for BString {
    fn from(text: &Text<C>) -> Self {
        text.as_ref().into()
    }
}

impl<C: Stored> Extend<u8> for Text<C> {
    fn extend<I: IntoIterator<Item = u8>>(&mut self, bytes: I) {
        self.push_str(Vec::from_iter(bytes));
    }
}

impl<C: Stored> fmt::Write for Text<C> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push_str(text);
        Ok(())
    }
}

impl<C: Stored> io::Write for Text<C> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push_str(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<C: Stored> fmt::Display for Text<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl<C: Stored> fmt::Debug for Text<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

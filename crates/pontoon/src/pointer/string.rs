//! C strings. As in JavaCPP, the capacity includes the NUL and the limit does not.

use std::ffi::{CStr, c_char};
use std::slice;

use super::{Deallocator, Pointer, ReadGuard, within};
use crate::Result;
use crate::memory::MemoryError;

/// The text as C characters, if C would see all of it.
fn without_nul(text: &[u8]) -> Result<&[c_char]> {
    if let Some(offset) = text.iter().position(|&byte| byte == 0) {
        return Err(MemoryError::InteriorNul { offset }.into());
    }
    // SAFETY: `c_char` is `i8` or `u8`, which have the same layout and no invalid values.
    Ok(unsafe { slice::from_raw_parts(text.as_ptr().cast(), text.len()) })
}

impl Pointer<c_char> {
    /// Allocates a copy of `text` with a NUL after it, just past the limit. A NUL within it is an error.
    pub fn c_string(text: impl AsRef<[u8]>) -> Result<Self> {
        let text = without_nul(text.as_ref())?;
        let mut string = Self::allocate(text, text.len() + 1, 0, 1, None)?;
        string.limit = text.len();
        Ok(string)
    }

    /// [Adopts](Self::adopt) a string from C, whose NUL gives its length.
    ///
    /// # Safety
    /// `address` is null or has a NUL-terminated string, for which the rules of `adopt` hold.
    pub unsafe fn adopt_c_string(address: *mut c_char, deallocator: Deallocator) -> Result<Self> {
        if address.is_null() {
            return Err(MemoryError::Null.into());
        }
        // SAFETY: the caller promises a terminated string, and hands over its characters and its NUL.
        let mut string = unsafe { Self::adopt(address, Some(libc::strlen(address) + 1), deallocator) }?;
        string.limit -= 1;
        Ok(string)
    }

    /// Lends the string at the position. Its NUL may be past the limit, but must be within the capacity.
    pub fn as_c_str(&self) -> Result<ReadGuard<'_, CStr>> {
        self.read_first(self.capacity - self.position)?.try_map(|characters| {
            // SAFETY: `c_char` is `i8` or `u8`, which have the same layout and no invalid values.
            let bytes = unsafe { slice::from_raw_parts(characters.as_ptr().cast(), characters.len()) };
            Ok(CStr::from_bytes_until_nul(bytes).map_err(|_| MemoryError::Unterminated)?)
        })
    }

    /// As [`as_c_str`](Self::as_c_str), for a string that must be UTF-8.
    pub fn as_str(&self) -> Result<ReadGuard<'_, str>> {
        self.as_c_str()?.try_map(|string| Ok(string.to_str().map_err(MemoryError::InvalidUtf8)?))
    }

    /// Copies out the string at the position, with U+FFFD for whatever is not UTF-8.
    pub fn to_string_lossy(&self) -> Result<String> {
        Ok(self.as_c_str()?.to_string_lossy().into_owned())
    }

    /// Writes `text` and a NUL at the position, and moves the limit to the NUL. Both must fit the capacity.
    pub fn put_c_string(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        let text = without_nul(text.as_ref())?;
        self.sized_block()?;
        let size = within("string size with its NUL", text.len() + 1, 0, self.capacity - self.position)?;
        let mut target = self.write_first(size)?;
        target[..text.len()].copy_from_slice(text);
        target[text.len()] = 0;
        drop(target);
        self.limit = self.position + text.len();
        Ok(())
    }
}

//! Copying and filling device memory on a stream.

use pontoon::{AnyBits, Padding};

use crate::error::{invalid, require};
use crate::status::call;
use crate::{Access, DeviceBuffer, Result, Stream};

/// A buffer's worth of one value, in the units that the driver can set.
pub(crate) struct Pattern {
    pub value: u32,
    /// 1, 2 or 4 bytes.
    pub unit: usize,
    pub count: usize,
}

impl Pattern {
    pub fn new<T: AnyBits>(buffer: &DeviceBuffer<T>, mut value: T) -> Result<Self> {
        // SAFETY: the pointer is to one `T`, all of whose bytes are initialised once its padding is.
        let bytes = unsafe {
            Padding::clear(&raw mut value, 1);
            std::slice::from_raw_parts((&raw const value).cast::<u8>(), size_of::<T>())
        };
        let repeats = |&unit: &usize| {
            bytes.len() >= unit
                && buffer.as_raw().is_multiple_of(unit as u64)
                && bytes.chunks(unit).all(|chunk| chunk == &bytes[..unit])
        };
        let unit = [4, 2, 1].into_iter().find(repeats).ok_or_else(|| {
            invalid(
                "CUDA can only fill with a value whose bytes repeat every 1, 2 or 4, at an aligned address",
            )
        })?;
        let mut word = [0; 4];
        word[..unit].copy_from_slice(&bytes[..unit]);
        Ok(Self { value: u32::from_le_bytes(word), unit, count: buffer.byte_len() / unit })
    }
}

pub(crate) fn require_copyable<T>(from: &DeviceBuffer<T>, to: &DeviceBuffer<T>) -> Result<()> {
    to.require_len(from.len())?;
    require!(!from.overlaps(to), "the source and the destination of a copy overlap");
    Ok(())
}

impl Stream {
    /// Copies one buffer to another of the same length. Either may be on another GPU.
    pub fn copy<T: AnyBits>(&self, from: &DeviceBuffer<T>, to: &DeviceBuffer<T>) -> Result<()> {
        require_copyable(from, to)?;
        if to.byte_len() == 0 {
            return Ok(());
        }
        self.submit(&[Access::read(from).on_any_device(), Access::write(to).on_any_device()], |stream| {
            // SAFETY: the ranges are equally long and apart, and live until the copy ends. Addresses are
            // unified, so each says which device it is on.
            unsafe { call!(cuMemcpyAsync(to.as_raw(), from.as_raw(), to.byte_len(), stream)) }
        })
    }

    /// Sets every element. The value's bytes must repeat every 1, 2 or 4, as those of zero always do.
    pub fn fill<T: AnyBits>(&self, buffer: &DeviceBuffer<T>, value: T) -> Result<()> {
        if buffer.byte_len() == 0 {
            return Ok(());
        }
        let (Pattern { value, unit, count }, address) = (Pattern::new(buffer, value)?, buffer.as_raw());
        // SAFETY: `count` units are exactly the buffer, which is aligned for them and lives until the end.
        self.submit(&[Access::write(buffer)], |stream| unsafe {
            match unit {
                1 => call!(cuMemsetD8Async(address, value as u8, count, stream)),
                2 => call!(cuMemsetD16Async(address, value as u16, count, stream)),
                _ => call!(cuMemsetD32Async(address, value, count, stream)),
            }
        })
    }
}

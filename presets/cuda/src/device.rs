//! The GPUs of this machine.

use std::ffi::CStr;

use crate::error::{narrow, require};
use crate::status::call;
use crate::{Result, sys};

/// One GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Device {
    raw: sys::CUdevice,
    ordinal: usize,
}

impl Device {
    /// The number of GPUs. Fails if there is no driver, or if the driver finds none.
    pub fn count() -> Result<usize> {
        let mut count = 0;
        // SAFETY: `cuInit` may be called again and on any thread. The other writes one integer.
        unsafe {
            call!(cuInit(0))?;
            call!(cuDeviceGetCount(&mut count))?;
        }
        Ok(count as usize)
    }

    /// The GPU with this number, counting from zero.
    pub fn new(ordinal: usize) -> Result<Self> {
        let count = Self::count()?;
        require!(ordinal < count, "there is no GPU {ordinal}: this machine has {count}");
        let mut raw = 0;
        // SAFETY: it writes one handle.
        unsafe { call!(cuDeviceGet(&mut raw, narrow("the ordinal", ordinal)?)) }?;
        Ok(Self { raw, ordinal })
    }

    /// Every GPU.
    pub fn all() -> Result<Vec<Self>> {
        (0..Self::count()?).map(Self::new).collect()
    }

    /// The number that [`new`](Self::new) and the CUDA runtime know it by.
    pub fn ordinal(self) -> usize {
        self.ordinal
    }

    /// The model's name.
    pub fn name(self) -> Result<String> {
        let mut name = [0u8; 256];
        // SAFETY: it writes no more than the length given, which leaves the last byte zero.
        unsafe { call!(cuDeviceGetName(name.as_mut_ptr().cast(), name.len() as i32 - 1, self.raw)) }?;
        Ok(CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into_owned())
    }

    /// The size of its memory.
    pub fn total_bytes(self) -> Result<usize> {
        let mut bytes = 0;
        // SAFETY: it writes one integer.
        unsafe { call!(cuDeviceTotalMem(&mut bytes, self.raw)) }?;
        Ok(bytes)
    }

    /// One of the `CU_DEVICE_ATTRIBUTE_*` figures.
    pub fn attribute(self, attribute: sys::CUdevice_attribute) -> Result<i32> {
        let mut value = 0;
        // SAFETY: it writes one integer, and refuses an attribute that it does not know.
        unsafe { call!(cuDeviceGetAttribute(&mut value, attribute, self.raw)) }?;
        Ok(value)
    }

    /// The major and minor version of its architecture, such as `(9, 0)`.
    pub fn compute_capability(self) -> Result<(u32, u32)> {
        let major = self.attribute(sys::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
        let minor = self.attribute(sys::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
        Ok((major as u32, minor as u32))
    }

    /// The driver's handle.
    pub fn as_raw(self) -> sys::CUdevice {
        self.raw
    }
}

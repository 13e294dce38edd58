//! The id by which the ranks of a communicator find each other.

use std::fmt;

use crate::cuda::Device;

use crate::status::call;
use crate::{Result, sys};

/// One rank makes it, and gives its bytes to the others by any means.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct UniqueId([u8; Self::LEN]);

impl UniqueId {
    /// Its size in bytes.
    pub const LEN: usize = sys::NCCL_UNIQUE_ID_BYTES as usize;

    /// Makes an id for one communicator. NCCL starts listening for its ranks on a socket.
    pub fn new() -> Result<Self> {
        // Without a driver NCCL would open the socket all the same, and fail later with a vaguer error.
        Device::count()?;
        let mut raw = sys::ncclUniqueId::default();
        // SAFETY: it writes one id.
        unsafe { call!(ncclGetUniqueId(&mut raw)) }?;
        Ok(Self(raw.internal.map(|byte| byte as u8)))
    }

    /// The id that another rank sent.
    pub fn from_bytes(bytes: [u8; Self::LEN]) -> Self {
        Self(bytes)
    }

    /// The bytes to send.
    pub fn as_bytes(&self) -> &[u8; Self::LEN] {
        &self.0
    }

    /// NCCL's form of it.
    pub fn to_raw(&self) -> sys::ncclUniqueId {
        sys::ncclUniqueId { internal: self.0.map(|byte| byte as _) }
    }
}

/// The bytes are left out of logs, since they let a process join.
impl fmt::Debug for UniqueId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UniqueId").finish_non_exhaustive()
    }
}

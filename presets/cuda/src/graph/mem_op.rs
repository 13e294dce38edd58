//! The operations of a batch memory node.

use pontoon::AnyBits;

use crate::sys::{self, CUstreamBatchMemOpParams};
use crate::{Access, DeviceBuffer, Result};

/// A write of one word, or a wait for one, that the GPU does without a kernel.
#[derive(Clone, Debug)]
pub struct MemOp {
    pub(super) raw: CUstreamBatchMemOpParams,
    pub(super) access: Option<Access>,
}

/// `u32` or `u64`.
pub trait MemOpWord: AnyBits + Into<u64> + sealed::Sealed {}

mod sealed {
    pub trait Sealed {}
}

impl sealed::Sealed for u32 {}
impl sealed::Sealed for u64 {}
impl MemOpWord for u32 {}
impl MemOpWord for u64 {}

/// What a wait is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Condition {
    /// `word == value`.
    Equal,
    /// `word - value`, wrapping and then read as signed, is not negative.
    AtLeast,
    /// `word & value != 0`.
    And,
    /// `!(word | value) != 0`.
    Nor,
}

impl MemOp {
    /// Sets the element `index` of a buffer.
    pub fn write<T: MemOpWord>(buffer: &DeviceBuffer<T>, index: usize, value: T) -> Result<Self> {
        let mut write = sys::CUstreamMemOpWriteValueParams_st::default();
        write.set_address(buffer.view(index..=index)?.as_raw());
        match size_of::<T>() {
            4 => write.set_operation(sys::CU_STREAM_MEM_OP_WRITE_VALUE_32).set_value(value.into() as u32),
            _ => write.set_operation(sys::CU_STREAM_MEM_OP_WRITE_VALUE_64).set_value64(value.into()),
        };
        let raw = *CUstreamBatchMemOpParams::default().set_writeValue(write);
        Ok(Self { raw, access: Some(Access::write(buffer)) })
    }

    /// Waits until the element `index` of a buffer meets a condition.
    ///
    /// Later work can write to a buffer that a graph only waits on. CUDA does not see an order that is made
    /// in this way, and its manual warns that a careless one can deadlock.
    pub fn wait<T: MemOpWord>(
        buffer: &DeviceBuffer<T>,
        index: usize,
        condition: Condition,
        value: T,
    ) -> Result<Self> {
        let flags = match condition {
            Condition::Equal => sys::CU_STREAM_WAIT_VALUE_EQ,
            Condition::AtLeast => sys::CU_STREAM_WAIT_VALUE_GEQ,
            Condition::And => sys::CU_STREAM_WAIT_VALUE_AND,
            Condition::Nor => sys::CU_STREAM_WAIT_VALUE_NOR,
        };
        let mut wait = sys::CUstreamMemOpWaitValueParams_st::default();
        wait.set_address(buffer.view(index..=index)?.as_raw()).set_flags(flags.0);
        match size_of::<T>() {
            4 => wait.set_operation(sys::CU_STREAM_MEM_OP_WAIT_VALUE_32).set_value(value.into() as u32),
            _ => wait.set_operation(sys::CU_STREAM_MEM_OP_WAIT_VALUE_64).set_value64(value.into()),
        };
        let raw = *CUstreamBatchMemOpParams::default().set_waitValue(wait);
        // As a read it would hold back the very write that it waits for.
        Ok(Self { raw, access: Some(Access::keep(buffer)) })
    }

    /// A memory barrier for the whole system.
    pub fn barrier() -> Self {
        let mut barrier = sys::CUstreamMemOpMemoryBarrierParams_st::default();
        barrier
            .set_operation(sys::CU_STREAM_MEM_OP_BARRIER)
            .set_flags(sys::CU_STREAM_MEMORY_BARRIER_TYPE_SYS.0);
        Self { raw: *CUstreamBatchMemOpParams::default().set_memoryBarrier(barrier), access: None }
    }

    /// Makes other devices' outstanding writes visible to later work, where the GPU supports that.
    pub fn flush_remote_writes() -> Self {
        let raw =
            *CUstreamBatchMemOpParams::default().set_operation(sys::CU_STREAM_MEM_OP_FLUSH_REMOTE_WRITES);
        Self { raw, access: None }
    }
}

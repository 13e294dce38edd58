//! Typed device memory.

use std::marker::PhantomData;
use std::ops::{Bound, RangeBounds};
use std::{fmt, ptr};

use pontoon::AnyBits;

use crate::error::{invalid, require};
use crate::resource::Mode;
use crate::status::call;
use crate::{Context, Resource, Result, sys};

/// An array in a GPU's memory, or a view of part of one.
///
/// The buffer remembers the work that uses it. Reading it from the host waits for earlier writes, writing
/// also waits for reads, and dropping its last view waits for everything. So no method needs `&mut`.
pub struct DeviceBuffer<T> {
    memory: Resource,
    address: sys::CUdeviceptr,
    len: usize,
    elements: PhantomData<fn() -> T>,
}

pub(crate) fn bytes_of<T>(len: usize) -> Result<usize> {
    let size = size_of::<T>();
    (len.checked_mul(size).filter(|&bytes| bytes <= isize::MAX as usize))
        .ok_or_else(|| invalid(format!("{len} elements of {size} bytes are more than an address can reach")))
}

/// Waits for the default stream: a "synchronous" write may return before it has reached the device.
pub(crate) fn finish_host_write() -> Result<()> {
    // SAFETY: null is the default stream of the current context.
    unsafe { call!(cuStreamSynchronize(ptr::null_mut())) }
}

impl<T: AnyBits> DeviceBuffer<T> {
    /// Allocates `len` elements whose bytes are zero.
    pub fn zeroed(context: &Context, len: usize) -> Result<Self> {
        let buffer = Self::allocate(context, len)?;
        buffer.on_host(Mode::Write, || {
            // SAFETY: the range is the buffer's.
            unsafe { call!(cuMemsetD8(buffer.address, 0, buffer.byte_len())) }?;
            finish_host_write()
        })?;
        Ok(buffer)
    }

    /// Allocates a copy of `values`.
    pub fn from_slice(context: &Context, values: &[T]) -> Result<Self> {
        let buffer = Self::allocate(context, values.len())?;
        buffer.copy_from_slice(values)?;
        Ok(buffer)
    }

    fn allocate(context: &Context, len: usize) -> Result<Self> {
        let (bytes, mut address) = (bytes_of::<T>(len)?, 0);
        // The driver refuses to allocate nothing.
        if bytes > 0 {
            let _current = context.enter()?;
            // SAFETY: it writes one address.
            unsafe { call!(cuMemAlloc(&mut address, bytes)) }?;
        }
        let memory = Resource::new(context, move || {
            if bytes > 0 {
                // SAFETY: a resource is released once, when no view, graph or work is left to use it.
                unsafe { sys::cuMemFree(address) };
            }
        });
        Ok(Self { memory, address, len, elements: PhantomData })
    }

    /// Overwrites the buffer with as many `values`, and returns when that is done.
    pub fn copy_from_slice(&self, values: &[T]) -> Result<()> {
        self.require_len(values.len())?;
        self.on_host(Mode::Write, || {
            // SAFETY: the sizes agree, and the call is done with `values` when it returns.
            unsafe { call!(cuMemcpyHtoD(self.address, values.as_ptr().cast(), self.byte_len())) }?;
            finish_host_write()
        })
    }

    /// Copies the buffer into as many `values`.
    pub fn copy_to_slice(&self, values: &mut [T]) -> Result<()> {
        self.require_len(values.len())?;
        self.on_host(Mode::Read, || {
            // SAFETY: the sizes agree, any bytes are a `T`, and the copy has ended when the call returns.
            unsafe { call!(cuMemcpyDtoH(values.as_mut_ptr().cast(), self.address, self.byte_len())) }
        })
    }

    /// Copies the buffer to the host.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut values = zeroed_vec(self.len)?;
        self.copy_to_slice(&mut values)?;
        Ok(values)
    }

    /// Part of the same memory, which the view keeps alive. Work is ordered by whole allocations.
    pub fn view(&self, range: impl RangeBounds<usize>) -> Result<Self> {
        let start = match range.start_bound() {
            Bound::Included(&start) => start as u128,
            Bound::Excluded(&start) => start as u128 + 1,
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&end) => end as u128 + 1,
            Bound::Excluded(&end) => end as u128,
            Bound::Unbounded => self.len as u128,
        };
        let len = self.len;
        require!(
            start <= end && end <= len as u128,
            "{start}..{end} is not within a buffer of {len} elements"
        );
        let address = self.address + start as u64 * size_of::<T>() as u64;
        Ok(Self { memory: self.memory.clone(), address, len: (end - start) as usize, elements: PhantomData })
    }

    /// A view of the same bytes as another type. They must be aligned for it, and a whole number of it.
    pub fn cast<U: AnyBits>(&self) -> Result<DeviceBuffer<U>> {
        let (bytes, size, align) = (self.byte_len(), size_of::<U>(), align_of::<U>());
        require!(
            bytes.checked_rem(size) == Some(0),
            "{bytes} bytes are not a whole number of {size}-byte elements"
        );
        require!(
            self.address.is_multiple_of(align as u64),
            "the view does not start at a multiple of {align} bytes"
        );
        Ok(DeviceBuffer {
            memory: self.memory.clone(),
            address: self.address,
            len: bytes / size,
            elements: PhantomData,
        })
    }
}

/// Host memory for a copy from the device.
pub(crate) fn zeroed_vec<T: AnyBits>(len: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(len).map_err(|error| invalid(format!("cannot hold {len} elements: {error}")))?;
    // SAFETY: any bytes are a `T`.
    values.resize(len, unsafe { std::mem::zeroed() });
    Ok(values)
}

impl<T> DeviceBuffer<T> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Its context.
    pub fn context(&self) -> &Context {
        self.memory.context()
    }

    /// The device address, as the driver takes it. Use it inside [`Stream::submit`](crate::Stream::submit).
    pub fn as_raw(&self) -> sys::CUdeviceptr {
        self.address
    }

    /// The same address as the other libraries take it. The host must not dereference it.
    pub fn as_device_ptr(&self) -> *mut T {
        ptr::without_provenance_mut(self.address as usize)
    }

    /// Whether the two share a byte.
    pub fn overlaps<U>(&self, other: &DeviceBuffer<U>) -> bool {
        let end = (self.address + self.byte_len() as u64).min(other.address + other.byte_len() as u64);
        self.memory.id() == other.memory.id() && self.address.max(other.address) < end
    }

    pub(crate) fn byte_len(&self) -> usize {
        self.len * size_of::<T>()
    }

    pub(crate) fn require_len(&self, len: usize) -> Result<()> {
        require!(len == self.len, "cannot copy between {len} elements and a buffer of {}", self.len);
        Ok(())
    }

    fn on_host(&self, mode: Mode, work: impl FnOnce() -> Result<()>) -> Result<()> {
        if self.byte_len() == 0 { Ok(()) } else { self.memory.on_host(mode, work) }
    }
}

impl<T> AsRef<Resource> for DeviceBuffer<T> {
    fn as_ref(&self) -> &Resource {
        &self.memory
    }
}

impl<T> fmt::Debug for DeviceBuffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let element = std::any::type_name::<T>();
        write!(f, "DeviceBuffer<{element}> {{ address: {:#x}, len: {} }}", self.address, self.len)
    }
}

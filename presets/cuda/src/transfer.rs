//! Pinned host memory, and asynchronous copies between the host and a device.

use std::ptr::{self, NonNull};

use pontoon::{AnyBits, Deallocator, Pointer};

use crate::buffer::bytes_of;
use crate::error::require;
use crate::status::call;
use crate::{Access, Context, DeviceBuffer, Progress, Resource, Result, Stream, sys};

impl Context {
    /// Allocates zeroed, page-locked host memory, which a GPU can copy while the host goes on.
    pub fn pinned<T: AnyBits>(&self, len: usize) -> Result<Pointer<T>> {
        let (bytes, _current, mut address) = (bytes_of::<T>(len)?, self.enter()?, ptr::null_mut());
        // SAFETY: it writes one address. The driver refuses to allocate nothing.
        unsafe { call!(cuMemHostAlloc(&mut address, bytes.max(1), sys::CU_MEMHOSTALLOC_PORTABLE as u32)) }?;
        let context = self.clone();
        let free = Deallocator::closure(move |address| {
            let _current = context.enter();
            // SAFETY: this runs once, after the last handle has gone, and each transfer holds one.
            unsafe { sys::cuMemFreeHost(address) };
        });
        // SAFETY: the memory is new and `bytes` long, and zeroes are a `T`. `free` works on any thread.
        unsafe {
            address.write_bytes(0, bytes);
            Ok(Pointer::adopt(address.cast(), Some(len), free)?)
        }
    }
}

/// A copy between the host and a device that may still be running.
///
/// It borrows the host memory as a guard of the [`Pointer`] does, so a conflicting access is an error.
/// Dropping it waits for the copy. If it is forgotten, the memory stays allocated and borrowed for good.
#[derive(Debug)]
#[must_use = "dropping a transfer waits for it"]
pub struct Transfer(Resource);

impl Transfer {
    /// Waits for the copy, and gives the host memory back.
    pub fn wait(self) -> Result<()> {
        self.0.synchronize()
    }

    /// Whether the copy is done, without waiting.
    pub fn query(&self) -> Result<Progress> {
        self.0.query()
    }
}

/// A handle to host memory, together with a guard that borrows from that handle.
struct Loan<T> {
    guard: Option<Box<dyn Send>>,
    handle: NonNull<Pointer<T>>,
}

// SAFETY: it owns a `Pointer<T>` and a guard, and both are `Send`.
unsafe impl<T: Send + Sync> Send for Loan<T> {}

impl<T: AnyBits + Send + Sync> Loan<T> {
    /// Borrows the memory until the resource is released. Also gives its address and length.
    fn resource(context: &Context, memory: &Pointer<T>, writes: bool) -> Result<(Resource, *mut T, usize)> {
        let mut loan = Self { guard: None, handle: Box::leak(Box::new(memory.clone())).into() };
        // SAFETY: this is the only reference to the box, which `drop` frees only after the guard.
        let handle: &'static mut Pointer<T> = unsafe { loan.handle.as_mut() };
        // Each guard is in its box before the address is taken, since moving it could invalidate that.
        let (address, len);
        loan.guard = Some(if writes {
            let mut guard = Box::new(handle.as_mut_slice()?);
            (address, len) = (guard.as_mut_ptr(), guard.len());
            guard
        } else {
            let guard = Box::new(handle.as_slice()?);
            (address, len) = (guard.as_ptr().cast_mut(), guard.len());
            guard
        });
        Ok((Resource::new(context, move || drop(loan)), address, len))
    }
}

impl<T> Drop for Loan<T> {
    fn drop(&mut self) {
        self.guard = None;
        // SAFETY: the handle came from a box, and the only thing that borrowed it is gone.
        drop(unsafe { Box::from_raw(self.handle.as_ptr()) });
    }
}

impl Stream {
    /// Starts copying host memory, from its position to its limit, into a buffer of that length.
    ///
    /// Any [`Pointer`] will do, but only [pinned](Context::pinned) memory is copied in the background.
    pub fn upload<T: AnyBits + Send + Sync>(
        &self,
        from: &Pointer<T>,
        to: &DeviceBuffer<T>,
    ) -> Result<Transfer> {
        self.transfer(from, false, to, |host, stream| {
            // SAFETY: `transfer` has checked the length, and keeps both sides until the copy ends.
            unsafe { call!(cuMemcpyHtoDAsync(to.as_raw(), host.cast(), to.byte_len(), stream)) }
        })
    }

    /// Starts copying a buffer into host memory of the same length.
    pub fn download<T: AnyBits + Send + Sync>(
        &self,
        from: &DeviceBuffer<T>,
        to: &mut Pointer<T>,
    ) -> Result<Transfer> {
        self.transfer(to, true, from, |host, stream| {
            // SAFETY: as for `upload`. The host side is borrowed exclusively, and any bytes are a `T`.
            unsafe { call!(cuMemcpyDtoHAsync(host.cast(), from.as_raw(), from.byte_len(), stream)) }
        })
    }

    fn transfer<T: AnyBits + Send + Sync>(
        &self,
        host: &Pointer<T>,
        to_host: bool,
        buffer: &DeviceBuffer<T>,
        copy: impl FnOnce(*mut T, sys::CUstream) -> Result<()>,
    ) -> Result<Transfer> {
        require!(
            !self.is_capturing(),
            "a graph cannot capture a transfer: it would borrow the host memory for good"
        );
        let (loan, address, len) = Loan::resource(self.context(), host, to_host)?;
        buffer.require_len(len)?;
        if buffer.byte_len() > 0 {
            let device = if to_host { Access::read(buffer) } else { Access::write(buffer) };
            self.submit(&[device, Access::keep(&loan)], |stream| copy(address, stream))?;
        }
        Ok(Transfer(loan))
    }
}

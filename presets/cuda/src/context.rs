//! A device's primary context.

use std::marker::PhantomData;
use std::ptr;
use std::sync::Arc;

use crate::handle::Handle;
use crate::status::call;
use crate::{Device, Result, sys};

/// A device's primary context: the one that the CUDA runtime, NCCL and libtorch use too.
///
/// Everything made from a context keeps it alive. Each call makes it current for as long as it needs,
/// so objects work on any thread, and the thread's own current context is left as it was.
#[derive(Clone, Debug)]
pub struct Context(Arc<Retained>);

#[derive(Debug)]
struct Retained {
    raw: Handle<sys::CUctx_st>,
    device: Device,
}

/// Keeps a context current on this thread.
pub(crate) struct Current<'a>(PhantomData<(&'a Context, *const ())>);

impl Context {
    /// Retains the device's primary context.
    pub fn new(device: Device) -> Result<Self> {
        let mut raw = ptr::null_mut();
        // SAFETY: it writes one handle.
        unsafe { call!(cuDevicePrimaryCtxRetain(&mut raw, device.as_raw())) }?;
        Ok(Self(Arc::new(Retained { raw: Handle::new(raw), device })))
    }

    /// Its GPU.
    pub fn device(&self) -> Device {
        self.0.device
    }

    /// Waits for all work on the device.
    pub fn synchronize(&self) -> Result<()> {
        let _current = self.enter()?;
        // SAFETY: it takes no arguments.
        unsafe { call!(cuCtxSynchronize()) }
    }

    /// The memory of the device that is not in use.
    pub fn available_bytes(&self) -> Result<usize> {
        let (_current, mut available, mut total) = (self.enter()?, 0, 0);
        // SAFETY: it writes two integers.
        unsafe { call!(cuMemGetInfo(&mut available, &mut total)) }?;
        Ok(available)
    }

    /// Runs `work` with this context current, as functions of `sys` need.
    pub fn with_current<R>(&self, work: impl FnOnce() -> Result<R>) -> Result<R> {
        let _current = self.enter()?;
        work()
    }

    /// The driver's handle.
    pub fn as_raw(&self) -> sys::CUcontext {
        self.0.raw.get()
    }

    pub(crate) fn enter(&self) -> Result<Current<'_>> {
        // SAFETY: the context is retained while the guard borrows it.
        unsafe { call!(cuCtxPushCurrent(self.as_raw())) }?;
        Ok(Current(PhantomData))
    }
}

impl PartialEq for Context {
    fn eq(&self, other: &Self) -> bool {
        self.device() == other.device()
    }
}

impl Eq for Context {}

impl Drop for Current<'_> {
    fn drop(&mut self) {
        // SAFETY: it undoes this guard's push, on the same thread, and writes one handle.
        unsafe { sys::cuCtxPopCurrent(&mut ptr::null_mut()) };
    }
}

impl Drop for Retained {
    fn drop(&mut self) {
        // SAFETY: it balances the one retain, and all that was made from the context is gone.
        unsafe { sys::cuDevicePrimaryCtxRelease(self.device.as_raw()) };
    }
}

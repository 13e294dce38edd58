//! Queues of asynchronous work.

use std::ptr;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use crate::graph::Capture;
use crate::handle::{Handle, lock};
use crate::status::call;
use crate::{Context, Event, Progress, Result, Status, sys};

/// A queue of work that the GPU does in order, while the host goes on.
///
/// Work that shares a buffer is also ordered between streams, unless all of it only reads.
#[derive(Debug)]
pub struct Stream {
    raw: Handle<sys::CUstream_st>,
    context: Context,
    is_owned: bool,
    /// Unlike the handle, never used again for another stream.
    pub(crate) id: u64,
    /// The last capture that it was part of. Held while work is added, so that this cannot change.
    pub(crate) capture: Mutex<Option<Arc<Capture>>>,
}

impl Stream {
    /// A stream that does not wait for the legacy default stream.
    pub fn new(context: &Context) -> Result<Self> {
        Self::with_priority(context, 0)
    }

    /// The same with a priority. Lower numbers run first, and the driver clamps them to its range.
    pub fn with_priority(context: &Context, priority: i32) -> Result<Self> {
        let (_current, mut raw) = (context.enter()?, ptr::null_mut());
        // SAFETY: it writes one handle.
        unsafe { call!(cuStreamCreateWithPriority(&mut raw, sys::CU_STREAM_NON_BLOCKING.0, priority)) }?;
        Ok(Self::wrap(context, raw, true))
    }

    /// Uses a stream that something else owns, such as one of libtorch's, and never destroys it.
    ///
    /// # Safety
    /// `raw` is a stream of `context` that outlives the result, and not the per-thread stream. While work
    /// is added through the result, any capture of the stream is one that the result itself takes part in.
    pub unsafe fn borrow_raw(context: &Context, raw: sys::CUstream) -> Self {
        Self::wrap(context, raw, false)
    }

    fn wrap(context: &Context, raw: sys::CUstream, is_owned: bool) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Self { raw: Handle::new(raw), context: context.clone(), is_owned, id, capture: Mutex::default() }
    }

    /// Waits for all of the stream's work.
    pub fn synchronize(&self) -> Result<()> {
        let _current = self.context.enter()?;
        // SAFETY: the stream is alive.
        unsafe { call!(cuStreamSynchronize(self.as_raw())) }
    }

    /// Whether all of the stream's work is done, without waiting.
    pub fn query(&self) -> Result<Progress> {
        let _current = self.context.enter()?;
        // SAFETY: the stream is alive.
        unsafe { sys::cuStreamQuery(self.as_raw()) }.check_call("cuStreamQuery")
    }

    /// Sets `event` to be reached when the work so far is done.
    pub fn record(&self, event: &Event) -> Result<()> {
        let _current = self.context.enter()?;
        let (own, mut events) = (lock(&self.capture), lock(&event.capture));
        // SAFETY: both are alive. The driver refuses an event of another context.
        unsafe { call!(cuEventRecord(event.as_raw(), self.as_raw())) }?;
        events.clone_from(&own);
        Ok(())
    }

    /// Makes later work wait for `event`. If that was recorded in a capture, this stream joins it.
    pub fn wait(&self, event: &Event) -> Result<()> {
        let _current = self.context.enter()?;
        let (mut own, events) = (lock(&self.capture), lock(&event.capture));
        // SAFETY: both are alive.
        unsafe { call!(cuStreamWaitEvent(self.as_raw(), event.as_raw(), 0)) }?;
        if events.as_ref().is_some_and(|capture| capture.is_active()) {
            own.clone_from(&events);
        }
        Ok(())
    }

    /// Its context.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The driver's handle, which is also a `cudaStream_t`. See [`submit`](Self::submit) for adding work.
    pub fn as_raw(&self) -> sys::CUstream {
        self.raw.get()
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        if self.is_owned {
            let _current = self.context.enter();
            // SAFETY: this is the only owner. The driver lets the stream's work finish first.
            unsafe { sys::cuStreamDestroy(self.as_raw()) };
        }
    }
}

//! Points in a stream's work.

use std::ptr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::error::invalid;
use crate::graph::Capture;
use crate::handle::Handle;
use crate::status::call;
use crate::{Context, Progress, Result, Status, sys};

/// A point in a stream's work, which the host or another stream can wait for.
///
/// [`Stream::record`](crate::Stream::record) sets it. Until then it counts as reached.
#[derive(Debug)]
pub struct Event {
    raw: Handle<sys::CUevent_st>,
    context: Context,
    /// The capture that it was last recorded in. A stream that waits for it joins that capture.
    pub(crate) capture: Mutex<Option<Arc<Capture>>>,
}

impl Event {
    /// An event that only orders work, which is the cheaper kind.
    pub fn new(context: &Context) -> Result<Self> {
        Self::with_flags(context, sys::CU_EVENT_DISABLE_TIMING)
    }

    /// An event that also notes the time, for [`duration_since`](Self::duration_since).
    pub fn with_timing(context: &Context) -> Result<Self> {
        Self::with_flags(context, sys::CU_EVENT_DEFAULT)
    }

    fn with_flags(context: &Context, flags: sys::CUevent_flags) -> Result<Self> {
        let (_current, mut raw) = (context.enter()?, ptr::null_mut());
        // SAFETY: it writes one handle.
        unsafe { call!(cuEventCreate(&mut raw, flags.0)) }?;
        Ok(Self { raw: Handle::new(raw), context: context.clone(), capture: Mutex::default() })
    }

    /// Waits until the event is reached.
    pub fn synchronize(&self) -> Result<()> {
        let _current = self.context.enter()?;
        // SAFETY: the event is alive.
        unsafe { call!(cuEventSynchronize(self.as_raw())) }
    }

    /// Whether the event is reached, without waiting.
    pub fn query(&self) -> Result<Progress> {
        let _current = self.context.enter()?;
        // SAFETY: the event is alive.
        unsafe { sys::cuEventQuery(self.as_raw()) }.check_call("cuEventQuery")
    }

    /// Waits for two timing events, and gives the time between them.
    pub fn duration_since(&self, earlier: &Event) -> Result<Duration> {
        earlier.synchronize()?;
        self.synchronize()?;
        let (_current, mut milliseconds) = (self.context.enter()?, 0.0);
        // SAFETY: both events are alive, and it writes one number.
        let status = unsafe { sys::cuEventElapsedTime(&mut milliseconds, earlier.as_raw(), self.as_raw()) };
        match status.check_call("cuEventElapsedTime")? {
            Progress::Pending => Err(invalid("an event was recorded again while it was being timed")),
            Progress::Done => Duration::try_from_secs_f64(f64::from(milliseconds) / 1e3)
                .map_err(|_| invalid("the earlier event was reached after the later one")),
        }
    }

    /// Its context.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The driver's handle.
    pub fn as_raw(&self) -> sys::CUevent {
        self.raw.get()
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        let _current = self.context.enter();
        // SAFETY: this is the only owner. The driver itself delays freeing an event that is not reached.
        unsafe { sys::cuEventDestroy(self.as_raw()) };
    }
}

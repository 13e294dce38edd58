//! Building a graph from the work that is added to a stream.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::ptr;
use std::sync::{Arc, Mutex, MutexGuard};

use super::Graph;
use crate::error::require;
use crate::handle::lock;
use crate::resource::Uses;
use crate::status::call;
use crate::{Access, Resource, Result, Stream, sys};

/// `None` once the capture has ended.
#[derive(Debug)]
pub(crate) struct Capture(Mutex<Option<Recording>>);

/// What the work of a capture uses, from every stream that joined it.
#[derive(Debug, Default)]
pub(crate) struct Recording {
    accesses: Vec<Access>,
    /// By resource. The work has not run, so it is ordered only against the rest of the capture.
    uses: BTreeMap<usize, Mutex<Uses>>,
}

impl Capture {
    pub fn recording(&self) -> MutexGuard<'_, Option<Recording>> {
        lock(&self.0)
    }

    pub fn is_active(&self) -> bool {
        self.recording().is_some()
    }
}

impl Recording {
    pub fn add(&mut self, access: &Access) {
        access.merge_into(&mut self.accesses);
        self.uses.entry(access.resource.id()).or_default();
    }

    /// Of a resource that has been added.
    pub fn uses(&self, resource: &Resource) -> &Mutex<Uses> {
        &self.uses[&resource.id()]
    }
}

impl Stream {
    /// Records what `work` adds to this stream as a graph, and runs none of it.
    ///
    /// Another stream joins by [waiting](Self::wait) for an event recorded here, and this one must wait for
    /// that stream's last event before `work` returns. Buffers order the streams as they do outside.
    /// Allocating, and reading or writing a buffer from the host, happen at once and are not recorded.
    pub fn capture(&self, work: impl FnOnce(&Stream) -> Result<()>) -> Result<Graph> {
        let _current = self.context().enter()?;
        let capture = self.begin_capture()?;
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| work(self)));
        let graph = self.end_capture(&capture);
        outcome.unwrap_or_else(|panic| panic::resume_unwind(panic))?;
        graph
    }

    /// Whether work that is added now is recorded and not run.
    pub fn is_capturing(&self) -> bool {
        lock(&self.capture).as_ref().is_some_and(|capture| capture.is_active())
    }

    fn begin_capture(&self) -> Result<Arc<Capture>> {
        let mut state = lock(&self.capture);
        require!(!state.as_ref().is_some_and(|it| it.is_active()), "the stream is already being captured");
        // The stricter modes forbid freeing memory, which any drop may do. They guard against a graph
        // that outlives what it uses, and here the graph keeps that alive.
        // SAFETY: the stream is alive.
        unsafe { call!(cuStreamBeginCapture(self.as_raw(), sys::CU_STREAM_CAPTURE_MODE_RELAXED)) }?;
        Ok(state.insert(Arc::new(Capture(Mutex::new(Some(Recording::default()))))).clone())
    }

    fn end_capture(&self, capture: &Capture) -> Result<Graph> {
        let (state, mut recording, mut raw) = (lock(&self.capture), capture.recording(), ptr::null_mut());
        // SAFETY: the stream is alive, and it writes one handle. The capture ends even if it was invalid.
        let ended = unsafe { call!(cuStreamEndCapture(self.as_raw(), &mut raw)) };
        let used = recording.take().unwrap_or_default();
        // Dropping what was used may wait for other work, which must not happen under these locks.
        drop((recording, state));
        ended.map(|()| Graph::own(self.context(), raw, used.accesses))
    }
}

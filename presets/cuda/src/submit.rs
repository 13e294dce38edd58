//! The one way that work gets onto a stream.
//!
//! Locks are taken in this order: streams, an event, captures, resources; within a kind, by id.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use crate::error::invalid;
use crate::handle::lock;
use crate::resource::Fence;
use crate::status::call;
use crate::{Access, Event, Result, Stream, sys};

/// One stream's share of a submission.
struct Lane<'a> {
    stream: &'a Stream,
    accesses: Vec<Access>,
}

impl Stream {
    /// Adds work through `sys`, such as a cuBLAS call, and tracks it like the safe layer's own.
    ///
    /// `work` runs at once, with the context current, and gets the raw stream. What it enqueues there is
    /// ordered as `accesses` say, and keeps them alive, even if it then fails or panics. It must not call
    /// methods of this stream or of those resources, other than their getters: that would deadlock.
    pub fn submit<R>(&self, accesses: &[Access], work: impl FnOnce(sys::CUstream) -> Result<R>) -> Result<R> {
        Self::submit_together(&[(self, accesses)], || work(self.as_raw()))
    }

    /// [`submit`](Self::submit) for one call that adds work to several streams, as an NCCL group does.
    ///
    /// The first stream's context is current. The shares are not ordered among themselves.
    pub fn submit_together<R>(
        shares: &[(&Stream, &[Access])],
        work: impl FnOnce() -> Result<R>,
    ) -> Result<R> {
        let (first, _) = shares.first().ok_or_else(|| invalid("work needs at least one stream"))?;
        let _current = first.context().enter()?;
        let lanes = lanes(shares)?;

        let states: Vec<_> = lanes.iter().map(|lane| lock(&lane.stream.capture)).collect();
        let captures: BTreeMap<_, _> =
            states.iter().filter_map(|state| state.as_ref()).map(|it| (Arc::as_ptr(it), it)).collect();
        let mut captures: BTreeMap<_, _> = captures.into_iter().map(|(id, it)| (id, it.accesses())).collect();
        let mut running = Vec::new();
        for (lane, state) in lanes.iter().zip(&states) {
            // Captured work runs only when its graph is launched, so the graph takes over the accesses.
            match state.as_ref().and_then(|it| captures.get_mut(&Arc::as_ptr(it))?.as_mut()) {
                Some(graphs) => lane.accesses.iter().for_each(|access| access.merge_into(graphs)),
                None if lane.accesses.is_empty() => {}
                None => running.push(lane),
            }
        }
        run(&running, work)
    }
}

/// Each stream once, in the order to lock them in.
fn lanes<'a>(shares: &[(&'a Stream, &[Access])]) -> Result<Vec<Lane<'a>>> {
    let mut lanes = BTreeMap::new();
    for &(stream, accesses) in shares {
        let lane = lanes.entry(stream.id).or_insert_with(|| Lane { stream, accesses: Vec::new() });
        for access in accesses {
            access.require_within(stream.context())?;
            access.merge_into(&mut lane.accesses);
        }
    }
    Ok(lanes.into_values().collect())
}

fn run<R>(lanes: &[&Lane], work: impl FnOnce() -> Result<R>) -> Result<R> {
    let accesses = lanes.iter().flat_map(|lane| &lane.accesses);
    let resources: BTreeMap<_, _> = accesses.map(|it| (it.resource.id(), &it.resource)).collect();
    let mut uses: BTreeMap<_, _> = resources.into_iter().map(|(id, it)| (id, it.uses())).collect();

    // All that can fail is done first, since work cannot be taken back.
    let mut events = Vec::new();
    for Lane { stream, accesses } in lanes {
        let current = stream.context().enter()?;
        let earlier = accesses.iter().flat_map(|access| uses[&access.resource.id()].before(access.mode));
        for fence in earlier.filter(|fence| fence.stream != stream.id) {
            // SAFETY: the stream and the event are alive.
            unsafe { call!(cuStreamWaitEvent(stream.as_raw(), fence.event()?.as_raw(), 0)) }?;
        }
        drop(current);
        events.push(Event::new(stream.context())?);
    }

    let outcome = panic::catch_unwind(AssertUnwindSafe(work));

    let fences: Vec<_> = lanes.iter().zip(events).map(|(lane, event)| fence(lane.stream, event)).collect();
    let new_uses = || {
        lanes.iter().zip(&fences).flat_map(|(lane, it)| lane.accesses.iter().zip([it].into_iter().cycle()))
    };
    // Two passes, or one lane would take the place of another that it did not wait for.
    for (access, fence) in new_uses() {
        uses.entry(access.resource.id()).and_modify(|uses| uses.supersede(access.mode, fence.stream));
    }
    for (access, fence) in new_uses() {
        uses.entry(access.resource.id()).and_modify(|uses| uses.add(access.mode, fence.clone()));
    }
    let value = outcome.unwrap_or_else(|panic| panic::resume_unwind(panic))?;
    fences.iter().try_for_each(|fence| fence.event().map(drop))?;
    Ok(value)
}

fn fence(stream: &Stream, event: Event) -> Arc<Fence> {
    // A default stream's handle means that of the current context. If this fails, the driver refuses to
    // record the event on another context's stream.
    let _current = stream.context().enter();
    // SAFETY: the stream and the event are alive.
    let recorded = unsafe { sys::cuEventRecord(event.as_raw(), stream.as_raw()) };
    Arc::new(Fence { event, stream: stream.id, recorded })
}

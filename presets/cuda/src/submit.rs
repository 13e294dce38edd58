//! The one way that work gets onto a stream.
//!
//! Locks are taken in this order: streams, an event, captures, resources; within a kind, by id or address.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::ptr;
use std::sync::{Arc, Mutex};

use crate::error::invalid;
use crate::handle::lock;
use crate::resource::{Fence, Mode, Uses};
use crate::status::call;
use crate::{Access, Event, Result, Stream, sys};

/// One stream's share of a submission.
struct Lane<'a> {
    stream: &'a Stream,
    accesses: Vec<Access>,
}

/// A lane with the records that order it: the resources' own, or those of its capture.
struct TrackedLane<'a> {
    stream: &'a Stream,
    uses: Vec<(Mode, &'a Mutex<Uses>)>,
    is_captured: bool,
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
        let mut recordings: BTreeMap<_, _> =
            captures.into_iter().map(|(id, it)| (Some(id), it.recording())).collect();
        let lanes = lanes.iter().zip(states.iter().map(|state| state.as_ref().map(Arc::as_ptr)));
        // Captured work runs only when its graph is launched, so the graph takes over the accesses.
        for (lane, capture) in lanes.clone() {
            if let Some(recording) = recordings.get_mut(&capture).and_then(|it| it.as_mut()) {
                lane.accesses.iter().for_each(|access| recording.add(access));
            }
        }
        let tracked = lanes.filter(|(lane, _)| !lane.accesses.is_empty()).map(|(lane, capture)| {
            let recording = recordings.get(&capture).and_then(|it| it.as_ref());
            let uses = lane.accesses.iter().map(|Access { resource, mode, .. }| {
                (*mode, recording.map_or(resource.unlocked_uses(), |it| it.uses(resource)))
            });
            TrackedLane { stream: lane.stream, uses: uses.collect(), is_captured: recording.is_some() }
        });
        run(&Vec::from_iter(tracked), work)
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

fn run<R>(lanes: &[TrackedLane], work: impl FnOnce() -> Result<R>) -> Result<R> {
    let all = lanes.iter().flat_map(|lane| &lane.uses);
    let in_order: BTreeMap<_, _> = all.map(|&(_, uses)| (ptr::from_ref(uses), uses)).collect();
    let mut locked: BTreeMap<_, _> = in_order.into_iter().map(|(id, uses)| (id, lock(uses))).collect();

    // All that can fail is done first, since work cannot be taken back.
    let mut events = Vec::new();
    for TrackedLane { stream, uses, .. } in lanes {
        let current = stream.context().enter()?;
        let earlier = uses.iter().flat_map(|&(mode, uses)| locked[&ptr::from_ref(uses)].before(mode));
        for fence in earlier.filter(|fence| fence.stream != stream.id) {
            // SAFETY: the stream and the event are alive.
            unsafe { call!(cuStreamWaitEvent(stream.as_raw(), fence.event()?.as_raw(), 0)) }?;
        }
        drop(current);
        events.push(Event::new(stream.context())?);
    }

    let outcome = panic::catch_unwind(AssertUnwindSafe(work));

    let fences: Vec<_> = lanes.iter().zip(events).map(|(lane, event)| fence(lane.stream, event)).collect();
    let mut update = |change: fn(&mut Uses, Mode, &Arc<Fence>, bool)| {
        for (lane, fence) in lanes.iter().zip(&fences) {
            for &(mode, uses) in &lane.uses {
                locked.entry(uses).and_modify(|uses| change(uses, mode, fence, lane.is_captured));
            }
        }
    };
    // Two passes, or one lane would take the place of another that it did not wait for.
    update(|uses, mode, fence, is_captured| {
        uses.supersede(mode, fence.stream);
        if !is_captured {
            uses.forget_finished();
        }
    });
    update(|uses, mode, fence, _| uses.add(mode, fence.clone()));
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

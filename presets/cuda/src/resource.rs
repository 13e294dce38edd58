//! Remembers which asynchronous work may still use an object.
//!
//! The record is in the object and not in a guard, so there is nothing that a caller could forget.

use std::sync::{Arc, Mutex, MutexGuard};
use std::{fmt, mem};

use crate::handle::lock;
use crate::{Context, Event, Progress, Result, Status, sys};

/// Something that work on a stream can use: the memory of a buffer, an array, a module, a communicator.
///
/// Clones are the same object. Dropping the last one waits for the work that uses it, then releases it.
#[derive(Clone)]
pub struct Resource(Arc<Tracked>);

struct Tracked {
    context: Context,
    uses: Mutex<Uses>,
    release: Mutex<Option<Box<dyn FnOnce() + Send>>>,
}

/// How a piece of work uses a [`Resource`]. It keeps the resource alive.
#[derive(Clone, Debug)]
pub struct Access {
    pub(crate) resource: Resource,
    pub(crate) mode: Mode,
    /// Whether the work can reach it on another device.
    pub(crate) may_be_remote: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mode {
    Keep,
    Read,
    Write,
}

/// The end of one piece of work.
#[derive(Debug)]
pub(crate) struct Fence {
    pub event: Event,
    pub stream: u64,
    /// The status of recording the event. After a failure the work can never be known to be done.
    pub recorded: sys::CUresult,
}

/// The work that may not be done yet.
#[derive(Debug, Default)]
pub(crate) struct Uses(Vec<(Mode, Arc<Fence>)>);

impl Resource {
    /// Tracks an object of your own, such as a cuBLAS handle.
    ///
    /// `release` runs with the context current, once no clone, graph or unfinished work needs the
    /// object. If the driver cannot confirm that the work has ended, it is never run or dropped.
    pub fn new(context: &Context, release: impl FnOnce() + Send + 'static) -> Self {
        let release: Box<dyn FnOnce() + Send> = Box::new(release);
        Self(Arc::new(Tracked {
            context: context.clone(),
            uses: Mutex::default(),
            release: Mutex::new(Some(release)),
        }))
    }

    /// Its context.
    pub fn context(&self) -> &Context {
        &self.0.context
    }

    /// Whether a clone, an [`Access`] or a graph holds it too.
    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    /// Waits for all the work that has been submitted with it.
    pub fn synchronize(&self) -> Result<()> {
        let fences: Vec<_> = self.uses().0.iter().map(|(_, fence)| fence.clone()).collect();
        fences.iter().try_for_each(|fence| fence.event()?.synchronize())
    }

    /// Whether that work is done, without waiting.
    pub fn query(&self) -> Result<Progress> {
        for (_, fence) in &self.uses().0 {
            if fence.event()?.query()? == Progress::Pending {
                return Ok(Progress::Pending);
            }
        }
        Ok(Progress::Done)
    }

    /// Runs a blocking call once the work that conflicts with it is done, and lets no new work start.
    pub(crate) fn on_host<R>(&self, mode: Mode, work: impl FnOnce() -> Result<R>) -> Result<R> {
        let uses = self.uses();
        uses.before(mode).try_for_each(|fence| fence.event()?.synchronize())?;
        self.context().with_current(work)
    }

    fn uses(&self) -> MutexGuard<'_, Uses> {
        lock(&self.0.uses)
    }

    pub(crate) fn unlocked_uses(&self) -> &Mutex<Uses> {
        &self.0.uses
    }

    /// Tells resources apart.
    pub(crate) fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

impl AsRef<Resource> for Resource {
    fn as_ref(&self) -> &Resource {
        self
    }
}

impl fmt::Debug for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resource").field("device", &self.context().device().ordinal()).finish_non_exhaustive()
    }
}

impl Drop for Tracked {
    fn drop(&mut self) {
        let release = lock(&self.release).take();
        let ended = lock(&self.uses).0.iter().try_for_each(|(_, fence)| fence.event()?.synchronize());
        match (ended.and_then(|()| self.context.enter()), release) {
            (Ok(_current), Some(release)) => release(),
            // A leak is the only safe choice, and the context must stay for what was leaked.
            (_, release) => mem::forget((release, self.context.clone())),
        }
    }
}

impl Access {
    /// The work reads it: it runs after earlier writes, and before later ones.
    pub fn read(resource: &impl AsRef<Resource>) -> Self {
        Self::new(resource.as_ref(), Mode::Read)
    }

    /// The work may read and write it: it runs after earlier reads and writes, and before later ones.
    pub fn write(resource: &impl AsRef<Resource>) -> Self {
        Self::new(resource.as_ref(), Mode::Write)
    }

    /// The work needs it to exist. It runs after earlier writes, but later work does not wait for it.
    pub fn keep(resource: &impl AsRef<Resource>) -> Self {
        Self::new(resource.as_ref(), Mode::Keep)
    }

    fn new(resource: &Resource, mode: Mode) -> Self {
        Self { resource: resource.clone(), mode, may_be_remote: false }
    }

    pub(crate) fn on_any_device(self) -> Self {
        Self { may_be_remote: true, ..self }
    }

    pub(crate) fn require_within(&self, context: &Context) -> Result<()> {
        let (home, here) = (self.resource.context().device().ordinal(), context.device().ordinal());
        crate::error::require!(
            self.may_be_remote || home == here,
            "an object of GPU {home} cannot be used by work on GPU {here}"
        );
        Ok(())
    }

    /// Adds to a list that has each resource once, with its strongest mode.
    pub(crate) fn merge_into(&self, list: &mut Vec<Access>) {
        match list.binary_search_by_key(&self.resource.id(), |known| known.resource.id()) {
            Ok(at) => {
                list[at].mode = list[at].mode.max(self.mode);
                list[at].may_be_remote &= self.may_be_remote;
            }
            Err(at) => list.insert(at, self.clone()),
        }
    }
}

impl Mode {
    fn must_follow(self, earlier: Mode) -> bool {
        earlier == Mode::Write || (self, earlier) == (Mode::Write, Mode::Read)
    }
}

impl Fence {
    pub fn event(&self) -> Result<&Event> {
        self.recorded.check_call("cuEventRecord").map(|_| &self.event)
    }
}

impl Uses {
    /// Beyond this many, finished uses are looked for: each short-lived stream would leave one.
    const CROWDED: usize = 16;

    /// The work that a new use has to wait for.
    pub fn before(&self, mode: Mode) -> impl Iterator<Item = &Fence> {
        self.0.iter().filter(move |(earlier, _)| mode.must_follow(*earlier)).map(|(_, fence)| &**fence)
    }

    /// Forgets the uses that a new one stands in for, as it ends after them and holds back no less.
    pub fn supersede(&mut self, mode: Mode, stream: u64) {
        self.0.retain(|(earlier, fence)| {
            *earlier > mode || (fence.stream != stream && !mode.must_follow(*earlier))
        });
    }

    /// Not for captured work: to ask whether that is done would spoil the capture.
    pub fn forget_finished(&mut self) {
        if self.0.len() >= Self::CROWDED {
            self.0.retain(|(_, fence)| !matches!(fence.event().and_then(Event::query), Ok(Progress::Done)));
        }
    }

    pub fn add(&mut self, mode: Mode, fence: Arc<Fence>) {
        self.0.push((mode, fence));
    }
}

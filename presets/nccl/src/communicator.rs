//! One rank's end of a communicator.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;
use std::{mem, ptr, thread};

use crate::cuda::{Context, Resource};

use crate::ledger::Seat;
use crate::status::{call, invalid, require};
use crate::{Config, ErrorKind, Progress, Result, Status, UniqueId, lock, sys};

/// One rank of a set of GPUs that communicate.
///
/// Dropping it waits for its operations. It is aborted instead if it has failed or is not ready, or if the
/// thread is panicking, since the other ranks may then never answer.
#[derive(Debug)]
pub struct Communicator {
    state: Arc<State>,
    resource: Resource,
    pub(crate) seat: Seat,
    rank: usize,
    size: usize,
}

#[derive(Debug)]
struct State {
    /// Null once it is aborted or destroyed. Changed only under the family's lock.
    raw: AtomicPtr<sys::ncclComm>,
    family: Family,
    /// NCCL keeps pointers to the strings.
    config: Config,
}

/// What a communicator has in common with those that are split from it.
#[derive(Clone, Debug, Default)]
struct Family {
    /// Held during each call, since a split can share its parent's resources.
    lock: Arc<Mutex<()>>,
    /// Those that do share them have one flag in NCCL too, after which their operations succeed and do nothing.
    is_aborted: Arc<AtomicBool>,
}

impl Communicator {
    /// Joins a communicator of `size` ranks, each on a GPU of its own.
    ///
    /// It waits for the other ranks, unless `config` is not [blocking](Config::blocking).
    pub fn new(context: &Context, id: &UniqueId, rank: usize, size: usize, config: &Config) -> Result<Self> {
        require!(rank < size, "there is no rank {rank} among {size}");
        let count = i32::try_from(size).map_err(|_| invalid(format!("{size} ranks are too many")))?;
        let (mut raw, mut settings) = (ptr::null_mut(), config.checked()?);
        let seat = Seat::by_id(id, rank);
        // SAFETY: NCCL writes the handle and copies the settings before it returns, blocking or not. The
        // state keeps their strings.
        let started = context.with_current(|| unsafe {
            call!(ncclCommInitRankConfig(&mut raw, count, id.to_raw(), rank as i32, &mut settings))
        });
        // A failure can leave a handle too, which then has to be aborted.
        let communicator = Self::own(context, raw, (rank, size), seat, Family::default(), config.clone());
        started.inspect_err(|_| _ = communicator.abort())?;
        Ok(communicator)
    }

    /// A blocking communicator among GPUs of this process, with the ranks in this order.
    pub fn init_all(contexts: &[Context]) -> Result<Vec<Self>> {
        let devices: Vec<i32> = contexts.iter().map(|context| context.device().ordinal() as i32).collect();
        let first = contexts.first().ok_or_else(|| invalid("a communicator needs at least one GPU"))?;
        for (rank, device) in devices.iter().enumerate() {
            require!(
                !devices[..rank].contains(device),
                "GPU {device} cannot be two ranks of one communicator"
            );
        }
        let (size, mut raws) = (devices.len(), vec![ptr::null_mut(); devices.len()]);
        // SAFETY: both arrays have `size` elements.
        let started = first.with_current(|| unsafe {
            call!(ncclCommInitAll(raws.as_mut_ptr(), size as i32, devices.as_ptr()))
        });
        let own = |(rank, seat): (usize, Seat)| {
            Self::own(&contexts[rank], raws[rank], (rank, size), seat, Family::default(), Config::new())
        };
        let communicators: Vec<Self> = Seat::for_all(size).into_iter().enumerate().map(own).collect();
        started.inspect_err(|_| communicators.iter().for_each(|it| _ = it.abort()))?;
        Ok(communicators)
    }

    fn own(
        context: &Context,
        raw: sys::ncclComm_t,
        (rank, size): (usize, usize),
        seat: Seat,
        family: Family,
        config: Config,
    ) -> Self {
        let state = Arc::new(State { raw: AtomicPtr::new(raw), family, config });
        let owned = state.clone();
        let resource = Resource::new(context, move || {
            let _family = owned.lock();
            if let Some(raw) = owned.take() {
                // SAFETY: the handle is taken once, and no operation or graph is left to use it.
                unsafe { sys::ncclCommDestroy(raw) };
            }
        });
        Self { state, resource, seat, rank, size }
    }

    /// Makes a communicator of the ranks that give the same `color`, ordered by `key`, and waits for it.
    ///
    /// Every rank must call this, each on a thread of its own. One with no colour gets no communicator.
    /// With no `config`, this one's is inherited.
    pub fn split(&self, color: Option<u32>, key: i32, config: Option<&Config>) -> Result<Option<Self>> {
        let raw_color = color.map_or(Ok(sys::NCCL_SPLIT_NOCOLOR), |color| {
            i32::try_from(color).map_err(|_| invalid(format!("the colour {color} is too large")))
        })?;
        let kept = config.unwrap_or(&self.state.config).clone();
        let mut settings = config.map(Config::checked).transpose()?;
        let settings = settings.as_mut().map_or(ptr::null_mut(), ptr::from_mut);
        let seat = self.seat.split(color);
        // A parent that is not blocking fills this in from another thread, after the call has returned.
        let slot = Box::new(AtomicPtr::new(ptr::null_mut()));
        let finished = self.context().with_current(|| {
            // SAFETY: the slot and the strings live until the split has ended, and the settings are copied.
            Self::when_ready(&[self], |raw| unsafe {
                call!(ncclCommSplit(raw[0], raw_color, key, slot.as_ptr(), settings))
            })?;
            poll(|| {
                let is_filled = color.is_none() || !slot.load(Ordering::Acquire).is_null();
                Ok((self.query()? == Progress::Done && is_filled).then_some(()))
            })
        });
        if let Err(error) = finished {
            // Nothing says that NCCL's thread is done with these.
            mem::forget((slot, kept));
            return Err(error);
        }
        let Some(seat) = seat else { return Ok(None) };
        let mut family = self.state.family.clone();
        if !self.state.config.shares_with_splits() {
            family.is_aborted = Arc::default();
        }
        let mut child = Self::own(self.context(), slot.load(Ordering::Acquire), (0, 0), seat, family, kept);
        let (mut rank, mut size) = (0, 0);
        // SAFETY: each writes one integer.
        Self::when_ready(&[&child], |raw| unsafe {
            call!(ncclCommUserRank(raw[0], &mut rank))?;
            call!(ncclCommCount(raw[0], &mut size))
        })?;
        (child.rank, child.size) = (rank as usize, size as usize);
        child.seat.set_rank(child.rank);
        Ok(Some(child))
    }

    /// Whether it is ready for an operation. The error is the asynchronous one, if it has had any.
    ///
    /// After an error, [`abort`](Self::abort) it: its operations may otherwise never end.
    pub fn query(&self) -> Result<Progress> {
        let _family = self.state.lock();
        self.state.query()
    }

    /// Waits until it is ready. That is not the end of its operations on their streams.
    pub fn wait(&self) -> Result<()> {
        Self::when_ready(&[self], |_| Ok(()))
    }

    /// Stops its operations and frees it. Later calls fail with [`ErrorKind::Aborted`].
    ///
    /// Another thread can call this to end a wait for a stream, or for a communicator that is not blocking.
    /// NCCL does not return until every graph that captured one of its operations has been dropped.
    pub fn abort(&self) -> Result<()> {
        self.context().with_current(|| {
            let _family = self.state.lock();
            self.state.family.is_aborted.store(true, Ordering::Relaxed);
            // SAFETY: the handle is taken once, and under the lock no other call is using it.
            self.state.take().map_or(Ok(()), |raw| unsafe { call!(ncclCommAbort(raw)) }.map(drop))
        })
    }

    /// This rank's number.
    pub fn rank(&self) -> usize {
        self.rank
    }

    /// The number of ranks.
    pub fn size(&self) -> usize {
        self.size
    }

    /// This rank's context.
    pub fn context(&self) -> &Context {
        self.resource.context()
    }

    /// NCCL's handle, or null after an abort.
    pub fn as_raw(&self) -> sys::ncclComm_t {
        self.state.raw.load(Ordering::Relaxed)
    }

    pub(crate) fn is_blocking(&self) -> bool {
        self.state.config.is_blocking()
    }

    /// NCCL's abort waits for the graphs that have captured it, which this thread may be about to drop.
    fn abort_in_background(&self) {
        let _family = self.state.lock();
        self.state.family.is_aborted.store(true, Ordering::Relaxed);
        let Some(raw) = self.state.take().map(AtomicPtr::new) else { return };
        let (context, strings) = (self.context().clone(), self.state.config.clone());
        // If no thread can be had, the handle is leaked.
        _ = thread::Builder::new().spawn(move || {
            let _strings = strings;
            // SAFETY: the handle was taken once, under the lock, so no other call is using it.
            context.with_current(|| unsafe { call!(ncclCommAbort(raw.into_inner())) })
        });
    }

    /// Waits until all are ready, then gives `work` their handles, which nothing else uses meanwhile.
    ///
    /// The locks are let go between tries, so that another thread can abort.
    pub(crate) fn when_ready<R>(
        all: &[&Self],
        mut work: impl FnMut(&[sys::ncclComm_t]) -> Result<R>,
    ) -> Result<R> {
        let families: BTreeMap<_, _> =
            all.iter().map(|it| (Arc::as_ptr(&it.state.family.lock), &it.state)).collect();
        poll(|| {
            let _locks: Vec<_> = families.values().map(|state| state.lock()).collect();
            for communicator in all {
                if communicator.state.query()? == Progress::Pending {
                    return Ok(None);
                }
            }
            work(&all.iter().map(|it| it.as_raw()).collect::<Vec<_>>()).map(Some)
        })
    }
}

/// Tries until there is an answer. Most come within microseconds, but connecting can take seconds.
fn poll<R>(mut attempt: impl FnMut() -> Result<Option<R>>) -> Result<R> {
    let mut pause = Duration::from_micros(1);
    loop {
        if let Some(answer) = attempt()? {
            return Ok(answer);
        }
        thread::sleep(pause);
        pause = (pause * 2).min(Duration::from_millis(1));
    }
}

impl State {
    fn lock(&self) -> MutexGuard<'_, ()> {
        lock(&self.family.lock)
    }

    /// The caller holds the lock.
    fn take(&self) -> Option<sys::ncclComm_t> {
        Some(self.raw.swap(ptr::null_mut(), Ordering::Relaxed)).filter(|raw| !raw.is_null())
    }

    /// The caller holds the lock.
    fn query(&self) -> Result<Progress> {
        let (raw, mut status) = (self.raw.load(Ordering::Relaxed), sys::ncclSuccess);
        if raw.is_null() || self.family.is_aborted.load(Ordering::Relaxed) {
            return Err(ErrorKind::Aborted.into());
        }
        // SAFETY: the handle stays alive under the lock, and it writes one status.
        unsafe { call!(ncclCommGetAsyncError(raw, &mut status)) }?;
        status.check()
    }
}

impl AsRef<Resource> for Communicator {
    fn as_ref(&self) -> &Resource {
        &self.resource
    }
}

impl Drop for Communicator {
    fn drop(&mut self) {
        // A peer can fail while the operations are waited for, so both are watched.
        let settled = || {
            poll(|| match self.query()? {
                Progress::Pending => Ok(Some(false)),
                Progress::Done => Ok((self.resource.query()? == Progress::Done).then_some(true)),
            })
        };
        if thread::panicking() || !settled().unwrap_or(false) {
            if self.resource.is_shared() { self.abort_in_background() } else { _ = self.abort() }
        }
    }
}

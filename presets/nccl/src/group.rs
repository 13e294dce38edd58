//! Starting operations, alone or several as one.

use std::collections::BTreeMap;
use std::ops::Range;
use std::{fmt, ptr};

use crate::cuda::{Access, Stream};

use crate::ledger::{self, Signature};
use crate::status::{call, require};
use crate::{Communicator, Progress, Queue, Result, sys};

/// An operation that has been checked, and is yet to start.
pub(crate) struct Operation<'a> {
    pub communicator: &'a Communicator,
    pub stream: &'a Stream,
    pub accesses: Vec<Access>,
    pub signature: Signature,
    /// The addresses that it reads, and those that it writes.
    pub reads: Range<u64>,
    pub writes: Range<u64>,
    /// Sound to call with the handles of the two, while `accesses` are being submitted.
    pub start: Box<Start>,
}

pub(crate) type Start = dyn Fn(sys::ncclComm_t, crate::cuda::sys::cudaStream_t) -> Result<Progress>;

/// Operations that start as one: sends and receives that depend on each other, or those of several ranks
/// that one thread drives.
///
/// NCCL sees nothing until [`submit`](Self::submit), so a group can be dropped or forgotten. Its
/// operations are not ordered among themselves, so none may write what another uses.
#[derive(Default)]
#[must_use = "nothing happens until `submit`"]
pub struct Group<'a>(pub(crate) Vec<Operation<'a>>);

impl<'a> Group<'a> {
    /// No operations yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// For adding an operation of this rank and stream to the group.
    pub fn on(&mut self, communicator: &'a Communicator, stream: &'a Stream) -> Queue<'_, 'a> {
        Queue { communicator, stream, group: Some(self) }
    }

    /// Starts the operations, and returns when they are on their streams.
    pub fn submit(self) -> Result<()> {
        if self.0.is_empty() { Ok(()) } else { start(&self.0) }
    }
}

impl fmt::Debug for Group<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Group of {} operations", self.0.len())
    }
}

/// What NCCL does not check of a group.
fn check(operations: &[Operation]) -> Result<()> {
    let is_blocking = |operation: &Operation| operation.communicator.is_blocking();
    require!(
        operations.iter().all(|it| is_blocking(it) == is_blocking(&operations[0])),
        "a group cannot have communicators that are blocking and ones that are not"
    );
    require!(!have_a_race(operations), "an operation of the group writes memory that another one uses");
    let mut exchanges: BTreeMap<*const Communicator, [Vec<usize>; 2]> = BTreeMap::new();
    for &Operation { communicator, signature, .. } in operations {
        let (half, bytes) = match signature {
            Signature::Send { peer, bytes } if peer == communicator.rank() => (0, bytes),
            Signature::Recv { peer, bytes } if peer == communicator.rank() => (1, bytes),
            _ => continue,
        };
        exchanges.entry(communicator).or_default()[half].push(bytes);
    }
    for [sent, received] in exchanges.into_values() {
        require!(
            sent == received,
            "a rank sends itself {sent:?} bytes, and in the same group receives {received:?}"
        );
    }
    Ok(())
}

fn have_a_race(operations: &[Operation]) -> bool {
    let mut writers = Vec::from_iter(operations.iter().filter(|it| !it.writes.is_empty()));
    writers.sort_by_key(|it| it.writes.start);
    let reads_anothers = |reader: &Operation| {
        let first = writers.partition_point(|it| it.writes.end <= reader.reads.start);
        let mut overlapping = writers[first..].iter().take_while(|it| it.writes.start < reader.reads.end);
        !reader.reads.is_empty() && overlapping.any(|&writer| !ptr::eq(writer, reader))
    };
    writers.windows(2).any(|pair| pair[1].writes.start < pair[0].writes.end)
        || operations.iter().any(reads_anothers)
}

pub(crate) fn start(operations: &[Operation]) -> Result<()> {
    check(operations)?;
    let shares: Vec<_> = operations.iter().map(|it| (it.stream, it.accesses.as_slice())).collect();
    let communicators: Vec<_> = operations.iter().map(|it| it.communicator).collect();
    let entries: Vec<_> = operations.iter().map(|it| (&it.communicator.seat, it.signature)).collect();
    Stream::submit_together(&shares, || {
        let started = Communicator::when_ready(&communicators, |handles| {
            ledger::enter(&entries).map(|()| call_all(operations, handles))
        })?;
        if matches!(started, Ok(Progress::Done)) {
            return Ok(());
        }
        // A communicator that is not blocking enqueues from another thread. The buffers' uses would be
        // recorded too early unless every one has finished with that, even if another has failed.
        // After an error only an abort makes sure of that.
        let settle = |it: &&Communicator| it.wait().inspect_err(|_| _ = it.abort());
        let waits: Vec<_> = communicators.iter().map(settle).collect();
        started.and(waits.into_iter().collect())
    })
}

fn call_all(operations: &[Operation], handles: &[sys::ncclComm_t]) -> Result<Progress> {
    let mut calls = operations.iter().zip(handles).map(|(it, &raw)| (it.start)(raw, it.stream.as_raw()));
    if operations.len() == 1 {
        return calls.next().unwrap_or(Ok(Progress::Done));
    }
    // SAFETY: it takes no arguments.
    unsafe { call!(ncclGroupStart()) }?;
    let added = calls.try_for_each(|status| status.map(drop));
    // SAFETY: it ends the group above, as it must after a failure too.
    let ended = unsafe { call!(ncclGroupEnd()) };
    added.and(ended)
}

//! The collectives, and sending and receiving.

use std::ffi::c_void;
use std::ptr;

use crate::cuda::{Access, DeviceBuffer, Stream};

use crate::group::{self, Operation};
use crate::ledger::{Collective, Signature};
use crate::status::{call, invalid, require};
use crate::{Communicator, DataType, Group, Progress, Reduction, Result, sys};

/// Where the next operation goes: a rank and a stream, directly or by way of a [`Group`].
///
/// Lengths are checked against each other and the number of ranks. The two buffers of an operation are
/// apart, or in place as its description says. All ranks must make matching calls, with the same
/// types and counts. A call that differs from another rank's in this process is refused; those of other
/// processes cannot be seen.
#[derive(Debug)]
#[must_use = "nothing happens until an operation is called"]
pub struct Queue<'g, 'a> {
    pub(crate) communicator: &'a Communicator,
    pub(crate) stream: &'a Stream,
    pub(crate) group: Option<&'g mut Group<'a>>,
}

impl Communicator {
    /// For starting one operation on a stream of this rank's GPU. It returns once that is enqueued.
    pub fn on<'a>(&'a self, stream: &'a Stream) -> Queue<'a, 'a> {
        Queue { communicator: self, stream, group: None }
    }
}

/// The arguments that most of NCCL's operations have. A buffer that this rank does not use is null.
#[derive(Clone, Copy)]
struct Call {
    send: *const c_void,
    recv: *mut c_void,
    kind: sys::ncclDataType_t,
    comm: sys::ncclComm_t,
    stream: crate::cuda::sys::cudaStream_t,
}

impl Queue<'_, '_> {
    /// Gives every rank the reduction of all ranks' `send`. In place, the two are the same.
    pub fn all_reduce<T: DataType>(
        self,
        send: &DeviceBuffer<T>,
        recv: &DeviceBuffer<T>,
        reduction: Reduction,
    ) -> Result<()> {
        require_parts("recv", recv, 1, send, Some(0))?;
        let (count, op) = (send.len(), reduction.into());
        let signature = collective::<T>("all_reduce", count, Some(op), None);
        // SAFETY: both buffers have `count` elements.
        self.add(signature, Some(send), Some(recv), move |it| unsafe {
            call!(ncclAllReduce(it.send, it.recv, count, it.kind, op, it.comm, it.stream))
        })
    }

    /// Gives `root` the reduction of all ranks' `send`. Only it needs `recv`. In place, the two are the same.
    pub fn reduce<T: DataType>(
        self,
        send: &DeviceBuffer<T>,
        recv: Option<&DeviceBuffer<T>>,
        reduction: Reduction,
        root: usize,
    ) -> Result<()> {
        let (root, recv) = self.at_root(root, "recv", recv)?;
        recv.map_or(Ok(()), |recv| require_parts("recv", recv, 1, send, Some(0)))?;
        let (count, op) = (send.len(), reduction.into());
        let signature = collective::<T>("reduce", count, Some(op), Some(root));
        // SAFETY: each buffer that this rank uses has `count` elements.
        self.add(signature, Some(send), recv, move |it| unsafe {
            call!(ncclReduce(it.send, it.recv, count, it.kind, op, root, it.comm, it.stream))
        })
    }

    /// Gives every rank the `send` of `root`. Only that needs one. In place, the two are the same.
    pub fn broadcast<T: DataType>(
        self,
        send: Option<&DeviceBuffer<T>>,
        recv: &DeviceBuffer<T>,
        root: usize,
    ) -> Result<()> {
        let (root, send) = self.at_root(root, "send", send)?;
        send.map_or(Ok(()), |send| require_parts("recv", recv, 1, send, Some(0)))?;
        let count = recv.len();
        let signature = collective::<T>("broadcast", count, None, Some(root));
        // SAFETY: each buffer that this rank uses has `count` elements.
        self.add(signature, send, Some(recv), move |it| unsafe {
            call!(ncclBroadcast(it.send, it.recv, count, it.kind, root, it.comm, it.stream))
        })
    }

    /// Gives every rank all ranks' `send`, end to end. In place, `send` is this rank's part of `recv`.
    pub fn all_gather<T: DataType>(self, send: &DeviceBuffer<T>, recv: &DeviceBuffer<T>) -> Result<()> {
        self.require_part_each("recv", recv, send)?;
        let count = send.len();
        let signature = collective::<T>("all_gather", count, None, None);
        // SAFETY: `send` has `count` elements, and `recv` as many for each rank.
        self.add(signature, Some(send), Some(recv), move |it| unsafe {
            call!(ncclAllGather(it.send, it.recv, count, it.kind, it.comm, it.stream))
        })
    }

    /// Gives each rank its part of the reduction of all ranks' `send`. In place, `recv` is that part of it.
    pub fn reduce_scatter<T: DataType>(
        self,
        send: &DeviceBuffer<T>,
        recv: &DeviceBuffer<T>,
        reduction: Reduction,
    ) -> Result<()> {
        self.require_part_each("send", send, recv)?;
        let (count, op) = (recv.len(), reduction.into());
        let signature = collective::<T>("reduce_scatter", count, Some(op), None);
        // SAFETY: `recv` has `count` elements, and `send` as many for each rank.
        self.add(signature, Some(send), Some(recv), move |it| unsafe {
            call!(ncclReduceScatter(it.send, it.recv, count, it.kind, op, it.comm, it.stream))
        })
    }

    /// Sends part `i` of `send` to rank `i`, and receives part `i` of `recv` from it. From NCCL 2.28.
    #[cfg(nccl_2_28)]
    pub fn all_to_all<T: DataType>(self, send: &DeviceBuffer<T>, recv: &DeviceBuffer<T>) -> Result<()> {
        require_parts("recv", recv, 1, send, None)?;
        let (len, size) = (send.len(), self.communicator.size());
        require!(len.is_multiple_of(size), "{len} elements cannot be shared equally among {size} ranks");
        let signature = collective::<T>("all_to_all", len, None, None);
        // SAFETY: both buffers have `len / size` elements for each rank.
        self.add(signature, Some(send), Some(recv), move |it| unsafe {
            call!(ncclAlltoAll(it.send, it.recv, len / size, it.kind, it.comm, it.stream))
        })
    }

    /// Gives `root` all ranks' `send`, end to end. In place, `send` is its part of `recv`. From NCCL 2.28.
    #[cfg(nccl_2_28)]
    pub fn gather<T: DataType>(
        self,
        send: &DeviceBuffer<T>,
        recv: Option<&DeviceBuffer<T>>,
        root: usize,
    ) -> Result<()> {
        let (root, recv) = self.at_root(root, "recv", recv)?;
        recv.map_or(Ok(()), |recv| self.require_part_each("recv", recv, send))?;
        let count = send.len();
        let signature = collective::<T>("gather", count, None, Some(root));
        // SAFETY: `send` has `count` elements, and at the root `recv` has as many for each rank.
        self.add(signature, Some(send), recv, move |it| unsafe {
            call!(ncclGather(it.send, it.recv, count, it.kind, root, it.comm, it.stream))
        })
    }

    /// Gives each rank its part of the `send` of `root`. In place, `recv` is that part. From NCCL 2.28.
    #[cfg(nccl_2_28)]
    pub fn scatter<T: DataType>(
        self,
        send: Option<&DeviceBuffer<T>>,
        recv: &DeviceBuffer<T>,
        root: usize,
    ) -> Result<()> {
        let (root, send) = self.at_root(root, "send", send)?;
        send.map_or(Ok(()), |send| self.require_part_each("send", send, recv))?;
        let count = recv.len();
        let signature = collective::<T>("scatter", count, None, Some(root));
        // SAFETY: `recv` has `count` elements, and at the root `send` has as many for each rank.
        self.add(signature, send, Some(recv), move |it| unsafe {
            call!(ncclScatter(it.send, it.recv, count, it.kind, root, it.comm, it.stream))
        })
    }

    /// Sends a buffer to `peer`. The stream waits until that receives it, so an exchange needs a [`Group`].
    pub fn send<T: DataType>(self, send: &DeviceBuffer<T>, peer: usize) -> Result<()> {
        let signature = Signature::Send { peer, bytes: send.len() * size_of::<T>() };
        let (count, peer) = (send.len(), self.rank(peer)?);
        // SAFETY: the buffer has `count` elements.
        self.add(signature, Some(send), None, move |it| unsafe {
            call!(ncclSend(it.send, count, it.kind, peer, it.comm, it.stream))
        })
    }

    /// Receives a buffer from `peer`.
    pub fn recv<T: DataType>(self, recv: &DeviceBuffer<T>, peer: usize) -> Result<()> {
        let signature = Signature::Recv { peer, bytes: recv.len() * size_of::<T>() };
        let (count, peer) = (recv.len(), self.rank(peer)?);
        // SAFETY: the buffer has `count` elements.
        self.add(signature, None, Some(recv), move |it| unsafe {
            call!(ncclRecv(it.recv, count, it.kind, peer, it.comm, it.stream))
        })
    }

    /// Calls `start` now or with the group, with live handles. The buffers live until the operation ends.
    fn add<T: DataType>(
        self,
        signature: Signature,
        send: Option<&DeviceBuffer<T>>,
        recv: Option<&DeviceBuffer<T>>,
        start: impl Fn(Call) -> Result<Progress> + 'static,
    ) -> Result<()> {
        let Self { communicator, stream, group } = self;
        let accesses = [Some(Access::keep(communicator)), send.map(Access::read), recv.map(Access::write)];
        let addresses = |it: &DeviceBuffer<T>| it.as_raw()..it.as_raw() + (it.len() * size_of::<T>()) as u64;
        let [reads, writes] = [send, recv].map(|it| it.map_or(0..0, addresses));
        let [send, recv] =
            [send, recv].map(|it| it.map_or(ptr::null_mut(), |it| it.as_device_ptr().cast::<c_void>()));
        let operation = Operation {
            communicator,
            stream,
            accesses: accesses.into_iter().flatten().collect(),
            signature,
            reads,
            writes,
            start: Box::new(move |comm, stream| start(Call { send, recv, kind: T::DATA_TYPE, comm, stream })),
        };
        let Some(group) = group else { return group::start(&[operation]) };
        group.0.push(operation);
        Ok(())
    }

    fn rank(&self, rank: usize) -> Result<i32> {
        let size = self.communicator.size();
        require!(rank < size, "there is no rank {rank} among {size}");
        Ok(rank as i32)
    }

    /// The root's number, and the buffer that only it uses, if this rank is the root.
    fn at_root<B>(&self, root: usize, name: &str, buffer: Option<B>) -> Result<(i32, Option<B>)> {
        let missing = || invalid(format!("rank {root} is the root, so it needs `{name}`"));
        let is_root = root == self.communicator.rank();
        Ok((self.rank(root)?, if is_root { Some(buffer.ok_or_else(missing)?) } else { None }))
    }

    fn require_part_each<T>(
        &self,
        name: &str,
        whole: &DeviceBuffer<T>,
        part: &DeviceBuffer<T>,
    ) -> Result<()> {
        require_parts(name, whole, self.communicator.size(), part, Some(self.communicator.rank()))
    }
}

fn collective<T: DataType>(
    name: &'static str,
    count: usize,
    reduction: Option<sys::ncclRedOp_t>,
    root: Option<i32>,
) -> Signature {
    Signature::Collective(Collective { name, count, kind: T::DATA_TYPE, reduction, root })
}

/// Checks that `whole` is as long as `parts` of `part`, and that they are apart or it is the part `in_place`.
fn require_parts<T>(
    name: &str,
    whole: &DeviceBuffer<T>,
    parts: usize,
    part: &DeviceBuffer<T>,
    in_place: Option<usize>,
) -> Result<()> {
    let (len, each) = (whole.len(), part.len());
    require!(each.checked_mul(parts) == Some(len), "`{name}` has {len} elements, and needs {parts} x {each}");
    let place = in_place.map(|at| whole.as_raw() + (at * each * size_of::<T>()) as u64);
    require!(
        !whole.overlaps(part) || place == Some(part.as_raw()),
        "`send` and `recv` overlap, and are not in place as this operation defines it"
    );
    Ok(())
}

//! Training in several processes, over c10d. A Rust rank and a Python rank can be in one group.
//!
//! ```no_run
//! use pontoon_torch::distributed::{Backend, DEFAULT_TIMEOUT, ProcessGroup, ReduceOp};
//!
//! let group = ProcessGroup::from_env(Backend::Gloo, DEFAULT_TIMEOUT)?;
//! let total = pontoon_torch::torch::ones(&[3])?;
//! group.all_reduce(&total, ReduceOp::Sum)?;
//! # Ok::<(), pontoon_torch::Error>(())
//! ```

mod agreement;
mod collectives;
mod launch;
#[cfg(feature = "nn")]
mod parallel;
pub mod store;

use std::time::Duration;

pub use collectives::ReduceOp;
#[cfg(feature = "nn")]
pub use parallel::DataParallel;
use pontoon::SharedPtr;

use crate::tensor::failure;
use crate::{__layer, Result, c10d};

/// How long Python's torch lets an operation over Gloo wait for the other ranks. For NCCL it has 10 minutes.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30 * 60);

/// What carries a group's tensors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// TCP, for tensors on the CPU. `GLOO_SOCKET_IFNAME` names the network interfaces.
    Gloo,
    /// For tensors on GPUs, one GPU for each rank.
    #[cfg(feature = "nccl")]
    Nccl,
}

/// The processes that work together. Each calls the same collectives in the same order.
///
/// A call returns when its result is there. If a rank dies, the others get an error within the timeout. Over Gloo, ranks in
/// Rust that differ in a call, a length or a dtype all get an error.
#[derive(Debug)]
pub struct ProcessGroup {
    backend: SharedPtr<c10d::Backend>,
    rank: usize,
    size: usize,
    /// For each rank, whether it checks that the calls agree.
    speaks_rust: Vec<bool>,
}

impl ProcessGroup {
    /// Joins a group of `size` ranks that find each other through `store`, and waits for the others.
    #[track_caller]
    pub fn new(
        backend: Backend,
        store: &SharedPtr<c10d::Store>,
        rank: usize,
        size: usize,
        timeout: Duration,
    ) -> Result<Self> {
        let (Ok(own), Ok(all), true) = (rank.try_into(), size.try_into(), rank < size) else {
            return Err(failure(format!("a group of {size} has no rank {rank}")));
        };
        // As in Python, a group's keys start with its number, so that a second group does not read the first one's.
        let number = store.add(format!("groups of rank {rank}"), 1)? - 1;
        let keys = |device| store::prefixed(device, &store::prefixed(&format!("{number}/"), store)?);
        let mut speaks_rust = Vec::new();
        let backend = match backend {
            Backend::Gloo => {
                let shared = keys("pontoon/")?;
                agreement::announce(&shared, rank)?;
                let named = std::env::var("GLOO_SOCKET_IFNAME").unwrap_or_default();
                let interfaces: Vec<&str> = named.split(',').filter(|name| !name.is_empty()).collect();
                let connected = __layer::gloo_backend(&keys("cpu/")?, own, all, &interfaces, timeout)?;
                speaks_rust.extend(agreement::announced(&shared, size));
                connected
            }
            #[cfg(feature = "nccl")]
            Backend::Nccl => __layer::nccl_backend(&keys("cuda/")?, own, all, timeout)?,
        };
        speaks_rust.resize(size, false);
        Ok(Self { backend: made(backend), rank, size, speaks_rust })
    }

    /// This process's place in the group, from 0.
    pub fn rank(&self) -> usize {
        self.rank
    }

    /// How many processes the group has.
    pub fn size(&self) -> usize {
        self.size
    }

    /// c10d's own object, whose collectives are asynchronous and therefore `unsafe`.
    pub fn backend(&self) -> &SharedPtr<c10d::Backend> {
        &self.backend
    }
}

fn made<T>(pointer: Option<T>) -> T {
    pointer.expect("make_intrusive gives an object or throws")
}

//! The safe layer against recording stand-ins for NCCL and the driver.

#[path = "../../../cuda/tests/support/mod.rs"]
mod support;

mod communicators;
mod gaps;
mod matching;
mod operations;

use std::sync::LazyLock;

use libloading::os::unix::Library;
use pontoon_cuda::Stream;
use pontoon_nccl::{Communicator, Config, Result, UniqueId};
use support::installation;
use support::stand_in::{gpu, load};

/// It calls into the stand-in driver, which has to be loaded first.
static NCCL: LazyLock<Library> = LazyLock::new(|| {
    let headers = [installation("cuda", "cuda"), installation("nccl", "nccl")];
    load("libnccl.so.2", &["nccl/tests/stand_in/nccl.c".to_owned()], &headers)
});

/// Rank 1 of 2.
fn join(config: &Config) -> Result<(Communicator, Stream)> {
    LazyLock::force(&NCCL);
    let (context, stream) = gpu(0)?;
    let id = UniqueId::from_bytes(*UniqueId::new()?.as_bytes());
    Ok((Communicator::new(&context, &id, 1, 2, config)?, stream))
}

fn lose_peer(communicator: &Communicator) {
    type Function = unsafe extern "C" fn(pontoon_nccl::sys::ncclComm_t);
    // SAFETY: that is its type in `nccl.c`, and the communicator is alive.
    unsafe { NCCL.get::<Function>(b"stand_in_lose_peer").unwrap()(communicator.as_raw()) }
}

fn group_depth() -> i32 {
    // SAFETY: that is its type in `nccl.c`.
    unsafe { NCCL.get::<unsafe extern "C" fn() -> i32>(b"stand_in_group_depth").unwrap()() }
}

fn hold_aborts(are_held: bool) {
    // SAFETY: that is its type in `nccl.c`.
    unsafe { NCCL.get::<unsafe extern "C" fn(i32)>(b"stand_in_hold_aborts").unwrap()(are_held.into()) }
}

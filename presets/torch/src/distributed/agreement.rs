//! Gloo ends the process if a message is longer than its receiver expects. So ranks in Rust first tell each other what they
//! are about to do. A rank in Python would not answer.

use super::ProcessGroup;
use super::collectives::{dense, finish};
use crate::tensor::failure;
use crate::{Result, Tensor, at, c10d};

/// Keeps a message's description apart from the message.
const TAG: i32 = 0x706e74;

fn key(rank: usize) -> String {
    format!("rank {rank} is in Rust")
}

/// Called before the ranks connect, so that all of them know afterwards.
pub(super) fn announce(store: &c10d::Store, rank: usize) -> Result<()> {
    store.set(key(rank), b"yes")
}

/// For each rank, whether it has announced itself. If the store is gone already, so is a rank.
pub(super) fn announced(store: &c10d::Store, size: usize) -> Vec<bool> {
    (0..size).map(|rank| store.check(&[key(rank)]).unwrap_or(false)).collect()
}

fn size_of(tensor: &Tensor) -> i64 {
    tensor.numel().wrapping_mul(256).wrapping_add(tensor.scalar_type().to_raw().into())
}

fn described(size: i64) -> String {
    let dtype =
        crate::c10::ScalarType::from_raw(size as i8).map_or(String::new(), |dtype| format!(" of {dtype}"));
    format!("{} elements{dtype}", size >> 8)
}

impl ProcessGroup {
    /// The first rank that has another `action` or `amount`, with that amount if only it differs.
    fn dissenter(&self, action: &str, amount: i64) -> Result<Option<(usize, Option<i64>)>> {
        if self.size == 1 || !self.speaks_rust.iter().all(|&it| it) {
            return Ok(None);
        }
        let code = action.bytes().fold(0i64, |code, byte| code.wrapping_mul(131).wrapping_add(byte.into()));
        let (mut own, mut all) =
            (Tensor::from_slice(&[code, amount])?, Tensor::from_slice(&vec![0i64; 2 * self.size])?);
        // SAFETY: the tensors are dense, the second has room for each rank's, and the work is waited for.
        finish(unsafe { self.backend._allgather_base(&mut all, &mut own) })?;
        let all = all.to_vec::<i64>()?;
        let other = all.chunks(2).enumerate().find(|(_, theirs)| *theirs != [code, amount]);
        Ok(other.map(|(rank, theirs)| (rank, (theirs[0] == code).then_some(theirs[1]))))
    }

    /// Fails on every rank unless all have this `action` and `amount`.
    pub(super) fn agree(&self, action: &str, amount: i64) -> Result<()> {
        match self.dissenter(action, amount)? {
            None => Ok(()),
            Some((rank, Some(theirs))) => Err(failure(format!(
                "the ranks differ in {action}: {amount} here, and {theirs} on rank {rank}"
            ))),
            Some((rank, None)) => Err(failure(format!("rank {rank} makes another call than `{action}`"))),
        }
    }

    /// The same for a collective on a tensor.
    pub(super) fn agree_on(&self, action: &str, tensor: &Tensor) -> Result<()> {
        let own = size_of(tensor);
        match self.dissenter(action, own)? {
            Some((rank, Some(theirs))) => Err(failure(format!(
                "`{action}` has {} here, and {} on rank {rank}",
                described(own),
                described(theirs)
            ))),
            Some((rank, None)) => Err(failure(format!("rank {rank} makes another call than `{action}`"))),
            None => Ok(()),
        }
    }

    pub(super) fn describe_to(&self, tensor: &Tensor, peer: i32) -> Result<()> {
        if !self.speaks_rust[peer as usize] {
            return Ok(());
        }
        // SAFETY: the tensor is dense, the rank exists, and the work is waited for.
        finish(unsafe {
            self.backend.send(
                &mut dense(&Tensor::from_slice(&[size_of(tensor), tensor.nbytes()? as i64])?)?,
                peer,
                TAG,
            )
        })
    }

    /// Fails unless the peer is about to send a tensor like this one. Its message is then dropped, so that the next is right.
    pub(super) fn expect_from(&self, tensor: &Tensor, peer: i32) -> Result<()> {
        if !self.speaks_rust[peer as usize] {
            return Ok(());
        }
        // SAFETY: the tensor is dense and as long as the message, the rank exists, and the work is waited for.
        let receive = |into: &Tensor, tag| finish(unsafe { self.backend.recv(&mut dense(into)?, peer, tag) });
        let description = Tensor::from_slice(&[0i64; 2])?;
        receive(&description, TAG)?;
        let (own, sent) = (size_of(tensor), description.to_vec::<i64>()?);
        if sent[0] == own {
            return Ok(());
        }
        receive(&at::empty_with(&sent[1..]).dtype(at::kByte).call()?, 0)?;
        Err(failure(format!("rank {peer} sent {}, for a tensor with {}", described(sent[0]), described(own))))
    }
}

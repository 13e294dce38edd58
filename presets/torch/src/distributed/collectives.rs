//! The collectives. Each waits for its work, so no tensor can be resized while c10d's threads use it.

use pontoon::{Owned, SharedPtr};

use super::ProcessGroup;
use crate::c10d::{self, ReduceOp_RedOpType as RawOp};
use crate::tensor::failure;
use crate::tensor::failure::placed;
use crate::{Result, Tensor, at};

/// How the ranks' tensors are combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
#[non_exhaustive]
pub enum ReduceOp {
    Sum,
    Average,
    Product,
    Min,
    Max,
    BitAnd,
    BitOr,
    BitXor,
}

impl ReduceOp {
    fn raw(self) -> Result<Owned<c10d::ReduceOp>> {
        let raw = match self {
            Self::Sum => RawOp::SUM,
            Self::Average => RawOp::AVG,
            Self::Product => RawOp::PRODUCT,
            Self::Min => RawOp::MIN,
            Self::Max => RawOp::MAX,
            Self::BitAnd => RawOp::BAND,
            Self::BitOr => RawOp::BOR,
            Self::BitXor => RawOp::BXOR,
        };
        c10d::ReduceOp::new_op(raw)
    }
}

/// Waits for the work, which the back end ends by its timeout at the latest.
#[track_caller]
pub(super) fn finish(work: Result<Option<SharedPtr<c10d::Work>>>) -> Result<()> {
    // SAFETY: waiting has no precondition.
    placed(work?.map_or(Ok(()), |work| unsafe { work.wait() }.map(drop)))
}

/// The tensor as c10d takes it, which walks its memory from end to end.
#[track_caller]
pub(super) fn dense(tensor: &Tensor) -> Result<Vec<Tensor>> {
    if tensor.is_sparse() || !tensor.is_contiguous()? {
        return Err(failure("a collective needs dense, contiguous tensors"));
    }
    Ok(vec![tensor.share()])
}

fn shares(tensors: &[Tensor]) -> Vec<Tensor> {
    tensors.iter().map(Tensor::share).collect()
}

impl ProcessGroup {
    fn checked(&self, rank: usize) -> Result<i32> {
        let known = (rank < self.size).then_some(rank as i32);
        known.ok_or_else(|| failure(format!("a group of {} has no rank {rank}", self.size)))
    }

    /// A tensor like `model` for each rank.
    fn one_each(&self, model: &Tensor) -> Result<Vec<Tensor>> {
        (0..self.size).map(|_| at::empty_like(model)).collect()
    }

    /// One contiguous tensor for each rank, all alike.
    fn checked_parts(&self, parts: &[Tensor]) -> Result<Vec<Tensor>> {
        let is_alike =
            |part: &Tensor| part.sizes() == parts[0].sizes() && part.scalar_type() == parts[0].scalar_type();
        if parts.len() != self.size || !parts.iter().all(is_alike) {
            return Err(failure(format!("expected {} tensors of one shape and dtype", self.size)));
        }
        parts.iter().map(Tensor::contiguous).collect()
    }

    /// Waits until every rank has called it.
    #[track_caller]
    pub fn barrier(&self) -> Result<()> {
        self.agree("barrier", 0)?;
        // SAFETY: it uses no tensor.
        finish(unsafe { self.backend.barrier() })
    }

    /// Overwrites `tensor` on every rank with that of `root`.
    #[track_caller]
    pub fn broadcast(&self, tensor: &Tensor, root: usize) -> Result<()> {
        let mut options = c10d::BroadcastOptions::new();
        options.set_rootRank(self.checked(root)?.into());
        self.agree_on(&format!("broadcast from {root}"), &dense(tensor)?[0])?;
        // SAFETY: the tensor is dense, and the work is waited for.
        finish(unsafe { self.backend.broadcast_with(&mut dense(tensor)?).arg1(&options).call() })
    }

    /// Overwrites `tensor` on every rank with the combination of all.
    #[track_caller]
    pub fn all_reduce(&self, tensor: &Tensor, op: ReduceOp) -> Result<()> {
        let mut options = c10d::AllreduceOptions::new();
        options.set_reduceOp(op.raw()?);
        self.agree_on("all_reduce", &dense(tensor)?[0])?;
        // SAFETY: the tensor is dense, and the work is waited for.
        finish(unsafe { self.backend.allreduce_with(&mut dense(tensor)?).arg1(&options).call() })
    }

    /// Overwrites `tensor` on `root` with the combination of all. On the other ranks it is scratch space.
    #[track_caller]
    pub fn reduce(&self, tensor: &Tensor, op: ReduceOp, root: usize) -> Result<()> {
        let mut options = c10d::ReduceOptions::new();
        options.set_reduceOp(op.raw()?).set_rootRank(self.checked(root)?.into());
        self.agree_on(&format!("reduce to {root}"), &dense(tensor)?[0])?;
        // SAFETY: the tensor is dense, and the work is waited for.
        finish(unsafe { self.backend.reduce_with(&mut dense(tensor)?).arg1(&options).call() })
    }

    /// Every rank's tensor, in the order of the ranks.
    #[track_caller]
    pub fn all_gather(&self, tensor: &Tensor) -> Result<Vec<Tensor>> {
        let tensor = tensor.contiguous()?;
        let gathered = self.one_each(&tensor)?;
        self.agree_on("all_gather", &tensor)?;
        // SAFETY: the tensors are dense and alike, and the work is waited for.
        finish(unsafe { self.backend.allgather(&mut vec![shares(&gathered)], &mut dense(&tensor)?) })?;
        Ok(gathered)
    }

    /// On `root`, every rank's tensor. On the others, none.
    #[track_caller]
    pub fn gather(&self, tensor: &Tensor, root: usize) -> Result<Vec<Tensor>> {
        let mut options = c10d::GatherOptions::new();
        options.set_rootRank(self.checked(root)?.into());
        let tensor = tensor.contiguous()?;
        let mut gathered = if self.rank == root { vec![self.one_each(&tensor)?] } else { Vec::new() };
        self.agree_on(&format!("gather to {root}"), &tensor)?;
        // SAFETY: the tensors are dense and alike, and the work is waited for.
        finish(unsafe {
            self.backend.gather_with(&mut gathered, &mut dense(&tensor)?).arg2(&options).call()
        })?;
        Ok(gathered.pop().unwrap_or_default())
    }

    /// Overwrites each rank's `tensor` with its part. Only the `parts` of `root` are read.
    #[track_caller]
    pub fn scatter(&self, tensor: &Tensor, parts: &[Tensor], root: usize) -> Result<()> {
        let mut options = c10d::ScatterOptions::new();
        options.set_rootRank(self.checked(root)?.into());
        let mut parts = if self.rank == root { vec![self.checked_parts(parts)?] } else { Vec::new() };
        self.agree_on(&format!("scatter from {root}"), &dense(tensor)?[0])?;
        // SAFETY: the tensors are dense, c10d compares their sizes, and the work is waited for.
        finish(unsafe { self.backend.scatter_with(&mut dense(tensor)?, &mut parts).arg2(&options).call() })
    }

    /// The combination of the parts that all ranks have for this one.
    #[track_caller]
    pub fn reduce_scatter(&self, parts: &[Tensor], op: ReduceOp) -> Result<Tensor> {
        let mut options = c10d::ReduceScatterOptions::new();
        options.set_reduceOp(op.raw()?);
        let parts = self.checked_parts(parts)?;
        let own = at::empty_like(&parts[0])?;
        self.agree_on("reduce_scatter", &own)?;
        // SAFETY: the tensors are dense and alike, and the work is waited for.
        finish(unsafe {
            self.backend.reduce_scatter_with(&mut dense(&own)?, &mut vec![parts]).arg2(&options).call()
        })?;
        Ok(own)
    }

    /// Sends each rank its part, and returns the part that each has for this one.
    #[track_caller]
    pub fn all_to_all(&self, parts: &[Tensor]) -> Result<Vec<Tensor>> {
        let mut sent = at::stack(&self.checked_parts(parts)?)?;
        let mut received = at::empty_like(&sent)?;
        self.agree_on("all_to_all", &sent)?;
        // SAFETY: the tensors are dense and alike, no sizes mean equal parts, and the work is waited for.
        finish(unsafe {
            self.backend.alltoall_base(&mut received, &mut sent, &mut Vec::new(), &mut Vec::new())
        })?;
        received.unbind()
    }

    fn checked_peer(&self, rank: usize) -> Result<i32> {
        if rank == self.rank {
            Err(failure("a rank cannot exchange a tensor with itself"))
        } else {
            self.checked(rank)
        }
    }

    /// Sends a tensor to one rank, which calls [`recv`](Self::recv).
    #[track_caller]
    pub fn send(&self, tensor: &Tensor, to: usize) -> Result<()> {
        let (mut sent, to) = (dense(&tensor.contiguous()?)?, self.checked_peer(to)?);
        self.describe_to(tensor, to)?;
        // SAFETY: the tensor is dense, the rank exists, and the work is waited for.
        finish(unsafe { self.backend.send(&mut sent, to, 0) })
    }

    /// Overwrites `tensor` with the one that a rank sends.
    #[track_caller]
    pub fn recv(&self, tensor: &Tensor, from: usize) -> Result<()> {
        let (mut received, from) = (dense(tensor)?, self.checked_peer(from)?);
        self.expect_from(tensor, from)?;
        // SAFETY: the tensor is dense, the rank exists, and the work is waited for.
        finish(unsafe { self.backend.recv(&mut received, from, 0) })
    }

    /// Replaces each parameter's gradient with its mean over the ranks, after the backward pass.
    ///
    /// The parameters share a dtype and a device, and every rank has gradients for the same ones.
    #[track_caller]
    pub fn average_gradients(&self, parameters: &[Tensor]) -> Result<()> {
        let mut gradients = parameters.iter().map(Tensor::grad).collect::<Result<Vec<_>>>()?;
        gradients.retain(|gradient| gradient.defined());
        if gradients.is_empty() {
            return Ok(());
        }
        crate::no_grad(|| {
            // One message costs far less than one for each.
            let all = at::cat(&gradients.iter().map(Tensor::flatten).collect::<Result<Vec<_>>>()?)?;
            self.all_reduce(&all, ReduceOp::Sum)?;
            all.div_Scalar_(self.size as f64)?;
            let sizes: Vec<i64> = gradients.iter().map(|gradient| gradient.numel()).collect();
            let mut means = gradients.iter().zip(all.split_with_sizes(&sizes)?);
            means.try_for_each(|(gradient, mean)| gradient.copy_(&mean.view_as(gradient)?).map(drop))
        })
    }
}

//! Data-parallel training with c10d's reducer.

use pontoon::Owned;

use super::ProcessGroup;
use crate::model::{Part, state};
use crate::tensor::failure::placed;
use crate::{__layer, Result, Tensor, no_grad};

/// Keeps a model the same on every rank, as Python's `DistributedDataParallel`.
///
/// Its [`backward`](Self::backward) averages the gradients in buckets, while later ones are still being computed. A plain
/// `backward` only adds to this rank's gradients, as under Python's `no_sync`. Make it after the model is on its device.
#[derive(Debug)]
pub struct DataParallel<'a> {
    group: &'a ProcessGroup,
    reducer: Owned<__layer::Reducer>,
    buffers: Vec<Tensor>,
}

impl<'a> DataParallel<'a> {
    /// Gives every rank the weights of rank 0. Each pass has to use every parameter that requires a gradient.
    #[track_caller]
    pub fn new(group: &'a ProcessGroup, model: &dyn Part) -> Result<Self> {
        placed(Self::start(group, model, false))
    }

    /// The same for a model that leaves some parameters out of a pass. It walks the graph to find them.
    #[track_caller]
    pub fn finding_unused(group: &'a ProcessGroup, model: &dyn Part) -> Result<Self> {
        placed(Self::start(group, model, true))
    }

    fn start(group: &'a ProcessGroup, model: &dyn Part, finds_unused: bool) -> Result<Self> {
        let tensors =
            |named: Vec<(String, Tensor)>| Vec::from_iter(named.into_iter().map(|(_, tensor)| tensor));
        let (mut parameters, mut buffers) = (tensors(state::parameters(model)?), tensors(state::all(model)?));
        group.agree("a model of so many tensors", buffers.len() as i64)?;
        buffers.iter().try_for_each(|tensor| follow_first_rank(group, tensor))?;
        let known =
            std::collections::HashSet::<usize>::from_iter(parameters.iter().map(__layer::identity_of));
        buffers.retain(|tensor| !known.contains(&__layer::identity_of(tensor)));
        parameters.retain(|parameter| parameter.requires_grad());
        if parameters.is_empty() {
            return Err(crate::failure("the model has no parameter that requires a gradient"));
        }
        Ok(Self {
            group,
            reducer: __layer::Reducer::new(group.backend(), &parameters, finds_unused)?,
            buffers,
        })
    }

    /// `loss.backward()`, after which each gradient is the mean over the ranks, and each buffer that of rank 0.
    #[track_caller]
    pub fn backward(&self, loss: &Tensor) -> Result<()> {
        self.reducer.backward(loss)?;
        placed(self.buffers.iter().try_for_each(|buffer| follow_first_rank(self.group, buffer)))
    }
}

fn follow_first_rank(group: &ProcessGroup, tensor: &Tensor) -> Result<()> {
    no_grad(|| {
        let dense = tensor.detach()?.contiguous()?;
        group.broadcast(&dense, 0)?;
        if tensor.is_contiguous()? { Ok(()) } else { tensor.copy_(&dense).map(drop) }
    })
}

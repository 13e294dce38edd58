//! Rust code inside the backward pass.

use std::sync::Arc;

use crate::torch::autograd::AutogradContext;
use crate::{__layer, Result, Tensor};

/// An operation with a hand-written derivative, as Python's `torch.autograd.Function`.
///
/// The graph keeps it, and may run `backward` on a device's thread. Tensors that `backward` needs go through
/// the context's `save_for_backward`.
pub trait Function: Send + Sync + 'static {
    /// Computes the outputs. Nothing in it is recorded.
    fn forward(&self, context: &AutogradContext, inputs: &[Tensor]) -> Result<Vec<Tensor>>;

    /// From a gradient for each output, one for each input. An undefined `Tensor::new()` stands for none.
    fn backward(&self, context: &AutogradContext, gradients: &[Tensor]) -> Result<Vec<Tensor>>;

    /// Runs the operation, and records it in the graph.
    fn apply(self, inputs: &[Tensor]) -> Result<Vec<Tensor>>
    where
        Self: Sized,
    {
        let function = Arc::new(self);
        let kept = Arc::clone(&function);
        __layer::apply_function(
            inputs,
            |context, inputs| or_throw(function.forward(context, inputs)),
            move |context, gradients| or_throw(kept.backward(context, gradients)),
        )
    }
}

fn or_throw<T>(result: Result<T>) -> T {
    result.unwrap_or_else(|error| pontoon::throw(error))
}

impl Tensor {
    /// Calls `hook` with each gradient of this tensor. What it returns, if anything, takes the gradient's place.
    ///
    /// Returns the position for `remove_hook`.
    #[track_caller]
    pub fn register_hook(
        &self,
        hook: impl Fn(&Tensor) -> Result<Option<Tensor>> + Send + Sync + 'static,
    ) -> Result<u32> {
        __layer::register_hook(self, move |gradient| or_throw(hook(gradient)).unwrap_or_default())
    }
}

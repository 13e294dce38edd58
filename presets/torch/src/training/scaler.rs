//! Keeps small gradients from vanishing in `kHalf`.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};

use super::State;
use crate::tensor::failure;
use crate::tensor::failure::placed;
use crate::torch::optim::Optimizer;
use crate::{__layer, Result, Tensor, Value, at, no_grad};

/// Python's `torch.amp.GradScaler`.
///
/// Each iteration calls `scale(&loss)?.backward()`, then [`step`](Self::step) for each optimizer, then [`update`](Self::update).
#[derive(Debug)]
pub struct GradScaler {
    scale: Cell<f32>,
    growth_interval: u64,
    /// The iterations since the scale last changed.
    streak: Cell<u64>,
    /// For each optimizer that was unscaled in this iteration, by its address: whether its gradients are finite.
    unscaled: RefCell<HashMap<usize, bool>>,
}

impl Default for GradScaler {
    fn default() -> Self {
        Self::new(65536.0, 2000)
    }
}

impl GradScaler {
    /// The scale halves after gradients that are not finite, and doubles after `growth_interval` iterations without.
    pub fn new(scale: f32, growth_interval: u64) -> Self {
        Self { scale: scale.into(), growth_interval, streak: 0.into(), unscaled: RefCell::default() }
    }

    /// The factor for this iteration.
    pub fn current_scale(&self) -> f32 {
        self.scale.get()
    }

    /// The loss times that factor.
    #[track_caller]
    pub fn scale(&self, loss: &Tensor) -> Result<Tensor> {
        loss.mul(&at::scalar_tensor_with(self.scale.get()).dtype(at::kFloat).call()?)
    }

    /// Divides the gradients by the factor, once in an iteration, so that they can be clipped. Tells whether all are finite.
    #[track_caller]
    pub fn unscale(&self, optimizer: &Optimizer) -> Result<bool> {
        let key = std::ptr::from_ref(optimizer).addr();
        if let Some(&are_finite) = self.unscaled.borrow().get(&key) {
            return Ok(are_finite);
        }
        let (mut gradients, mut seen) = (Vec::new(), HashSet::new());
        for parameter in __layer::parameters_of(optimizer)? {
            gradients.extend(
                Some(parameter.grad()?).filter(|it| it.defined() && seen.insert(__layer::identity_of(it))),
            );
        }
        if gradients.iter().any(|gradient| gradient.scalar_type() == at::kHalf) {
            return Err(failure(
                "gradients in kHalf cannot be unscaled; keep the parameters in kFloat, and use `autocast`",
            ));
        }
        // An infinity or a NaN times zero is a NaN. One sum then waits for a GPU only once.
        let marks = |gradient: &Tensor| {
            gradient.mul_(self.scale.get().recip())?.mul(0)?.sum()?.to(gradients[0].device()?)
        };
        let marks = placed(no_grad(|| gradients.iter().map(marks).collect::<Result<Vec<_>>>()))?;
        let are_finite = marks.is_empty() || at::stack(&marks)?.isfinite()?.all()?.item::<bool>()?;
        self.unscaled.borrow_mut().insert(key, are_finite);
        Ok(are_finite)
    }

    /// Unscales, and steps the optimizer if its gradients are finite. Tells whether it has.
    #[track_caller]
    pub fn step(&self, optimizer: &Optimizer) -> Result<bool> {
        let are_finite = self.unscale(optimizer)?;
        if are_finite {
            optimizer.step()?;
        }
        Ok(are_finite)
    }

    /// Ends the iteration, and chooses the factor for the next.
    pub fn update(&self) {
        let (scale, streak) = match self.unscaled.take().values().all(|&are_finite| are_finite) {
            false => (self.scale.get() / 2.0, 0),
            true if self.streak.get() + 1 < self.growth_interval => (self.scale.get(), self.streak.get() + 1),
            true => (Some(self.scale.get() * 2.0).filter(|it| it.is_finite()).unwrap_or(self.scale.get()), 0),
        };
        self.scale.set(scale);
        self.streak.set(streak);
    }
}

impl State for GradScaler {
    fn state(&self) -> Result<Value> {
        Ok(Value::from_iter([
            ("scale", Value::Float(self.scale.get().into())),
            ("streak", Value::Int(self.streak.get() as i64)),
        ]))
    }

    fn restore(&self, state: &Value) -> Result<()> {
        self.scale.set(state.get("scale")?.float()? as f32);
        self.streak.set(state.get("streak")?.count()?);
        Ok(())
    }
}

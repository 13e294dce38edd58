//! Learning rates that follow a curve.

use std::cell::{Cell, RefCell};
use std::f64::consts::PI;
use std::fmt;

use super::State;
use crate::tensor::failure;
use crate::torch::optim::Optimizer;
use crate::{__layer, Result, Value};

/// A group's learning rate at each step, from the one that it started with.
pub struct Curve {
    rate: Box<dyn Fn(u64, f64) -> f64>,
    momentum: Box<dyn Fn(u64) -> Option<f64>>,
}

/// The settings of Python's `OneCycleLR`, with its defaults. The peak is each group's own rate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OneCycle {
    /// The share of the steps in which the rate rises.
    pub pct_start: f64,
    /// It starts at the peak over this.
    pub div_factor: f64,
    /// It ends at its start over this.
    pub final_div_factor: f64,
    /// The momentum, or Adam's first beta, at the peak and at both ends. `None` leaves it alone.
    pub momentum: Option<(f64, f64)>,
}

impl Default for OneCycle {
    fn default() -> Self {
        Self { pct_start: 0.3, div_factor: 25.0, final_div_factor: 1e4, momentum: Some((0.85, 0.95)) }
    }
}

/// Half a cosine from `start` to `end`.
fn anneal(start: f64, end: f64, progress: f64) -> f64 {
    end + (start - end) * (1.0 + (PI * progress).cos()) / 2.0
}

impl Curve {
    fn of_rate(rate: impl Fn(u64, f64) -> f64 + 'static) -> Self {
        Self { rate: Box::new(rate), momentum: Box::new(|_| None) }
    }

    /// The first rate times `factor(step)`, as `LambdaLR`.
    pub fn factor(factor: impl Fn(u64) -> f64 + 'static) -> Self {
        Self::of_rate(move |step, first| first * factor(step))
    }

    /// A factor that goes from `start` to `end` in `steps`, and then stays, as `LinearLR`.
    pub fn linear(start: f64, end: f64, steps: u64) -> Self {
        Self::factor(
            move |step| if step >= steps { end } else { start + (end - start) * step as f64 / steps as f64 },
        )
    }

    /// From zero up to the first rate in `steps`, and then `rest`.
    pub fn warm_up(steps: u64, rest: Self) -> Self {
        Self::linear(0.0, 1.0, steps).then(steps, rest)
    }

    /// Down to the rate `least` in `steps`, and then up again, as `CosineAnnealingLR`.
    pub fn cosine(steps: u64, least: f64) -> Self {
        Self::of_rate(move |step, first| anneal(first, least, step as f64 / steps.max(1) as f64))
    }

    /// Up to the first rate and far down again in `steps`, as `OneCycleLR`. It then stays there.
    pub fn one_cycle(steps: u64, settings: OneCycle) -> Self {
        let (peak, last) = (settings.pct_start * steps as f64 - 1.0, steps.saturating_sub(1) as f64);
        let along = move |step: u64, [start, top, end]: [f64; 3]| match (step as f64).min(last) {
            step if step < peak => anneal(start, top, step / peak),
            step if step < last => anneal(top, end, (step - peak) / (last - peak)),
            _ => end,
        };
        let OneCycle { div_factor, final_div_factor, momentum, .. } = settings;
        Self {
            rate: Box::new(move |step, top| {
                along(step, [top / div_factor, top, top / div_factor / final_div_factor])
            }),
            momentum: Box::new(move |step| momentum.map(|(least, most)| along(step, [most, least, most]))),
        }
    }

    /// This curve until the step `switch`, and then `next` from its own start, as `SequentialLR`.
    pub fn then(self, switch: u64, next: Self) -> Self {
        Self {
            rate: Box::new(move |step, first| {
                step.checked_sub(switch)
                    .map_or_else(|| (self.rate)(step, first), |late| (next.rate)(late, first))
            }),
            momentum: Box::new(move |step| {
                step.checked_sub(switch).map_or_else(|| (self.momentum)(step), |late| (next.momentum)(late))
            }),
        }
    }
}

impl fmt::Debug for Curve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Curve").finish_non_exhaustive()
    }
}

/// Sets an optimizer's learning rates along a [`Curve`].
#[derive(Debug)]
pub struct Schedule<'a> {
    optimizer: &'a Optimizer,
    curve: Curve,
    first_rates: RefCell<Vec<f64>>,
    steps: Cell<u64>,
}

impl<'a> Schedule<'a> {
    /// Starts from the rates that the groups have now, and sets those of step 0.
    #[track_caller]
    pub fn new(optimizer: &'a Optimizer, curve: Curve) -> Result<Self> {
        let schedule =
            Self { optimizer, curve, first_rates: optimizer.learning_rates()?.into(), steps: Cell::new(0) };
        schedule.go_to(0)?;
        Ok(schedule)
    }

    /// Sets the rates of the next step. Call it after the optimizer's `step`.
    #[track_caller]
    pub fn step(&self) -> Result<()> {
        self.go_to(self.steps.get().saturating_add(1))
    }

    /// How many steps it has made.
    pub fn steps(&self) -> u64 {
        self.steps.get()
    }

    #[track_caller]
    fn go_to(&self, step: u64) -> Result<()> {
        let rates =
            Vec::from_iter(self.first_rates.borrow().iter().map(|&first| (self.curve.rate)(step, first)));
        if let Some(wrong) = rates.iter().find(|rate| !rate.is_finite() || **rate < 0.0) {
            return Err(failure(format!("the schedule gives the learning rate {wrong} at step {step}")));
        }
        for (group, rate) in rates.into_iter().enumerate() {
            self.optimizer.set_learning_rate(group, rate)?;
        }
        if let Some(momentum) = (self.curve.momentum)(step) {
            __layer::set_momentum(self.optimizer, momentum)?;
        }
        self.steps.set(step);
        Ok(())
    }
}

impl State for Schedule<'_> {
    fn state(&self) -> Result<Value> {
        Ok(Value::from_iter([
            ("steps", Value::Int(self.steps() as i64)),
            ("first_rates", self.first_rates.borrow().clone().into()),
        ]))
    }

    fn restore(&self, state: &Value) -> Result<()> {
        let rates =
            state.get("first_rates")?.items()?.iter().map(Value::float).collect::<Result<Vec<_>>>()?;
        if rates.len() != self.first_rates.borrow().len() {
            return Err(failure(format!("it is for an optimizer with {} groups", rates.len())));
        }
        self.first_rates.replace(rates);
        self.go_to(state.get("steps")?.count()?)
    }
}

//! Around the optimizer: schedules, a gradient scaler, and checkpoints of a whole run.

mod checkpoint;
mod optimizers;
mod scaler;
mod schedule;

pub use checkpoint::{Checkpoint, State};
pub use scaler::GradScaler;
pub use schedule::{Curve, OneCycle, Schedule};

//! An optimizer's learning rates, and its state as a file.

use std::path::Path;

use crate::modules::{read_archive, write_archive};
use crate::torch::optim::Optimizer;
use crate::{__layer, Result};

impl Optimizer {
    /// The learning rate of each parameter group.
    pub fn learning_rates(&self) -> Result<Vec<f64>> {
        __layer::learning_rates(self)
    }

    /// Sets the learning rate of one parameter group, for a schedule written in Rust.
    pub fn set_learning_rate(&self, group: usize, rate: f64) -> Result<()> {
        __layer::set_learning_rate(self, group, rate)
    }

    /// Writes the options and the running state in libtorch's format.
    pub fn save_to(&self, path: impl AsRef<Path>) -> Result<()> {
        write_archive(path.as_ref(), |archive| self.save(archive))
    }

    /// Reads what `save_to` or `torch::save` wrote for an optimizer of this kind.
    pub fn load_from(&self, path: impl AsRef<Path>) -> Result<()> {
        read_archive(path.as_ref(), |archive| self.load(archive))
    }
}

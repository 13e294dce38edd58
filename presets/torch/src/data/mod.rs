//! Batches from a data set: shuffled, sharded, and made ahead on other threads.
//!
//! ```
//! use pontoon_torch::data::{DataLoader, Dataset};
//! use pontoon_torch::{Result, Tensor, torch};
//!
//! struct Squares;
//!
//! impl Dataset for Squares {
//!     type Sample = (Tensor, i64);
//!
//!     fn len(&self) -> usize {
//!         10
//!     }
//!
//!     fn get(&self, index: usize) -> Result<Self::Sample> {
//!         Ok((torch::full(&[3], index as f64)?, (index * index) as i64))
//!     }
//! }
//!
//! let loader = DataLoader::new(Squares, 4).shuffle(0).workers(2).drop_last();
//! for batch in &loader {
//!     let (inputs, targets) = batch?;
//!     assert_eq!((inputs.size(0)?, targets.size(0)?), (4, 4));
//! }
//! # Ok::<(), pontoon_torch::Error>(())
//! ```

mod batches;
mod loader;
mod samples;

pub use batches::Batches;
pub use loader::DataLoader;
pub use samples::Sample;

use crate::Result;

/// Samples by their index. Worker threads share it, so it makes its tensors when asked.
pub trait Dataset: Send + Sync + 'static {
    /// Such as `(Tensor, i64)`.
    type Sample: Sample;

    /// How many samples there are.
    fn len(&self) -> usize;

    /// Whether there are none.
    fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The sample at an index below `len`.
    fn get(&self, index: usize) -> Result<Self::Sample>;

    /// What the loader calls. A set that changes its samples at random seeds that from `epoch` and `index`, so that a run can
    /// be repeated: libtorch's own generator is one for all threads.
    fn get_in_epoch(&self, index: usize, _epoch: u64) -> Result<Self::Sample> {
        self.get(index)
    }
}

impl<S: Sample + Clone + Send + Sync + 'static> Dataset for Vec<S> {
    type Sample = S;

    fn len(&self) -> usize {
        self.len()
    }

    fn get(&self, index: usize) -> Result<S> {
        self[..]
            .get(index)
            .cloned()
            .ok_or_else(|| crate::failure(format!("{} samples have no index {index}", self.len())))
    }
}

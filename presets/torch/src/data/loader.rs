//! Which samples go into which batch.

use std::cell::Cell;
use std::sync::Arc;

use super::{Batches, Dataset};
use crate::{Result, at, failure};

/// Goes through a [`Dataset`] in batches, an epoch for each `for batch in &loader`.
///
/// It knows its position: a loop that was left, or a run that was [restored](crate::training::Checkpoint), goes on with the next batch.
#[derive(Debug)]
pub struct DataLoader<D> {
    pub(super) dataset: Arc<D>,
    batch_size: usize,
    seed: Option<u64>,
    drops_last: bool,
    rank: usize,
    ranks: usize,
    pub(super) workers: usize,
    pub(super) prefetch: usize,
    /// The epoch, and how many of its batches have been given.
    pub(super) position: Cell<(u64, usize)>,
}

impl<D: Dataset> DataLoader<D> {
    /// In order, on the loop's own thread.
    pub fn new(dataset: D, batch_size: usize) -> Self {
        let (dataset, position) = (Arc::new(dataset), Cell::default());
        Self {
            dataset,
            batch_size,
            seed: None,
            drops_last: false,
            rank: 0,
            ranks: 1,
            workers: 0,
            prefetch: 2,
            position,
        }
    }

    /// In a new order each epoch: that of Python's `DistributedSampler` with this seed.
    #[must_use]
    pub fn shuffle(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Leaves out a last batch that is not full.
    #[must_use]
    pub fn drop_last(self) -> Self {
        Self { drops_last: true, ..self }
    }

    /// Takes only this rank's share. The first samples are repeated so that all ranks get as many.
    #[must_use]
    pub fn shard(self, rank: usize, ranks: usize) -> Self {
        Self { rank, ranks, ..self }
    }

    /// Makes the batches on so many threads. Their order stays the same.
    #[must_use]
    pub fn workers(self, workers: usize) -> Self {
        Self { workers, ..self }
    }

    /// How many batches each worker makes ahead. The default is 2.
    #[must_use]
    pub fn prefetch(self, prefetch: usize) -> Self {
        Self { prefetch, ..self }
    }

    /// The data set.
    pub fn dataset(&self) -> &D {
        &self.dataset
    }

    /// How many batches an epoch has.
    pub fn len(&self) -> usize {
        let (samples, size) = (self.dataset.len().div_ceil(self.ranks.max(1)), self.batch_size.max(1));
        if self.drops_last { samples / size } else { samples.div_ceil(size) }
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The current epoch, from 0. It goes up when a loop that has had the last batch ends.
    pub fn epoch(&self) -> u64 {
        self.position.get().0
    }

    /// How many batches of that epoch have been given.
    pub fn batches_done(&self) -> usize {
        self.position.get().1
    }

    /// Sets the position.
    #[track_caller]
    pub fn go_to(&self, epoch: u64, batches_done: usize) -> Result<()> {
        if batches_done > self.len() {
            return Err(failure(format!(
                "an epoch has {} batches, so {batches_done} cannot be done",
                self.len()
            )));
        }
        self.position.set((epoch, batches_done));
        Ok(())
    }

    /// The rest of the current epoch.
    pub fn iter(&self) -> Batches<'_, D> {
        Batches::new(self)
    }

    /// The indices of each batch that is left in this epoch.
    pub(super) fn plan(&self) -> Result<Vec<Vec<usize>>> {
        let Self { batch_size, rank, ranks, .. } = *self;
        if batch_size == 0 || rank >= ranks {
            return Err(failure(format!(
                "a loader cannot have batches of {batch_size} for rank {rank} of {ranks}"
            )));
        }
        let count = self.dataset.len();
        let order = match self.seed {
            Some(seed) => {
                let generator = at::Generator::seeded(at::kCPU, seed.wrapping_add(self.epoch()))?;
                at::randperm_generator(count as i64, &generator)?.to_vec::<i64>()?
            }
            None => (0..count as i64).collect(),
        };
        let own =
            Vec::from_iter((0..count.div_ceil(ranks)).map(|at| order[(rank + at * ranks) % count] as usize));
        Ok(own.chunks(batch_size).take(self.len()).skip(self.batches_done()).map(<[usize]>::to_vec).collect())
    }
}

impl<'a, D: Dataset> IntoIterator for &'a DataLoader<D> {
    type Item = <Batches<'a, D> as Iterator>::Item;
    type IntoIter = Batches<'a, D>;

    fn into_iter(self) -> Batches<'a, D> {
        self.iter()
    }
}

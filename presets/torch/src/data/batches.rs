//! One epoch, and the threads that make its batches.

use std::collections::VecDeque;
use std::fmt;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread::{self, JoinHandle};

use super::{DataLoader, Dataset, Sample};
use crate::{Error, Result};

type Parcel<D> = Result<<<D as Dataset>::Sample as Sample>::Parcel>;

/// The batches of an epoch. A worker's `Err` is that batch, and its panic goes on in the loop.
pub struct Batches<'a, D: Dataset> {
    loader: &'a DataLoader<D>,
    epoch: u64,
    source: Source<D>,
}

enum Source<D: Dataset> {
    Here(std::vec::IntoIter<Vec<usize>>),
    /// The first has the next batch.
    Workers(VecDeque<Worker<D>>),
    Failed(Error),
    Ended,
}

struct Worker<D: Dataset> {
    parcels: Receiver<Parcel<D>>,
    thread: JoinHandle<()>,
}

fn make<D: Dataset>(dataset: &D, indices: &[usize], epoch: u64) -> Parcel<D> {
    D::Sample::collate(
        indices.iter().map(|&index| dataset.get_in_epoch(index, epoch)).collect::<Result<_>>()?,
    )
}

impl<'a, D: Dataset> Batches<'a, D> {
    pub(super) fn new(loader: &'a DataLoader<D>) -> Self {
        Self { loader, epoch: loader.epoch(), source: Self::start(loader).unwrap_or_else(Source::Failed) }
    }

    fn start(loader: &DataLoader<D>) -> Result<Source<D>> {
        let (plan, epoch) = (loader.plan()?, loader.epoch());
        let count = loader.workers.min(plan.len());
        let start = |number: usize| {
            let (dataset, own) =
                (loader.dataset.clone(), Vec::from_iter(plan[number..].iter().step_by(count).cloned()));
            // One more waits in the worker's hands.
            let (sender, parcels) = sync_channel(loader.prefetch.min(own.len()).saturating_sub(1));
            let work =
                move || _ = own.iter().try_for_each(|indices| sender.send(make(&*dataset, indices, epoch)));
            Ok(Worker {
                parcels,
                thread: thread::Builder::new().name(format!("loader {number}")).spawn(work)?,
            })
        };
        Ok(if count == 0 {
            Source::Here(plan.into_iter())
        } else {
            Source::Workers((0..count).map(start).collect::<Result<_>>()?)
        })
    }
}

/// `None` once the worker whose turn it is has ended.
fn receive<D: Dataset>(workers: &mut VecDeque<Worker<D>>) -> Option<Parcel<D>> {
    let worker = workers.pop_front()?;
    let Ok(parcel) = worker.parcels.recv() else {
        return worker.thread.join().map_or_else(|panic| std::panic::resume_unwind(panic), |()| None);
    };
    workers.push_back(worker);
    Some(parcel)
}

impl<D: Dataset> Iterator for Batches<'_, D> {
    type Item = Result<<D::Sample as Sample>::Batch>;

    fn next(&mut self) -> Option<Self::Item> {
        let parcel = match &mut self.source {
            Source::Here(plan) => {
                plan.next().map(|indices| make(&*self.loader.dataset, &indices, self.epoch))
            }
            Source::Workers(workers) => receive(workers),
            Source::Failed(_) | Source::Ended => {
                let Source::Failed(error) = std::mem::replace(&mut self.source, Source::Ended) else {
                    return None;
                };
                self.loader.position.set((self.epoch + 1, 0));
                return Some(Err(error));
            }
        };
        if parcel.is_none() {
            self.end();
        }
        self.loader.position.set(if parcel.is_some() {
            (self.epoch, self.loader.batches_done() + 1)
        } else {
            (self.epoch + 1, 0)
        });
        Some(parcel?.map(D::Sample::unpack))
    }
}

impl<D: Dataset> Batches<'_, D> {
    /// A worker stops at its next batch, which nothing receives.
    fn end(&mut self) {
        if let Source::Workers(workers) = std::mem::replace(&mut self.source, Source::Ended) {
            let threads = Vec::from_iter(workers.into_iter().map(|worker| worker.thread));
            threads.into_iter().for_each(|thread| _ = thread.join());
        }
    }
}

impl<D: Dataset> Drop for Batches<'_, D> {
    /// A loop that has had every batch need not ask for one more.
    fn drop(&mut self) {
        self.end();
        if self.loader.position.get() == (self.epoch, self.loader.len()) {
            self.loader.position.set((self.epoch + 1, 0));
        }
    }
}

impl<D: Dataset> fmt::Debug for Batches<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batches").field("epoch", &self.epoch).finish_non_exhaustive()
    }
}

//! One set of weights for many threads.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use crate::tensor::failure::placed;
use crate::torch::nn;
use crate::{__layer, Result, Tensor};

/// A model that any thread can have a replica of, with no copy of the weights.
///
/// Replicas share their memory until one writes to a tensor, which then gets memory of its own. So none sees another's changes.
///
/// ```
/// # use pontoon_torch::{SharedModule, no_grad, torch, torch::nn};
/// let shared = SharedModule::new(nn::Linear::new(4, 1)?)?;
/// let answer = std::thread::spawn(move || {
///     let layer = shared.replica()?;
///     no_grad(|| layer.forward(&torch::ones(&[4])?))?.item::<f32>()
/// });
/// assert!(answer.join().unwrap()?.is_finite());
/// # Ok::<(), pontoon_torch::Error>(())
/// ```
pub struct SharedModule<M>(Arc<Blueprint<M>>);

impl<M: Replicate> SharedModule<M> {
    /// Takes the model as it is now, in its mode. Its gradients and hooks stay behind.
    #[track_caller]
    pub fn new(model: M) -> Result<Self> {
        Ok(Self(Arc::new(placed(model.blueprint())?)))
    }

    /// The model, for this thread.
    #[track_caller]
    pub fn replica(&self) -> Result<M> {
        placed(self.0.build(&mut Ties::default()))
    }
}

impl<M> Clone for SharedModule<M> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<M> fmt::Debug for SharedModule<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SharedModule<{}>", std::any::type_name::<M>())
    }
}

/// What a [`SharedModule`] can hold. `#[derive(Module)]` implements it.
#[diagnostic::on_unimplemented(message = "threads cannot share a `{Self}`")]
pub trait Replicate: Sized + 'static {
    /// What makes one like it.
    fn blueprint(&self) -> Result<Blueprint<Self>>;
}

/// Makes a `T` on any thread. It holds nothing that the original can reach.
pub struct Blueprint<T>(Box<Build<T>>);

type Build<T> = dyn Fn(&mut Ties) -> Result<T> + Send + Sync;

/// The tensors of one replica so far, by the identities of their originals.
#[derive(Debug, Default)]
pub struct Ties(HashMap<usize, Tensor>);

impl<T: 'static> Blueprint<T> {
    /// From a function, which usually builds the blueprints of fields.
    #[track_caller]
    pub fn new(build: impl Fn(&mut Ties) -> Result<T> + Send + Sync + 'static) -> Self {
        Self(Box::new(build))
    }

    /// For a value that is no part of the model.
    pub fn cloning(value: &T) -> Self
    where
        T: Clone + Send + Sync,
    {
        let value = value.clone();
        Self::new(move |_| Ok(value.clone()))
    }

    /// Makes one.
    #[track_caller]
    pub fn build(&self, ties: &mut Ties) -> Result<T> {
        (self.0)(ties)
    }

    /// # Safety
    /// What `copy` gives has nothing in common with its argument that two threads could not use at once.
    pub(super) unsafe fn of_layer(
        layer: &T,
        copy: fn(&T) -> Result<T>,
        as_module: fn(&T) -> &nn::Module,
    ) -> Result<Self> {
        let identities = Vec::from_iter(
            as_module(layer).state_dict()?.iter().map(|(_, tensor)| __layer::identity_of(tensor)),
        );
        // SAFETY: the caller's promise.
        let master = unsafe { Master::new(layer, copy) }?;
        Ok(Self::new(move |ties| {
            let layer = master.copy()?;
            for ((name, tensor), identity) in as_module(&layer).state_dict()?.into_iter().zip(&identities) {
                match ties.0.get(identity) {
                    Some(earlier) if name == "weight" => _ = __layer::tie_weight(as_module(&layer), earlier)?,
                    _ => _ = ties.0.entry(*identity).or_insert(tensor),
                }
            }
            Ok(layer)
        }))
    }
}

impl<T> fmt::Debug for Blueprint<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Blueprint<{}>", std::any::type_name::<T>())
    }
}

/// A copy that is only ever copied again.
struct Master<T> {
    value: Mutex<T>,
    copy: fn(&T) -> Result<T>,
}

// SAFETY: nothing else can reach the value, by the promise of `new`, and it is used only under the lock.
unsafe impl<T> Send for Master<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Master<T> {}

impl<T> Master<T> {
    /// # Safety
    /// As for `Blueprint::of_layer`.
    unsafe fn new(original: &T, copy: fn(&T) -> Result<T>) -> Result<Self> {
        Ok(Self { value: Mutex::new(copy(original)?), copy })
    }

    fn copy(&self) -> Result<T> {
        (self.copy)(&self.value.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Replicate for Tensor {
    fn blueprint(&self) -> Result<Blueprint<Self>> {
        let (identity, requires_grad) = (__layer::identity_of(self), self.requires_grad());
        // SAFETY: a lazy copy is a new tensor outside any graph, whose memory is copied before it is written to.
        let master = unsafe { Master::new(self, |tensor| __layer::lazy_copy(tensor)) }?;
        Ok(Blueprint::new(move |ties| {
            if let Some(earlier) = ties.0.get(&identity) {
                return Ok(earlier.share());
            }
            let copy = master.copy()?;
            let copy = if requires_grad { copy.requires_grad_()? } else { copy };
            Ok(ties.0.entry(identity).or_insert(copy).share())
        }))
    }
}

impl<R: Replicate> Replicate for Option<R> {
    fn blueprint(&self) -> Result<Blueprint<Self>> {
        let inner = self.as_ref().map(R::blueprint).transpose()?;
        Ok(Blueprint::new(move |ties| inner.as_ref().map(|it| it.build(ties)).transpose()))
    }
}

impl<R: Replicate> Replicate for Box<R> {
    fn blueprint(&self) -> Result<Blueprint<Self>> {
        let inner = R::blueprint(self)?;
        Ok(Blueprint::new(move |ties| inner.build(ties).map(Self::new)))
    }
}

fn of_each<R: Replicate>(all: &[R]) -> Result<Blueprint<Vec<R>>> {
    let all = all.iter().map(R::blueprint).collect::<Result<Vec<_>>>()?;
    Ok(Blueprint::new(move |ties| all.iter().map(|it| it.build(ties)).collect()))
}

impl<R: Replicate> Replicate for Vec<R> {
    fn blueprint(&self) -> Result<Blueprint<Self>> {
        of_each(self)
    }
}

impl<R: Replicate, const N: usize> Replicate for [R; N] {
    fn blueprint(&self) -> Result<Blueprint<Self>> {
        let all = of_each(self)?;
        Ok(Blueprint::new(move |ties| {
            Ok(all.build(ties)?.try_into().unwrap_or_else(|_| unreachable!("there are N")))
        }))
    }
}

//! One file for all that a run needs to go on.

use std::cell::Cell;
use std::fmt;
use std::path::Path;

use crate::data::{DataLoader, Dataset};
use crate::files::about;
use crate::model::{Part, state};
use crate::tensor::failure::placed;
use crate::torch::optim::Optimizer;
use crate::torch::serialize::{InputArchive, OutputArchive};
use crate::{__layer, Result, Tensor, Value};

/// What a [`Checkpoint`] can hold.
pub trait State {
    /// What it is now.
    fn state(&self) -> Result<Value>;

    /// Takes what [`state`](Self::state) gave.
    fn restore(&self, state: &Value) -> Result<()>;
}

/// The parts of a run, with the state of the random generators. Python's `torch.load` reads its file as a dict.
pub struct Checkpoint<'a>(Vec<(&'a str, Box<dyn State + 'a>)>);

impl Default for Checkpoint<'_> {
    fn default() -> Self {
        Self(vec![("random", Box::new(Generators))])
    }
}

impl<'a> Checkpoint<'a> {
    /// Of a model and its optimizer, under the keys `model` and `optimizer`.
    pub fn new(model: &'a dyn Part, optimizer: &'a Optimizer) -> Self {
        Self::default().with_model("model", model).with("optimizer", optimizer)
    }

    /// Adds a schedule, a loader, a scaler, an optimizer or a `Cell` with a number. It replaces an earlier one of that key.
    #[must_use]
    pub fn with(self, key: &'a str, part: &'a (impl State + ?Sized)) -> Self {
        self.adding(key, Box::new(part))
    }

    /// Adds a model's `state_dict`.
    #[must_use]
    pub fn with_model(self, key: &'a str, model: &'a dyn Part) -> Self {
        self.adding(key, Box::new(Weights(model)))
    }

    fn adding(mut self, key: &'a str, part: Box<dyn State + 'a>) -> Self {
        self.0.retain(|(earlier, _)| *earlier != key);
        self.0.push((key, part));
        self
    }

    /// Writes every part. An existing file is replaced only once the new one is whole.
    #[track_caller]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        placed(self.0.iter().map(|(key, part)| Ok((*key, part.state()?))).collect::<Result<Value>>())?
            .write(path)
    }

    /// Restores every part. If one fails, all stay as they were.
    ///
    /// An optimizer's state is read by libtorch's loader of TorchScript, so load only files that you trust.
    #[track_caller]
    pub fn load(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, mut before) = (path.as_ref(), Vec::new());
        let saved = Value::read(path)?;
        for (key, part) in &self.0 {
            before.push(part.state()?);
            let Err(error) = saved.get(key).and_then(|state| part.restore(state)) else { continue };
            for ((_, part), state) in self.0.iter().zip(before) {
                part.restore(&state)?;
            }
            return Err(about(path, format!("`{key}`: {}", crate::files::plainly(&error))));
        }
        Ok(())
    }
}

impl fmt::Debug for Checkpoint<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Checkpoint").field(&Vec::from_iter(self.0.iter().map(|(key, _)| key))).finish()
    }
}

struct Generators;

impl State for Generators {
    fn state(&self) -> Result<Value> {
        Ok(__layer::random_states()?.into())
    }

    fn restore(&self, state: &Value) -> Result<()> {
        __layer::set_random_states(&state.items()?.iter().map(Value::tensor).collect::<Result<Vec<_>>>()?)
    }
}

struct Weights<'a>(&'a dyn Part);

impl State for Weights<'_> {
    /// The tensors keep their values when the model's change, and take memory only then.
    fn state(&self) -> Result<Value> {
        let mut copies = std::collections::HashMap::<usize, Tensor>::new();
        let copied = |(name, tensor): (String, Tensor)| {
            let copy = copies.entry(__layer::identity_of(&tensor)).or_insert(__layer::lazy_copy(&tensor)?);
            Ok((name, copy.share()))
        };
        state::all(self.0)?.into_iter().map(copied).collect()
    }

    fn restore(&self, saved: &Value) -> Result<()> {
        state::load(&state::all(self.0)?, &saved.state_dict()?, true).map(drop)
    }
}

impl State for Optimizer {
    fn state(&self) -> Result<Value> {
        let mut archive = OutputArchive::new()?;
        self.save(&mut archive)?;
        Ok(__layer::bytes_of(&mut archive)?.into())
    }

    fn restore(&self, state: &Value) -> Result<()> {
        let mut archive = InputArchive::new()?;
        __layer::read_bytes(&mut archive, state.tensor()?)?;
        self.read_state(&mut archive)
    }
}

impl<O: pontoon::Delete + AsRef<Optimizer> + ?Sized> State for pontoon::Owned<O> {
    fn state(&self) -> Result<Value> {
        State::state(O::as_ref(self))
    }

    fn restore(&self, state: &Value) -> Result<()> {
        O::as_ref(self).restore(state)
    }
}

impl<D: Dataset> State for DataLoader<D> {
    fn state(&self) -> Result<Value> {
        Ok(Value::from_iter([("epoch", self.epoch() as i64), ("batches", self.batches_done() as i64)]))
    }

    fn restore(&self, state: &Value) -> Result<()> {
        self.go_to(state.get("epoch")?.count()?, state.get("batches")?.count()? as usize)
    }
}

impl State for Cell<i64> {
    fn state(&self) -> Result<Value> {
        Ok(self.get().into())
    }

    fn restore(&self, state: &Value) -> Result<()> {
        state.int().map(|number| self.set(number))
    }
}

impl State for Cell<f64> {
    fn state(&self) -> Result<Value> {
        Ok(self.get().into())
    }

    fn restore(&self, state: &Value) -> Result<()> {
        state.float().map(|number| self.set(number))
    }
}

impl<S: State + ?Sized> State for &S {
    fn state(&self) -> Result<Value> {
        S::state(self)
    }

    fn restore(&self, state: &Value) -> Result<()> {
        S::restore(self, state)
    }
}

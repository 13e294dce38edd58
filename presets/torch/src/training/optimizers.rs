//! An optimizer's groups and learning rates, and its state as a file.

use std::path::Path;

use pontoon::Owned;

use crate::modules::{read_archive, write_archive};
use crate::tensor::failure::placed;
use crate::torch::optim::{self, Optimizer, OptimizerParamGroup};
use crate::torch::serialize::InputArchive;
use crate::{__layer, Result, Tensor, failure};

impl Optimizer {
    /// The learning rate of each parameter group.
    #[track_caller]
    pub fn learning_rates(&self) -> Result<Vec<f64>> {
        __layer::learning_rates(self)
    }

    /// Sets the learning rate of one parameter group, for a schedule written in Rust.
    #[track_caller]
    pub fn set_learning_rate(&self, group: usize, rate: f64) -> Result<()> {
        __layer::set_learning_rate(self, group, rate)
    }

    /// Writes the options and the running state in libtorch's format.
    #[track_caller]
    pub fn save_to(&self, path: impl AsRef<Path>) -> Result<()> {
        placed(write_archive(path.as_ref(), |archive| self.save(archive)))
    }

    /// Reads what `save_to` or `torch::save` wrote for an optimizer of this kind.
    #[track_caller]
    pub fn load_from(&self, path: impl AsRef<Path>) -> Result<()> {
        placed(read_archive(path.as_ref(), |archive| self.read_state(archive)))
    }

    /// libtorch takes an entry that it does not find for a bug of its own.
    pub(super) fn read_state(&self, archive: &mut InputArchive) -> Result<()> {
        self.load(archive).map_err(|error| match error.to_string().contains("INTERNAL ASSERT") {
            true => failure("it is not the state of this kind of optimizer"),
            false => error,
        })
    }
}

macro_rules! grouped {
    ($($optimizer:ident $options:ident, |$groups:ident, $first:ident| $made:expr;)*) => {$(
        impl optim::$optimizer {
            /// An optimizer of groups of parameters, each with options of its own.
            #[track_caller]
            pub fn from_groups(groups: impl IntoIterator<Item = (Vec<Tensor>, Owned<optim::$options>)>) -> Result<Owned<Self>> {
                let (mut made, mut defaults, mut seen) = (Vec::new(), None, std::collections::HashMap::new());
                for (at, (parameters, options)) in groups.into_iter().enumerate() {
                    if parameters.iter().any(|it| *seen.entry(__layer::identity_of(it)).or_insert(at) != at) {
                        return Err(failure(format!("a parameter of group {at} is in an earlier one too")));
                    }
                    // libtorch checks only an optimizer's defaults.
                    let ($groups, $first) = (&[] as &[&OptimizerParamGroup], Owned::clone(&options));
                    placed($made)?;
                    defaults.get_or_insert_with(|| Owned::clone(&options));
                    // SAFETY: the options have the type that this optimizer casts them to.
                    made.push(unsafe { OptimizerParamGroup::new_options(&parameters, Owned::upcast(options)) }?);
                }
                let Some($first) = defaults else { return Err(failure("an optimizer needs at least one group")) };
                let $groups = &Vec::from_iter(made.iter().map(|group| &**group))[..];
                placed($made)
            }
        }
    )*};
}

grouped! {
    SGD SGDOptions, |groups, first| Self::new_groups(groups, first);
    Adam AdamOptions, |groups, first| Self::new_groups_with(groups).defaults(first).call();
    AdamW AdamWOptions, |groups, first| Self::new_groups_with(groups).defaults(first).call();
    Adagrad AdagradOptions, |groups, first| Self::new_groups_with(groups).defaults(first).call();
    RMSprop RMSpropOptions, |groups, first| Self::new_groups_with(groups).defaults(first).call();
}

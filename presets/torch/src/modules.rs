//! libtorch's `Module`: its parts by name, and its weights as a file.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use pontoon::{IntoElements, Owned, SharedPtr};

use crate::files::replace_file;
use crate::model::{Unmatched, state};
use crate::tensor::failure::placed;
use crate::torch::OrderedDict_string_Tensor;
use crate::torch::nn::Module;
use crate::torch::serialize::{InputArchive, OutputArchive};
use crate::{__layer, Result, Tensor};

impl Module {
    /// An empty module, in which a Rust struct registers its layers and parameters.
    #[track_caller]
    pub fn container(name: &str) -> Result<SharedPtr<Self>> {
        Ok(Self::into_shared(Self::new_name(name)?))
    }

    /// Makes `child` a part of this module, with its parameters, its mode and its device.
    #[track_caller]
    pub fn register_module(&self, name: &str, child: &Self) -> Result<()> {
        __layer::register_module(self, name, child)
    }

    /// Every parameter and buffer, by the name that Python's `state_dict` gives it.
    #[track_caller]
    pub fn state_dict(&self) -> Result<Vec<(String, Tensor)>> {
        Ok(__layer::state_of(self)?.into_iter().map(|(name, tensor)| (name.to_string(), tensor)).collect())
    }

    /// Copies tensors into the parameters and buffers of the same names.
    ///
    /// The error lists every name that is missing or unexpected, and every other shape. Nothing is changed then.
    #[track_caller]
    pub fn load_state_dict(&self, state: &[(String, Tensor)]) -> Result<()> {
        state::load(&self.state_dict()?, state, true).map(drop)
    }

    /// The same, but it gives the missing and unexpected names. Another shape is still an error.
    #[track_caller]
    pub fn load_state_dict_lenient(&self, state: &[(String, Tensor)]) -> Result<Unmatched> {
        state::load(&self.state_dict()?, state, false)
    }

    /// Writes the weights in libtorch's format, as `torch::save` does.
    #[track_caller]
    pub fn save_to(&self, path: impl AsRef<Path>) -> Result<()> {
        placed(write_archive(path.as_ref(), |archive| self.save(archive)))
    }

    /// Reads the weights that `save_to` or `torch::save` wrote.
    ///
    /// If one is missing, or a shape differs, nothing is changed.
    #[track_caller]
    pub fn load_from(&self, path: impl AsRef<Path>) -> Result<()> {
        placed(read_archive(path.as_ref(), |archive| self.load(archive)))
    }
}

/// Lets `for (name, tensor) in module.named_parameters()?` be written.
impl IntoElements for OrderedDict_string_Tensor {
    type Element = (String, Tensor);

    fn into_elements(this: Owned<Self>) -> Vec<(String, Tensor)> {
        this.iter().map(|item| (item.key().to_string(), item.value().share())).collect()
    }
}

pub(crate) fn write_archive(path: &Path, fill: impl FnOnce(&mut OutputArchive) -> Result<()>) -> Result<()> {
    let mut archive = OutputArchive::new()?;
    fill(&mut archive)?;
    replace_file(path, |draft| archive.save_to(draft.as_os_str().as_bytes()))
}

pub(crate) fn read_archive(path: &Path, take: impl FnOnce(&mut InputArchive) -> Result<()>) -> Result<()> {
    let mut archive = InputArchive::new()?;
    archive.load_from(path.as_os_str().as_bytes())?;
    take(&mut archive)
}

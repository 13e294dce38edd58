//! Modules written in Rust, and a module's weights as a file.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use pontoon::SharedPtr;

use crate::tensor::{failure, replace_file};
use crate::torch::nn::{Module, SequentialImpl};
use crate::torch::serialize::{InputArchive, OutputArchive};
use crate::{__layer, Result, Tensor};

impl Module {
    /// An empty module, in which a Rust struct registers its layers and parameters.
    pub fn container(name: &str) -> Result<SharedPtr<Self>> {
        Ok(Self::into_shared(Self::new_name(name)?))
    }

    /// Makes `child` a part of this module, with its parameters, its mode and its device.
    pub fn register_module(&self, name: &str, child: &Self) -> Result<()> {
        __layer::register_module(self, name, child)
    }

    /// Every parameter and buffer, by the name that Python's `state_dict` gives it.
    pub fn state_dict(&self) -> Result<Vec<(String, Tensor)>> {
        Ok(__layer::state_of(self)?.into_iter().map(|(name, tensor)| (name.to_string(), tensor)).collect())
    }

    /// Copies tensors into the parameters and buffers of the same names.
    ///
    /// If a name is missing or unknown, or a shape differs, nothing is changed.
    pub fn load_state_dict(&self, state: &[(String, Tensor)]) -> Result<()> {
        let own = self.state_dict()?;
        if let Some((unknown, _)) = state.iter().find(|(name, _)| own.iter().all(|(known, _)| known != name))
        {
            return Err(failure(format!("the module has no `{unknown}`")));
        }
        let mut copies = Vec::new();
        for (name, target) in &own {
            let found = state.iter().find(|(given, _)| given == name);
            let (_, source) = found.ok_or_else(|| failure(format!("`{name}` is missing")))?;
            if source.sizes() != target.sizes() {
                let (given, wanted) = (source.sizes(), target.sizes());
                return Err(failure(format!(
                    "`{name}` has the sizes {given:?}, but the module needs {wanted:?}"
                )));
            }
            copies.push((target, source));
        }
        crate::no_grad(|| copies.iter().try_for_each(|(target, source)| target.copy_(source).map(drop)))
    }

    /// Writes the weights in libtorch's format, as `torch::save` does.
    pub fn save_to(&self, path: impl AsRef<Path>) -> Result<()> {
        write_archive(path.as_ref(), |archive| self.save(archive))
    }

    /// Reads the weights that `save_to` or `torch::save` wrote.
    ///
    /// If one is missing, or a shape differs, nothing is changed.
    pub fn load_from(&self, path: impl AsRef<Path>) -> Result<()> {
        read_archive(path.as_ref(), |archive| self.load(archive))
    }
}

impl SequentialImpl {
    /// Appends one of the common layers, or an `nn::Functional` with a closure.
    pub fn push(&self, layer: &Module) -> Result<()> {
        __layer::push_layer(self, layer)
    }

    /// Passes the input through each layer in turn.
    pub fn forward(&self, input: &Tensor) -> Result<Tensor> {
        __layer::forward_layers(self, input)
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

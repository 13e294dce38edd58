//! Models that AOTInductor has compiled.

mod inputs;

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use inputs::Inputs;
use pontoon::Owned;

use crate::files::about;
use crate::tensor::failure;
use crate::tensor::failure::placed;
use crate::torch::inductor::AOTIModelPackageLoader;
use crate::{Result, SendTensor, Tensor};

/// A `.pt2` package from Python's `aoti_compile_and_package`. Any number of threads can run it.
///
/// A package is a compiled program: load only one that you would run.
#[derive(Debug)]
pub struct PackagedModel {
    loader: Owned<AOTIModelPackageLoader>,
    inputs: Inputs,
}

// SAFETY: the loader gives each call a runner of its own or makes it wait for one, and `run` hands out
// no tensor that the model still holds.
unsafe impl Send for PackagedModel {}
// SAFETY: as above.
unsafe impl Sync for PackagedModel {}

impl PackagedModel {
    /// Loads a package. Calls from several threads take turns.
    #[track_caller]
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_runners(path, 1)
    }

    /// Loads a package so that `runners` calls can run at once. They share its weights.
    #[track_caller]
    pub fn load_runners(path: impl AsRef<Path>, runners: usize) -> Result<Self> {
        let path = path.as_ref();
        if runners == 0 {
            return Err(failure("a model needs at least one runner"));
        }
        let inputs = placed(Inputs::read(path).map_err(|problem| about(path, problem)))?;
        let loader = AOTIModelPackageLoader::new_with(path.as_os_str().as_bytes()).num_runners(runners);
        // SAFETY: the package is trusted as a program is, and has a runner.
        Ok(Self { loader: unsafe { loader.call() }?, inputs })
    }

    /// Runs the model. Inputs of other dtypes, sizes or strides than it was exported for are an error.
    #[track_caller]
    pub fn run(&self, inputs: &[Tensor]) -> Result<Vec<Tensor>> {
        let checked = placed(self.inputs.check(inputs))?;
        // SAFETY: each input has the dtype, the device and the memory that the compiled code reads.
        let outputs = unsafe { self.loader.run(&checked) }?;
        // An output can be one of the model's weights.
        outputs.into_iter().map(|output| SendTensor::new(output).map(SendTensor::into_inner)).collect()
    }
}

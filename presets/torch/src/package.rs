//! Models that AOTInductor has compiled.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use pontoon::Owned;

use crate::tensor::failure;
use crate::torch::inductor::AOTIModelPackageLoader;
use crate::{Result, SendTensor, Tensor};

/// Without it, a compiled model reads past the end of an input that is too small.
const CHECK_INPUTS: &str = "AOTI_RUNTIME_CHECK_INPUTS";

extern "C" fn ask_for_checks() {
    // SAFETY: this runs before `main`, when no thread of the program reads the environment.
    unsafe { std::env::set_var(CHECK_INPUTS, "1") };
}

#[used]
#[unsafe(link_section = ".init_array")]
static AT_START: extern "C" fn() = ask_for_checks;

/// A `.pt2` package from Python's `aoti_compile_and_package`. Any number of threads can run it.
///
/// A package is a compiled program: load only one that you would run.
#[derive(Debug)]
pub struct PackagedModel(Owned<AOTIModelPackageLoader>);

// SAFETY: the loader gives each call a runner of its own or makes it wait for one, and `run` hands out
// no tensor that the model still holds.
unsafe impl Send for PackagedModel {}
// SAFETY: as above.
unsafe impl Sync for PackagedModel {}

impl PackagedModel {
    /// Loads a package. Calls from several threads take turns.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_runners(path, 1)
    }

    /// Loads a package so that `runners` calls can run at once. They share its weights.
    pub fn load_runners(path: impl AsRef<Path>, runners: usize) -> Result<Self> {
        let path = path.as_ref();
        if runners == 0 || std::env::var(CHECK_INPUTS).as_deref() != Ok("1") {
            return Err(failure(format!("a model needs at least one runner, and {CHECK_INPUTS}=1")));
        }
        std::fs::File::open(path).map_err(|error| failure(format!("{}: {error}", path.display())))?;
        let loader = AOTIModelPackageLoader::new_with(path.as_os_str().as_bytes()).num_runners(runners);
        // SAFETY: the package is trusted as a program is, and has a runner.
        unsafe { loader.call() }.map(Self)
    }

    /// Runs the model. Inputs of other dtypes, sizes or strides than it was exported for are an error.
    pub fn run(&self, inputs: &[Tensor]) -> Result<Vec<Tensor>> {
        // SAFETY: the model checks its inputs, as `load` has made sure.
        let outputs = unsafe { self.0.run(inputs) }?;
        // An output can be one of the model's weights.
        outputs.into_iter().map(|output| SendTensor::new(output).map(SendTensor::into_inner)).collect()
    }
}

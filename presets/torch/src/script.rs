//! TorchScript: its values, and one model for many threads.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use pontoon::Owned;

use crate::c10::{Device, IValue};
use crate::torch::jit::Module;
use crate::{__layer, Result, SendTensor, Tensor};

impl From<&Tensor> for IValue {
    fn from(tensor: &Tensor) -> Self {
        __layer::value_of_tensor(tensor)
    }
}

impl From<Tensor> for IValue {
    fn from(tensor: Tensor) -> Self {
        Self::from(&tensor)
    }
}

impl IValue {
    /// A `List[Tensor]`.
    #[track_caller]
    pub fn from_tensors(tensors: &[Tensor]) -> Result<Self> {
        __layer::value_of_tensors(tensors)
    }

    /// A `List[int]`.
    #[track_caller]
    pub fn from_integers(integers: &[i64]) -> Result<Self> {
        __layer::value_of_integers(integers)
    }

    /// A tuple.
    #[track_caller]
    pub fn from_tuple(elements: &[Self]) -> Result<Self> {
        __layer::tuple_of(elements)
    }

    /// The elements of a tuple or a list.
    #[track_caller]
    pub fn elements(&self) -> Result<Vec<Self>> {
        __layer::elements_of(self)
    }

    /// The keys and values of a dict.
    #[track_caller]
    pub fn entries(&self) -> Result<Vec<(Self, Self)>> {
        __layer::entries_of(self)
    }
}

impl Module {
    /// Calls a method other than `forward`.
    #[track_caller]
    pub fn run_method(&self, name: &str, inputs: &[IValue]) -> Result<IValue> {
        __layer::run_method(self, name, inputs)
    }

    /// Every parameter with its name, for an optimizer or a file.
    #[track_caller]
    pub fn parameter_list(&self) -> Result<Vec<(String, Tensor)>> {
        let parameters = __layer::script_parameters(self)?;
        Ok(parameters.into_iter().map(|(name, tensor)| (name.to_string(), tensor)).collect())
    }
}

/// A frozen TorchScript model that any number of threads can run at once.
#[derive(Debug)]
pub struct SharedModel(Owned<Module>);

// SAFETY: `load` refuses a model that has state, the interpreter is made for concurrent calls, and
// `forward` hands out no tensor that the model still holds.
unsafe impl Send for SharedModel {}
// SAFETY: as above.
unsafe impl Sync for SharedModel {}

impl SharedModel {
    /// Loads a model for inference. Fails if it changes its own attributes as it runs.
    #[track_caller]
    pub fn load(path: impl AsRef<Path>, device: impl Into<Device>) -> Result<Self> {
        __layer::load_frozen(path.as_ref().as_os_str().as_bytes(), Some(device.into())).map(Self)
    }

    /// Runs the model. Its result must be a tensor, or tuples and lists of them, which are flattened.
    #[track_caller]
    pub fn forward(&self, inputs: &[Tensor]) -> Result<Vec<Tensor>> {
        let inputs: Vec<IValue> = inputs.iter().map(IValue::from).collect();
        let mut outputs = Vec::new();
        flatten(crate::no_grad(|| self.0.forward(&inputs))?, &mut outputs)?;
        // An output can be one of the model's weights.
        outputs.into_iter().map(|output| SendTensor::new(output).map(SendTensor::into_inner)).collect()
    }
}

fn flatten(value: IValue, tensors: &mut Vec<Tensor>) -> Result<()> {
    if value.isTensor()? {
        tensors.push(value.toTensor()?.share());
        return Ok(());
    }
    value.elements()?.into_iter().try_for_each(|element| flatten(element, tensors))
}

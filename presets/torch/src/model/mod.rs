//! Models written in Rust: [`#[derive(Module)]`](Module), and what it is made of.

mod layers;
mod parts;
mod shared;
pub(crate) mod state;

pub use layers::Layer;
pub use parts::{Buffers, Leaf, Leaves, Part, joined, outline};
pub use shared::{Blueprint, Replicate, SharedModule, Ties};
pub use state::Unmatched;

use crate::c10::TensorOptions;
use crate::tensor::failure::placed;
use crate::torch::nn;
use crate::{Result, Tensor};

/// A model: a struct of layers, tensors and other models, also in `Vec`s, arrays, `Box`es and `Option`s.
///
/// ```
/// use pontoon_torch::{Module, Tensor, torch, torch::nn};
///
/// #[derive(Module)]
/// struct Net {
///     layers: Vec<nn::Linear>,
///     gain: Tensor,
///     #[module(buffer)]
///     mean: Tensor,
///     #[module(skip)]
///     width: i64,
/// }
///
/// let (gain, mean) = (torch::ones(&[4])?.requires_grad_()?, torch::zeros(&[4])?);
/// let net = Net { layers: vec![nn::Linear::new(4, 4)?], gain, mean, width: 4 };
/// let names = Vec::from_iter(net.state_dict()?.into_iter().map(|(name, _)| name));
/// assert_eq!(names, ["layers.0.weight", "layers.0.bias", "gain", "mean"]);
/// # Ok::<(), pontoon_torch::Error>(())
/// ```
///
/// | On a field | Means |
/// |---|---|
/// | `#[module(buffer)]` | Its tensors are saved and moved, and are no parameters. |
/// | `#[module(skip)]` | It is no part of the model. |
/// | `#[module(name = "lm_head")]` | It has this name in a `state_dict`. |
///
/// A tensor is tied by being in two places: through `share()`, or a layer's `tie_weight`. The derive also gives `Display`, and
/// [`Replicate`] if each skipped field is `Clone`, `Send` and `Sync`.
pub trait Module: Part {
    /// Each parameter once.
    #[track_caller]
    fn parameters(&self) -> Result<Vec<Tensor>> {
        Ok(self.named_parameters()?.into_iter().map(|(_, tensor)| tensor).collect())
    }

    /// Each parameter once, under its first name.
    #[track_caller]
    fn named_parameters(&self) -> Result<Vec<(String, Tensor)>> {
        placed(state::parameters(self))
    }

    /// Every parameter and buffer, by the names that Python gives them.
    #[track_caller]
    fn state_dict(&self) -> Result<Vec<(String, Tensor)>> {
        placed(state::all(self))
    }

    /// Copies tensors into the parameters and buffers of the same names. One name is enough for a tied one.
    ///
    /// The error lists every name that is missing or unexpected, and every other shape. Nothing is changed then.
    #[track_caller]
    fn load_state_dict(&self, state: &[(String, Tensor)]) -> Result<()> {
        state::load(&self.state_dict()?, state, true).map(drop)
    }

    /// The same, but it gives the missing and unexpected names. Another shape is still an error.
    #[track_caller]
    fn load_state_dict_lenient(&self, state: &[(String, Tensor)]) -> Result<Unmatched> {
        state::load(&self.state_dict()?, state, false)
    }

    /// Puts every layer in the mode for training.
    #[track_caller]
    fn train(&self) -> Result<()> {
        placed(parts::layers(self).try_for_each(|layer| layer.train()))
    }

    /// Puts every layer in the mode for inference.
    fn eval(&self) -> Result<()> {
        parts::layers(self).for_each(|layer| layer.eval());
        Ok(())
    }

    /// Moves it to a device, casts its floating-point tensors to a dtype, or both. Every handle sees that.
    #[track_caller]
    fn to(&self, options: impl Into<TensorOptions>) -> Result<()>
    where
        Self: Sized,
    {
        let (options, whole) = (options.into(), nn::Module::container("")?);
        for (at, (_, leaf)) in parts::leaves(self).into_iter().enumerate() {
            let name = at.to_string();
            match leaf {
                Leaf::Layer(layer) => whole.register_module(&name, layer)?,
                Leaf::Parameter(tensor) => {
                    _ = whole
                        .register_parameter_with(&name, tensor)
                        .requires_grad(tensor.requires_grad())
                        .call()?
                }
                Leaf::Buffer(tensor) => _ = whole.register_buffer(&name, tensor)?,
            }
        }
        if options.has_dtype() {
            whole.to(options.dtype().toScalarType()?)?;
        }
        placed(options.device_opt().map_or(Ok(()), |device| whole.to_device(device)))
    }
}

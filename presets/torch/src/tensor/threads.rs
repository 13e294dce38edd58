//! Handing a tensor to another thread.

use super::failure;
use crate::{__layer, Result, Tensor};

/// A tensor that nothing else can reach, and so may go to another thread.
///
/// A [`Tensor`] may not: its other handles, its views and its autograd graph would stay behind.
///
/// ```
/// # use pontoon_torch::{SendTensor, torch};
/// let parcel = SendTensor::new(torch::ones(&[3])?)?;
/// let sum = std::thread::spawn(move || parcel.into_inner().sum()?.item::<f32>());
/// assert_eq!(sum.join().unwrap()?, 3.0);
/// # Ok::<(), pontoon_torch::Error>(())
/// ```
pub struct SendTensor(pub(super) Tensor);

// SAFETY: `new` has checked that this is the only way to the tensor and its memory, and it stays so
// because the tensor is never lent.
unsafe impl Send for SendTensor {}
// SAFETY: a reference gives no access to the tensor.
unsafe impl Sync for SendTensor {}

impl SendTensor {
    /// Takes the tensor itself if nothing else can reach it, and otherwise a copy outside any graph.
    ///
    /// Sparse, nested and quantized tensors are refused.
    #[track_caller]
    pub fn new(tensor: Tensor) -> Result<Self> {
        if __layer::other_user(&tensor)?.is_empty() {
            return Ok(Self(tensor));
        }
        let copy = super::no_grad(|| tensor.clone())?;
        match __layer::other_user(&copy)? {
            user if user.is_empty() => Ok(Self(copy)),
            user => Err(failure(format!("the tensor cannot go to another thread: {user}"))),
        }
    }

    /// The tensor, for the thread that has it now.
    pub fn into_inner(self) -> Tensor {
        self.0
    }
}

impl std::fmt::Debug for SendTensor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SendTensor").finish_non_exhaustive()
    }
}

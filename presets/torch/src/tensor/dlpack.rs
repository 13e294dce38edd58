//! Sharing a tensor's memory with other libraries.

use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use super::failure;
use crate::{__layer, DLManagedTensor, Result, Tensor, at};

/// An owned DLPack tensor. Dropping it calls its deleter.
#[derive(Debug)]
pub struct Dlpack(NonNull<DLManagedTensor>);

impl Dlpack {
    /// Takes over another library's tensor, or gives `None` for null.
    ///
    /// # Safety
    /// The tensor is valid until its deleter is called, which nothing else does and any thread may. While it
    /// lives, nothing else uses its memory at the same time as libtorch.
    pub unsafe fn from_raw(tensor: *mut DLManagedTensor) -> Option<Self> {
        NonNull::new(tensor).map(Self)
    }

    /// Gives the tensor to another library, which has to call its deleter.
    pub fn into_raw(self) -> *mut DLManagedTensor {
        ManuallyDrop::new(self).0.as_ptr()
    }
}

impl Drop for Dlpack {
    fn drop(&mut self) {
        // SAFETY: `self` owns a valid tensor.
        unsafe { self.0.as_ref().deleter.inspect(|delete| delete(self.0.as_ptr())) };
    }
}

impl Tensor {
    /// The tensor's memory for another library, with no copy.
    ///
    /// The memory moves if a handle of this tensor grows it, so the result holds a tensor of its own: this
    /// one if nothing else uses its memory, and otherwise a copy.
    #[track_caller]
    pub fn into_dlpack(self) -> Result<Dlpack> {
        let alone = super::SendTensor::new(self)?;
        // SAFETY: libtorch makes a valid DLPack tensor, which keeps the memory alive and is ours to delete.
        unsafe { Dlpack::from_raw(at::toDLPack(&alone.0)?) }.ok_or_else(|| failure("DLPack gave no tensor"))
    }

    /// A tensor over another library's memory, with no copy.
    #[track_caller]
    pub fn from_dlpack(source: Dlpack) -> Result<Self> {
        // SAFETY: the source is valid, and the call takes it over whatever happens.
        unsafe { __layer::adopt_dlpack(source.into_raw()) }
    }
}

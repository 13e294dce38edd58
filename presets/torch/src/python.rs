//! A [`Tensor`] as an argument or a result of a `pyo3` function. It is the same tensor on both sides, with its graph.
//!
//! The Python has to import the libtorch that this crate was built with. While Rust uses a tensor, no other Python thread may
//! change it, as for any operator of torch's.

use std::ffi::c_void;

use pyo3::exceptions::{PyRuntimeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::{Borrowed, ffi};

use crate::{__layer, Error, Tensor};

/// The `RuntimeError` that Python's torch would raise.
pub fn error(error: Error) -> PyErr {
    PyRuntimeError::new_err(
        error.exception().map_or_else(|| error.to_string(), |thrown| thrown.message().to_owned()),
    )
}

impl FromPyObject<'_, '_> for Tensor {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let torch = object.py().import("torch")?;
        if !object.is_instance(&torch.getattr("Tensor")?)? {
            return Err(PyTypeError::new_err(format!(
                "expected a Tensor, not {}",
                object.get_type().name()?
            )));
        }
        let capsule = torch.getattr("_C")?.call_method1("_tensor_impl_raw_handle", (&*object,))?;
        // SAFETY: the call checks that it is a capsule with no name, and otherwise gives null.
        let address = unsafe { ffi::PyCapsule_GetPointer(capsule.as_ptr(), std::ptr::null()) };
        if address.is_null() {
            return Err(PyErr::fetch(object.py()));
        }
        // SAFETY: it is the address of the object's tensor, which the object keeps alive.
        unsafe { __layer::with_identity(address as usize) }.map_err(error)
    }
}

impl<'py> IntoPyObject<'py> for &Tensor {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    /// An undefined tensor is `None`.
    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        if !self.defined() {
            return Ok(py.None().into_bound(py));
        }
        let address = __layer::identity_of(self) as *mut c_void;
        // SAFETY: the call gives a new reference or null. The capsule is used only while `self` keeps the tensor alive.
        let capsule =
            unsafe { Bound::from_owned_ptr_or_err(py, ffi::PyCapsule_New(address, std::ptr::null(), None)) }?;
        py.import("torch")?.getattr("_C")?.call_method1("_wrap_tensor_impl", (capsule,))
    }
}

impl<'py> IntoPyObject<'py> for Tensor {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        (&self).into_pyobject(py)
    }
}

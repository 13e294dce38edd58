//! The Python module `rusty`. Import it after `torch`.

use pontoon_torch::{Operator, Result, Tensor};
use pyo3::prelude::*;

fn swish(x: &Tensor, beta: f64) -> Result<Tensor> {
    Ok(x * (x * beta).sigmoid()?)
}

/// Doubles a tensor where it lies, and gives it back.
#[pyfunction]
fn double_(x: Tensor) -> PyResult<Tensor> {
    x.mul_(2).map_err(pontoon_torch::python::error)
}

#[pyfunction]
fn silu(x: Tensor) -> PyResult<Tensor> {
    swish(&x, 1.0).map_err(pontoon_torch::python::error)
}

#[pymodule]
fn rusty(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let schema = "rusty::swish(Tensor x, float beta=1.0) -> Tensor";
    Operator::define(schema, |given| Ok(vec![swish(given[0].tensor()?, given[1].float()?)?]))
        .map_err(pontoon_torch::python::error)?;
    module.add_function(wrap_pyfunction!(double_, module)?)?;
    module.add_function(wrap_pyfunction!(silu, module)?)
}

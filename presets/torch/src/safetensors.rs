//! Named tensors in the safetensors format, which Python's `safetensors.torch` reads and writes.

use std::fmt::Display;
use std::path::Path;

use ::safetensors::tensor::TensorView;
use ::safetensors::{Dtype, SafeTensors};

use crate::c10::ScalarType;
use crate::tensor::{failure, replace_file};
use crate::{Error, Result, Tensor};

const DTYPES: [(ScalarType, Dtype); 17] = [
    (ScalarType::Bool, Dtype::BOOL),
    (ScalarType::Byte, Dtype::U8),
    (ScalarType::UInt16, Dtype::U16),
    (ScalarType::UInt32, Dtype::U32),
    (ScalarType::UInt64, Dtype::U64),
    (ScalarType::Char, Dtype::I8),
    (ScalarType::Short, Dtype::I16),
    (ScalarType::Int, Dtype::I32),
    (ScalarType::Long, Dtype::I64),
    (ScalarType::Float8_e4m3fn, Dtype::F8_E4M3),
    (ScalarType::Float8_e5m2, Dtype::F8_E5M2),
    (ScalarType::Float8_e8m0fnu, Dtype::F8_E8M0),
    (ScalarType::Half, Dtype::F16),
    (ScalarType::BFloat16, Dtype::BF16),
    (ScalarType::Float, Dtype::F32),
    (ScalarType::Double, Dtype::F64),
    (ScalarType::ComplexFloat, Dtype::C64),
];

fn about(path: &Path, problem: impl Display) -> Error {
    failure(format!("{}: {problem}", path.display()))
}

/// Writes the tensors, from any device. An existing file is replaced only once the new one is whole.
pub fn save(path: impl AsRef<Path>, tensors: &[(impl AsRef<str>, Tensor)]) -> Result<()> {
    let path = path.as_ref();
    let contents = tensors.iter().map(|(_, tensor)| tensor.to_bytes()).collect::<Result<Vec<_>>>()?;
    let mut views = std::collections::BTreeMap::new();
    for ((name, tensor), bytes) in tensors.iter().zip(&contents) {
        let (name, own) = (name.as_ref(), tensor.scalar_type());
        let known = DTYPES.iter().find(|(dtype, _)| *dtype == own);
        let (_, dtype) =
            known.ok_or_else(|| about(path, format!("`{name}` is {own}, which the format lacks")))?;
        let shape = tensor.sizes().iter().map(|&size| size as usize).collect();
        if views
            .insert(name, TensorView::new(*dtype, shape, bytes).map_err(|error| about(path, error))?)
            .is_some()
        {
            return Err(about(path, format!("two tensors are named `{name}`")));
        }
    }
    replace_file(path, |draft| {
        ::safetensors::serialize_to_file(views, None, draft).map_err(|error| about(path, error))
    })
}

/// Reads every tensor into the CPU's memory, in the order of their names.
pub fn load(path: impl AsRef<Path>) -> Result<Vec<(String, Tensor)>> {
    let path = path.as_ref();
    let bytes = std::fs::read(path).map_err(|error| about(path, error))?;
    let mut views = SafeTensors::deserialize(&bytes).map_err(|error| about(path, error))?.tensors();
    views.sort_by(|(first, _), (second, _)| first.cmp(second));
    let read = |(name, view): (String, TensorView)| {
        let known = DTYPES.iter().find(|(_, dtype)| *dtype == view.dtype());
        let (dtype, _) = known
            .ok_or_else(|| about(path, format!("`{name}` is {}, which is not supported", view.dtype())))?;
        let sizes: Vec<i64> = view.shape().iter().map(|&size| size as i64).collect();
        Ok((name, Tensor::from_bytes(view.data(), &sizes, *dtype)?))
    };
    views.into_iter().map(read).collect()
}

//! How `pontoon audit` makes tensors, and uses them afterwards.

use pontoon_torch::c10::{Scalar, ScalarType};
use pontoon_torch::{Result, Tensor, at, torch};

fn small(sizes: &[u8]) -> Vec<i64> {
    sizes.iter().take(5).map(|&size| size.min(7).into()).collect()
}

pub fn floats(sizes: &[u8]) -> Result<Tensor> {
    torch::rand(&small(sizes))
}

pub fn variables(sizes: &[u8]) -> Result<Tensor> {
    floats(sizes)?.requires_grad_()
}

pub fn square(side: u8) -> Result<Tensor> {
    variables(&[side, side])
}

/// A batch of one or two images or volumes.
pub fn batch(channels: u8, side: u8, is_volume: bool) -> Result<Tensor> {
    variables(&[2, channels, side, side, side][..4 + usize::from(is_volume)])
}

pub fn indices(sizes: &[u8], value: i64) -> Result<Tensor> {
    torch::full(&small(sizes), value)
}

pub fn typed(sizes: &[u8], dtype: ScalarType, value: f64) -> Result<Tensor> {
    torch::full(&small(sizes), value)?.to_dtype(dtype)
}

/// Its elements are one place in memory.
pub fn expanded(sizes: &[u8]) -> Result<Tensor> {
    floats(&[])?.expand(&small(sizes))
}

/// A tensor that is no plain array of numbers.
pub fn unusual(sizes: &[u8], kind: u8, is_quantized: bool) -> Result<Tensor> {
    let plain = floats(sizes)?;
    match kind % 5 {
        0 => Ok(Tensor::new()),
        1 if is_quantized => at::quantize_per_tensor(&plain, 0.1, 0, ScalarType::QUInt8),
        1 => plain.to(torch::kMeta),
        2 => plain.to_sparse(),
        3 => plain.transpose(0, -1)?.requires_grad_(),
        _ => plain.to_sparse_csr(),
    }
}

pub fn integer(value: i64) -> Scalar {
    value.into()
}

pub fn fraction(value: f64) -> Scalar {
    value.into()
}

pub fn backward(tensor: &Tensor) -> Result<()> {
    tensor.sum()?.backward()
}

pub fn read(tensor: &Tensor) -> Result<()> {
    tensor.clone().map(drop)
}

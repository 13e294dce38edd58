//! Alone in its process, because it watches the process's memory.

use pontoon::{Pointer, memory};
use pontoon_torch::{Result, SendTensor, Tensor, at, torch};

/// How many operations `round` does, and one of them fails.
const OPERATIONS: usize = 20;

fn round(x: &Tensor, weight: &Tensor) -> Result<()> {
    let joined = at::cat(&[x.share(), x.mul_Scalar(2)?])?;
    let (values, _indices) = joined.t()?.max_dim(0)?;
    assert_eq!(values.split(1)?.len(), 4);
    assert_eq!(x.at((.., 1))?.to_vec::<f32>()?.len(), x.sizes()[0] as usize);
    assert!(x.matmul(x).is_err());
    (x * weight).sum()?.backward()?;
    let adopted = Tensor::from_pointer(Pointer::<f32>::new(6)?, &[2, 3])?;
    let carried = Tensor::from_dlpack(SendTensor::new(adopted)?.into_inner().into_dlpack()?)?;
    carried.add_(x).map(drop)
}

#[test]
fn a_million_operations_leave_memory_flat() -> Result<()> {
    // On a busy machine, threads would spend minutes waiting for each other over these tiny tensors.
    at::set_num_threads(1)?;
    let (x, weight) = (torch::ones(&[2, 3])?, torch::ones(&[3])?.requires_grad_()?);
    (0..2000).try_for_each(|_| round(&x, &weight))?;
    let before = memory::physical_bytes()?;
    (0..1_000_000 / OPERATIONS).try_for_each(|_| round(&x, &weight))?;
    let grown = memory::physical_bytes()?.saturating_sub(before);
    // One leaked allocation of the smallest size in each round would be 1.6 MB.
    assert!(grown < 1 << 20, "the process grew by {grown} bytes");
    assert_eq!(memory::total_count(), 0);
    println!("the process grew by {grown} bytes");
    Ok(())
}

//! What must hold on every libtorch. None of it needs Python.

mod autograd;
mod data;
mod distributed;
mod failures;
mod kernels;
mod mended;
mod models;
mod modules;
#[path = "../support/ranks.rs"]
mod ranks;
mod runs;
mod spelling;
mod tensors;
mod threads;

use pontoon_torch::{Result, Tensor};

fn floats(tensor: &Tensor) -> Vec<f32> {
    tensor.to_vec().unwrap()
}

/// 0, 1, 2 and so on, in this shape.
fn counting(sizes: &[i64]) -> Result<Tensor> {
    let numbers: Vec<f32> = (0..sizes.iter().product::<i64>()).map(|number| number as f32).collect();
    Tensor::from_slice_sizes(&numbers, sizes)
}

fn message<T: std::fmt::Debug>(result: Result<T>) -> String {
    result.unwrap_err().exception().unwrap().message().to_owned()
}

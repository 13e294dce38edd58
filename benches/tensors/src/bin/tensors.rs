//! The tensor rows through `pontoon-torch`. `cpp/tensors.cpp` has the same loops in C++.

use std::hint::black_box;

use pontoon_bench_harness::compare_with_library;
use pontoon_torch::torch::{self, nn, optim};
use pontoon_torch::{Result, at};

fn tensor_add(count: i64) -> Result<i64> {
    let (left, right) = (torch::ones(&[1])?, torch::ones(&[1])?);
    for _ in 0..count {
        black_box(&(&left + &right));
    }
    (&left + &right).item()
}

fn tensor_view(count: i64) -> Result<i64> {
    let tensor = torch::ones(&[2, 3])?;
    for _ in 0..count {
        black_box(&tensor.view(&[3, 2])?);
    }
    Ok(count)
}

fn tensor_share(count: i64) -> Result<i64> {
    let tensor = torch::ones(&[2, 3])?;
    for _ in 0..count {
        black_box(&tensor.share());
    }
    Ok(count)
}

fn tensor_sizes(count: i64) -> Result<i64> {
    let tensor = torch::ones(&[2, 3])?;
    Ok((0..count).map(|_| black_box(&tensor).sizes()).map(|sizes| sizes[0] + sizes[1]).sum())
}

fn train_step() -> Result<impl FnMut(i64) -> Result<i64>> {
    let (hidden, output) = (nn::Linear::new(32, 64)?, nn::Linear::new(64, 10)?);
    let parameters: Vec<_> = hidden.parameters()?.into_iter().chain(output.parameters()?).collect();
    let optimizer = optim::Adam::new(&parameters)?;
    Ok(move |count| {
        for _ in 0..count {
            optimizer.zero_grad()?;
            let (inputs, targets) = (torch::randn(&[16, 32])?, torch::randn(&[16, 10])?);
            at::mse_loss(&output.forward(&hidden.forward(&inputs)?.relu()?)?, &targets)?.backward()?;
            optimizer.step()?;
        }
        Ok(count)
    })
}

fn row(name: &str, mut ours: impl FnMut(i64) -> Result<i64>) {
    // SAFETY: `cpp/tensors.cpp` defines a function for each row.
    unsafe { compare_with_library(name, |count| ours(count).unwrap()) }
}

fn main() -> Result<()> {
    at::set_num_threads(1)?;
    row("tensor_add", tensor_add);
    row("tensor_view", tensor_view);
    row("tensor_share", tensor_share);
    row("tensor_sizes", tensor_sizes);
    row("train_step", train_step()?);
    Ok(())
}

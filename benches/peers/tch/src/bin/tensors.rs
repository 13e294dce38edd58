//! The tensor rows through tch, against the same C++ loops as Pontoon.

use std::hint::black_box;

use pontoon_bench_harness::compare_with_library;
use tch::kind::FLOAT_CPU;
use tch::nn::{self, Module, OptimizerConfig};
use tch::{Device, Reduction, Tensor};

fn tensor_add(count: i64) -> i64 {
    let (left, right) = (Tensor::ones([1], FLOAT_CPU), Tensor::ones([1], FLOAT_CPU));
    for _ in 0..count {
        black_box(&(&left + &right));
    }
    (&left + &right).int64_value(&[0])
}

fn tensor_view(count: i64) -> i64 {
    let tensor = Tensor::ones([2, 3], FLOAT_CPU);
    for _ in 0..count {
        black_box(&tensor.view([3, 2]));
    }
    count
}

fn tensor_share(count: i64) -> i64 {
    let tensor = Tensor::ones([2, 3], FLOAT_CPU);
    for _ in 0..count {
        black_box(&tensor.shallow_clone());
    }
    count
}

fn tensor_sizes(count: i64) -> i64 {
    let tensor = Tensor::ones([2, 3], FLOAT_CPU);
    (0..count).map(|_| black_box(&tensor).size()).map(|sizes| sizes[0] + sizes[1]).sum()
}

fn train_step() -> impl FnMut(i64) -> i64 {
    let store = nn::VarStore::new(Device::Cpu);
    let hidden = nn::linear(store.root() / "hidden", 32, 64, Default::default());
    let output = nn::linear(store.root() / "output", 64, 10, Default::default());
    let mut optimizer = nn::Adam::default().build(&store, 1e-3).unwrap();
    move |count| {
        for _ in 0..count {
            optimizer.zero_grad();
            let (inputs, targets) = (Tensor::randn([16, 32], FLOAT_CPU), Tensor::randn([16, 10], FLOAT_CPU));
            output.forward(&hidden.forward(&inputs).relu()).mse_loss(&targets, Reduction::Mean).backward();
            optimizer.step();
        }
        count
    }
}

fn row(name: &str, ours: impl FnMut(i64) -> i64) {
    // SAFETY: `benches/tensors/cpp/tensors.cpp` defines a function for each row.
    unsafe { compare_with_library(name, ours) }
}

fn main() {
    tch::set_num_threads(1);
    row("tensor_add", tensor_add);
    row("tensor_view", tensor_view);
    row("tensor_share", tensor_share);
    row("tensor_sizes", tensor_sizes);
    row("train_step", train_step());
}

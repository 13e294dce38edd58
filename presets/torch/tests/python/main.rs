//! Comparisons with Python's torch, and files and models that pass between the two.

mod checkpoints;
mod differences;
mod files;
mod layers;
mod mutations;
mod operators;
#[path = "../support/python.rs"]
mod python;
#[path = "../support/ranks.rs"]
mod ranks;
mod training;

use std::time::Duration;

use pontoon_torch::distributed::{Backend, ProcessGroup, ReduceOp};
use pontoon_torch::{Result, Tensor};

#[test]
fn a_rust_rank_and_a_python_rank_reduce_together() -> Result<()> {
    if ranks::is_rank() {
        let group = ProcessGroup::from_env(Backend::Gloo, Duration::from_secs(180))?;
        let tensor = Tensor::from_slice(&[1f32, 2.0])?;
        group.all_reduce(&tensor, ReduceOp::Sum)?;
        println!("{:?}", tensor.to_vec::<f32>()?);
        return group.barrier();
    }
    let port = ranks::free_port();
    let rust = ranks::launch(&mut ranks::this_test(), 0, 2, port);
    let python = ranks::launch(python::interpreter().arg("tests/python/rank.py"), 1, 2, port);
    for printed in [rust, python].map(ranks::finish) {
        assert!(printed.contains("[11.0, 22.0]"), "{printed}");
    }
    Ok(())
}

//! Times a data-parallel training step. `python/parallel_speed.py` times the same in Python.

use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use pontoon_torch::distributed::{Backend, DataParallel, ProcessGroup};
use pontoon_torch::torch::{self, nn, optim};
use pontoon_torch_examples::{Result, run};

const WIDTH: i64 = 1024;

fn time(_: &Path) -> Result {
    let group = ProcessGroup::from_env(Backend::Gloo, Duration::from_secs(120))?;
    let net = nn::Sequential::new()?;
    for _ in 0..8 {
        net.push(nn::Linear::new(WIDTH, WIDTH)?)?;
        net.push(nn::ReLU::new()?)?;
    }
    let (parallel, inputs) = (DataParallel::new(&group, &net)?, torch::randn(&[64, WIDTH])?);
    let optimizer = optim::SGD::new(&net.parameters()?, optim::SGDOptions::new(0.01))?;
    let mut times = Vec::new();
    for _ in 0..60 {
        let start = Instant::now();
        optimizer.zero_grad()?;
        parallel.backward(&net.forward(&inputs)?.sum()?)?;
        optimizer.step()?;
        times.push(start.elapsed());
    }
    times.sort();
    println!("the median step of rank {} in milliseconds: {}", group.rank(), times[30].as_secs_f64() * 1e3);
    Ok(group.barrier()?)
}

fn main() -> ExitCode {
    run(time)
}

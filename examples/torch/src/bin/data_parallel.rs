//! Trains one net in several processes, each on its share of every batch.
//!
//! `torchrun --nproc-per-node 2 --no-python data_parallel FOLDER`

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use pontoon_torch::distributed::{Backend, DataParallel, ProcessGroup};
use pontoon_torch::torch::{self, nn, optim};
use pontoon_torch::{Tensor, at, safetensors};
use pontoon_torch_examples::{Result, distance, run};

const STEPS: usize = 50;
const BATCH: i64 = 240;

/// Trains a new net, the same in every process. With a group, its ranks average their gradients.
fn train(inputs: &Tensor, targets: &Tensor, group: Option<&ProcessGroup>) -> Result<nn::Sequential> {
    torch::manual_seed(1)?;
    let net = nn::Sequential::new()?;
    net.push(nn::Linear::new(8, 32)?)?;
    net.push(nn::Tanh::new()?)?;
    net.push(nn::Linear::new(32, 1)?)?;

    let parallel = group.map(|group| DataParallel::new(group, &net)).transpose()?;
    let optimizer = optim::SGD::new(&net.parameters()?, optim::SGDOptions::new(0.05))?;
    for _ in 0..STEPS {
        optimizer.zero_grad()?;
        let loss = at::mse_loss(net.forward(inputs)?, targets)?;
        parallel.as_ref().map_or_else(|| loss.backward(), |parallel| parallel.backward(&loss))?;
        optimizer.step()?;
    }
    Ok(net)
}

fn train_together(folder: &Path) -> Result {
    let group = ProcessGroup::from_env(Backend::Gloo, Duration::from_secs(120))?;
    let (rank, size) = (group.rank() as i64, group.size() as i64);
    if BATCH % size != 0 {
        return Err(format!("{size} ranks cannot share a batch of {BATCH} evenly").into());
    }
    torch::manual_seed(0)?;
    let inputs = torch::randn(&[BATCH, 8])?;
    let targets = inputs.matmul(&torch::randn(&[8, 1])?)?.sin()?;

    let own = rank * BATCH / size..(rank + 1) * BATCH / size;
    let together = train(&inputs.at(own.clone())?, &targets.at(own)?, Some(&group))?;

    let alone = train(&inputs, &targets, None)?;
    let flat = |net: &nn::Sequential| nn::utils::parameters_to_vector(&net.parameters()?);
    let apart = distance(&flat(&together)?, &flat(&alone)?)?;
    println!("rank {rank} differs from one process on the whole batch by at most: {apart:e}");
    if rank == 0 {
        safetensors::save(folder.join("trained.safetensors"), &together.state_dict()?)?;
    }
    Ok(group.barrier()?)
}

fn main() -> ExitCode {
    run(train_together)
}

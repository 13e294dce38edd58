//! The `cuda` and `nccl` features. Most of it needs a GPU: `cargo xtask test --gpu`.

#[path = "support/ranks.rs"]
mod ranks;

use std::time::Duration;

use pontoon_torch::distributed::{Backend, ProcessGroup, ReduceOp, store};
use pontoon_torch::training::GradScaler;
use pontoon_torch::{Result, Tensor, at, autocast, c10, cuda, torch};

fn ones_on_gpu(count: i64) -> Result<Tensor> {
    torch::ones_with(&[count]).options(torch::kCUDA).call()
}

fn alone_over_nccl() -> Result<ProcessGroup> {
    ProcessGroup::new(Backend::Nccl, &store::memory()?, 0, 1, Duration::from_secs(60))
}

#[test]
fn each_entry_works_or_says_that_there_is_no_gpu() -> Result<()> {
    let outcomes = [
        ones_on_gpu(1).map(drop),
        cuda::with_device(0, || Ok(())),
        c10::cuda::getStreamFromPool().map(drop),
        cuda::memory_stats(0).map(drop),
        cuda::Graph::capture(|| ones_on_gpu(1)).map(drop),
        alone_over_nccl().map(drop),
    ];
    for outcome in outcomes {
        assert_eq!(outcome.is_ok(), torch::cuda::is_available()?, "{outcome:?}");
    }
    cuda::empty_cache()
}

#[test]
fn libtorch_and_the_cuda_preset_share_one_runtime() -> Result<()> {
    assert!(at::hasCUDA() == torch::cuda::is_available()?);
    let mut version = 0;
    // SAFETY: it writes one integer.
    unsafe { cuda::pontoon_cuda::sys::cudaRuntimeGetVersion(&mut version) };
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let files = |name| {
        let paths = maps.lines().filter(|line| line.contains(name)).filter_map(|line| line.split_once('/'));
        paths.map(|(_, path)| path).collect::<std::collections::BTreeSet<_>>().len()
    };
    assert!(version > 0);
    assert_eq!((files("libcudart.so"), files("libtorch_cuda.so")), (1, 1));
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn work_runs_on_the_stream_in_scope() -> Result<()> {
    let stream = c10::cuda::getStreamFromPool()?;
    let sum = cuda::with_stream(&stream, || {
        assert_eq!(c10::cuda::getCurrentCUDAStream()?.id()?, stream.id()?);
        ones_on_gpu(1000)?.sum()
    })?;
    // SAFETY: the stream is alive.
    let status = unsafe { cuda::pontoon_cuda::sys::cudaStreamSynchronize(cuda::raw_stream(&stream)?) };
    assert_eq!((status, sum.item::<f32>()?), (cuda::pontoon_cuda::sys::cudaSuccess, 1000.0));
    assert_ne!(c10::cuda::getCurrentCUDAStream()?.id()?, stream.id()?);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_graph_replays_on_new_input() -> Result<()> {
    let input = ones_on_gpu(2)?;
    let (mut graph, doubled) = cuda::Graph::capture(|| input.mul_Scalar(2))?;
    input.fill_(21)?;
    // SAFETY: `input` is alive, and has its size.
    unsafe { graph.replay() }?;
    assert_eq!(doubled.to_vec::<f32>()?, [42.0; 2]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn the_allocator_counts_a_tensor() -> Result<()> {
    let _tensor = ones_on_gpu(1 << 20)?;
    assert!(cuda::memory_stats(0)?.allocated_bytes[0].current >= 4 << 20);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn nccl_reduces_in_a_group_of_one() -> Result<()> {
    let tensor = ones_on_gpu(3)?;
    alone_over_nccl()?.all_reduce(&tensor, ReduceOp::Sum)?;
    assert_eq!(tensor.to_vec::<f32>()?, [1.0; 3]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_capture_that_fails_leaves_the_allocator_usable() -> Result<()> {
    // Reading an element waits for the stream, which a capture forbids.
    assert!(cuda::Graph::capture(|| ones_on_gpu(1)?.item::<f32>()).is_err());
    assert_eq!(ones_on_gpu(1 << 20)?.sum()?.item::<f32>()?, (1 << 20) as f32);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn autocast_and_the_scaler_work_in_half() -> Result<()> {
    let (layer, scaler) = (torch::nn::Linear::new(4, 1)?, GradScaler::new(1024.0, 10));
    layer.to_device(torch::kCUDA)?;
    let optimizer = torch::optim::SGD::new(&layer.parameters()?, torch::optim::SGDOptions::new(0.1))?;
    let output = autocast(torch::kHalf, || layer.forward(&ones_on_gpu(4)?))?;
    scaler.scale(&output.sum()?)?.backward()?;
    assert!(output.scalar_type() == torch::kHalf && scaler.step(&optimizer)?);
    assert_eq!(layer.bias().grad()?.item::<f32>()?, 1.0);
    Ok(())
}

#[test]
#[ignore = "needs two GPUs"]
fn over_nccl_a_rank_that_dies_gives_the_other_an_error() -> Result<()> {
    if !ranks::is_rank() {
        let port = ranks::free_port();
        let printed = [0, 1]
            .map(|rank| ranks::launch(ranks::this_test().arg("--ignored"), rank, 2, port))
            .map(ranks::finish);
        assert!(printed[0].contains("rank 0 has its error"));
        return Ok(());
    }
    let group = ProcessGroup::from_env(Backend::Nccl, Duration::from_secs(20))?;
    let tensor = cuda::with_device(group.rank() as i8, || ones_on_gpu(3))?;
    group.all_reduce(&tensor, ReduceOp::Sum)?;
    if group.rank() == 1 {
        std::process::exit(0);
    }
    assert!(group.all_reduce(&tensor, ReduceOp::Sum).is_err());
    println!("rank 0 has its error");
    Ok(())
}

//! The `cuda` and `nccl` features. Most of it needs a GPU: `cargo xtask test --gpu`.

use std::time::Duration;

use pontoon_torch::distributed::{Backend, ProcessGroup, ReduceOp, store};
use pontoon_torch::{Result, Tensor, at, c10, cuda, torch};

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

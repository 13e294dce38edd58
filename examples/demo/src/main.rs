//! Five types of CUDA, NCCL and libtorch, each generated from its vendor's header, and the real libraries.

use std::ffi::CStr;

use pontoon::Pointer;
use pontoon_cuda::sys::{
    self as cuda, CUDA_BATCH_MEM_OP_NODE_PARAMS_v1, CUgraphEdgeData, CUstreamBatchMemOpParams,
    cudaArraySparseProperties,
};
use pontoon_nccl::sys::{self as nccl, ncclConfig_t};
use pontoon_torch::c10::Float8_e5m2;

fn main() -> pontoon::Result<()> {
    types()?;
    libraries()
}

fn types() -> pontoon::Result<()> {
    let mut config = ncclConfig_t::default();
    config.set_blocking(0).set_maxCTAs(8);
    println!("ncclConfig_t");
    println!("  size {}, magic {:#x}, version {}", config.size(), config.magic(), config.version());
    println!(
        "  blocking {}, maxCTAs {}, minCTAs {} (not set)",
        config.blocking(),
        config.maxCTAs(),
        config.minCTAs()
    );

    let mut operations = Pointer::<CUstreamBatchMemOpParams>::new(2)?;
    let mut batch = CUDA_BATCH_MEM_OP_NODE_PARAMS_v1::default();
    batch.set_count(2).set_paramArray(operations.as_mut_ptr());
    println!("CUDA_BATCH_MEM_OP_NODE_PARAMS_v1");
    println!(
        "  {} operations of {} bytes at {:?}",
        batch.count(),
        size_of::<CUstreamBatchMemOpParams>(),
        batch.paramArray()
    );

    let mut edge = CUgraphEdgeData::default();
    edge.set_from_port(200).set_type(1);
    println!("CUgraphEdgeData\n  {edge:?}");

    let mut sparse = cudaArraySparseProperties::default();
    sparse.set_tileExtent_width(64).set_tileExtent_height(32);
    println!("cudaArraySparseProperties");
    println!(
        "  tiles of {} x {}, in {} bytes",
        sparse.tileExtent_width(),
        sparse.tileExtent_height(),
        size_of_val(&sparse)
    );

    let value = Float8_e5m2::from(1.3f32);
    println!(
        "Float8_e5m2\n  1.3 rounds to {value}, bits {:#04x}; doubled it is {}",
        value.x(),
        value + value
    );
    Ok(())
}

fn libraries() -> pontoon::Result<()> {
    nccl::load()?;
    cuda::libraries::runtime.load()?;
    let (mut nccl_version, mut runtime_version, mut devices) = (0, 0, 0);
    // SAFETY: each function writes one integer through its pointer.
    let status = unsafe {
        nccl::ncclGetVersion(&mut nccl_version);
        cuda::cudaRuntimeGetVersion(&mut runtime_version);
        cuda::cudaGetDeviceCount(&mut devices)
    };
    println!("\nlibnccl reports version {nccl_version}");
    println!("libcudart reports version {runtime_version}");
    if status == cuda::cudaSuccess {
        println!("This machine has {devices} GPU(s).");
    } else {
        // SAFETY: CUDA gives a static string for every status.
        let reason = unsafe { CStr::from_ptr(cuda::cudaGetErrorString(status)) }.to_string_lossy();
        println!("There is no GPU to use on this machine ({status:?}: {reason}).");
    }
    Ok(())
}

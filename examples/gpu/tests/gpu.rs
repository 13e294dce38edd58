//! The tests that need a GPU. `cargo xtask test --gpu` runs them.

use std::process::Command;
use std::ptr;

use pontoon_cuda::nvrtc::Program;
use pontoon_cuda::{
    Access, Array, ArrayLayout, Context, Device, DeviceBuffer, Region, Result, Status, Stream, TilePool, sys,
};
use pontoon_nccl::{Communicator, Group, Reduction};

fn output_of(example: &str) -> String {
    let output = Command::new(example).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The one test here that needs none.
#[test]
fn the_examples_kernels_compile() -> Result<()> {
    let compile = |source| Program::new(source).option("--gpu-architecture=sm_90").compile();
    assert!(compile(include_str!("../src/saxpy.cu"))?.ptx().unwrap().contains(".entry saxpy"));
    assert!(compile(include_str!("../src/graph.cu"))?.ptx().unwrap().contains("griddepcontrol.wait"));
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn saxpy() {
    let output = output_of(env!("CARGO_BIN_EXE_saxpy"));
    assert!(output.contains("y starts [1.0, 3.0, 5.0], and sums to 1000000"), "{output}");
}

#[test]
#[ignore = "needs a GPU of compute capability 9.0"]
fn a_graph_with_a_batch_memory_node_and_a_programmatic_edge() {
    let output = output_of(env!("CARGO_BIN_EXE_graph"));
    assert!(output.contains("digraph"), "{output}");
    assert!(
        output.contains("1 programmatic edge; the values sum to 10000, and the flags are [1, 42]"),
        "{output}"
    );
}

#[test]
#[ignore = "needs a GPU"]
fn a_sparse_array_keeps_what_is_written_to_a_mapped_tile() -> Result<()> {
    let context = Context::new(Device::new(0)?)?;
    let (stream, pool) = (Stream::new(&context)?, TilePool::new(&context, 1)?);
    let array = Array::<u32>::new(&context, ArrayLayout::new_2d(1024, 1024).sparse())?;
    let properties = array.sparse_properties()?;
    let (width, height) = (properties.tileExtent_width() as usize, properties.tileExtent_height() as usize);
    assert_eq!(width * height * size_of::<u32>(), TilePool::TILE_BYTES);

    let values: Vec<u32> = (0..width * height).map(|at| at as u32).collect();
    let tile = Region::new([width, height, 0], [width, height, 1]);
    stream.map_tiles(&array, tile, &pool, 0)?;
    array.write(tile, &values)?;
    assert_eq!(array.read(tile)?, values);
    stream.unmap_tiles(&array, tile)?;
    stream.synchronize()
}

#[test]
#[ignore = "needs a GPU"]
fn cublas_multiplies_matrices() -> Result<()> {
    let context = Context::new(Device::new(0)?)?;
    // Column by column.
    let a = DeviceBuffer::from_slice(&context, &[1f32, 3.0, 2.0, 4.0])?;
    let b = DeviceBuffer::from_slice(&context, &[5f32, 7.0, 6.0, 8.0])?;
    let c = DeviceBuffer::<f32>::zeroed(&context, 4)?;
    let (stream, mut handle, plain) = (Stream::new(&context)?, ptr::null_mut(), sys::CUBLAS_OP_N);
    // SAFETY: each matrix is 2 x 2, and is listed.
    stream.submit(&[Access::read(&a), Access::read(&b), Access::write(&c)], |stream| unsafe {
        let [a, b, c] = [&a, &b, &c].map(DeviceBuffer::as_device_ptr);
        sys::cublasCreate(&mut handle).check()?;
        sys::cublasSetStream(handle, stream).check()?;
        sys::cublasSgemm(handle, plain, plain, 2, 2, 2, &1.0, a, 2, b, 2, &0.0, c, 2).check()
    })?;
    assert_eq!(c.to_vec()?, [19.0, 43.0, 22.0, 50.0]);
    // SAFETY: reading `c` has waited for the handle's work.
    context.with_current(|| unsafe { sys::cublasDestroy(handle) }.check().map(drop))
}

#[test]
#[ignore = "needs a GPU"]
fn nccl_sums_over_every_gpu() -> Result<()> {
    let contexts = Device::all()?.into_iter().map(Context::new).collect::<Result<Vec<_>>>()?;
    let mut ranks = Vec::new();
    for communicator in Communicator::init_all(&contexts)? {
        let (context, value) = (communicator.context().clone(), communicator.rank() as f32 + 1.0);
        let (send, recv) =
            (DeviceBuffer::from_slice(&context, &[value; 64])?, DeviceBuffer::zeroed(&context, 64)?);
        ranks.push((communicator, Stream::new(&context)?, send, recv));
    }
    let mut group = Group::new();
    for (communicator, stream, send, recv) in &ranks {
        group.on(communicator, stream).all_reduce(send, recv, Reduction::Sum)?;
    }
    group.submit()?;
    let sum = (1..=contexts.len()).sum::<usize>() as f32;
    for (.., recv) in &ranks {
        assert_eq!(recv.to_vec()?, [sum; 64]);
    }
    Ok(())
}

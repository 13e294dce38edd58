//! Uses a type of each preset as a value, in a native array and through an untyped pointer.

use std::fmt::Debug;

use pontoon::{AnyBits, Pointer, Result};
use pontoon_cuda::sys::{self as cuda, *};
use pontoon_nccl::sys::{self as nccl, ncclConfig_t};
use pontoon_torch::c10::Float8_e5m2;

/// Checks a type's layout, and that `value` is found again by position and after a cast.
fn check<T: AnyBits + Default + Debug>(value: T, layout: (usize, usize), field: (&str, usize)) -> Result<()> {
    assert_eq!((size_of::<T>(), align_of::<T>()), layout);
    assert_eq!(Pointer::<T>::offset_of(field.0)?, field.1);

    let mut array = Pointer::<T>::new(3)?;
    let start = array.as_ptr().addr();
    array.set(2, value)?;
    array.set_position(1)?;
    assert_eq!(array.as_ptr().addr() - start, layout.0);
    let again = array.to_untyped()?.cast::<T>()?;
    assert_eq!(format!("{:?}", again.to_vec()?), format!("{:?}", [T::default(), value]));
    Ok(())
}

fn main() -> Result<()> {
    let mut config = ncclConfig_t::default();
    config.set_blocking(0).set_maxCTAs(8);
    assert_eq!((config.size(), config.magic(), config.version()), (80, 0xcafebeef, 22809));
    assert_eq!(config.minCTAs(), i32::MIN);
    check(config, (80, 8), ("splitShare", 40))?;

    let mut operations = Pointer::<CUstreamBatchMemOpParams>::new(2)?;
    let mut batch = CUDA_BATCH_MEM_OP_NODE_PARAMS_v1::default();
    batch.set_count(2).set_paramArray(operations.as_mut_ptr());
    assert_eq!((batch.paramArray(), size_of::<CUstreamBatchMemOpParams>()), (operations.as_mut_ptr(), 48));
    check(batch, (32, 8), ("paramArray", 16))?;

    let mut edge = CUgraphEdgeData::default();
    edge.set_from_port(200).set_type(1);
    assert_eq!((edge.from_port(), edge.r#type(), edge.reserved()[4]), (200u8, 1, 0));
    check(edge, (8, 1), ("type", 2))?;

    let mut sparse = cudaArraySparseProperties::default();
    sparse.set_tileExtent_width(64);
    assert_eq!(Pointer::from_value(sparse)?.cast::<u32>()?.get(0)?, 64);
    check(sparse, (48, 8), ("tileExtent_depth", 8))?;

    let value = Float8_e5m2::from(1.3f32);
    assert_eq!((value.x(), f32::from(value), value.isnan()), (0x3d, 1.25, false));
    check(value, (1, 1), ("x", 0))?;

    let (mut nccl_version, mut runtime_version) = (0, 0);
    // SAFETY: each function writes one integer through its pointer.
    unsafe {
        assert_eq!(nccl::ncclGetVersion(&mut nccl_version), nccl::ncclSuccess);
        assert_eq!(cuda::cudaRuntimeGetVersion(&mut runtime_version), cudaSuccess);
    }
    assert_eq!((nccl_version, runtime_version), (nccl::NCCL_VERSION_CODE, CUDART_VERSION));
    println!("NCCL and the CUDA runtime are the versions of their headers");
    Ok(())
}

use pontoon::ndarray::array;
use pontoon::{Complex, Pointer};
use pontoon_torch::{Dlpack, Element, Result, Tensor, c10, torch};

use crate::{counting, floats, message};

/// The values come back as they went in, and libtorch reads them as the numbers 1 and 2.
fn round_trip<T: Element>(values: [T; 2]) -> Result<()> {
    let tensor = Tensor::from_slice(&values)?;
    assert_eq!(Tensor::from_slice(&tensor.to_vec::<T>()?)?.to_bytes()?, tensor.to_bytes()?);
    let numbers = tensor.to_dtype(torch::kComplexDouble)?.to_vec::<Complex<f64>>()?;
    assert_eq!(numbers, [1.0, 2.0].map(|re| Complex { re, im: 0.0 }), "{}", T::DTYPE);
    Ok(())
}

#[test]
fn every_element_type_is_its_dtype() -> Result<()> {
    macro_rules! through {
        ($values:tt: $($element:ty),*) => {$(round_trip::<$element>($values.map(Into::into))?;)*};
    }
    through!([1u8, 2]: u8, u16, u32, u64, i16, i32, i64, f32, f64);
    through!([1i8, 2]: i8);
    through!([1f32, 2.0]: c10::Half, c10::BFloat16, c10::Float8_e5m2, c10::Float8_e5m2fnuz);
    through!([1f32, 2.0]: c10::Float8_e4m3fn, c10::Float8_e4m3fnuz, c10::Float8_e8m0fnu);
    round_trip([1f32, 2.0].map(|re| Complex { re, im: 0.0 }))?;
    round_trip([1f64, 2.0].map(|re| Complex { re, im: 0.0 }))?;
    round_trip([1f32, 2.0].map(|re| Complex { re: c10::Half::from(re), im: c10::Half::from(0f32) }))?;
    assert_eq!(f32::from(torch::full(&[], 1.3)?.item::<c10::Float8_e5m2>()?), 1.25);
    Ok(())
}

#[test]
fn any_byte_in_a_bool_tensor_reads_as_a_bool() -> Result<()> {
    let flags = Tensor::from_bytes(&[0, 1, 200], &[3], torch::kBool)?;
    assert_eq!(flags.to_vec::<bool>()?.into_iter().map(u8::from).collect::<Vec<_>>(), [0, 1, 1]);
    Ok(())
}

#[test]
fn views_are_read_in_row_major_order() -> Result<()> {
    assert_eq!(floats(&counting(&[2, 3])?.t()?), [0.0, 3.0, 1.0, 4.0, 2.0, 5.0]);
    let conjugate = Tensor::from_slice(&[Complex { re: 1f32, im: 2.0 }])?.conj()?;
    assert_eq!(conjugate.to_vec::<Complex<f32>>()?, [Complex { re: 1.0, im: -2.0 }]);
    assert!(floats(&torch::zeros(&[0, 3])?).is_empty());
    Ok(())
}

#[test]
fn data_that_does_not_fit_is_refused() -> Result<()> {
    assert_eq!(
        message(Tensor::from_slice_sizes(&[1, 2, 3], &[2, 2])),
        "the sizes [2, 2] do not fit 3 elements"
    );
    assert!(Tensor::from_slice_sizes(&[1], &[-1, -1]).is_err());
    assert_eq!(message(counting(&[2])?.to_vec::<f64>()), "the tensor holds Float, not Double");
    assert!(message(counting(&[2])?.to_sparse()?.to_vec::<f32>()).contains("to_dense"));
    assert!(counting(&[2])?.to_device(torch::kMeta)?.to_vec::<f32>().is_err());
    assert!(Tensor::new().to_bytes().is_err());
    Ok(())
}

#[test]
fn arrays_keep_their_shape() -> Result<()> {
    let matrix = array![[1i32, 2, 3], [4, 5, 6]];
    let transposed = Tensor::from_ndarray(&matrix.t())?;
    assert_eq!(transposed.t()?.to_ndarray::<i32>()?, matrix.into_dyn());
    Ok(())
}

#[test]
fn a_pointer_goes_in_and_out_without_a_copy() -> Result<()> {
    let pointer = Pointer::from_slice(&[1f32, 2.0, 3.0, 4.0])?;
    let address = pointer.address();
    let tensor = Tensor::from_pointer(pointer, &[2, 2])?;
    tensor.mul_Scalar_(10)?;
    let back = tensor.into_pointer::<f32>()?;
    assert_eq!((back.address(), back.to_vec()?), (address, vec![10.0, 20.0, 30.0, 40.0]));
    Ok(())
}

#[test]
fn memory_with_a_second_user_is_never_handed_over() -> Result<()> {
    let pointer = Pointer::from_slice(&[1f32, 2.0])?;
    assert!(message(Tensor::from_pointer(pointer.clone(), &[2])).contains("only owner"));

    let tensor = Tensor::from_pointer(pointer, &[2])?;
    let copy = tensor.share().into_pointer::<f32>()?;
    tensor.fill_(0)?;
    assert_eq!(copy.to_vec()?, [1.0, 2.0]);
    Ok(())
}

#[test]
fn dlpack_carries_the_memory_itself() -> Result<()> {
    let pointer = Pointer::from_slice(&[1i64, 2, 3, 4, 5, 6])?;
    let address = pointer.address();
    let raw = Tensor::from_pointer(pointer, &[2, 3])?.into_dlpack()?.into_raw();
    // SAFETY: `raw` is valid, and is given back.
    let (described, source) = unsafe { ((*raw).dl_tensor, Dlpack::from_raw(raw).unwrap()) };
    assert_eq!((described.data.addr(), described.ndim, described.dtype.bits), (address, 2, 64));

    let tensor = Tensor::from_dlpack(source)?;
    // SAFETY: the address is only compared.
    assert_eq!(unsafe { tensor.const_data_ptr() }?.addr(), address);
    assert_eq!(tensor.at(1)?.to_vec::<i64>()?, [4, 5, 6]);
    Ok(())
}

#[test]
fn a_dlpack_tensor_that_is_refused_is_deleted_once() {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use pontoon_torch::{DLDeviceType, DLManagedTensor, kDLCPU, kDLHexagon};

    static DELETIONS: AtomicUsize = AtomicUsize::new(0);
    extern "C" fn count(_: *mut DLManagedTensor) {
        DELETIONS.fetch_add(1, Ordering::Relaxed);
    }
    let is_refused = |device: DLDeviceType, mut stride: i64| {
        let (mut bytes, mut length, mut managed) = ([0u8; 3], 2, DLManagedTensor::default());
        let described = &mut managed.dl_tensor;
        (described.data, described.device.device_type) = ((&raw mut bytes[1]).cast(), device);
        (described.ndim, described.shape, described.strides) = (1, &raw mut length, &raw mut stride);
        (described.dtype.code, described.dtype.bits, described.dtype.lanes) = (1, 8, 1);
        managed.deleter = Some(count);
        // SAFETY: all that it points at outlasts this statement, and no tensor does.
        Tensor::from_dlpack(unsafe { Dlpack::from_raw(&raw mut managed) }.unwrap()).is_err()
    };
    assert_eq!(
        [is_refused(kDLHexagon, 1), is_refused(kDLCPU, -1), is_refused(kDLCPU, 1)],
        [true, true, false]
    );
    assert_eq!(DELETIONS.load(Ordering::Relaxed), 3);
}

use std::thread;

use pontoon::Pointer;
use pontoon_torch::torch::{nn, optim};
use pontoon_torch::{Result, SendTensor, Tensor, at, c10};

use crate::{counting, floats, message};

/// Compiles only for types that lack the trait: with it, two impls would fit.
macro_rules! assert_not {
    ($bound:ident: $($ty:ty),*) => {{
        trait Ambiguous<Choice> {
            const LACKS: bool = true;
        }
        impl<T: ?Sized> Ambiguous<()> for T {}
        impl<T: ?Sized + $bound> Ambiguous<u8> for T {}
        $(const { assert!(<$ty as Ambiguous<_>>::LACKS) };)*
    }};
}

#[test]
fn nothing_that_holds_a_tensor_crosses_threads() {
    assert_not!(Send: Tensor, at::TensorBase, c10::Storage, at::Generator, nn::Linear, nn::Module, optim::Adam);
    assert_not!(Sync: Tensor, at::TensorBase, c10::Storage, at::Generator, nn::Linear, nn::Module, optim::Adam);
}

#[test]
fn a_tensor_that_is_alone_goes_as_it_is() -> Result<()> {
    let pointer = Pointer::from_slice(&[1f32, 2.0])?;
    let address = pointer.address();
    let parcel = SendTensor::new(Tensor::from_pointer(pointer, &[2])?)?;
    let arrived = thread::spawn(|| parcel.into_inner().into_pointer::<f32>()).join().unwrap()?;
    assert_eq!(arrived.address(), address);
    Ok(())
}

#[test]
fn any_other_goes_as_a_copy() -> Result<()> {
    let tensor = counting(&[4])?;
    let in_graph = tensor.detach()?.requires_grad_()?.mul_Scalar(1)?;
    let imported = Tensor::from_dlpack(tensor.share().into_dlpack()?)?;
    for reachable in [tensor.share(), tensor.view(&[2, 2])?, tensor.detach()?, in_graph, imported] {
        let parcel = SendTensor::new(reachable)?;
        let resize = || parcel.into_inner().resize_(&[1000])?.fill_(9).map(|it| it.requires_grad());
        assert!(!thread::spawn(resize).join().unwrap()?);
        assert_eq!(floats(&tensor), [0.0, 1.0, 2.0, 3.0]);
    }
    assert!(message(SendTensor::new(tensor.to_sparse()?)).contains("several tensors"));
    Ok(())
}

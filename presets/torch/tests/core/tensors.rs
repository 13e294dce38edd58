use pontoon_torch::c10::{Device, ScalarType, TensorOptions};
use pontoon_torch::{Ellipsis, NewAxis, Result, Step, Tensor, at, torch};

use crate::{counting, floats};

#[test]
fn the_sample_of_the_design_runs() -> Result<()> {
    let x = torch::ones(&[2, 3])?;
    let y = x.matmul(&x.t()?)?;
    assert_eq!(y.sum()?.item::<f32>()?, 12.0);
    assert!(x.matmul(&x).is_err());
    let (image, weight) = (torch::ones(&[1, 1, 3, 3])?, torch::ones(&[1, 1, 3, 3])?);
    let z = at::conv2d_with(&image, &weight).padding(&[1, 1]).call()?;
    assert_eq!(floats(&z), [4.0, 6.0, 4.0, 6.0, 9.0, 6.0, 4.0, 6.0, 4.0]);
    Ok(())
}

#[test]
fn a_tensor_is_one_word() {
    assert_eq!(size_of::<Tensor>(), 8);
}

#[test]
fn clone_copies_the_elements_and_share_the_handle() -> Result<()> {
    let original = torch::zeros(&[2])?;
    let (copy, handle) = (original.clone()?, original.share());
    original.fill_(7)?;
    assert_eq!((floats(&copy), floats(&handle)), (vec![0.0; 2], vec![7.0; 2]));
    Ok(())
}

#[test]
fn sizes_are_a_copy_that_another_handle_cannot_change() -> Result<()> {
    let tensor = torch::zeros(&[1, 2, 1, 2, 1, 2, 1])?;
    let sizes = tensor.sizes();
    tensor.share().resize_(&[3])?;
    assert_eq!(sizes, [1, 2, 1, 2, 1, 2, 1]);
    assert_eq!(tensor.sizes(), [3]);
    Ok(())
}

#[test]
fn operators_take_tensors_and_numbers() -> Result<()> {
    let (a, b) = (counting(&[3])?, torch::full(&[3], 2.0)?);
    assert_eq!(floats(&((&a + &b) * 2.0 - 1)), [3.0, 5.0, 7.0]);
    assert_eq!(floats(&(6.0 / &b + -a.share())), [3.0, 2.0, 1.0]);
    let mut total = a.clone()?;
    total += &b;
    total *= 10;
    assert_eq!(floats(&total), [20.0, 30.0, 40.0]);
    Ok(())
}

#[test]
fn indices_mean_what_they_do_in_python() -> Result<()> {
    let tensor = counting(&[2, 3, 4])?;
    assert_eq!(floats(&tensor.at((1, -1))?), [20.0, 21.0, 22.0, 23.0]);
    assert_eq!(floats(&tensor.at((0, 1.., ..2))?), [4.0, 5.0, 8.0, 9.0]);
    assert_eq!(floats(&tensor.at((0, 0, Step(1..4, 2)))?), [1.0, 3.0]);
    assert_eq!(tensor.at((Ellipsis, NewAxis, 0))?.sizes(), [2, 3, 1]);
    assert_eq!(tensor.at((.., true))?.sizes(), [2, 1, 3, 4]);
    assert_eq!(floats(&tensor.at(&tensor.gt(21)?)?), [22.0, 23.0]);
    assert_eq!(floats(&tensor.at((1, 0, &Tensor::from_slice(&[3i64, 0])?))?), [15.0, 12.0]);

    tensor.set_at((.., 0, 0), &Tensor::from_slice(&[-1f32, -2.0])?)?;
    assert_eq!(floats(&tensor.at((.., 0, ..2))?), [-1.0, 1.0, -2.0, 13.0]);
    Ok(())
}

#[test]
fn a_list_of_optional_tensors_indexes() -> Result<()> {
    let columns = Tensor::from_slice(&[2i64, 0])?;
    assert_eq!(floats(&at::index(&counting(&[2, 3])?, &[None, Some(&columns)])?), [2.0, 0.0, 5.0, 3.0]);
    Ok(())
}

#[test]
fn it_prints_as_libtorch_does() -> Result<()> {
    assert_eq!(counting(&[2, 2])?.to_string(), " 0  1\n 2  3\n[ CPUFloatType{2,2} ]");
    let small = counting(&[2])?.to_dtype(ScalarType::Float8_e5m2)?;
    assert_eq!(format!("{small:?}"), " 0\n 1\n[ CPUFloat8_e5m2Type{2} ]");
    Ok(())
}

#[test]
fn every_dtype_can_be_made_and_no_other() -> Result<()> {
    let dtypes: Vec<ScalarType> = (i8::MIN..=i8::MAX).filter_map(ScalarType::from_raw).collect();
    assert!(dtypes.len() >= 46, "{}", dtypes.len());
    assert_eq!(dtypes.last(), Some(&ScalarType::Undefined));
    for &dtype in dtypes.iter().filter(|&&dtype| dtype != ScalarType::Undefined) {
        assert_eq!(torch::empty_with(&[2]).options(dtype).call()?.scalar_type(), dtype);
    }
    Ok(())
}

#[test]
fn a_generator_repeats_itself_from_a_seed() -> Result<()> {
    let draw = |seed| at::randn_generator(&[4], Some(&at::Generator::seeded(torch::kCPU, seed)?));
    assert_eq!(floats(&draw(7)?), floats(&draw(7)?));
    assert_ne!(floats(&draw(7)?), floats(&draw(8)?));
    // Python: torch.randn(4, generator=torch.Generator().manual_seed(0))[0]
    assert!((floats(&draw(0)?)[0] - 1.540_996).abs() < 1e-6);
    Ok(())
}

#[test]
fn options_say_dtype_device_and_gradient() -> Result<()> {
    let options = TensorOptions::from(torch::kDouble).with_requires_grad(Some(true));
    let tensor = torch::ones_with(&[2]).options(options).call()?;
    assert!(tensor.requires_grad() && tensor.scalar_type() == torch::kDouble);
    assert_eq!(tensor.device()?, Device::from(torch::kCPU));
    assert_eq!(tensor.to_device(torch::kMeta)?.device()?.to_string(), "meta");
    assert_eq!(Device::new_device_string("cuda:1")?.index(), 1);
    assert!(Device::new_device_string("abacus").is_err());
    Ok(())
}

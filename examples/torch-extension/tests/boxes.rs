//! Tensors cross between the two crates' bindings as they are.

use pontoon_torch::{Result, Tensor, torch};
use pontoon_torch_extension::boxes;

fn corners() -> Result<Tensor> {
    Tensor::from_slice_sizes(&[0f32, 0., 2., 3., 1., 1., 2., 5.], &[2, 4])
}

#[test]
fn it_takes_and_returns_the_presets_types() -> Result<()> {
    assert_eq!(boxes::areas(&corners()?)?.to_vec::<f32>()?, [6.0, 4.0]);
    assert_eq!(boxes::areas_with(&corners()?).scale(0.5).call()?.to_vec::<f32>()?, [3.0, 2.0]);
    assert_eq!(boxes::group(&corners()?, &[1, 1])?[1].to_vec::<f32>()?, [1.0, 1.0, 2.0, 5.0]);
    Ok(())
}

#[test]
fn autograd_sees_through_it() -> Result<()> {
    let corners = corners()?.requires_grad_()?;
    boxes::areas(&corners)?.at(0)?.backward()?;
    assert_eq!(corners.grad()?.at(0)?.to_vec::<f32>()?, [-3.0, -2.0, 3.0, 2.0]);
    Ok(())
}

#[test]
fn its_errors_are_one_line() -> Result<()> {
    let error = boxes::areas(&torch::ones(&[3])?).unwrap_err();
    assert_eq!(error.to_string(), "c10::Error: each box needs four numbers");
    Ok(())
}

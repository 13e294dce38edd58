use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use pontoon_torch::torch::autograd::{self, AutogradContext};
use pontoon_torch::{Function, Result, Tensor, c10, no_grad};

use crate::{counting, floats, message};

fn variable() -> Result<Tensor> {
    counting(&[3])?.requires_grad_()
}

#[test]
fn backward_fills_the_gradient() -> Result<()> {
    let x = variable()?;
    (&x * &x).sum()?.backward()?;
    assert_eq!(floats(&x.grad()?), [0.0, 2.0, 4.0]);
    Ok(())
}

#[test]
fn grad_gives_higher_derivatives() -> Result<()> {
    let x = [variable()?];
    let first = autograd::grad_with(&[x[0].pow_Scalar(3)?.sum()?], &x).create_graph(true).call()?;
    assert_eq!(floats(&autograd::grad(&[first[0].sum()?], &x)?[0]), [0.0, 6.0, 12.0]);
    Ok(())
}

#[test]
fn guards_stop_recording_while_they_live() -> Result<()> {
    let x = variable()?;
    assert!(!no_grad(|| &x * 2.0).requires_grad());
    let guard = c10::InferenceMode::new();
    assert!((&x * 2.0).is_inference()?);
    drop(guard);
    assert!((&x * 2.0).requires_grad());
    Ok(())
}

#[test]
fn a_hook_sees_or_replaces_the_gradient() -> Result<()> {
    let (x, calls) = (variable()?, Arc::new(AtomicUsize::new(0)));
    let counter = Arc::clone(&calls);
    x.register_hook(move |_| {
        counter.fetch_add(1, Ordering::Relaxed);
        Ok(None)
    })?;
    let doubling = x.register_hook(|gradient| Ok(Some(gradient * 2.0)))?;
    x.sum()?.backward()?;
    x.remove_hook(doubling)?;
    x.sum()?.backward()?;
    assert_eq!((floats(&x.grad()?), calls.load(Ordering::Relaxed)), (vec![3.0; 3], 2));
    drop(x);
    assert_eq!(Arc::strong_count(&calls), 1);
    Ok(())
}

#[test]
fn a_hooks_error_reaches_the_caller_of_backward() -> Result<()> {
    let x = variable()?;
    x.register_hook(|gradient| gradient.view(&[7]).map(Some))?;
    assert!(message(x.sum()?.backward()).contains("shape '[7]' is invalid"));
    Ok(())
}

#[test]
#[should_panic(expected = "from the hook")]
fn and_so_does_its_panic() {
    let x = variable().unwrap();
    x.register_hook(|_| panic!("from the hook")).unwrap();
    _ = x.sum().unwrap().backward();
}

/// `factor * a * b`, with no gradient for `b`.
struct Scaled(f64);

impl Function for Scaled {
    fn forward(&self, context: &AutogradContext, inputs: &[Tensor]) -> Result<Vec<Tensor>> {
        context.save_for_backward(&inputs[1..])?;
        Ok(vec![&inputs[0] * &inputs[1] * self.0])
    }

    fn backward(&self, context: &AutogradContext, gradients: &[Tensor]) -> Result<Vec<Tensor>> {
        assert!(context.needs_input_grad(0)?);
        Ok(vec![&gradients[0] * &context.get_saved_variables()?[0] * self.0, Tensor::new()])
    }
}

#[test]
fn a_function_written_in_rust_is_part_of_the_graph() -> Result<()> {
    let (a, b) = (variable()?, variable()?);
    let product = &Scaled(10.0).apply(&[a.add_Scalar(1)?, b.share()])?[0];
    product.sum()?.backward()?;
    assert_eq!((floats(product), floats(&a.grad()?)), (vec![0.0, 20.0, 60.0], vec![0.0, 10.0, 20.0]));
    assert!(!b.grad()?.defined());
    Ok(())
}

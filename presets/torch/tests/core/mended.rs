//! Where libtorch's C++ would crash or give a wrong result, and the preset does not.

use pontoon::SharedPtr;
use pontoon_torch::torch::{self, nn, optim};
use pontoon_torch::{Result, Tensor, at, c10};

use crate::{counting, floats, message};

#[track_caller]
fn assert_breach<T>(result: Result<T>, condition: &str) {
    let error = result.err().expect("the call was made").to_string();
    assert!(error.contains(condition), "{error}");
}

/// One layer under two names, and then another.
fn tied() -> Result<(SharedPtr<nn::Module>, nn::Linear)> {
    let (net, layer) = (nn::Module::container("Net")?, nn::Linear::new(1, 1)?);
    net.register_module("first", &layer)?;
    net.register_module("again", &layer)?;
    net.register_module("last", &nn::Linear::new(1, 3)?)?;
    Ok((net, layer))
}

#[test]
fn a_zero_that_libtorch_divides_by_is_refused() -> Result<()> {
    assert_breach(nn::MultiheadAttention::new(8, 0), "num_heads > 0");
    assert_breach(nn::TransformerEncoderLayer::new(8, 0), "nhead > 0");
    assert_breach(
        nn::TransformerDecoderLayer::new_options(nn::TransformerDecoderLayerOptions::new(8, 0)),
        "nhead",
    );
    assert_breach(nn::Transformer::new(nn::TransformerOptions::new_d_model_nhead(8, 0)), "nhead");

    assert_breach(torch::arange_start_step_with(1, 5, 0.5).options(torch::kLong).call(), "is_a_step");
    assert_breach(torch::range_with(1, 5).step(0.5).dtype(torch::kInt).call(), "is_a_range_step");
    assert_eq!(floats(&torch::arange_start_step(0, 1, 0.5)?), [0.0, 0.5]);

    let parameters = [torch::ones(&[1])?];
    let sgd = optim::SGD::new(&parameters, optim::SGDOptions::new(0.1))?;
    assert_breach(optim::StepLR::new(&sgd, 0), "step_size > 0");
    let mut forgetful = optim::LBFGSOptions::new();
    forgetful.set_history_size(0);
    assert_breach(optim::LBFGS::new_with(&parameters).defaults(forgetful).call(), "history_size");
    assert_breach(optim::Adam::new_groups(&[])?.add_parameters(&parameters), "param_groups");
    Ok(())
}

#[test]
fn what_a_kernel_would_read_past_is_refused() -> Result<()> {
    let (short, long) = (torch::ones(&[1, 2, 1, 8])?, torch::ones(&[1, 2, 99, 8])?);
    assert_breach(at::scaled_dot_product_attention(&short, &short, &long), "have_one_length");
    let headless = torch::ones(&[2, 0, 5, 8])?;
    assert_breach(at::scaled_dot_product_attention(&headless, &headless, &headless), "has_heads");

    assert_breach(at::reflection_pad3d(&short, &[1]), "padding.size() == 6");
    assert_breach(at::linalg_eigh_with(&torch::eye(2)?).UPLO("").call(), "UPLO");
    assert_breach(nn::Unflatten::new(1, &[]), "sizes");

    let scores = counting(&[5, 2, 3])?.log_softmax(2)?;
    let padded = Tensor::from_slice_sizes(&[1i64, 2, 1, -1], &[2, 2])?;
    assert!(at::ctc_loss(&scores, &padded, &[5, 5], &[2, 1])?.item::<f32>()? > 0.0);
    assert_breach(at::ctc_loss(&scores, &padded, &[5, 5], &[2, 2]), "are_classes");
    let (joined, lengths) = (Tensor::from_slice(&[1i64, 3])?, Tensor::from_slice(&[1i64, 1])?);
    assert_breach(nn::functional::ctc_loss(&scores, &joined, &(&lengths * 5), &lengths), "are_classes");
    Ok(())
}

#[test]
fn autograd_sees_a_change_to_the_indices_that_it_saved() -> Result<()> {
    for alias in [Tensor::data, Tensor::variable_data, Tensor::tensor_data, Tensor::detach] {
        let (pooled, indices) =
            at::max_pool2d_with_indices(&counting(&[1, 4, 4])?.requires_grad_()?, &[2, 2])?;
        alias(&indices)?.fill_(1i64 << 40)?;
        assert!(message(pooled.sum()?.backward()).contains("modified by an inplace operation"));
    }
    Ok(())
}

#[test]
fn a_layer_takes_the_inputs_that_pythons_does() -> Result<()> {
    let (cell, one) = (nn::GRUCell::new(3, 4)?, counting(&[3])?);
    let (alone, in_a_batch) = (cell.forward(&one)?, cell.forward(&one.unsqueeze(0)?)?);
    assert_eq!(alone.sizes(), [4]);
    assert_eq!(floats(&alone), floats(&in_a_batch));
    assert_eq!(nn::LSTMCell::new(3, 4)?.forward(&one)?.1.sizes(), [4]);

    let (layer, image) = (nn::ConvTranspose2d::new(2, 3, 3)?, counting(&[2, 4, 4])?);
    assert_eq!(layer.forward_with(&image).output_size(Some(&[6, 6][..])).call()?.sizes(), [3, 6, 6]);

    let mut options = nn::EmbeddingBagOptions::new(5, 1);
    options.set_include_last_offset(true).set_mode(torch::kSum);
    let bags = nn::EmbeddingBag::new_options(options)?;
    bags.weight().data()?.copy_(&counting(&[5, 1])?)?;
    assert_eq!(floats(&bags.forward(&Tensor::from_slice_sizes(&[1i64, 2, 4, 0], &[2, 2])?)?), [3.0, 4.0]);
    Ok(())
}

#[test]
fn guards_end_in_any_order() {
    let modes = || (c10::GradMode::is_enabled(), c10::InferenceMode::is_enabled());
    let (outer, inner) = (c10::NoGradGuard::new(), c10::InferenceMode::new());
    drop(outer);
    assert_eq!(modes(), (false, true));
    drop(inner);
    assert_eq!(modes(), (true, false));
}

#[test]
fn a_hook_can_remove_itself() -> Result<()> {
    thread_local!(static LEAF: Tensor = torch::ones(&[1]).unwrap().requires_grad_().unwrap());
    let factors = vec![3.0; 1 << 22];
    LEAF.with(|leaf| {
        leaf.register_hook(move |gradient| {
            LEAF.with(|leaf| leaf.remove_hook(0))?;
            Ok(Some(gradient * factors[9999]))
        })?;
        (0..2).try_for_each(|_| (leaf * 1).backward())?;
        assert_eq!(floats(&leaf.grad()?), [4.0]);
        Ok(())
    })
}

#[test]
fn no_container_takes_what_contains_it() -> Result<()> {
    let (net, list, named) = (nn::Module::container("Net")?, nn::ModuleList::new()?, nn::ModuleDict::new()?);
    net.register_module("list", &list)?;
    net.register_module("named", &named)?;
    assert_breach(list.push_back(&net), "no_cycle");
    assert_breach(list.insert(0, &net), "no_cycle");
    assert_breach(named.update(&[("net", &net)]), "no_cycle");

    let (layer, sequence) = (nn::Linear::new(1, 1)?, nn::Sequential::new()?);
    layer.register_module("sequence", &sequence)?;
    assert_eq!(message(sequence.push(&layer)), "a module cannot contain itself");
    Ok(())
}

#[test]
fn a_cast_leaves_integers_and_takes_gradients_along() -> Result<()> {
    let layer = nn::Linear::new(1, 1)?;
    let ids = layer.register_buffer("ids", &Tensor::from_slice(&[257i64, 259])?)?;
    layer.forward(&torch::ones(&[1])?)?.backward()?;
    layer.to(torch::kBFloat16)?;
    assert_eq!(ids.to_vec::<i64>()?, [257, 259]);
    assert_eq!([layer.bias().scalar_type(), layer.bias().grad()?.scalar_type()], [torch::kBFloat16; 2]);
    assert!(message(layer.to(torch::kInt)).contains("floating-point"));
    Ok(())
}

#[test]
fn a_tied_parameter_is_listed_and_stepped_once() -> Result<()> {
    let (net, layer) = tied()?;
    assert_eq!((net.parameters()?.len(), net.state_dict()?.len()), (4, 6));
    let sgd = optim::SGD::new(&[layer.bias(), layer.bias()], optim::SGDOptions::new(0.5))?;
    layer.bias().data()?.fill_(1)?;
    layer.forward(&torch::ones(&[1])?)?.backward()?;
    sgd.step()?;
    assert_eq!(floats(&layer.bias()), [0.5]);
    Ok(())
}

#[test]
fn weights_of_another_shape_change_nothing() -> Result<()> {
    let (file, other) = (tempfile::NamedTempFile::new().unwrap(), nn::Module::container("Net")?);
    for (name, outputs) in [("first", 1), ("again", 1), ("last", 2)] {
        other.register_module(name, &nn::Linear::new(1, outputs)?)?;
    }
    other.save_to(&file)?;
    let (net, layer) = tied()?;
    let before = floats(&layer.weight());
    assert_eq!(
        message(net.load_from(&file)),
        "`last.weight` has the sizes [2, 1], but the module needs [3, 1]"
    );
    assert_eq!(floats(&layer.weight()), before);
    Ok(())
}

#[test]
fn an_optimizers_state_of_another_shape_changes_nothing() -> Result<()> {
    let stepped = |length: i64, rate: f64| -> Result<_> {
        let parameter = torch::ones(&[length])?.requires_grad_()?;
        let adam = optim::Adam::new(&[parameter.share()])?;
        adam.set_learning_rate(0, rate)?;
        parameter.sum()?.backward()?;
        adam.step().map(|_| adam)
    };
    let (file, adam) = (tempfile::NamedTempFile::new().unwrap(), stepped(4, 0.5)?);
    stepped(1, 0.25)?.save_to(&file)?;
    assert!(message(adam.load_from(&file)).contains("sizes [1] for a parameter of [4]"));
    assert_eq!(adam.learning_rates()?, [0.5]);
    adam.step().map(drop)
}

/// Until its first step, an optimizer saves every parameter that it was given. Adagrad has a state by then.
#[test]
fn a_file_that_lists_a_tied_parameter_twice_is_read() -> Result<()> {
    let (file, (net, _)) = (tempfile::NamedTempFile::new().unwrap(), tied()?);
    let all = Vec::from_iter(net.state_dict()?.into_iter().map(|(_, tensor)| tensor));
    let twice = optim::Adagrad::new(&all)?;
    twice.set_learning_rate(0, 0.25)?;
    twice.save_to(&file)?;

    let once = optim::Adagrad::new(&net.parameters()?)?;
    once.load_from(&file)?;
    assert_eq!((once.size(), once.learning_rates()?), (4, vec![0.25]));
    all.iter().try_for_each(|parameter| parameter.sum()?.backward())?;
    once.step().map(drop)
}

#[test]
fn an_undefined_tensor_has_no_owner() -> Result<()> {
    assert!(!Tensor::new().is_uniquely_owned() && torch::ones(&[1])?.is_uniquely_owned());
    Ok(())
}

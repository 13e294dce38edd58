use pontoon::SharedPtr;
use pontoon_torch::torch::nn::{self, functional};
use pontoon_torch::torch::optim;
use pontoon_torch::{Result, Tensor, at, safetensors, torch};

use crate::{counting, floats, message};

/// A module written in Rust.
struct Gated {
    module: SharedPtr<nn::Module>,
    linear: nn::Linear,
    gate: Tensor,
}

impl Gated {
    fn new(width: i64) -> Result<Self> {
        let (module, linear) = (nn::Module::container("Gated")?, nn::Linear::new(width, 1)?);
        module.register_module("linear", &linear)?;
        let gate = module.register_parameter("gate", &torch::ones(&[1])?)?;
        Ok(Self { module, linear, gate })
    }

    fn loss(&self) -> Result<Tensor> {
        let inputs = counting(&[4, 2])? / 8.0;
        functional::mse_loss(&(self.linear.forward(&inputs)? * &self.gate), &inputs.at((.., ..1))?)
    }

    fn weights(&self) -> Vec<f32> {
        floats(&nn::utils::parameters_to_vector(&self.module.parameters().unwrap()).unwrap())
    }

    fn step(&self, optimizer: &optim::Optimizer) -> Result<()> {
        optimizer.zero_grad()?;
        self.loss()?.backward()?;
        optimizer.step().map(drop)
    }
}

#[test]
fn a_layer_computes_what_its_operator_does() -> Result<()> {
    let mut options = nn::LinearOptions::new(3, 2);
    options.set_bias(false);
    let (layer, input) = (nn::Linear::new_options(options)?, counting(&[2, 3])?);
    assert!(layer.forward(&input)?.equal(&at::linear(&input, &layer.weight())?)?);
    assert_eq!(layer.share().to_string(), "torch::nn::Linear(in_features=3, out_features=2, bias=false)");
    assert!(layer.forward(&input.t()?).is_err());
    Ok(())
}

#[test]
fn a_sequence_runs_its_layers_in_its_mode() -> Result<()> {
    let net = nn::Sequential::new()?;
    net.push(&nn::Dropout::new_p(1.0)?)?;
    net.push(&nn::Functional::new(|input| input + 1.0)?)?;
    assert_eq!(floats(&net.forward(&counting(&[2])?)?), [1.0, 1.0]);
    net.eval();
    assert_eq!(floats(&net.forward(&counting(&[2])?)?), [1.0, 2.0]);
    Ok(())
}

#[test]
fn a_module_knows_its_parts_by_name() -> Result<()> {
    let net = Gated::new(2)?;
    let names: Vec<String> = net.module.state_dict()?.into_iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["gate", "linear.weight", "linear.bias"]);
    assert_eq!(message(net.linear.register_module("loop", &net.module)), "a module cannot contain itself");
    Ok(())
}

#[test]
fn every_optimizer_lowers_the_loss() -> Result<()> {
    type Make = fn(&[Tensor]) -> Result<pontoon::Owned<optim::Optimizer>>;
    let makers: [Make; 5] = [
        |it| Ok(optim::SGD::new(it, optim::SGDOptions::new(0.1))?.upcast()),
        |it| Ok(optim::Adam::new(it)?.upcast()),
        |it| Ok(optim::AdamW::new(it)?.upcast()),
        |it| Ok(optim::Adagrad::new(it)?.upcast()),
        |it| Ok(optim::RMSprop::new(it)?.upcast()),
    ];
    for make in makers {
        let net = Gated::new(2)?;
        net.module.load_state_dict(&far_off(&net)?)?;
        let (optimizer, before) = (make(&net.module.parameters()?)?, net.loss()?.item::<f32>()?);
        (0..3).try_for_each(|_| net.step(&optimizer))?;
        assert!(net.loss()?.item::<f32>()? < before);
    }
    Ok(())
}

fn far_off(net: &Gated) -> Result<Vec<(String, Tensor)>> {
    net.module.state_dict()?.into_iter().map(|(name, tensor)| Ok((name, at::ones_like(&tensor)?))).collect()
}

#[test]
fn lbfgs_takes_a_closure_that_borrows_the_net() -> Result<()> {
    let net = Gated::new(2)?;
    net.module.load_state_dict(&far_off(&net)?)?;
    let optimizer = optim::LBFGS::new(&net.module.parameters()?)?;
    let evaluate = || {
        optimizer.zero_grad().unwrap();
        net.loss().inspect(|loss| loss.backward().unwrap()).unwrap()
    };
    optimizer.step_with().closure(evaluate).call()?;
    assert!(net.loss()?.item::<f32>()? < 1e-3);
    Ok(())
}

#[test]
fn a_scheduler_changes_the_rate_of_an_optimizer_in_use() -> Result<()> {
    let net = Gated::new(2)?;
    let optimizer = optim::SGD::new(&net.module.parameters()?, optim::SGDOptions::new(0.5))?;
    let mut schedule = optim::StepLR::new_with(&optimizer, 2).gamma(0.5).call()?;
    let mut rates = Vec::new();
    for _ in 0..5 {
        net.step(&optimizer)?;
        schedule.step()?;
        rates.extend(optimizer.learning_rates()?);
    }
    assert_eq!(rates, [0.5, 0.5, 0.25, 0.25, 0.125]);
    optimizer.set_learning_rate(0, 2.0)?;
    assert_eq!(optimizer.learning_rates()?, [2.0]);
    assert!(optimizer.set_learning_rate(1, 2.0).is_err());
    Ok(())
}

#[test]
fn training_goes_on_from_a_checkpoint_as_if_it_had_not_stopped() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let (net, again) = (Gated::new(2)?, Gated::new(2)?);
    let [optimizer, resumed] =
        [&net, &again].map(|it| optim::Adam::new(&it.module.parameters().unwrap()).unwrap());
    net.step(&optimizer)?;
    net.module.save_to(folder.path().join("net.pt"))?;
    optimizer.save_to(folder.path().join("optimizer.pt"))?;

    again.module.load_from(folder.path().join("net.pt"))?;
    resumed.load_from(folder.path().join("optimizer.pt"))?;
    net.step(&optimizer)?;
    again.step(&resumed)?;
    assert_eq!(net.weights(), again.weights());
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    Ok(())
}

#[test]
fn weights_that_do_not_fit_change_nothing() -> Result<()> {
    let (folder, net) = (tempfile::tempdir().unwrap(), Gated::new(2)?);
    let (file, before) = (folder.path().join("weights"), net.weights());
    safetensors::save(&file, &far_off(&Gated::new(3)?)?)?;
    let refused = message(net.module.load_state_dict(&safetensors::load(&file)?));
    assert_eq!(refused, "`linear.weight` has the sizes [1, 3], but the module needs [1, 2]");
    assert!(
        message(net.module.load_state_dict(&[])).starts_with("`gate` is missing\n`linear.weight` is missing")
    );
    assert!(net.module.load_from(&file).is_err());
    assert_eq!(net.weights(), before);

    std::fs::write(&file, "no tensors").unwrap();
    assert!(message(safetensors::load(&file)).contains("weights: "));
    assert!(message(net.module.load_from(folder.path().join("absent"))).contains("absent"));
    Ok(())
}

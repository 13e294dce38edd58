//! Trains a small convolutional net on scikit-learn's digits. `python/digits.py FOLDER` writes its input.

use std::path::Path;
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};
use pontoon_torch::pontoon::SharedPtr;
use pontoon_torch::torch::nn::{self, functional};
use pontoon_torch::torch::optim;
use pontoon_torch::{Tensor, at, no_grad, safetensors};
use pontoon_torch_examples::{Result, distance, read, run};

const BATCH: i64 = 32;
const EPOCHS: usize = 12;

struct Net {
    module: SharedPtr<nn::Module>,
    first: nn::Conv2d,
    second: nn::Conv2d,
    classes: nn::Linear,
}

impl Net {
    fn new() -> Result<Self> {
        let convolution = |from, to| {
            let mut options = nn::Conv2dOptions::new(from, to, 3);
            options.set_padding(pontoon_torch::pontoon::Variant3::V0(1.into()));
            nn::Conv2d::new_options(options)
        };
        let net = Self {
            module: nn::Module::container("Net")?,
            first: convolution(1, 16)?,
            second: convolution(16, 32)?,
            classes: nn::Linear::new(32 * 4 * 4, 10)?,
        };
        net.module.register_module("first", &net.first)?;
        net.module.register_module("second", &net.second)?;
        net.module.register_module("classes", &net.classes)?;
        Ok(net)
    }

    fn forward(&self, images: &Tensor) -> Result<Tensor> {
        let features = self.second.forward(&self.first.forward(images)?.relu()?)?.relu()?;
        let pooled = at::max_pool2d(&features, &[2, 2])?;
        Ok(self.classes.forward(&pooled.flatten_with().start_dim(1).call()?)?)
    }
}

fn train(folder: &Path) -> Result {
    let names = ["train.images", "train.labels", "test.images", "test.labels"];
    let [images, labels, test_images, test_labels] = read(&folder.join("digits.safetensors"), names)?;
    let net = Net::new()?;
    net.module.load_state_dict(&safetensors::load(folder.join("initial.safetensors"))?)?;

    let options = optim::AdamOptions::new_with().lr(3e-3).call();
    let optimizer = optim::Adam::new_with(&net.module.parameters()?).defaults(options).call()?;
    let mut schedule = optim::StepLR::new_with(&optimizer, 4).gamma(0.5).call()?;

    let batches: Vec<_> = images.split(BATCH)?.into_iter().zip(labels.split(BATCH)?).collect();
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} steps, loss {msg}")?;
    let progress = ProgressBar::new((EPOCHS * batches.len()) as u64).with_style(style);
    let mut losses = Vec::new();
    for _ in 0..EPOCHS {
        for (batch, answers) in &batches {
            optimizer.zero_grad()?;
            let loss = functional::cross_entropy(&net.forward(batch)?, answers)?;
            loss.backward()?;
            optimizer.step()?;

            let loss = loss.item::<f32>()?;
            losses.push(loss);
            progress.set_message(format!("{loss:.4}"));
            progress.inc(1);
        }
        schedule.step()?;
    }
    progress.finish();

    let guesses = no_grad(|| net.forward(&test_images))?.argmax_with().dim(Some(1)).call()?;
    let correct = guesses.eq_Tensor(&test_labels)?.sum()?.item::<i64>()?;
    println!("held-out accuracy: {:.2}%", 100.0 * correct as f64 / test_labels.numel() as f64);

    let [theirs] = read(&folder.join("python-losses.safetensors"), ["losses"])?;
    let ours = Tensor::from_slice(&losses[..theirs.numel() as usize])?;
    println!(
        "the first {} losses differ from Python's by at most: {:e}",
        theirs.numel(),
        distance(&ours, &theirs)?
    );
    Ok(safetensors::save(folder.join("trained.safetensors"), &net.module.state_dict()?)?)
}

fn main() -> ExitCode {
    run(train)
}

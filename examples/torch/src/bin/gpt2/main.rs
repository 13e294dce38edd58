//! Fine-tunes GPT-2, resumes from a checkpoint, and generates on four threads. `python/gpt2.py` fills the folder.

mod model;

use std::path::Path;
use std::process::ExitCode;

use model::Gpt2;
use pontoon_torch::data::DataLoader;
use pontoon_torch::torch::{self, nn, optim};
use pontoon_torch::training::{Checkpoint, Curve, Schedule};
use pontoon_torch::{Module, SharedModule, Tensor, Value, autocast, no_grad};
use pontoon_torch_examples::{Result, run};

const STEPS: u64 = 20;
const WARM_UP: u64 = 4;
const SAVED_AFTER: u64 = 15;

fn published(folder: &Path) -> Result<Gpt2> {
    let model = Gpt2::new(&serde_json::from_slice(&std::fs::read(folder.join("config.json"))?)?)?;
    // The file also has each block's causal mask.
    let unmatched = model.load_state_dict_lenient(&pontoon_torch::load(folder)?)?;
    if unmatched.missing.is_empty() {
        Ok(model)
    } else {
        Err(format!("the weights lack {:?}", unmatched.missing).into())
    }
}

fn rows_of(tensor: &Tensor) -> Result<Vec<Vec<i64>>> {
    Ok(tensor.unbind()?.iter().map(Tensor::to_vec).collect::<pontoon_torch::Result<_>>()?)
}

/// Goes on from `file` if that exists, until the step `end`. Gives the losses.
fn train(model: &Gpt2, rows: &Tensor, file: &Path, end: u64, is_mixed: bool) -> Result<Vec<f64>> {
    let group = |parameters, decay| {
        let mut options = optim::AdamWOptions::new();
        options.set_weight_decay(decay).set_lr(1e-4);
        (parameters, options)
    };
    let (matrices, vectors) = model.parameters()?.into_iter().partition(|it| it.dim() > 1);
    let optimizer = optim::AdamW::from_groups([group(matrices, 0.1), group(vectors, 0.0)])?;
    let schedule = Schedule::new(&optimizer, Curve::warm_up(WARM_UP, Curve::cosine(STEPS - WARM_UP, 0.0)))?;
    let loader = DataLoader::new(rows_of(rows)?, 2).shuffle(0).workers(1);

    let checkpoint = Checkpoint::new(model, &optimizer).with("schedule", &schedule).with("loader", &loader);
    torch::manual_seed(0)?;
    if file.exists() {
        checkpoint.load(file)?;
    }
    let mut losses = Vec::new();
    while schedule.steps() < end {
        for batch in loader.iter().take((end - schedule.steps()) as usize) {
            let batch = batch?;
            let loss = if is_mixed {
                autocast(torch::kBFloat16, || model.loss(&batch))?
            } else {
                model.loss(&batch)?
            };
            optimizer.zero_grad()?;
            loss.backward()?;
            nn::utils::clip_grad_norm_(&model.parameters()?, 1.0)?;
            optimizer.step()?;
            schedule.step()?;
            losses.push(loss.item()?);
            if schedule.steps() == SAVED_AFTER {
                checkpoint.save(file)?;
            }
        }
    }
    Ok(losses)
}

fn apart(ours: &[f64], theirs: &[f64]) -> f64 {
    assert_eq!(ours.len(), theirs.len());
    ours.iter().zip(theirs).map(|(ours, theirs)| (ours - theirs).abs()).fold(0.0, f64::max)
}

fn fine_tune(folder: &Path) -> Result {
    let (weights, file, python) =
        (folder.join("model"), folder.join("checkpoint.pt"), Value::read(folder.join("python.pt"))?);
    let tensor = |key| python.get(key)?.tensor();
    _ = std::fs::remove_file(&file);

    let mixed = train(&published(&weights)?, tensor("rows")?, &file, 3, true)?;
    println!(
        "under autocast, 3 losses differ from Python's by at most: {:e}",
        apart(&mixed, &tensor("mixed")?.to_vec()?)
    );
    let losses = train(&published(&weights)?, tensor("rows")?, &file, STEPS, false)?;
    println!("the loss went from {:.3} to {:.3}", losses[0], losses[losses.len() - 1]);
    println!(
        "in float32, {STEPS} losses differ from Python's by at most: {:e}",
        apart(&losses, &tensor("losses")?.to_vec()?)
    );

    let model = published(&weights)?;
    let resumed = train(&model, tensor("rows")?, &file, STEPS, false)?;
    println!(
        "those of the resumed run differ by at most: {:e}",
        apart(&resumed, &losses[SAVED_AFTER as usize..])
    );

    model.eval()?;
    let (shared, prompts, expected) =
        (SharedModule::new(model)?, rows_of(tensor("prompts")?)?, rows_of(tensor("generated")?)?);
    let generated = std::thread::scope(|scope| {
        let threads =
            Vec::from_iter(prompts.iter().map(|prompt| {
                scope.spawn(|| no_grad(|| shared.replica()?.generate(prompt, expected[0].len())))
            }));
        threads
            .into_iter()
            .map(|thread| thread.join().expect("no thread panics"))
            .collect::<pontoon_torch::Result<Vec<_>>>()
    })?;
    let words = python.get("words")?.items()?;
    for (prompt, tokens) in prompts.iter().zip(&generated) {
        let text = prompt
            .iter()
            .chain(tokens)
            .map(|&token| words[token as usize].text())
            .collect::<pontoon_torch::Result<String>>()?;
        println!("{text:?}");
    }
    println!(
        "texts that differ from Python's: {}",
        generated.iter().zip(&expected).filter(|(ours, theirs)| ours != theirs).count()
    );
    Ok(())
}

fn main() -> ExitCode {
    run(fine_tune)
}

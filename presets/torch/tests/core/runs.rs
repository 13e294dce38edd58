//! Loading data, resuming a run, and watching one.

use std::cell::Cell;

use pontoon_torch::data::{DataLoader, Dataset};
use pontoon_torch::torch::{self, nn, optim};
use pontoon_torch::training::{Checkpoint, Curve, Schedule};
use pontoon_torch::{Operator, Result, Tensor, Value, failure, profiler};

use crate::{floats, message};

/// Sample 5 is an error, and sample 8 a panic.
struct Flawed;

impl Dataset for Flawed {
    type Sample = (Tensor, String);

    fn len(&self) -> usize {
        10
    }

    fn get(&self, index: usize) -> Result<Self::Sample> {
        assert!(index != 8, "sample 8");
        if index == 5 {
            Err(failure("sample 5"))
        } else {
            Ok((torch::tensor(index as f32)?, index.to_string()))
        }
    }
}

#[test]
fn a_workers_error_and_its_panic_reach_the_loop_in_order() {
    for workers in [0, 1, 3] {
        let (loader, mut seen) = (DataLoader::new(Flawed, 2).workers(workers), Vec::new());
        let each = || {
            loader.iter().for_each(|batch| {
                seen.push(batch.map_or_else(|it| it.to_string(), |it| format!("{:?}", floats(&it.0))))
            })
        };
        let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(each)).unwrap_err();
        assert_eq!(panic.downcast_ref::<&str>(), Some(&"sample 8"));
        assert_eq!(seen, ["[0.0, 1.0]", "[2.0, 3.0]", "c10::Error: sample 5", "[6.0, 7.0]"]);
    }
    assert!(message(DataLoader::new(Flawed, 0).iter().next().unwrap()).contains("batches of 0"));
    assert_eq!((DataLoader::new(Flawed, 4).len(), DataLoader::new(Flawed, 4).drop_last().len()), (3, 2));
}

/// The losses from where the file leaves off until `end`, with a checkpoint after each.
fn train(file: &std::path::Path, width: i64, end: u64) -> Result<Vec<f32>> {
    torch::manual_seed(end)?;
    let net = nn::Sequential::new()?;
    net.push(nn::Linear::new(2, width)?)?;
    net.push(nn::Dropout::new_p(0.5)?)?;
    let optimizer = optim::Adam::new_with(&net.parameters()?).lr(0.1).call()?;
    let (schedule, best) = (Schedule::new(&optimizer, Curve::cosine(10, 0.0))?, Cell::new(f64::MAX));
    let loader =
        DataLoader::new(Vec::from_iter((0..6).map(|it| vec![it as f32, 1.0])), 2).shuffle(1).workers(2);
    let checkpoint = Checkpoint::new(&net, &optimizer)
        .with("schedule", &schedule)
        .with("loader", &loader)
        .with("best", &best);
    if file.exists() {
        checkpoint.load(file)?;
    }
    let mut losses = Vec::new();
    while schedule.steps() < end {
        for batch in loader.iter().take((end - schedule.steps()) as usize) {
            optimizer.zero_grad()?;
            let loss = net.forward(&batch?)?.pow(2)?.mean()?;
            loss.backward()?;
            optimizer.step()?;
            schedule.step()?;
            losses.push(loss.item()?);
            checkpoint.save(file)?;
        }
    }
    Ok(losses)
}

#[test]
fn a_loop_that_takes_every_batch_ends_the_epoch() {
    let loader = DataLoader::new(vec![1i64, 2, 3], 2);
    assert_eq!([(); 3].map(|()| loader.iter().take(loader.len()).count()), [2; 3]);
    assert_eq!(loader.epoch(), 3);
}

#[test]
fn a_resumed_run_gives_the_losses_of_one_that_never_stopped() -> Result<()> {
    let name = "runs::a_resumed_run_gives_the_losses_of_one_that_never_stopped";
    // Other tests draw from the one generator.
    if std::env::var_os("ALONE").is_none() {
        let again = std::process::Command::new(std::env::current_exe().unwrap())
            .args(["--exact", name])
            .env("ALONE", "1")
            .output()
            .unwrap();
        assert!(again.status.success(), "{}", String::from_utf8_lossy(&again.stdout));
        return Ok(());
    }
    let folder = tempfile::tempdir().unwrap();
    let [start, straight, stopped] = ["start", "straight", "stopped"].map(|name| folder.path().join(name));
    train(&start, 4, 1)?;
    [&straight, &stopped].iter().for_each(|file| _ = std::fs::copy(&start, file).unwrap());
    let in_parts = [train(&stopped, 4, 3)?, train(&stopped, 4, 5)?, train(&stopped, 4, 10)?].concat();
    assert_eq!(in_parts, train(&straight, 4, 10)?);
    assert!(message(train(&start, 5, 2)).contains("start: `model`: `0.weight` has the sizes [4, 2]"));
    Ok(())
}

#[test]
fn a_checkpoint_that_fails_late_leaves_the_earlier_parts_alone() -> Result<()> {
    let (file, count) = (tempfile::NamedTempFile::new().unwrap(), Cell::new(1i64));
    let (saved, own) = (nn::Linear::new(2, 2)?, nn::Linear::new(2, 2)?);
    Checkpoint::default().with_model("model", &saved).save(&file)?;
    let before = floats(&own.weight());
    let refused = message(Checkpoint::default().with_model("model", &own).with("count", &count).load(&file));
    assert!(refused.contains("there is no `count`") && floats(&own.weight()) == before, "{refused}");
    Ok(())
}

#[test]
fn an_operator_in_rust_is_checked_against_its_schema_and_has_gradients() -> Result<()> {
    let schema = "runs::power(Tensor x, int[] exponents, str? note=None) -> Tensor";
    let power = Operator::define(schema, |given| {
        given[1].items()?.iter().map(|it| given[0].tensor()?.pow(it.int()?)).collect()
    })?;
    let x = torch::tensor(2.0)?.requires_grad_()?;
    power.call(&[Value::from(&x), vec![3].into()])?[0].backward()?;
    assert_eq!(floats(&x.grad()?), [12.0]);
    assert!(message(power.call(&[Value::from(&x), vec![1, 2].into()])).contains("gave 2 tensors"));
    assert!(power.call(&[1.into()]).is_err());
    for wrong in [schema, "bare(Tensor x) -> Tensor", "runs::count() -> int", "runs::("] {
        assert!(Operator::define(wrong, |_| Ok(Vec::new())).is_err(), "{wrong}");
    }
    Ok(())
}

#[test]
fn the_profiler_writes_a_trace_with_the_operators_and_spans() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let (file, x) = (folder.path().join("trace.json"), torch::ones(&[2, 3])?);
    assert_eq!(profiler::record(&file, || profiler::span("mine", || x.mm(x.t()?)))?.sizes(), [2, 2]);
    let trace: serde_json::Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    let names = Vec::from_iter(
        trace["traceEvents"].as_array().unwrap().iter().filter_map(|event| event["name"].as_str()),
    );
    assert!(names.contains(&"mine") && names.contains(&"aten::mm"), "{names:?}");
    assert!(
        message(profiler::record(&file, || profiler::record(&file, || Ok(())))).contains("running already")
    );
    assert!(profiler::record(folder.path().join("absent/trace.json"), || Ok(())).is_err());
    Ok(())
}

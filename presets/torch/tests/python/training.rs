//! The training loop's parts, step by step beside Python's.

use std::sync::LazyLock;

use pontoon::Owned;
use pontoon_torch::data::DataLoader;
use pontoon_torch::torch::{self, nn::functional as F, optim};
use pontoon_torch::training::{Curve, GradScaler, OneCycle, Schedule};
use pontoon_torch::{Result, Tensor, Value, autocast, no_autocast};

use crate::python;

fn from_python() -> Result<Value> {
    static FILE: LazyLock<tempfile::NamedTempFile> = LazyLock::new(|| {
        let file = tempfile::Builder::new().prefix("saved").tempfile_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        python::run("tests/python/training.py", file.path(), &[]);
        file
    });
    Value::read(FILE.path())
}

macro_rules! grouped {
    ($optimizer:ident, $options:expr, $groups:expr) => {
        optim::$optimizer::from_groups($groups.map(|(parameter, rate, decay): (&Tensor, f64, f64)| {
            let mut options = $options;
            options.set_weight_decay(decay).set_lr(rate);
            (vec![parameter.share()], options)
        }))?
        .upcast()
    };
}

#[test]
fn groups_and_schedules_take_pythons_steps() -> Result<()> {
    let saved = from_python()?;
    for kind in ["SGD", "AdamW"] {
        let curves = [
            ("linear", Curve::linear(0.25, 1.0, 5)),
            ("cosine", Curve::cosine(8, 0.01)),
            ("one cycle", Curve::one_cycle(12, OneCycle::default())),
            ("closure", Curve::factor(|step| 1.0 / (step + 1) as f64)),
            ("warm-up", Curve::warm_up(3, Curve::cosine(9, 0.0))),
        ];
        for (name, curve) in curves {
            let start = || Tensor::from_slice(&[1.0, -2.0])?.requires_grad_();
            let (first, second) = (start()?, start()?);
            let groups = [(&first, 0.1, 0.5), (&second, 0.02, 0.0)];
            let optimizer: Owned<optim::Optimizer> = if kind == "SGD" {
                grouped!(SGD, optim::SGDOptions::new(0.0), groups)
            } else {
                grouped!(AdamW, optim::AdamWOptions::new(), groups)
            };
            let schedule = Schedule::new(&optimizer, curve)?;
            for theirs in saved.get(&format!("{kind} {name}"))?.tensor()?.unbind()? {
                optimizer.zero_grad()?;
                (&first * &second).pow(2)?.sum()?.backward()?;
                optimizer.step()?;
                let ours =
                    torch::cat(&[&first, &second, &Tensor::from_slice(&optimizer.learning_rates()?)?])?;
                assert!(
                    ours.allclose_with(&theirs).rtol(1e-9).atol(1e-12).call()?,
                    "{kind} {name}: {ours} {theirs}"
                );
                schedule.step()?;
            }
        }
    }
    Ok(())
}

#[test]
fn the_scaler_skips_and_grows_as_pythons() -> Result<()> {
    let (weight, scaler, mut trail) =
        (torch::ones(&[1])?.requires_grad_()?, GradScaler::new(1024.0, 2), Vec::new());
    let optimizer = optim::SGD::new(&[&weight], optim::SGDOptions::new(0.1))?;
    for factor in [1.0, 2.0, 1e36, 1.0, f64::NAN, 1.0, 1.0, 3.0] {
        optimizer.zero_grad()?;
        scaler.scale(&(&weight * factor).sum()?)?.backward()?;
        scaler.step(&optimizer)?;
        scaler.update();
        trail.extend([weight.item()?, scaler.current_scale()]);
    }
    assert_eq!(trail, from_python()?.get("scaled")?.tensor()?.to_vec::<f32>()?);
    Ok(())
}

#[test]
fn each_rank_gets_the_samples_of_pythons_sampler() -> Result<()> {
    for (rank, theirs) in from_python()?.get("shards")?.tensor()?.unbind()?.into_iter().enumerate() {
        let loader = DataLoader::new(Vec::from_iter(0..10i64), 3).shuffle(5).shard(rank, 3).workers(rank);
        let ours = (0..2).flat_map(|_| &loader).collect::<Result<Vec<_>>>()?;
        assert!(torch::cat(&ours)?.equal(theirs)?);
    }
    Ok(())
}

#[test]
fn autocast_casts_what_pythons_does_and_only_inside() -> Result<()> {
    let saved = from_python()?;
    let (x, theirs) = (saved.get("x")?.tensor()?, saved.get("mixed")?.items()?);
    let ours = autocast(torch::kBFloat16, || Ok([x.matmul(x)?.softmax(0)?, F::mse_loss(x.matmul(x)?, x)?]))?;
    for (ours, theirs) in ours.iter().zip(theirs) {
        assert!(ours.scalar_type() == theirs.tensor()?.scalar_type() && ours.equal(theirs.tensor()?)?);
    }
    assert!(std::panic::catch_unwind(|| autocast::<()>(torch::kHalf, || panic!("inside"))).is_err());
    for full in [x.matmul(x)?, autocast(torch::kHalf, || no_autocast(|| x.matmul(x)))?] {
        assert_eq!(full.scalar_type(), torch::kFloat);
    }
    assert!(autocast(torch::kLong, || Ok(())).is_err());
    Ok(())
}

#[test]
fn a_large_tensor_prints_as_in_python() -> Result<()> {
    for pair in from_python()?.get("printed")?.items()? {
        assert_eq!(pair.items()?[0].tensor()?.to_string(), pair.items()?[1].text()?);
    }
    Ok(())
}

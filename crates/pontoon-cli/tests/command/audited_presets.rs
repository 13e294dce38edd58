//! `pontoon audit` on the presets that vouch for whole libraries.

use crate::project::{Project, json, workspace};

/// Gives the share of the safe functions that it has reached.
fn audit(preset: &str, features: &str, calls: u32, seed: u32) -> f64 {
    let options = format!("audit --features {features} --calls {calls} --seed {seed} --timeout 5");
    let project = Project::with(&[]);
    let mut audit = project.pontoon_beside_cargo(&options);
    let summary = json(audit.arg(workspace().join("presets").join(preset)).env("OMP_NUM_THREADS", "1"));
    assert!(summary["findings"].as_array().unwrap().is_empty(), "{preset}: {:#}", summary["findings"]);
    let count = |key: &str| summary[key].as_f64().unwrap();
    assert!(count("passed") > f64::from(calls) / 2.0, "{preset}");
    count("reached") / count("functions")
}

#[test]
fn a_short_audit_of_opencv_finds_nothing() {
    audit("opencv", "full", 10_000, 1);
}

#[test]
fn nor_does_one_of_libtorch() {
    audit("torch", "default", 30_000, 1);
}

#[test]
#[ignore = "they take half an hour: `cargo xtask matrix audits` runs them"]
fn nor_do_long_ones_of_both() {
    for (preset, features) in [("opencv", "full"), ("torch", "full,distributed,aoti,nccl")] {
        for seed in 1..=3 {
            let reached = audit(preset, features, 200_000, seed);
            assert!(reached >= 0.9, "{preset}: {reached}");
        }
    }
}

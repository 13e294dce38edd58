//! `pontoon audit` on the presets that vouch for whole libraries.

use crate::project::{Project, json, workspace};

const PRESETS: [(&str, &str); 2] = [("opencv", "full"), ("torch", "full,distributed,aoti,nccl")];

/// Gives the share of the safe functions that each audit has reached.
fn audit_each(calls: u32, seed: u32) -> [f64; 2] {
    PRESETS.map(|(preset, features)| {
        let options = format!("audit --features {features} --calls {calls} --seed {seed} --timeout 5");
        let project = Project::with(&[]);
        let mut audit = project.pontoon_beside_cargo(&options);
        let summary = json(audit.arg(workspace().join("presets").join(preset)).env("OMP_NUM_THREADS", "1"));
        assert!(summary["findings"].as_array().unwrap().is_empty(), "{preset}: {:#}", summary["findings"]);
        let count = |key: &str| summary[key].as_f64().unwrap();
        assert!(count("passed") > f64::from(calls) / 2.0, "{preset}");
        count("reached") / count("functions")
    })
}

#[test]
fn a_short_audit_finds_nothing() {
    audit_each(10_000, 1);
}

#[test]
#[ignore = "it takes an hour: `cargo xtask matrix audits` runs it"]
fn nor_do_long_ones() {
    for seed in 1..=3 {
        let reached = audit_each(500_000, seed);
        assert!(reached.iter().all(|&share| share >= 0.9), "{reached:?}");
    }
}

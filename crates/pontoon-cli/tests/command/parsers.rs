//! Damaged presets and locks are read or refused with their file's name. None makes a panic.

use std::fs;

use pontoon_gen::{NameLock, Pattern, Preset};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::project::{Project, workspace};

/// The pieces that patterns and roles are made of.
const RULE: &str = r"(out|owned|slice|callback|from|operator|const|a|é|::|[*?()<>, ])*";

const LOCK: &str = "version = 1\n[names]\n\"a::f(int)\" = \"f\"\n\"a::f(int, char *) const\" = \"f_text\"\n";

fn check<S: Strategy>(strategy: S, test: impl Fn(S::Value) -> Result<(), TestCaseError>) {
    let config = Config { cases: 1000, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    runner.run(&strategy, test).unwrap();
}

/// The sample with a few runs of bytes replaced.
fn damaged(sample: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    let bytes = prop_oneof![
        prop::collection::vec(any::<u8>(), 0..3),
        r#"["'\[\]{}=.,\n\\a1 ]{0,3}"#.prop_map(Vec::from)
    ];
    prop::collection::vec((any::<Index>(), 0..8usize, bytes), 1..4).prop_map(move |edits| {
        let mut text = sample.clone();
        for (at, len, bytes) in edits {
            let start = at.index(text.len());
            text.splice(start..text.len().min(start + len), bytes);
        }
        text
    })
}

#[test]
fn presets() {
    let project = Project::with(&[]);
    let sample = fs::read(workspace().join("tests/bindings/features/preset-rules/pontoon.toml")).unwrap();
    check(damaged(sample), |text| {
        project.write("pontoon.toml", text);
        if let Err(error) = Preset::read(&project.path("pontoon.toml"), |_| true) {
            prop_assert!(error.to_string().contains("pontoon.toml:"), "{error}");
        }
        Ok(())
    });
}

#[test]
fn patterns_and_roles() {
    let project = Project::with(&[]);
    check((RULE, RULE), |(pattern, role)| {
        project.write("pontoon.toml", format!("safe = ['{pattern}']\n[params]\nf = {{ a = '{role}' }}\n"));
        match Preset::read(&project.path("pontoon.toml"), |_| true) {
            Ok(preset) => prop_assert_eq!(
                serde_json::json!(preset.safe),
                serde_json::json!([Pattern::new(&pattern, "")])
            ),
            Err(error) => prop_assert!(error.to_string().contains("pontoon.toml:3"), "{error}"),
        }
        Ok(())
    });
}

#[test]
fn a_lock_that_is_read_is_written_back_the_same() {
    let project = Project::with(&[]);
    let read = || NameLock::read(&project.path("names.lock"));
    check(damaged(LOCK.into()), |text| {
        project.write("names.lock", text);
        match read() {
            Ok(lock) => {
                project.write("names.lock", lock.to_toml());
                prop_assert_eq!(read().unwrap(), lock);
            }
            Err(error) => prop_assert!(error.to_string().contains("names.lock:"), "{error}"),
        }
        Ok(())
    });
}

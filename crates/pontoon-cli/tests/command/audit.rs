//! `pontoon audit`, on a library with planted faults.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::project::{Project, VALGRIND, assert_mentions, json, outcome, succeed};

/// `name` is the crate's. Tests share a target folder, so each needs its own.
fn depot(name: &str) -> Project {
    let project = Project::with(&[
        ("depot.hpp", include_str!("../audited/depot.hpp")),
        ("pontoon.toml", include_str!("../audited/pontoon.toml")),
        ("helpers.rs", &include_str!("../audited/helpers.rs").replace("depot", name)),
    ]);
    project.bind(&format!("--preset . --name {name}"));
    project
}

fn audit(project: &Project, options: &str) -> std::process::Command {
    project.pontoon_beside_cargo(&format!("audit out --preset . --timeout 1 {options}"))
}

fn texts<'v>(finding: &'v Value, key: &str) -> (&'v str, &'v str) {
    (finding["function"].as_str().unwrap(), finding[key].as_str().unwrap())
}

#[test]
fn every_planted_fault_is_found_and_nothing_else() {
    let project = depot("planted_faults");
    let summary = json(&mut audit(&project, ""));
    let findings = summary["findings"].as_array().unwrap();
    let found = BTreeMap::from_iter(findings.iter().map(|finding| texts(finding, "what")));
    let planted = [
        ("planted::Clerk::count", "memory error"),
        ("planted::Label::initial", "memory error"),
        ("planted::Lease::left", "memory error"),
        ("planted::Vault::open", "SIGABRT"),
        ("planted::apart", "SIGABRT"),
        ("planted::digest", ""),
        ("planted::dot", ""),
        ("planted::first", "SIGSEGV"),
        ("planted::label", ""),
        ("planted::last", "SIGFPE"),
        ("planted::price", ""),
        ("planted::share", "SIGFPE"),
        ("planted::steps", "hangs"),
    ];
    assert_eq!(Vec::from_iter(found.keys().copied()), planted.map(|(function, _)| function));
    planted.iter().for_each(|(function, what)| assert_mentions(found[function], &[what]));
    let never_reached = json!({
        "nothing makes a `sound::Ticket`": ["sound::redeem"],
        "the preset leaves it out": ["sound::quit", "sound::spend"],
    });
    assert_eq!(summary["never_reached"], never_reached);
    assert!(summary["passed"].as_u64() > Some(5000) && summary["refused"].as_u64() > Some(100));

    for (function, program) in findings.iter().map(|finding| texts(finding, "program")) {
        assert!(program.matches("\n    let ").count() <= 5, "{program}");
        project.write_program("planted-fault", &[("planted_faults", project.path("out"))], "", program);
        succeed(&mut project.cargo("build", "app"));
        if found[function] != "hangs" {
            let (status, printed) = outcome(project.cargo("run", "app").envs([VALGRIND]));
            assert!(!matches!(status, Some(0 | 101)), "{program}\n{printed}");
        }
    }
}

#[test]
fn a_seed_repeats_and_the_rule_that_is_given_stops_the_fault() {
    let project = depot("mended_fault");
    let options = "--only planted::share --calls 2000 --seed 5";
    let (status, printed) = outcome(&mut audit(&project, options));
    assert_eq!((status, &printed), (Some(1), &outcome(&mut audit(&project, options)).1));
    assert_mentions(&printed, &["planted::share_with(1).heirs(0).call()", "Found 1 fault."]);

    let rule = printed.lines().find_map(|line| line.strip_prefix("  To stop it: ")).unwrap();
    project.write("pontoon.toml", project.read("pontoon.toml") + &rule.replacen(' ', "\n", 1));
    project.bind("--preset . --name mended_fault");
    assert_mentions(&succeed(&mut audit(&project, options)), &["Reached 1 of 1", "Found 0 faults."]);
}

#[test]
fn without_a_preset_an_exit_is_a_fault_and_a_long_job_is_not() {
    let project = depot("unguided");
    let options = "audit out --timeout 1 --only sound::{quit|spend} --calls 600";
    let summary = json(&mut project.pontoon_beside_cargo(options));
    let findings = Vec::from_iter(summary["findings"].as_array().unwrap().iter().map(|it| texts(it, "what")));
    assert_eq!(findings, [("sound::quit", "ends the process with the status 3")]);
    assert_eq!(summary["too_large"], 1);
}

#[test]
fn what_cannot_be_audited_is_told_why() {
    let project = depot("refused");
    let refusal = |options: &str, parts: &[&str]| {
        let (status, printed) = outcome(&mut audit(&project, options));
        assert_eq!(status, Some(2), "{printed}");
        assert_mentions(&printed, parts);
    };
    refusal("--only nothing::*", &["no safe function"]);
    project.write("helpers.rs", "pub fn make(lock: &Padlock) {}");
    refusal("", &["helpers.rs: `make`: `Padlock` is no type"]);
    project.write("helpers.rs", "pub fn make() -> u8 { \"text\" }");
    refusal("", &["helpers.rs", "mismatched types"]);
    std::fs::remove_file(project.path("out/calls.json")).unwrap();
    refusal("", &["has no calls.json"]);
}

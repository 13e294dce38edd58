//! `cargo xtask api`: holds the crates to the names and signatures that their released docs show.

use std::process::Command;

use pontoon_host::rustc;

use crate::step::{Result, cargo, cargo_command, run, target_folder, workspace};

const PACKAGES: &str = "-p pontoon -p pontoon-build -p pontoon-cuda -p pontoon-nccl -p pontoon-torch";

/// The oldest Rust whose rustdoc writes JSON that the check is known to read.
const RUST_MINOR: u32 = 95;

pub fn check(options: &[&str]) -> Result {
    if rustc::version(&mut Command::new("rustc"))?.minor < RUST_MINOR {
        eprintln!("ignored: it needs Rust 1.{RUST_MINOR}");
        return Ok(());
    }
    cargo("test --quiet --package pontoon-api-check -- --ignored")?;
    let mut doc = cargo_command(&format!("doc --all-features --no-deps --lib {PACKAGES}"));
    run(doc.env("RUSTDOC", workspace().join("tests/api/rustdoc-json")))?;
    run(cargo_command("run --quiet --package pontoon-api-check --")
        .arg(target_folder()?.join("doc"))
        .args(options))
}

//! What rustc finds wrong with a crate.

use std::path::Path;

use anyhow::{Context, Result, bail};
use pontoon_shim::target::Target;
use serde_json::Value;

use crate::cargo::{Messages, Metadata, cargo, place_of};

/// The `cfg` that is set while the search runs rustc.
pub const SEARCHING: &str = "pontoon_searching";

pub struct Complaint {
    pub message: String,
    /// `file:line:column`, from the crate's folder.
    pub place: String,
}

/// `is_sketch` lets a build script that makes the bindings itself leave the compiler out too.
pub fn complaints(folder: &Path, target: Target, is_sketch: bool) -> Result<Vec<Complaint>> {
    let mut check = cargo(folder);
    check.args([
        "check",
        "--quiet",
        "--all-targets",
        "--keep-going",
        "--message-format=json",
        "--target-dir",
    ]);
    // Without `--verbose`, rustc leaves out parts of a long type.
    let flags = format!(
        "{} --verbose --cap-lints=allow --cfg {SEARCHING}",
        std::env::var("RUSTFLAGS").unwrap_or_default()
    );
    // A folder of its own, since the flags differ from those of the crate's builds.
    check.arg(Metadata::<Value>::of(folder)?.target_directory.join("pontoon-uses")).env("RUSTFLAGS", flags);
    check.args(target.is_foreign().then(|| format!("--target={}", target.triple)));
    check.envs(is_sketch.then_some((pontoon_build::script::SKETCH, "1")));
    let output = check.output().context("cannot run `cargo check`, which finds the uses of templates")?;

    let complaint = |error: &Value| {
        let span = place_of(error)?;
        let place =
            format!("{}:{}:{}", span["file_name"].as_str()?, span["line_start"], span["column_start"]);
        let mut message = error["message"].as_str()?.to_owned();
        // Only the label has the types.
        if let Some(label) = span["label"].as_str().filter(|_| message == "mismatched types") {
            message = format!("{message}: {label}");
        }
        Some(Complaint { message, place })
    };
    let complaints = Vec::from_iter(Messages::read(&output.stdout).errors().filter_map(complaint));
    if complaints.is_empty() && !output.status.success() {
        bail!(
            "`cargo check` fails in {}:\n{}",
            folder.display(),
            String::from_utf8_lossy(&output.stderr).trim_end()
        );
    }
    Ok(complaints)
}

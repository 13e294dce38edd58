//! `pontoon doctor`.

mod installed;
mod tools;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use pontoon_gen::Preset;
use serde::Serialize;

use crate::terminal::{self, BAD, GOOD, NOTABLE, counted, paint};

pub const EXAMPLES: &str = "\
Examples:
  pontoon doctor
  pontoon doctor --preset pontoon.toml
  pontoon doctor --json

The exit status is 1 if something is missing that every build, or the given preset, needs.";

#[derive(Args)]
pub struct Options {
    /// Look for this pontoon.toml's packages, instead of those of Pontoon's presets
    #[arg(long, value_name = "FILE")]
    preset: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Check {
    name: String,
    found: bool,
    required: bool,
    /// The version and place of what was found, or else why nothing was and what to do.
    detail: String,
}

/// What was found, or why nothing was.
type Finding = Result<String, String>;

impl Check {
    fn required(name: &str, finding: Finding) -> Self {
        Self {
            name: name.to_owned(),
            found: finding.is_ok(),
            required: true,
            detail: finding.unwrap_or_else(|why| why),
        }
    }

    fn optional(name: &str, finding: Finding) -> Self {
        Self { required: false, ..Self::required(name, finding) }
    }
}

#[derive(Serialize)]
struct Diagnosis {
    version: &'static str,
    problems: usize,
    checks: Vec<Check>,
}

pub fn run(options: Options) -> Result<ExitCode> {
    let preset = options.preset.map(|file| Preset::read(&file, |_| true)).transpose()?;
    let mut checks = tools::checks();
    checks.extend(installed::checks(preset.as_ref())?);
    let problems = checks.iter().filter(|check| check.required && !check.found).count();
    let diagnosis = Diagnosis { version: env!("CARGO_PKG_VERSION"), problems, checks };
    terminal::print_result(&diagnosis, options.json, text)?;
    Ok(if problems == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn text(diagnosis: &Diagnosis) -> String {
    let width = diagnosis.checks.iter().map(|check| check.name.len()).max().unwrap_or(0);
    let row = |check: &Check| {
        let state = match (check.found, check.required) {
            (true, _) => paint(GOOD, "found  "),
            (false, true) => paint(BAD, "MISSING"),
            (false, false) => paint(NOTABLE, "missing"),
        };
        let detail = check.detail.replace('\n', &format!("\n{:1$}", "", width + 11));
        format!("{state}  {:width$}  {detail}\n", check.name)
    };
    let verdict = match diagnosis.problems {
        0 => format!("Pontoon {} can generate bindings here.", diagnosis.version),
        count => paint(BAD, format!("{} marked MISSING.", counted(count, "problem,", "problems,"))),
    };
    diagnosis.checks.iter().map(row).collect::<String>() + "\n" + &verdict
}

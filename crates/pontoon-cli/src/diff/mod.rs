//! `pontoon diff`.

mod compare;
mod upgrade;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use pontoon_gen::report::{Declaration, Status};
use serde::Serialize;

use crate::reports;
use crate::terminal::{self, BAD, BOLD, GOOD, NOTABLE, paint};
use compare::{Action, Change};

pub const EXAMPLES: &str = "\
Examples:
  pontoon diff old/report.json new/report.json
  pontoon diff old new --breaking
  pontoon diff old new --json

The exit status is 1 if callers can break, 0 if they cannot, and 2 if a report cannot be read.";

#[derive(Args)]
pub struct Options {
    /// The report.json from before the upgrade, or its folder
    old: PathBuf,
    /// The one from after it
    new: PathBuf,
    /// List only the changes that can break callers
    #[arg(long)]
    breaking: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Difference<'r> {
    added: usize,
    removed: usize,
    changed: usize,
    breaking: usize,
    changes: Vec<Change<'r>>,
}

pub fn run(options: Options) -> Result<ExitCode> {
    let (mut old, mut new) = (reports::read(&options.old)?, reports::read(&options.new)?);
    upgrade::make_comparable([&mut old, &mut new]);
    let mut changes = compare::changes(&old, &new);
    let count = |action| changes.iter().filter(|it| it.change == action).count();
    let (added, removed, changed) = (count(Action::Added), count(Action::Removed), count(Action::Changed));
    let breaking = changes.iter().filter(|it| it.breaks.is_some()).count();
    changes.retain(|it| it.breaks.is_some() || !options.breaking);
    terminal::print_result(&Difference { added, removed, changed, breaking, changes }, options.json, text)?;
    Ok(if breaking > 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn text(difference: &Difference) -> String {
    let Difference { added, removed, changed, breaking, changes } = difference;
    let mut lines = Vec::new();
    // What breaks comes last, where a long list leaves it on the screen.
    for (heading, breaks) in [("Compatible:", false), ("Can break callers:", true)] {
        let section: Vec<_> = changes.iter().filter(|it| it.breaks.is_some() == breaks).collect();
        if !section.is_empty() {
            lines.push(paint(BOLD, heading));
            lines.extend(section.into_iter().flat_map(describe).chain([String::new()]));
        }
    }
    let verdict = match breaking {
        0 => paint(GOOD, "Callers are not affected."),
        _ => paint(BAD, format!("{breaking} can break callers.")),
    };
    lines.push(format!("{added} added, {removed} removed, {changed} changed. {verdict}"));
    lines.join("\n")
}

fn describe(change: &Change) -> Vec<String> {
    let word = match change.change {
        Action::Added => paint(GOOD, "added  "),
        Action::Removed => paint(BAD, "removed"),
        Action::Changed => paint(NOTABLE, "changed"),
    };
    let reason = change.breaks.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
    let mut lines = vec![format!("  {word} {}{reason}", change.name)];
    for side in [|entry: &Declaration| entry.signature.clone(), rust_side] {
        let (old, new) = (change.old.map(side), change.new.map(side));
        if old != new {
            lines.extend(old.map(|text| format!("    - {text}")));
            lines.extend(new.map(|text| format!("    + {text}")));
        }
    }
    lines
}

fn rust_side(entry: &Declaration) -> String {
    match &entry.status {
        Status::Bound { rust } => rust.clone(),
        Status::Skipped { reason, .. } => format!("(skipped: {reason})"),
        _ => "(excluded by the preset)".to_owned(),
    }
}

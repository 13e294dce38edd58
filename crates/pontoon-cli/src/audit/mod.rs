//! `pontoon audit`: tests the promise that a crate's safe functions are safe.

mod borrows;
mod harness;
mod helpers;
mod library;
mod literals;
mod package;
mod planner;
mod process;
mod program;
mod search;
mod shrink;
mod source;
mod summary;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, anyhow, ensure};
use clap::{Args, value_parser};
use pontoon_gen::calls::Calls;
use pontoon_gen::{Audit, Pattern, Preset};
use rayon::prelude::*;

use self::harness::Harness;
use self::helpers::Types;
use self::library::Library;
use self::package::Package;
use self::process::{Limits, Process};
use self::search::{Results, Search};
use self::summary::Summary;
use crate::terminal;

pub const EXAMPLES: &str = "\
Examples:
  pontoon audit shapes
  pontoon audit shapes --preset pontoon.toml --seed 7 --calls 200000
  pontoon audit . --only 'shapes::Circle::*'

The exit status is 1 if it finds a fault, and 2 if it cannot run.";

/// The functions are dealt to this many searches, whatever the machine, so that a seed means the same everywhere.
const SEARCHES: usize = 8;

const CALLS_PER_FUNCTION: usize = 100;
const FEWEST_CALLS: usize = 10_000;

#[derive(Args)]
pub struct Options {
    /// The folder of a crate that `pontoon bind` wrote, or whose build script binds
    #[arg(value_name = "CRATE", default_value = ".")]
    folder: PathBuf,
    /// The preset whose `[audit]` to follow [default: the crate's pontoon.toml]
    #[arg(long, value_name = "FILE")]
    preset: Option<PathBuf>,
    /// The crate's features to turn on
    #[arg(long, short = 'F', value_delimiter = ',')]
    features: Vec<String>,
    /// Write programs only around the functions whose C or C++ names match
    #[arg(long, value_name = "PATTERN")]
    only: Vec<String>,
    /// How many calls to make [default: 100 for each function, and at least 10000]
    #[arg(long)]
    calls: Option<usize>,
    /// The same seed makes the same calls
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The CPU time after which a call hangs
    #[arg(long, value_name = "SECONDS", default_value_t = 2, value_parser = value_parser!(u32).range(1..))]
    timeout: u32,
    /// The memory that the calls of a process may take
    #[arg(long, value_name = "MEGABYTES", default_value_t = 1024, value_parser = value_parser!(u32).range(64..))]
    memory: u32,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(options: Options) -> Result<ExitCode> {
    let package = Package::at(&options.folder)?;
    let own = Some(Preset::file_at(package.folder())).filter(|file| file.is_file());
    let preset = options.preset.clone().or(own).map(|file| Preset::read(&file, |_| false)).transpose()?;
    let preset = preset.unwrap_or_default();
    let rules = preset.audit.clone().unwrap_or_default();
    let helpers = rules.helpers.as_ref().map(|file| preset.folder.join(file));
    let only = options.only.iter().map(|it| Pattern::new(it, "--only").alternatives());
    let only = only.collect::<pontoon_gen::Result<Vec<_>>>()?.concat();

    let path = [package.name.replace('-', "_")].into_iter().chain(preset.module.clone());
    let import = format!("use {}::*;\n", Vec::from_iter(path).join("::"));
    let module = helpers.iter().map(|file| format!("#[path = {file:?}]\nmod {};\n", helpers::MODULE));
    let preambles = [import.clone(), import + &String::from_iter(module)];

    let building = terminal::spinner(format!("Building {}, and a program that calls it", package.name));
    let harness = Harness::new(&package, &options.features)?;
    let calls = package.calls(harness.build_package(&package)?.as_deref(), preset.name.as_deref())?;
    let mut library = library(calls, &rules, helpers.as_deref())?;
    let program = harness.build(&mut library, &preambles[1])?;
    drop(building);

    let is_chosen = |at: usize| {
        let declaration = library.callables[at].declaration.as_ref();
        declaration.is_some_and(|it| only.is_empty() || it.is_among(&only))
    };
    let chosen = Vec::from_iter((0..library.callables.len()).filter(|&at| is_chosen(at)));
    ensure!(!chosen.is_empty(), "{} has no safe function to audit; see `--safe` and `--only`", package.name);
    let results = search(&library, &program, &chosen, &options)?;
    let summary = Summary::new(&library, &chosen, &results, options.seed, &preambles);
    terminal::print_result(&summary, options.json, Summary::text)?;
    Ok(ExitCode::from(u8::from(!summary.findings.is_empty())))
}

fn library(mut calls: Calls, rules: &Audit, helpers: Option<&Path>) -> Result<Library> {
    let types = Types::of(&calls);
    for (class, written) in &rules.arguments {
        types
            .substitute(&mut calls, class, written)
            .map_err(|why| anyhow!("in `[audit.arguments]`, {why}"))?;
    }
    let helpers = helpers.map(|file| types.helpers(file)).transpose()?.unwrap_or_default();
    Ok(Library::new(calls, helpers, |it| {
        it.declaration.as_ref().is_some_and(|it| it.is_among(&rules.leave_out))
    }))
}

fn search(library: &Library, program: &Path, chosen: &[usize], options: &Options) -> Result<Results> {
    let targets = Vec::from_iter(chosen.iter().copied().filter(|&at| library.obstacles[at].is_none()));
    let calls = options.calls.unwrap_or(FEWEST_CALLS.max(targets.len() * CALLS_PER_FUNCTION));
    let (progress, searches) = (terminal::count_bar(calls as u64, "calls"), SEARCHES.min(targets.len()));
    let one = |number: usize| {
        let process =
            Process::start(program, library, Limits { seconds: options.timeout, megabytes: options.memory })?;
        let own = targets.iter().copied().skip(number).step_by(searches).collect();
        let seed = options.seed.wrapping_mul(SEARCHES as u64).wrapping_add(number as u64);
        Search::new(library, process, seed).run(own, calls.div_ceil(searches), &progress)
    };
    let all: Vec<Results> = (0..searches).into_par_iter().map(one).collect::<Result<_>>()?;
    Ok(all.into_iter().fold(Results::default(), Results::joined))
}

//! The `pontoon` command.

mod audit;
mod bind;
mod bundle;
mod cache;
mod cargo;
mod compile_commands;
mod crate_files;
mod crates;
mod diff;
mod doctor;
mod explain;
mod fetch;
mod origin;
mod output;
mod paths;
mod reports;
mod shipped;
mod starter;
mod summary;
mod terminal;
mod trim;
mod used_by;
mod worker;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

/// The generator spends a fifth of its time in glibc's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const EXAMPLES: &str = "\
Examples:
  pontoon doctor
  pontoon bind sqlite3.h --link sqlite3 --out sqlite3
  pontoon explain sqlite3_open
  pontoon help bind";

const COMPLETION_EXAMPLES: &str = "\
Examples:
  pontoon completions bash > ~/.local/share/bash-completion/completions/pontoon
  pontoon completions zsh > ~/.zfunc/_pontoon
  pontoon completions fish > ~/.config/fish/completions/pontoon.fish";

/// Makes a C or C++ library usable from Rust, from its installed headers.
#[derive(Parser)]
#[command(name = "pontoon", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write a crate that binds the headers, and its report.json
    #[command(after_help = bind::EXAMPLES)]
    Bind(Box<bind::Options>),
    /// Have presets such as pontoon-torch bind only what a workspace uses, which builds sooner
    #[command(after_help = trim::EXAMPLES)]
    Trim(trim::Options),
    /// Show the Rust form of a C or C++ name, or why it has none
    #[command(after_help = explain::EXAMPLES)]
    Explain(explain::Options),
    /// Call a crate's safe functions with generated arguments, and report what crashes
    #[command(after_help = audit::EXAMPLES)]
    Audit(audit::Options),
    /// Show what an upgrade adds, removes and changes, from two reports
    #[command(after_help = diff::EXAMPLES)]
    Diff(diff::Options),
    /// Install a vendor's pinned packages into Pontoon's cache
    #[command(after_help = fetch::EXAMPLES)]
    Fetch(fetch::Options),
    /// Say what was found on this machine, where, and what is missing
    #[command(after_help = doctor::EXAMPLES)]
    Doctor(doctor::Options),
    /// Make a folder with a program and the libraries it needs, which runs on another machine
    #[command(after_help = bundle::EXAMPLES)]
    Bundle(bundle::Options),
    /// List or prune Pontoon's cache
    #[command(subcommand, after_help = cache::EXAMPLES)]
    Cache(cache::Command),
    /// Print the completion script for a shell
    #[command(after_help = COMPLETION_EXAMPLES)]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    #[command(name = pontoon_build::script::COMMAND, hide = true)]
    BuildScript { words: Vec<std::ffi::OsString> },
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    // For these, status 1 is an answer.
    let failure = if matches!(command, Command::Audit(_) | Command::Diff(_)) { 2 } else { 1 };
    run(command).unwrap_or_else(|error| {
        terminal::print_error(&error);
        ExitCode::from(failure)
    })
}

fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Bind(options) => return worker::run(|scratch| bind::run(*options, scratch)),
        Command::BuildScript { words } => return Ok(pontoon_build::script::serve(words)),
        Command::Audit(options) => return audit::run(options),
        Command::Diff(options) => return diff::run(options),
        Command::Doctor(options) => return doctor::run(options),
        Command::Trim(options) => trim::run(options)?,
        Command::Explain(options) => explain::run(options)?,
        Command::Fetch(options) => fetch::run(options)?,
        Command::Bundle(options) => bundle::run(options)?,
        Command::Cache(command) => cache::run(command)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "pontoon", &mut script);
            terminal::print(String::from_utf8_lossy(&script).trim_end())?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

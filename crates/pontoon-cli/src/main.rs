//! The `pontoon` command.

mod bind;
mod crate_files;
mod output;
mod shipped;
mod summary;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use pontoon_gen::Result;

/// Makes a C or C++ library usable from Rust, from its installed headers.
#[derive(Parser)]
#[command(name = "pontoon", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write a crate that binds the headers, and its report.json
    #[command(after_help = bind::EXAMPLES)]
    Bind(Box<bind::Options>),
    /// Install a vendor's pinned packages into Pontoon's cache
    Fetch {
        /// A package of one of Pontoon's presets, such as cuda, nccl or torch
        #[arg(required = true)]
        package: Vec<String>,
    },
}

fn main() -> ExitCode {
    let done: Result<()> = match Cli::parse().command {
        Command::Bind(options) => bind::run(*options),
        Command::Fetch { package } => shipped::fetch(&package),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // clang's messages have their own `error:`, after the file and line.
            let text = error.to_string();
            eprintln!(
                "{}{text}",
                if text.lines().next().is_some_and(|line| line.contains("error: ")) { "" } else { "error: " }
            );
            ExitCode::FAILURE
        }
    }
}

//! `pontoon bundle`.
//!
//! A program's libraries go into one folder, which its copy is changed to search. That is `lib`, unless
//! the program cannot share it with those that are there.

mod collect;
mod copy;
mod elf;
mod first_use;
mod loader;
mod neighbours;
mod rewrite;

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use pontoon_gen::Error;
use serde::Serialize;

use crate::output::{Content, Output, Turn};
use crate::terminal::{self, GOOD, NOTABLE, counted, paint, size};
use crate::{paths, shipped};
use collect::Libraries;
use copy::Edits;
use elf::Elf;
use neighbours::{Clash, Neighbours};

pub const EXAMPLES: &str = "\
Examples:
  pontoon bundle target/release/train --out dist
  pontoon bundle target/release/serve --out dist --with plugins/libcodec.so --without libssl";

const LIB: &str = "lib";

#[derive(Args)]
pub struct Options {
    /// The program
    binary: PathBuf,
    /// The folder to make
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Add a library that is opened at run time and was not found
    #[arg(long, value_name = "FILE")]
    with: Vec<PathBuf>,
    /// Leave the libraries whose names start with this to the other machine
    #[arg(long, value_name = "NAME")]
    without: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Bundle {
    program: PathBuf,
    bytes: u64,
    libraries: Vec<Copied>,
    library_folder: PathBuf,
    /// Why that is not `lib`.
    clash: Option<Clash>,
    expected: BTreeSet<String>,
    not_found: BTreeSet<String>,
}

#[derive(Serialize)]
struct Copied {
    name: String,
    from: PathBuf,
    bytes: u64,
}

pub fn run(options: Options) -> Result<()> {
    let name = first_use::name(&options.binary);
    let program = Elf::open(&options.binary.canonicalize().map_err(Error::file(&options.binary))?)?;
    let out = paths::resolved(&options.out).map_err(Error::file(&options.out))?;
    if name == LIB {
        bail!(
            "{}: the bundle's folder of libraries has this name; rename the program",
            options.binary.display()
        );
    }
    if name.contains('\n') {
        bail!(
            "{:?}: the list of a bundle's files cannot hold a line break; rename the program",
            options.binary
        );
    }
    let extra = options.with.iter().map(|file| std::path::absolute(file).map_err(Error::file(file)));
    let extra = extra.collect::<Result<Vec<_>, _>>()?;

    let spinner = terminal::spinner(format!("Finding the libraries of {name}"));
    let left_out = [options.without, shipped::system_libraries()].concat();
    let declared = first_use::declared(&program).map_err(Error::file(&program.path))?;
    let found = Libraries::of(&program, &declared, &extra, left_out)?;
    let turn = Turn::wait(&out)?;
    let neighbours = Neighbours::of(&name, &out, &turn);
    let clash = neighbours.clash(&program, &found)?;
    drop(spinner);
    let folder = if clash.is_some() { neighbours::own_folder(&name) } else { LIB.to_owned() };

    let names = found.names();
    let Libraries { files, aliases, expected, not_found, .. } = found;
    let copied =
        |(name, elf): (&String, &Elf)| Copied { name: name.clone(), from: elf.path.clone(), bytes: elf.len };
    let libraries: Vec<Copied> = files.iter().map(copied).collect();
    let bytes = program.len + libraries.iter().map(|library| library.bytes).sum::<u64>();

    let (mut output, bar) = (Output::new(&out), terminal::byte_bar(bytes));
    let edits = Edits::of_program(&program, &declared, &names, &folder);
    output.add(out.join(&name), copy::content(program, edits, bar.clone()));
    for (name, elf) in files {
        let edits = Edits::of_library(&elf, &names, &folder);
        output.add(out.join(&folder).join(name), copy::content(elf, edits, bar.clone()));
    }
    for (alias, name) in aliases {
        output.add(out.join(&folder).join(alias), Content::Link(name.into()));
    }
    output.commit_beside(&turn, &neighbours.lists())?;
    drop(bar);
    let (program, library_folder) = (options.out.join(name), options.out.join(folder));
    let bundle = Bundle { program, bytes, libraries, library_folder, clash, expected, not_found };
    terminal::print_result(&bundle, options.json, text)
}

fn text(bundle: &Bundle) -> String {
    let mut lines: Vec<String> =
        bundle.libraries.iter().map(|it| format!("{:>10}  {}", size(it.bytes), it.from.display())).collect();
    if !bundle.not_found.is_empty() {
        let names: Vec<&str> = bundle.not_found.iter().map(String::as_str).collect();
        lines.push(format!(
            "{} {}. The program starts without them. If it will ask for one, add it with --with.",
            paint(NOTABLE, "Not found:"),
            names.join(", ")
        ));
    }
    if let Some(Clash { program, library }) = &bundle.clash {
        lines.push(format!(
            "{} {program} does not use the same {library}, so this program's libraries are in {}.",
            paint(NOTABLE, "Not shared:"),
            bundle.library_folder.display()
        ));
    }
    let libraries = counted(bundle.libraries.len(), "library", "libraries");
    let (program, bytes) = (bundle.program.display(), size(bundle.bytes));
    lines.push(format!("{} {program} with {libraries}, {bytes}.", paint(GOOD, "Bundled")));
    let expected: String = bundle.expected.iter().map(|name| format!(", {name}")).collect();
    lines.push(format!("Left to the other machine: a C library as new as this one's{expected}."));
    lines.join("\n")
}

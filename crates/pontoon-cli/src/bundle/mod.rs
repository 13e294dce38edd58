//! `pontoon bundle`.
//!
//! Every library goes into one folder, `lib`, which the program's copy is changed to search. A library
//! is copied byte for byte unless its own search path would lead the loader elsewhere.

mod collect;
mod elf;
mod first_use;
mod rewrite;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use indicatif::ProgressBar;
use object::elf::{DT_NEEDED, DT_RUNPATH};
use pontoon_gen::Error;
use serde::Serialize;

use crate::output::{Content, Output};
use crate::terminal::{self, GOOD, NOTABLE, counted, paint, size};
use crate::{paths, shipped};
use collect::Libraries;
use elf::Elf;

pub const EXAMPLES: &str = "\
Examples:
  pontoon bundle target/release/train --out dist
  pontoon bundle target/release/serve --out dist --with plugins/libcodec.so --without libssl";

const LIB: &str = "lib";

/// How much is copied between two steps of the progress bar.
const STEP: u64 = 32 << 20;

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
    let extra = options.with.iter().map(|file| std::path::absolute(file).map_err(Error::file(file)));
    let extra = extra.collect::<Result<Vec<_>, _>>()?;

    let spinner = terminal::spinner(format!("Finding the libraries of {name}"));
    let left_out = [options.without, shipped::system_libraries()].concat();
    let declared = first_use::declared(&program).map_err(Error::file(&program.path))?;
    let Libraries { files, aliases, expected, not_found, .. } =
        Libraries::of(&program, &declared, &extra, left_out)?;
    drop(spinner);
    let copied =
        |(name, elf): (&String, &Elf)| Copied { name: name.clone(), from: elf.path.clone(), bytes: elf.len };
    let libraries: Vec<Copied> = files.iter().map(copied).collect();
    let bytes = program.len + libraries.iter().map(|library| library.bytes).sum::<u64>();

    let (mut output, bar) = (Output::new(&out), terminal::byte_bar(bytes));
    let names: BTreeSet<String> = files.keys().chain(aliases.keys()).cloned().collect();
    // The folders of the build come before the program's search path, and may exist on the other machine.
    let bundled = declared.iter().filter(|library| library.names.iter().any(|name| names.contains(name)));
    let edits = Edits {
        search_path: (!program.texts(DT_NEEDED).is_empty()).then_some("$ORIGIN/lib"),
        zeroed: bundled.map(|library| library.folder_count_offset).collect(),
    };
    output.add(out.join(&name), copy(program, edits, bar.clone()));
    for (name, elf) in files {
        let edits =
            Edits { search_path: looks_elsewhere(&elf, &names).then_some("$ORIGIN"), zeroed: Vec::new() };
        output.add(out.join(LIB).join(name), copy(elf, edits, bar.clone()));
    }
    for (alias, name) in aliases {
        output.add(out.join(LIB).join(alias), Content::Link(name.into()));
    }
    output.commit()?;
    drop(bar);
    let bundle = Bundle { program: options.out.join(name), bytes, libraries, expected, not_found };
    terminal::print_result(&bundle, options.json, text)
}

/// Whether the loader would miss a neighbour that this library needs, or take it from outside the bundle.
fn looks_elsewhere(library: &Elf, bundled: &BTreeSet<String>) -> bool {
    let (needed, folders) = (library.texts(DT_NEEDED), library.search_path());
    let own =
        folders.iter().position(|folder| Path::new(folder.trim_end_matches("/.")) == Path::new("$ORIGIN"));
    // A library with no DT_RUNPATH goes on to search the program's path.
    let arrives = own.is_some() || library.value(DT_RUNPATH).is_none();
    let strays = folders[..own.unwrap_or(folders.len())].iter().any(|folder| !folder.starts_with("$ORIGIN"));
    needed.iter().any(|name| name.contains('/') || bundled.contains(name) && (strays || !arrives))
}

/// How a copy differs from its original.
struct Edits {
    search_path: Option<&'static str>,
    /// The offsets of words to clear.
    zeroed: Vec<u64>,
}

fn copy(elf: Elf, edits: Edits, bar: ProgressBar) -> Content {
    Content::Executable(Box::new(move |copy: &mut File| {
        bar.set_message(first_use::name(&elf.path));
        (&elf.file).rewind()?;
        while let copied @ 1.. = io::copy(&mut (&elf.file).take(STEP), copy)? {
            bar.inc(copied);
        }
        edits.zeroed.iter().try_for_each(|offset| copy.write_all_at(&[0; 8], *offset))?;
        edits.search_path.map_or(Ok(()), |path| rewrite::redirect(&elf, copy, path))
    }))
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
    let libraries = counted(bundle.libraries.len(), "library", "libraries");
    let (program, bytes) = (bundle.program.display(), size(bundle.bytes));
    lines.push(format!("{} {program} with {libraries}, {bytes}.", paint(GOOD, "Bundled")));
    let expected: String = bundle.expected.iter().map(|name| format!(", {name}")).collect();
    lines.push(format!("Left to the other machine: a C library as new as this one's{expected}."));
    lines.join("\n")
}

//! The copy of a program or a library. A library's is the same byte for byte, unless its own search path
//! would lead the loader elsewhere.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::fs::FileExt;
use std::path::Path;

use indicatif::ProgressBar;
use object::elf::{DT_NEEDED, DT_RUNPATH};

use super::elf::Elf;
use super::first_use::{self, Declared};
use super::{LIB, rewrite};
use crate::output::Content;

/// How much is copied between two steps of the progress bar, or compared at once.
const STEP: u64 = 32 << 20;

/// How a copy differs from its original.
#[derive(Default, PartialEq)]
pub struct Edits {
    search_path: Option<String>,
    /// The offsets of words to clear.
    zeroed: Vec<u64>,
}

impl Edits {
    /// `bundled` names the libraries that go into `folder`.
    pub fn of_program(
        program: &Elf,
        declared: &[Declared],
        bundled: &BTreeSet<String>,
        folder: &str,
    ) -> Self {
        // The folders of the build come before the program's search path, and may exist on the other machine.
        let loaded = declared.iter().filter(|library| library.names.iter().any(|it| bundled.contains(it)));
        Self {
            search_path: (!program.texts(DT_NEEDED).is_empty()).then(|| format!("$ORIGIN/{folder}")),
            zeroed: loaded.map(|library| library.folder_count_offset).collect(),
        }
    }

    pub fn of_library(library: &Elf, bundled: &BTreeSet<String>, folder: &str) -> Self {
        let search_path = looks_elsewhere(library, bundled, folder).then(|| "$ORIGIN".to_owned());
        Self { search_path, zeroed: Vec::new() }
    }
}

/// Whether the loader would miss a library of `folder` that this one needs, or take it from another place.
fn looks_elsewhere(library: &Elf, bundled: &BTreeSet<String>, folder: &str) -> bool {
    let (needed, searched) = (library.texts(DT_NEEDED), library.search_path());
    let own = searched.iter().position(|it| Path::new(it.trim_end_matches("/.")) == Path::new("$ORIGIN"));
    // A library with no DT_RUNPATH goes on to search the program's path.
    let arrives = own.is_some() || library.value(DT_RUNPATH).is_none();
    // From a program's own folder, even a relative path can lead to the other programs' libraries.
    let is_astray = |place: &String| folder != LIB || !place.starts_with("$ORIGIN");
    let strays = searched[..own.unwrap_or(searched.len())].iter().any(is_astray);
    needed.iter().any(|name| name.contains('/') || bundled.contains(name) && (strays || !arrives))
}

pub fn content(elf: Elf, edits: Edits, bar: ProgressBar) -> Content {
    Content::Executable(Box::new(move |copy: &mut File| write(&elf, &edits, copy, &bar)))
}

fn write(elf: &Elf, edits: &Edits, copy: &mut File, bar: &ProgressBar) -> io::Result<()> {
    bar.set_message(first_use::name(&elf.path));
    (&elf.file).rewind()?;
    while let copied @ 1.. = io::copy(&mut (&elf.file).take(STEP), copy)? {
        bar.inc(copied);
    }
    edits.zeroed.iter().try_for_each(|offset| copy.write_all_at(&[0; 8], *offset))?;
    edits.search_path.as_ref().map_or(Ok(()), |path| rewrite::redirect(elf, copy, path))
}

/// Whether `file` already is what this copy would be.
pub fn is_at(elf: &Elf, edits: &Edits, file: &Path) -> io::Result<bool> {
    if !file.symlink_metadata().is_ok_and(|it| it.is_file()) {
        return Ok(false);
    }
    if *edits == Edits::default() {
        return are_equal(&elf.file, &File::open(file)?);
    }
    let mut copy = tempfile::tempfile_in(file.parent().unwrap_or(Path::new(".")))?;
    write(elf, edits, &mut copy, &ProgressBar::hidden())?;
    are_equal(&copy, &File::open(file)?)
}

fn are_equal(first: &File, second: &File) -> io::Result<bool> {
    let len = first.metadata()?.len();
    if len != second.metadata()?.len() {
        return Ok(false);
    }
    for start in (0..len).step_by(STEP as usize) {
        let piece = |file: &File| {
            let mut bytes = vec![0; STEP.min(len - start) as usize];
            file.read_exact_at(&mut bytes, start).map(|()| bytes)
        };
        if piece(first)? != piece(second)? {
            return Ok(false);
        }
    }
    Ok(true)
}

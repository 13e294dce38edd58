//! The other programs in a bundle's folder, and whether a new one can share `lib` with them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use object::elf::DT_NEEDED;
use pontoon_gen::Error;
use serde::Serialize;

use super::LIB;
use super::collect::Libraries;
use super::copy::{self, Edits};
use super::elf::Elf;
use super::first_use::{self, name};
use crate::output::{Listed, Turn};

/// A library for which one of two programs would get the wrong file, if both searched `lib`.
#[derive(Serialize)]
pub struct Clash {
    /// The one that is there already.
    pub program: String,
    pub library: String,
}

struct Neighbour<'t> {
    name: String,
    files: &'t Listed,
}

pub struct Neighbours<'t> {
    out: &'t Path,
    programs: Vec<Neighbour<'t>>,
}

impl<'t> Neighbours<'t> {
    /// A program that has been deleted is no neighbour, so its libraries go.
    pub fn of(program: &str, out: &'t Path, turn: &'t Turn) -> Self {
        let neighbour = |files: &'t Listed| {
            let is_program = |file: &&PathBuf| file.parent() == Some(out) && file.exists();
            Some(Neighbour { name: name(files.iter().find(is_program)?), files })
        };
        let others = turn.lists.iter().filter(|files| !files.contains(&out.join(program)));
        Self { out, programs: others.filter_map(neighbour).collect() }
    }

    pub fn lists(&self) -> Vec<&'t Listed> {
        self.programs.iter().map(|it| it.files).collect()
    }

    /// The first reason why these libraries cannot go into `lib`.
    pub fn clash(&self, program: &Elf, libraries: &Libraries) -> Result<Option<Clash>> {
        let (lib, names) = (self.out.join(LIB), libraries.names());
        let asked = Asked::by(program, libraries.files.values());
        let mut compared = BTreeSet::new();
        for neighbour in &self.programs {
            let clash =
                |library: &str| Clash { program: neighbour.name.clone(), library: library.to_owned() };
            for file in neighbour.files.iter().filter(|file| file.parent() == Some(&lib)) {
                let library = name(file);
                let is_wrong = match (libraries.files.get(&library), libraries.aliases.get(&library)) {
                    _ if !compared.insert(file) => false,
                    (Some(elf), _) => !copy::is_at(elf, &Edits::of_library(elf, &names, LIB), file)
                        .map_err(Error::file(file))?,
                    (_, Some(target)) => !file.read_link().is_ok_and(|it| it == Path::new(target)),
                    _ => asked.includes(&library),
                };
                if is_wrong {
                    return Ok(Some(clash(&library)));
                }
            }
            // What it leaves to the machine must not turn up in its search path.
            let asked = self.asked_of_lib(neighbour);
            let is_new = |library: &String| !neighbour.files.contains(&lib.join(library));
            if let Some(library) = names.iter().find(|library| is_new(library) && asked.includes(library)) {
                return Ok(Some(clash(library)));
            }
        }
        Ok(None)
    }

    /// A file that cannot be read, as after compressing it, asks for nothing that can be known.
    fn asked_of_lib(&self, neighbour: &Neighbour) -> Asked {
        let searches_lib = |program: &Elf| program.search_path().contains(&format!("$ORIGIN/{LIB}"));
        let Some(program) = Elf::open(&self.out.join(&neighbour.name)).ok().filter(searches_lib) else {
            return Asked::default();
        };
        let files: Vec<Elf> = neighbour.files.iter().filter_map(|file| Elf::open(file).ok()).collect();
        Asked::by(&program, files.iter())
    }
}

/// Where a program that cannot share `lib` has its libraries.
pub fn own_folder(program: &str) -> String {
    // In a search path, a colon parts two folders and a dollar starts a variable.
    format!("{LIB}/for-{}", program.replace('%', "%25").replace(':', "%3A").replace('$', "%24"))
}

/// The libraries that a program would take from its search path if they were there.
#[derive(Default)]
struct Asked {
    names: BTreeSet<String>,
    starts: Vec<String>,
}

impl Asked {
    fn by<'e>(program: &'e Elf, libraries: impl Iterator<Item = &'e Elf>) -> Self {
        let needed = libraries.chain([program]).flat_map(|elf| elf.texts(DT_NEEDED));
        let mut asked = Self { names: needed.map(|it| name(Path::new(&it))).collect(), starts: Vec::new() };
        for library in first_use::declared(program).unwrap_or_default() {
            asked.names.extend(library.names);
            asked.starts.extend(library.companions);
        }
        asked
    }

    fn includes(&self, library: &str) -> bool {
        self.names.contains(library) || self.starts.iter().any(|start| library.starts_with(start))
    }
}

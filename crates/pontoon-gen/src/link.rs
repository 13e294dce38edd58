//! How a program links to the libraries, so that it starts without `LD_LIBRARY_PATH`.
//!
//! Cargo passes no rpath from a dependency to the final program. So for a shared library outside the
//! system's folders the program links to a stand-in with the same symbols, whose SONAME is the real
//! file's absolute path. It also defines the symbols of the listed libraries that this one loads, so
//! that the linker keeps a library which does nothing but load others.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use object::elf::{DT_NEEDED, FileHeader64};
use object::read::elf::{Dyn, FileHeader};
use object::{Endianness, Object, ObjectSymbol, ReadCache, SymbolKind};
use serde::{Deserialize, Serialize};

use crate::preset::Language;
use crate::setup::Setup;
use crate::verify::find_library;
use crate::{Error, Result};

/// One library to link.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Link {
    /// The library's file.
    pub file: PathBuf,
    /// Whether the loader would not find it, so that it needs a stand-in.
    pub needs_stand_in: bool,
    /// The other libraries that its stand-in stands for.
    loads: Vec<PathBuf>,
}

pub fn links(setup: &Setup, language: Language) -> Result<Vec<Link>> {
    let system = setup.toolchain.library_folders(language)?;
    let folders = [setup.native.library_folders.clone(), system.clone()].concat();
    let link = |name: &String| -> Result<Link> {
        let file = find_library(name, &folders)?;
        let is_known = file
            .parent()
            .and_then(|folder| folder.canonicalize().ok())
            .is_some_and(|folder| system.contains(&folder));
        Ok(Link {
            needs_stand_in: !is_known && file.extension().is_none_or(|it| it != "a"),
            file,
            loads: Vec::new(),
        })
    };
    let mut links: Vec<Link> = Vec::new();
    for found in setup.native.libraries.iter().map(link) {
        let found = found?;
        match links.iter_mut().find(|earlier| earlier.needs_stand_in && earlier.needs(&found.file)) {
            Some(earlier) => earlier.loads.push(found.file),
            None => links.push(found),
        }
    }
    // A library that comes with its own C++ runtime may not work with the system's, which is older.
    for link in links.iter_mut().filter(|link| link.needs_stand_in) {
        let runtime = link.file.with_file_name("libstdc++.so.6");
        if runtime.is_file() && link.needs(&runtime) {
            link.loads.push(runtime);
        }
    }
    Ok(links)
}

/// The file names of the libraries that the loader loads along with this one.
fn needed_by(library: &Path) -> Option<Vec<String>> {
    let data = ReadCache::new(File::open(library).ok()?);
    let header = FileHeader64::<Endianness>::parse(&data).ok()?;
    let (endian, sections) = header.endian().and_then(|it| Ok((it, header.sections(it, &data)?))).ok()?;
    let (entries, strings) = sections.dynamic(endian, &data).ok()??;
    let strings = sections.strings(endian, &data, strings).ok()?;
    let names = entries.iter().filter(|entry| entry.tag32(endian) == Some(DT_NEEDED));
    Some(
        names
            .filter_map(|entry| {
                Some(String::from_utf8_lossy(strings.get(entry.val32(endian)?).ok()?).into_owned())
            })
            .collect(),
    )
}

impl Link {
    /// Whether loading this library loads `other`, which lies beside it.
    fn needs(&self, other: &Path) -> bool {
        let needed = self.files().filter_map(|file| needed_by(file)).flatten();
        needed
            .filter_map(|name| self.file.with_file_name(name).canonicalize().ok())
            .any(|file| other.canonicalize().is_ok_and(|other| other == file))
    }

    /// The library, and those that its stand-in stands for.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.file].into_iter().chain(&self.loads)
    }

    /// The stand-in's source, in assembly.
    pub fn stand_in(&self) -> Result<String> {
        let mut text = format!("# {}\n.section .note.GNU-stack,\"\",@progbits\n", crate::MARK);
        let mut seen = HashSet::new();
        self.files().try_for_each(|file| define_symbols(file, &mut seen, &mut text))?;
        Ok(text)
    }

    /// The lines that tell cargo to link the file itself.
    pub fn directives(&self) -> [String; 2] {
        let (folder, name) =
            (self.file.parent().unwrap_or(Path::new("/")), self.file.file_name().unwrap_or_default());
        let kind =
            if self.file.extension().is_some_and(|it| it == "a") { "static:-bundle," } else { "dylib:" };
        [
            format!("cargo::rustc-link-search=native={}", folder.display()),
            format!("cargo::rustc-link-lib={kind}+verbatim={}", name.display()),
        ]
    }
}

/// Appends a definition of each symbol of a library that is not `seen` yet.
fn define_symbols(file: &Path, seen: &mut HashSet<String>, text: &mut String) -> Result<()> {
    let data = ReadCache::new(File::open(file).map_err(Error::file(file))?);
    let library = object::File::parse(&data)
        .map_err(|error| Error::file(file)(std::io::Error::other(error.to_string())))?;
    for symbol in library.dynamic_symbols().filter(|it| it.is_global() && it.section_index().is_some()) {
        let is_plain = |name: &&str| {
            name.chars()
                .all(|it| it.is_ascii_alphanumeric() || matches!(it, '_' | '.' | '$') || !it.is_ascii())
        };
        let Some(name) = symbol.name().ok().filter(|name| is_plain(name) && seen.insert((*name).to_owned()))
        else {
            continue;
        };
        let (section, kind, size) = match symbol.kind() {
            SymbolKind::Text => (".text", "function", 1),
            SymbolKind::Tls => (".section .tbss,\"awT\",@nobits", "object", symbol.size()),
            _ => (".bss", "object", symbol.size()),
        };
        *text += &format!(
            "{section}; .globl \"{name}\"; .type \"{name}\",@{kind}; .size \"{name}\",{size}; \"{name}\": .zero {size}\n"
        );
    }
    Ok(())
}

//! How a program links to the libraries, so that it starts without `LD_LIBRARY_PATH`.
//!
//! Cargo passes no rpath from a dependency to the final program. So for a shared library outside the
//! system's folders the program links to a stand-in with the same symbols, whose SONAME is the real
//! file's absolute path.

use std::fs::File;
use std::path::{Path, PathBuf};

use object::{Object, ObjectSymbol, ReadCache, SymbolKind};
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
}

pub fn links(setup: &Setup, language: Language) -> Result<Vec<Link>> {
    let system = setup.toolchain.library_folders(language)?;
    let folders = [setup.native.library_folders.clone(), system.clone()].concat();
    let link = |name: &String| {
        let file = find_library(name, &folders)?;
        let is_known = file
            .parent()
            .and_then(|folder| folder.canonicalize().ok())
            .is_some_and(|folder| system.contains(&folder));
        Ok(Link { needs_stand_in: !is_known && file.extension().is_none_or(|it| it != "a"), file })
    };
    setup.native.libraries.iter().map(link).collect()
}

impl Link {
    /// The stand-in's source, in assembly.
    pub fn stand_in(&self) -> Result<String> {
        let data = ReadCache::new(File::open(&self.file).map_err(Error::file(&self.file))?);
        let library = object::File::parse(&data)
            .map_err(|error| Error::file(&self.file)(std::io::Error::other(error.to_string())))?;
        let mut text = format!("# {}\n.section .note.GNU-stack,\"\",@progbits\n", crate::MARK);
        let mut seen = std::collections::HashSet::new();
        for symbol in library.dynamic_symbols().filter(|it| it.is_global() && it.section_index().is_some()) {
            let is_plain = |name: &&str| {
                name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_.$".contains(letter))
            };
            let Some(name) = symbol.name().ok().filter(|name| is_plain(name) && seen.insert(*name)) else {
                continue;
            };
            let (section, kind, size) = match symbol.kind() {
                SymbolKind::Text => (".text", "function", 1),
                SymbolKind::Tls => (".section .tbss,\"awT\",@nobits", "object", symbol.size()),
                _ => (".bss", "object", symbol.size()),
            };
            text += &format!(
                "{section}; .globl \"{name}\"; .type \"{name}\",@{kind}; .size \"{name}\",{size}; \"{name}\": .zero {size}\n"
            );
        }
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

//! A library with the symbols of a real one and, as its SONAME, the real one's absolute path.
//!
//! Cargo passes no rpath from a dependency to the final program, so the program links to this instead. It also
//! defines the symbols of the listed libraries that the real one loads, so that the linker keeps a library
//! which does nothing but load others.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;
use std::path::Path;

use object::{Object, ObjectSymbol, SymbolKind};

use super::Link;
use super::symbols::{Library, open};
use crate::error::write;
use crate::{Error, Language, Result, Toolchain, output};

#[derive(Default)]
struct Source {
    assembly: String,
    seen: HashSet<String>,
    /// The symbols whose default version each is. Without one, the loader would take a symbol's oldest.
    versions: BTreeMap<String, String>,
}

/// Writes the stand-in `library`, using `scratch` for its source.
pub fn build(link: &Link, toolchain: &Toolchain, scratch: &Path, library: &Path) -> Result<()> {
    let mut source = Source::default();
    [&link.file].into_iter().chain(&link.loads).try_for_each(|file| source.add(file))?;
    let (assembly, script) = (scratch.join("stand-in.s"), scratch.join("stand-in.map"));
    write(&assembly, source.assembly + ".section .note.GNU-stack,\"\",@progbits\n")?;

    let mut command = toolchain.driver(Language::C);
    command.args(["-shared", "-nostdlib", "-s", "-Xlinker", "-soname", "-Xlinker"]).arg(&link.file);
    if !source.versions.is_empty() {
        let nodes = source.versions.iter().map(|(version, symbols)| format!("{version} {{ {symbols}}};\n"));
        write(&script, nodes.collect::<String>())?;
        command.args(["-Xlinker", "--version-script", "-Xlinker"]).arg(&script);
    }
    output(command.arg(&assembly).arg("-o").arg(library)).map(drop)
}

/// Whether the assembler and the linker take a name as it is.
fn is_plain(name: &str) -> bool {
    name.chars().all(|it| it.is_ascii_alphanumeric() || matches!(it, '_' | '.' | '$') || !it.is_ascii())
}

impl Source {
    fn add(&mut self, file: &Path) -> Result<()> {
        let data = open(file)?;
        let library = Library::parse(&data).map_err(Error::damaged(file))?;
        let endian = library.endian();
        let versions = library.elf_section_table().versions(endian, &data).map_err(Error::damaged(file))?;
        for symbol in library.dynamic_symbols().filter(|it| it.is_global() && it.section_index().is_some()) {
            let Some(name) = symbol.name().ok().filter(|name| is_plain(name)) else { continue };
            let version = versions.as_ref().and_then(|table| {
                let index = table.version_index(endian, symbol.index());
                Some((str::from_utf8(table.version(index).ok()??.name()).ok()?, index.is_hidden()))
            });
            let label = match version {
                Some((version, true)) => format!("{name}@{version}"),
                _ => name.to_owned(),
            };
            if !self.seen.insert(label.clone()) {
                continue;
            }
            if let Some((version, is_old)) = version {
                let defaults = self.versions.entry(version.to_owned()).or_default();
                defaults.extend((!is_old).then(|| format!("\"{name}\"; ")));
            }
            let (section, kind, size) = match symbol.kind() {
                SymbolKind::Text => (".text", "function", 1),
                SymbolKind::Tls => (".section .tbss,\"awT\",@nobits", "object", symbol.size()),
                _ => (".bss", "object", symbol.size()),
            };
            _ = writeln!(
                self.assembly,
                "{section}; .globl \"{label}\"; .type \"{label}\",@{kind}; .size \"{label}\",{size}; \
                 \"{label}\": .zero {size}"
            );
        }
        Ok(())
    }
}

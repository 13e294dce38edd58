//! Reading what libraries define and need. Only their tables are read: they can be hundreds of megabytes.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use object::elf::{DT_NEEDED, SHT_GNU_VERDEF, STB_GLOBAL};
use object::read::archive::ArchiveFile;
use object::read::elf::{Dyn, ElfFile64, SectionHeader};
use object::{Endianness, Object, ObjectKind, ObjectSymbol, ReadCache};

use crate::error::read;
use crate::target::Target;
use crate::{Error, Result};

/// The global symbols of some libraries or object files.
#[derive(Debug, Default)]
pub struct Symbols {
    /// Those that one of them defines.
    pub defined: HashSet<String>,
    /// Those of them that an object file defines, and not weakly.
    pub strong: HashSet<String>,
    /// Those that one of them expects from elsewhere.
    pub needed: HashSet<String>,
}

pub(super) type Library<'l> = ElfFile64<'l, Endianness, &'l ReadCache<File>>;

pub(super) fn open(path: &Path) -> Result<ReadCache<File>> {
    Ok(ReadCache::new(File::open(path).map_err(Error::file(path))?))
}

impl Symbols {
    pub(super) fn add(&mut self, path: &Path, folders: &[PathBuf], target: Target) -> Result<()> {
        let data = open(path)?;
        if let Ok(file) = Library::parse(&data) {
            let all =
                if file.kind() == ObjectKind::Dynamic { file.dynamic_symbols() } else { file.symbols() };
            for symbol in all.filter(ObjectSymbol::is_global) {
                let set = if symbol.is_undefined() { &mut self.needed } else { &mut self.defined };
                set.extend(symbol.name().map(str::to_owned));
                let is_strong =
                    symbol.elf_symbol().st_bind() == STB_GLOBAL && symbol.section_index().is_some();
                if is_strong && file.kind() == ObjectKind::Relocatable {
                    self.strong.extend(symbol.name().map(str::to_owned));
                }
            }
        } else if let Ok(archive) = ArchiveFile::parse(&data) {
            let symbols = archive.symbols().ok().flatten().into_iter().flatten().flatten();
            self.defined.extend(symbols.map(|symbol| String::from_utf8_lossy(symbol.name()).into_owned()));
        } else {
            // `libc.so` is a linker script that lists the real files.
            let damaged = |_| Error::damaged(path)("it is no library, or is damaged");
            let script = String::from_utf8(read(path)?).map_err(damaged)?;
            let words =
                script.rsplit("*/").next().unwrap_or_default().split([' ', '\n', '\t', '(', ')', ',']);
            for word in words.filter(|it| it.starts_with("-l") || it.contains(".so") || it.ends_with(".a")) {
                let find = |name: &str| super::find(name, folders, target).ok().filter(|file| file != path);
                // In a cross compiler's script, an absolute path starts from its sysroot.
                let listed = match word.strip_prefix("-l") {
                    Some(name) => find(name),
                    None => {
                        find(&format!(":{word}")).or_else(|| find(&format!(":{}", word.rsplit('/').next()?)))
                    }
                };
                listed.iter().try_for_each(|file| self.add(file, folders, target))?;
            }
        }
        Ok(())
    }
}

/// The real paths of the libraries beside this one that the loader loads along with it.
pub(super) fn neighbours_loaded_by(library: &Path) -> Vec<PathBuf> {
    needed_by(library).iter().filter_map(|name| library.with_file_name(name).canonicalize().ok()).collect()
}

/// The names of the libraries that the loader loads along with this one.
pub(super) fn needed_by(library: &Path) -> Vec<String> {
    let listed = || {
        let data = open(library).ok()?;
        let file = Library::parse(&data).ok()?;
        let (endian, sections) = (file.endian(), file.elf_section_table());
        let (entries, strings) = sections.dynamic(endian, &data).ok()??;
        let strings = sections.strings(endian, &data, strings).ok()?;
        let needed = entries.iter().filter(|entry| entry.tag32(endian) == Some(DT_NEEDED));
        let names = needed.filter_map(|entry| str::from_utf8(strings.get(entry.val32(endian)?).ok()?).ok());
        Some(names.map(Into::into).collect())
    };
    listed().unwrap_or_default()
}

/// Whether a library gives its symbols versions.
pub(super) fn has_versions(library: &Path) -> bool {
    let defines_versions = |file: Library| {
        file.elf_section_table().iter().any(|section| section.sh_type(file.endian()) == SHT_GNU_VERDEF)
    };
    open(library).is_ok_and(|data| Library::parse(&data).is_ok_and(defines_versions))
}

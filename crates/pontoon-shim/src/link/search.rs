//! Which file a library's name means.

use std::path::{Path, PathBuf};

use object::ReadRef;
use object::read::archive::ArchiveFile;

use super::symbols::open;
use crate::target::{ObjectFormat, Target};
use crate::{Error, Result};

/// What starts the name of a library whose archive is wanted, as for rustc's `-l`.
pub const STATIC: &str = "static=";

/// The file that `-lNAME` means. A pip wheel has only the versioned name, which will do.
pub fn find(name: &str, folders: &[PathBuf], target: Target) -> Result<PathBuf> {
    let names = match (name.strip_prefix(':'), name.strip_prefix(STATIC)) {
        (Some(file), _) => vec![file.to_owned()],
        (_, Some(stem)) => vec![format!("lib{stem}.a")],
        _ => vec![format!("lib{name}.so"), format!("lib{name}.a")],
    };
    let exact = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
    let start = format!("lib{name}.so.");
    let versioned = |folder: &PathBuf| {
        let files = folder.read_dir().ok()?.flatten();
        files.filter(|file| file.file_name().to_string_lossy().starts_with(&start)).map(|it| it.path()).min()
    };
    let mut foreign = None;
    for file in exact.filter(|path| path.is_file()).chain(folders.iter().filter_map(versioned)) {
        // The linker passes over these too.
        if !is_foreign(&file, target) {
            return Ok(file);
        }
        foreign.get_or_insert(file);
    }
    Err(Error::Library { name: name.to_owned(), searched: folders.to_vec(), foreign })
}

/// Whether a library, or the first member of an archive, is for another machine.
fn is_foreign(library: &Path, target: Target) -> bool {
    let ObjectFormat::Elf(platform) = target.objects;
    let machine = || {
        let data = open(library).ok()?;
        let start = match ArchiveFile::parse(&data) {
            Ok(archive) => archive.members().next()?.ok()?.file_range().0,
            Err(_) => 0,
        };
        // `e_machine` has the same place in a file of 32 bits.
        let header = data.read_bytes_at(start, 20).ok().filter(|it| it.starts_with(&object::elf::ELFMAG))?;
        Some(target.byte_order.unsigned(&header[18..]))
    };
    machine().is_some_and(|machine| machine != platform.machine.into())
}

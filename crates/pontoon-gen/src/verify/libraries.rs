//! What the libraries that a program will link to export.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use object::read::archive::ArchiveFile;
use object::{Object, ObjectSymbol, ReadCache};

use crate::preset::Language;
use crate::setup::Setup;
use crate::{Error, Result};

/// What the linker itself defines.
const FROM_THE_LINKER: [&str; 2] = ["_GLOBAL_OFFSET_TABLE_", "__dso_handle"];

/// The file that `-lNAME` means. A pip wheel has only the versioned name, which will do.
pub fn find_library(name: &str, folders: &[PathBuf]) -> Result<PathBuf> {
    let in_folder = |folder: &PathBuf| {
        let exact = match name.strip_prefix(':') {
            Some(file) => vec![folder.join(file)],
            None => ["so", "a"].map(|extension| folder.join(format!("lib{name}.{extension}"))).into(),
        };
        exact.into_iter().find(|path| path.is_file())
    };
    let versioned = |folder: &PathBuf| {
        let files = folder.read_dir().ok()?.filter_map(|entry| Some(entry.ok()?.path()));
        files
            .filter(|path| {
                path.file_name()
                    .is_some_and(|file| file.to_string_lossy().starts_with(&format!("lib{name}.so.")))
            })
            .min()
    };
    folders.iter().find_map(in_folder).or_else(|| folders.iter().find_map(versioned)).ok_or_else(|| {
        Error::Library {
            name: name.to_owned(),
            searched: folders
                .iter()
                .map(|folder| folder.display().to_string())
                .collect::<Vec<_>>()
                .join(", "),
        }
    })
}

/// `None` if the preset names no library and no source, so that the user must link one.
pub fn exports(setup: &Setup, language: Language, objects: &[PathBuf]) -> Result<Option<HashSet<String>>> {
    let native = &setup.native;
    if native.libraries.is_empty() && objects.is_empty() && setup.preset.load.is_empty() {
        return Ok(None);
    }
    let folders = [native.library_folders.clone(), setup.toolchain.library_folders(language)?].concat();
    let named =
        native.libraries.iter().map(|name| find_library(name, &folders)).collect::<Result<Vec<_>>>()?;
    // Rust's standard library links the first three, and a C++ shim the last.
    let standard =
        ["c", "m", "gcc_s", "stdc++"].into_iter().filter_map(|name| find_library(name, &folders).ok());
    let mut exports: HashSet<String> = FROM_THE_LINKER.map(Into::into).into();
    for file in named.into_iter().chain(standard).chain(objects.iter().cloned()) {
        add_exports(&file, &folders, &mut exports)?;
    }
    Ok(Some(exports))
}

fn add_exports(path: &Path, folders: &[PathBuf], exports: &mut HashSet<String>) -> Result<()> {
    // Only the symbol tables are read, of files that can be hundreds of megabytes.
    let data = ReadCache::new(File::open(path).map_err(Error::file(path))?);
    if let Ok(file) = object::File::parse(&data) {
        let symbols =
            if file.kind() == object::ObjectKind::Dynamic { file.dynamic_symbols() } else { file.symbols() };
        exports.extend(
            symbols
                .filter(|it| it.is_global() && !it.is_undefined())
                .filter_map(|it| Some(it.name().ok()?.to_owned())),
        );
    } else if let Ok(archive) = ArchiveFile::parse(&data) {
        let symbols = archive.symbols().ok().flatten().into_iter().flatten().flatten();
        exports.extend(symbols.map(|symbol| String::from_utf8_lossy(symbol.name()).into_owned()));
    } else {
        // `libc.so` is a linker script that lists the real files.
        let damaged = |_| Error::file(path)(std::io::Error::other("it is no library, or is damaged"));
        let script = String::from_utf8(std::fs::read(path).map_err(Error::file(path))?).map_err(damaged)?;
        let words = script.rsplit("*/").next().unwrap_or_default().split([' ', '\n', '\t', '(', ')', ',']);
        for word in
            words.filter(|word| word.starts_with("-l") || word.contains(".so") || word.ends_with(".a"))
        {
            let name = word.strip_prefix("-l").map_or(format!(":{word}"), Into::into);
            find_library(&name, folders)
                .into_iter()
                .filter(|it| it != path)
                .try_for_each(|it| add_exports(&it, folders, exports))?;
        }
    }
    Ok(())
}

//! The C++ standard library: its files, and whether a library was built with the same one.

use std::path::{Path, PathBuf};

use object::read::archive::ArchiveFile;
use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSymbol};

use super::symbols::{Library, needed_by, open};
use super::{Link, find, is_archive};
use crate::target::{CxxLibrary, Target};
use crate::{Error, Result};

/// In the linker's order.
pub fn links(target: Target, is_static: bool, folders: &[PathBuf]) -> Result<Vec<Link>> {
    // Some builds of libc++ have libc++abi inside.
    let (main, support) = match (target.cxx_library, is_static) {
        (CxxLibrary::Libstdcxx, false) => ("stdc++", None),
        (CxxLibrary::Libstdcxx, true) => ("static=stdc++", None),
        (CxxLibrary::Libcxx, false) => (":libc++.so.1", Some(":libc++abi.so.1")),
        (CxxLibrary::Libcxx, true) => ("static=c++", Some("static=c++abi")),
    };
    let support = support.and_then(|name| find(name, folders, target).ok());
    let link = |file: PathBuf| {
        // A release of LLVM has its libc++ where no loader looks. gcc's folder has a link to the system's libstdc++.
        let is_private = target.cxx_library == CxxLibrary::Libcxx
            && !file.parent().is_some_and(|folder| target.is_system_folder(folder));
        Link { file, is_private, loads: Vec::new() }
    };
    Ok([find(main, folders, target)?].into_iter().chain(support).map(link).collect())
}

/// Fails if a library shows signs of the other standard library, and none of the shim's.
pub fn refuse_other(file: &Path, ours: CxxLibrary) -> Result<()> {
    match used_by(file) {
        signs if signs.contains(&ours) => Ok(()),
        signs => signs.first().map_or(Ok(()), |&theirs| {
            Err(Error::OtherCxxLibrary { file: file.to_owned(), used: [theirs, ours] })
        }),
    }
}

fn used_by(file: &Path) -> Vec<CxxLibrary> {
    let Ok(data) = open(file) else { return Vec::new() };
    if is_archive(file) {
        let members = ArchiveFile::parse(&data).into_iter().flat_map(|archive| archive.members().flatten());
        let objects = members.filter_map(|it| ElfFile64::<Endianness>::parse(it.data(&data).ok()?).ok());
        // One member is enough, and an archive can have a gigabyte of them.
        return objects.map(|it| signs(it.symbols())).find(|signs| !signs.is_empty()).unwrap_or_default();
    }
    let needed = needed_by(file);
    let loaded = Vec::from_iter(
        CxxLibrary::ALL.into_iter().filter(|it| needed.iter().any(|name| name == it.soname())),
    );
    if loaded.is_empty() {
        return Library::parse(&data).map(|it| signs(it.dynamic_symbols())).unwrap_or_default();
    }
    loaded
}

fn signs<'s>(symbols: impl Iterator<Item = impl ObjectSymbol<'s>>) -> Vec<CxxLibrary> {
    let names = Vec::from_iter(symbols.filter_map(|it| it.name().ok()).filter(|name| name.starts_with("_Z")));
    // libc++ has all but a few of its names in `std::__1`.
    let marks = |library| match library {
        CxxLibrary::Libstdcxx => {
            &["St7__cxx11", "St6vectorI", "St8_Rb_tree", "St8ios_base", "St10shared_ptrI", "St8functionI"][..]
        }
        CxxLibrary::Libcxx => &["St3__1"],
    };
    let is_shown = |library: &CxxLibrary| {
        marks(*library).iter().any(|mark| names.iter().any(|name| name.contains(mark)))
    };
    CxxLibrary::ALL.into_iter().filter(is_shown).collect()
}

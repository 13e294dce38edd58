//! Stopping the link of a program that has two different files of one library, with the same symbols.
//!
//! Those symbols cannot be renamed, and every call would silently reach the first file. So each crate defines
//! a few markers for each library, in a group named after the file's contents. Equal files share the group;
//! different ones make the linker report a duplicate, whose name is the explanation.

use std::path::{Path, PathBuf};

use crate::error::{read, write};
use crate::link::Libraries;
use crate::{Error, Language, Result, Toolchain, digest, output};

/// The symbols are picked by hash, so two versions that share most of theirs pick some alike.
const MARKERS: usize = 8;

/// A larger file is known by its size.
const LARGEST_READ: u64 = 16 << 20;

/// Compiles the markers in `scratch`, if there is any library.
pub fn guard(libraries: &Libraries, toolchain: &Toolchain, scratch: &Path) -> Result<Option<PathBuf>> {
    let mut assembly = String::new();
    for file in libraries.links.iter().map(|link| &link.file) {
        let size = file.metadata().map_err(Error::file(file))?.len();
        let contents = if size > LARGEST_READ { size.to_string() } else { digest(read(file)?) };
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let name: String =
            name.split_inclusive(".so").take(1).flat_map(str::chars).filter(is_plain).collect();
        let group = format!("{name}.{contents}");
        if assembly.contains(&group) {
            continue;
        }
        let defined = libraries.symbols_of([file].into_iter())?.defined;
        let own = defined.iter().filter(|symbol| is_own(symbol));
        let mut picked: Vec<_> = own.map(|it| (xxhash_rust::xxh3::xxh3_64(it.as_bytes()), it)).collect();
        picked.sort_unstable();
        let explain =
            |(_, symbol)| format!("a program cannot link two versions of {name} that both define {symbol}");
        assembly += &markers(&group, picked.into_iter().take(MARKERS).map(explain));
    }
    // Every shim has the same inline functions, whose types depend on the standard library.
    if !libraries.runtime.is_empty() {
        assembly += &markers(
            libraries.target.cxx_library.name(),
            ["a program cannot use both libstdc++ and libc++".into()],
        );
    }
    if assembly.is_empty() {
        return Ok(None);
    }
    let (source, object) = (scratch.join("rivals.s"), scratch.join("rivals.o"));
    write(&source, assembly + ".section .note.GNU-stack,\"\",@progbits\n")?;
    output(toolchain.driver(Language::C).arg("-c").arg(&source).arg("-o").arg(&object))?;
    Ok(Some(object))
}

fn markers(group: &str, names: impl IntoIterator<Item = String>) -> String {
    let marker = |name| format!(".globl \"{name}\"; .hidden \"{name}\"; \"{name}\": .byte 0\n");
    format!(".section .rodata.pontoon,\"aG\",@progbits,\"pontoon.{group}\",comdat\n")
        + &String::from_iter(names.into_iter().map(marker))
}

fn is_plain(letter: &char) -> bool {
    letter.is_ascii_alphanumeric() || "_.+-".contains(*letter)
}

/// Every library has some of the linker's symbols and the standard library's.
fn is_own(symbol: &str) -> bool {
    let is_standard = ["St", "9__gnu_cxx"].iter().any(|it| symbol.get(..16).unwrap_or(symbol).contains(it));
    let is_foreign = if symbol.starts_with("_Z") { is_standard } else { symbol.starts_with('_') };
    !is_foreign && !symbol.starts_with("DW.") && symbol.chars().all(|letter| is_plain(&letter))
}

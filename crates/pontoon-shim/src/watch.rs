//! Telling cargo when to run a build script again.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::{Error, Language, Result, Toolchain};

/// Watches a file that exists. Over one that does not, cargo would run the script for ever.
pub fn file(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}

/// Watches environment variables, and those that the compilers read.
pub fn variables(more: impl IntoIterator<Item = String>) {
    for name in Toolchain::variables().into_iter().chain(more) {
        println!("cargo::rerun-if-env-changed={name}");
    }
}

/// Watches the files that were `read`, and the places where a new header would change what is read.
///
/// Cargo cannot watch for a file to appear, but it follows links and skips those that lead nowhere. So it is
/// given a folder in `out` with a link to each such place.
pub fn headers(
    read: &BTreeSet<PathBuf>,
    toolchain: &Toolchain,
    language: Language,
    out: &Path,
) -> Result<()> {
    read.iter().for_each(|path| file(path));
    let (searched, missing) = toolchain.header_folders(language)?;
    let places = missing.into_iter().chain(looked_at(read, &searched));
    let vacant: BTreeSet<PathBuf> = places.filter_map(|place| first_missing(&place)).collect();

    let folder = out.join("vacant");
    let fill = || {
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(&folder)?;
        for (at, place) in vacant.iter().enumerate() {
            std::os::unix::fs::symlink(place, folder.join(at.to_string()))?;
        }
        File::open(&folder)?.set_modified(SystemTime::UNIX_EPOCH)
    };
    fill().map_err(Error::file(&folder))?;
    file(&folder);
    Ok(())
}

/// The paths that the compiler may have tried on its way to the files that it read.
fn looked_at(read: &BTreeSet<PathBuf>, searched: &[PathBuf]) -> BTreeSet<PathBuf> {
    let mut places = BTreeSet::new();
    for file in read {
        for (at, folder) in searched.iter().enumerate() {
            if let Ok(name) = file.strip_prefix(folder) {
                places.extend(searched[..at].iter().map(|earlier| earlier.join(name)));
            }
        }
        let text = fs::read(file).unwrap_or_default();
        for (name, is_question) in names_sought(&String::from_utf8_lossy(&text)) {
            places.insert(file.with_file_name(name));
            places.extend(searched.iter().filter(|_| is_question).map(|folder| folder.join(name)));
        }
    }
    places
}

/// The name in each `#include "name"`, and with `true` in each `__has_include` or macro named after it.
fn names_sought(text: &str) -> impl Iterator<Item = (&str, bool)> {
    text.match_indices("include").chain(text.match_indices("INCLUDE")).filter_map(|(at, word)| {
        let is_question = text[..at].ends_with("has_") || text[..at].ends_with("HAS_");
        let rest = text[at + word.len()..].trim_start_matches("_next").trim_start_matches([' ', '\t', '(']);
        let rest = rest.strip_prefix('"').or(rest.strip_prefix('<').filter(|_| is_question))?;
        let name = &rest[..rest.find(['"', '>', '\n'])?];
        (!name.is_empty() && !name.contains('\0')).then_some((name, is_question))
    })
}

/// The shortest start of a path that does not exist. One link to a folder stands for all that it might hold.
fn first_missing(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.ancestors().take_while(|start| !start.exists()).last().map(Path::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_includes_and_questions_are_found() {
        let text =
            "#include <a.h>\n# include \"b.h\"\n#if __has_include(<c/d.h>) || LIB_HAS_INCLUDE( \"e.h\")\n";
        assert_eq!(Vec::from_iter(names_sought(text)), [("b.h", false), ("c/d.h", true), ("e.h", true)]);
    }
}

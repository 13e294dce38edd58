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
    let places = looked_at(read, &searched);
    // `__has_include` finds a header without reading it, and it may go.
    places.difference(read).filter(|place| place.is_file()).for_each(|path| file(path));
    let vacant: BTreeSet<PathBuf> =
        missing.iter().chain(&places).filter_map(|place| first_missing(place)).collect();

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
            places.insert(file.with_file_name(&name));
            places.extend(searched.iter().filter(|_| is_question).map(|folder| folder.join(&name)));
        }
    }
    places
}

/// The name in each `#include "name"`, and with `true` each that `__has_include` may be asked about.
///
/// ```c
/// #define WANTED <two.h>
/// #if LIB_HAS(<one.h>) || __has_include(WANTED)
/// ```
fn names_sought(text: &str) -> Vec<(String, bool)> {
    let joined = text.replace("\\\r\n", "").replace("\\\n", "");
    let mut names = Vec::new();
    for directive in joined.lines().filter_map(|line| Some(line.trim_start().strip_prefix('#')?.trim_start()))
    {
        let is = |keyword| directive.starts_with(keyword);
        let (quoted, angled) = (enclosed(directive, '"', '"'), enclosed(directive, '<', '>'));
        if is("include") {
            names.extend(quoted.map(|name| (name.to_owned(), false)));
        } else if is("if") || is("elif") {
            names.extend(quoted.chain(angled).map(|name| (name.to_owned(), true)));
        } else if is("define") {
            // Most strings are no file's name, and most angle brackets are a template's.
            let quoted = quoted.filter(|name| {
                Path::new(name).extension().is_some_and(|it| it.as_encoded_bytes().starts_with(b"h"))
            });
            let angled = angled.filter(|name| {
                [" <", "\t<", "(<"].iter().any(|start| directive.contains(&format!("{start}{name}>")))
            });
            names.extend(quoted.chain(angled).map(|name| (name.to_owned(), true)));
        }
    }
    names
}

/// What stands between two marks and could be a path.
fn enclosed(text: &str, open: char, close: char) -> impl Iterator<Item = &str> {
    let starts = text.match_indices(open).step_by(if open == close { 2 } else { 1 });
    let names = starts.filter_map(move |(at, _)| Some(text[at + 1..].split_once(close)?.0));
    names.filter(|name| !name.is_empty() && !name.starts_with([' ', '=']) && !name.contains(['\0', '<', '(']))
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
        let text = "#include <a.h>\n# include \"b.h\"\n#if __has_include(<c/d>) || \\\n HAS( \"e.h\") || A < B\n\
                    #define F <f.h>\n#define G \"g.hpp\"\n#define TEXT \"hello\"\n#define LIST list<int>\n";
        let found = names_sought(text).into_iter().map(|(name, is_question)| format!("{name} {is_question}"));
        assert_eq!(Vec::from_iter(found), ["b.h false", "e.h true", "c/d true", "f.h true", "g.hpp true"]);
    }
}

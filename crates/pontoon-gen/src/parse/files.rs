//! Which of the files that were read belong to the library.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use clang_sys::*;
use pontoon_shim::target::{CxxLibrary, Target};

use crate::clang::Cursor;
use crate::config::preset::{Language, Pattern};
use crate::config::setup::Setup;
use crate::model::ir::Location;
use crate::model::subject::Subject;

/// What stands for a file name where a declaration is in the preset's `extra`.
pub const EXTRA: &str = "<extra>";

pub struct Files {
    main: PathBuf,
    header_count: u32,
    library: BTreeSet<String>,
    real_paths: RefCell<HashMap<String, String>>,
}

struct Inclusion {
    from: Location,
    file: String,
    is_quoted: bool,
}

impl Files {
    pub fn new(setup: &Setup, language: Language, main: &Path, top_level: &[Cursor]) -> Self {
        let header_count = setup.headers.len() as u32;
        let mut files = Self {
            main: main.to_owned(),
            header_count,
            library: BTreeSet::new(),
            real_paths: RefCell::default(),
        };
        let directives = top_level.iter().filter(|cursor| cursor.kind() == CXCursor_InclusionDirective);
        let inclusions: Vec<Inclusion> = directives
            .map(|directive| Inclusion {
                from: files.locate(*directive),
                file: files.real_path(directive.included_file()),
                is_quoted: directive.tokens().last().is_some_and(|token| token.text.ends_with('"')),
            })
            .collect();

        let named = inclusions
            .iter()
            .filter(|it| it.from.file == EXTRA && it.from.line == 0)
            .map(|it| it.file.clone());
        files.library = if setup.preset.files.is_empty() {
            same_library(named.collect(), &inclusions, &setup.include_folders(language))
        } else {
            let all: BTreeSet<&String> = inclusions.iter().map(|it| &it.file).collect();
            all.into_iter().filter(|file| matches_path(&setup.preset.files, file)).cloned().collect()
        };
        files.library.insert(EXTRA.to_owned());
        files
    }

    /// Where a cursor is. One file has one name, however it was reached.
    pub fn locate(&self, cursor: Cursor) -> Location {
        let Location { file, line } = cursor.location();
        if Path::new(&file) == self.main {
            Location { file: EXTRA.to_owned(), line: line.saturating_sub(self.header_count) }
        } else {
            Location { file: self.real_path(file), line }
        }
    }

    fn real_path(&self, name: String) -> String {
        let resolve = |name: &String| {
            Path::new(name).canonicalize().map_or(name.clone(), |path| path.display().to_string())
        };
        self.real_paths.borrow_mut().entry(name).or_insert_with_key(resolve).clone()
    }

    pub fn has(&self, location: &Location) -> bool {
        self.library.contains(&location.file)
    }

    /// The names that the library's files declare among `cursors`, which every symbol of its own starts with.
    pub fn outermost_names(&self, library: CxxLibrary, cursors: &[Cursor]) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        for &cursor in cursors {
            match cursor.kind() {
                CXCursor_LinkageSpec => names.extend(self.outermost_names(library, &cursor.children())),
                CXCursor_MacroExpansion | CXCursor_MacroDefinition | CXCursor_InclusionDirective => {}
                CXCursor_UsingDeclaration => {}
                _ if cursor.parent().is_some_and(Cursor::is_record) => {}
                _ if self.has(&self.locate(cursor)) => _ = names.insert(cursor.name()),
                _ => {}
            }
        }
        names.retain(|name| pontoon_shim::check::tokens::is_word(name) && !library.owns(name));
        names
    }

    pub fn library(&self) -> impl Iterator<Item = &String> {
        self.library.iter().filter(|file| *file != EXTRA)
    }
}

/// Whether a pattern fits the end of a path, from one of its slashes on.
pub fn matches_path(patterns: &[Pattern], path: &str) -> bool {
    let endings = path.match_indices('/').map(|(at, _)| Subject::named(&path[at + 1..]));
    Pattern::any_of(patterns, &endings.collect::<Vec<_>>())
}

/// The named headers, and what they include from the same library.
fn same_library(
    named: Vec<String>,
    inclusions: &[Inclusion],
    include_folders: &[PathBuf],
) -> BTreeSet<String> {
    let homes: Vec<String> = named.iter().map(|header| home(Path::new(header), include_folders)).collect();
    let mut included: HashMap<&str, Vec<&Inclusion>> = HashMap::new();
    inclusions.iter().for_each(|it| included.entry(&it.from.file).or_default().push(it));

    let mut library: BTreeSet<String> = named.iter().cloned().collect();
    let mut unread = named;
    while let Some(file) = unread.pop() {
        for inclusion in included.get(file.as_str()).into_iter().flatten() {
            let is_neighbour =
                inclusion.is_quoted && Path::new(&inclusion.file).parent() == Path::new(&file).parent();
            let is_ours = homes.iter().any(|home| inclusion.file.starts_with(home))
                || is_neighbour && !is_standard(Path::new(&inclusion.file));
            if is_ours && library.insert(inclusion.file.clone()) {
                unread.push(inclusion.file.clone());
            }
        }
    }
    library
}

/// What the paths of a header's library start with.
fn home(header: &Path, include_folders: &[PathBuf]) -> String {
    // Many libraries share a system folder: there `lzma.h` owns only `lzma*`, and `a/b/c.h` owns `a/`.
    if let Some(shared) = header.ancestors().skip(1).find(|folder| is_shared(folder)) {
        let first = header.ancestors().find(|path| path.parent() == Some(shared)).unwrap_or(header);
        return if first == header {
            header.with_extension("").display().to_string()
        } else {
            format!("{}/", first.display())
        };
    }
    let named_root = include_folders.iter().filter(|folder| header.starts_with(folder)).max();
    format!("{}/", named_root.map(PathBuf::as_path).or(header.parent()).unwrap_or(header).display())
}

fn is_shared(folder: &Path) -> bool {
    let is_conda = folder.ends_with("include") && folder.with_file_name("conda-meta").is_dir();
    let is_a_targets = |target: Target| {
        folder == Path::new("/usr/include").join(target.multiarch)
            || folder.ends_with(Path::new(target.multiarch).join("include"))
    };
    // A cross compiler has its own `usr`, in its sysroot.
    is_conda
        || ["usr/include", "usr/local/include"].iter().any(|it| folder.ends_with(it))
        || Target::ALL.into_iter().any(is_a_targets)
}

/// Some libraries write `#include "stdio.h"`, which in a system folder looks like a neighbour.
fn is_standard(file: &Path) -> bool {
    const NAMES: &str = "assert ctype errno fcntl float inttypes limits locale math pthread setjmp signal \
                         stdint stdio stdlib string time unistd wchar";
    file.parent().is_some_and(is_shared)
        && NAMES.split(' ').any(|name| file.file_stem().is_some_and(|stem| stem == name))
}

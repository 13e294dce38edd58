//! How a program links to the libraries, so that it starts without `LD_LIBRARY_PATH`.

mod runtime;
mod search;
mod stand_in;
mod symbols;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub use search::{STATIC, find};
pub(crate) use stand_in::build as build_stand_in;
pub use symbols::Symbols;

use crate::target::Target;
use crate::{Language, Native, Result, Toolchain};

/// One library to link.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Link {
    /// The library's file.
    pub file: PathBuf,
    /// Whether it lies outside the system's folders.
    pub is_private: bool,
    /// The other libraries that its stand-in stands for.
    loads: Vec<PathBuf>,
}

/// The libraries of a set of bindings, as found on this machine.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Libraries {
    /// In the linker's order.
    pub links: Vec<Link>,
    /// The files of the C++ standard library, if there is any C++.
    pub(crate) runtime: Vec<Link>,
    folders: Vec<PathBuf>,
    /// What the libraries are for.
    pub target: Target,
}

impl Libraries {
    /// Looks for each library where the linker would, for a shim in a `language` and the `sources` beside it.
    pub fn find(
        native: &Native,
        toolchain: &Toolchain,
        language: Language,
        sources: &[PathBuf],
    ) -> Result<Self> {
        let has_cxx_source = sources.iter().any(|source| Language::of_source(source) == Language::Cxx);
        let language = if has_cxx_source { Language::Cxx } else { language };
        let target = toolchain.target(language)?;
        let folders = [native.library_folders.clone(), toolchain.library_folders(language, true)?].concat();
        let known = toolchain.library_folders(language, false)?;
        let is_private = |file: &Path| {
            !file.parent().and_then(|folder| folder.canonicalize().ok()).is_some_and(|it| known.contains(&it))
        };
        let mut links: Vec<Link> = Vec::new();
        let mut loaded: Vec<HashSet<PathBuf>> = Vec::new();
        let mut add = |file: PathBuf, only_if_loaded: bool| {
            let real = file.canonicalize().unwrap_or_default();
            let loader = loaded.iter().position(|files| files.contains(&real));
            let link = Link { is_private: is_private(&file), file: file.clone(), loads: Vec::new() };
            let neighbours =
                if link.needs_stand_in() { symbols::neighbours_loaded_by(&file) } else { Vec::new() };
            match loader {
                // A symbol's version names its file, so such a library needs a stand-in of its own.
                Some(at) if !symbols::has_versions(&file) => {
                    links[at].loads.push(file);
                    loaded[at].extend(neighbours);
                }
                None if only_if_loaded => {}
                _ => {
                    links.push(link);
                    loaded.push(neighbours.into_iter().collect());
                }
            }
        };
        let files =
            native.libraries.iter().map(|name| find(name, &folders, target)).collect::<Result<Vec<_>>>()?;
        files.iter().for_each(|file| add(file.clone(), false));
        // A library that comes with its own C++ runtime may not work with the system's, which is older.
        let mut runtimes = files.iter().map(|file| file.with_file_name(target.cxx_library.soname()));
        runtimes.find(|it| it.is_file() && is_private(it)).into_iter().for_each(|runtime| add(runtime, true));
        let runtime = match language {
            Language::C => Vec::new(),
            Language::Cxx => {
                files.iter().try_for_each(|file| runtime::refuse_other(file, target.cxx_library))?;
                runtime::links(target, toolchain.has_static_runtime(), &folders)?
            }
        };
        Ok(Self { links, runtime, folders, target })
    }

    /// Every file that is linked, or stood in for.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.links.iter().flat_map(|link| [&link.file].into_iter().chain(&link.loads))
    }

    /// The symbols of those files.
    pub fn symbols(&self) -> Result<Symbols> {
        self.symbols_of(self.files())
    }

    /// The symbols of what Rust's standard library links, and of C++'s.
    pub fn standard_symbols(&self) -> Result<Symbols> {
        let files = ["c", "m", "gcc_s"].map(|name| find(name, &self.folders, self.target).ok());
        self.symbols_of(files.iter().flatten().chain(self.runtime.iter().map(|link| &link.file)))
    }

    /// The symbols of libraries or object files.
    pub fn symbols_of<'f>(&self, mut files: impl Iterator<Item = &'f PathBuf>) -> Result<Symbols> {
        let mut symbols = Symbols::default();
        files.try_for_each(|file| symbols.add(file, &self.folders, self.target))?;
        Ok(symbols)
    }
}

impl Link {
    /// Whether the loader would not find it.
    pub(crate) fn needs_stand_in(&self) -> bool {
        self.is_private && !is_archive(&self.file)
    }

    /// A linker script that leads to the file. rustc refuses to be given one exact file twice, as two sets of
    /// bindings in one crate would.
    pub(crate) fn script(&self) -> Vec<u8> {
        [b"INPUT(\"", self.file.as_os_str().as_encoded_bytes(), b"\")\n"].concat()
    }
}

fn is_archive(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "a")
}

//! How a program links to the libraries, so that it starts without `LD_LIBRARY_PATH`.

mod stand_in;
mod symbols;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub(crate) use stand_in::build as build_stand_in;
pub use symbols::Symbols;

use crate::target::Target;
use crate::{Error, Language, Native, Result, Toolchain};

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
    folders: Vec<PathBuf>,
    /// What the libraries are for.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub target: Target,
}

impl Libraries {
    /// Looks for each library where the linker would.
    pub fn find(native: &Native, toolchain: &Toolchain, language: Language) -> Result<Self> {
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
        let files = native.libraries.iter().map(|name| find(name, &folders)).collect::<Result<Vec<_>>>()?;
        files.iter().for_each(|file| add(file.clone(), false));
        // A library that comes with its own C++ runtime may not work with the system's, which is older.
        let mut runtimes = files.iter().map(|file| file.with_file_name(target.cxx_library.soname()));
        runtimes.find(|it| it.is_file() && is_private(it)).into_iter().for_each(|runtime| add(runtime, true));
        Ok(Self { links, folders, target })
    }

    /// Every file that is linked, or stood in for.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.links.iter().flat_map(|link| [&link.file].into_iter().chain(&link.loads))
    }

    /// The symbols of those files.
    pub fn symbols(&self) -> Result<Symbols> {
        self.symbols_of(self.files())
    }

    /// The symbols of what every program links: Rust's standard library the first three, a C++ shim the last.
    pub fn standard_symbols(&self) -> Result<Symbols> {
        let files = ["c", "m", "gcc_s", self.target.cxx_library.link_name()]
            .map(|name| find(name, &self.folders).ok());
        self.symbols_of(files.iter().flatten())
    }

    /// The symbols of libraries or object files.
    pub fn symbols_of<'f>(&self, mut files: impl Iterator<Item = &'f PathBuf>) -> Result<Symbols> {
        let mut symbols = Symbols::default();
        files.try_for_each(|file| symbols.add(file, &self.folders))?;
        Ok(symbols)
    }
}

impl Link {
    /// Whether the loader would not find it.
    pub(crate) fn needs_stand_in(&self) -> bool {
        self.is_private && !is_archive(&self.file)
    }

    /// The lines that tell cargo to link the file itself.
    pub(crate) fn directives(&self) -> [String; 2] {
        let (folder, name) = (self.file.parent().unwrap_or(Path::new("/")), self.file.file_name());
        let kind = if is_archive(&self.file) { "static:-bundle," } else { "dylib:" };
        [
            format!("cargo::rustc-link-search=native={}", folder.display()),
            format!("cargo::rustc-link-lib={kind}+verbatim={}", name.unwrap_or_default().display()),
        ]
    }
}

fn is_archive(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "a")
}

/// The file that `-lNAME` means. A pip wheel has only the versioned name, which will do.
pub fn find(name: &str, folders: &[PathBuf]) -> Result<PathBuf> {
    let in_folder = |folder: &PathBuf| {
        let exact = match name.strip_prefix(':') {
            Some(file) => vec![folder.join(file)],
            None => ["so", "a"].map(|extension| folder.join(format!("lib{name}.{extension}"))).into(),
        };
        exact.into_iter().find(|path| path.is_file())
    };
    let start = format!("lib{name}.so.");
    let versioned = |folder: &PathBuf| {
        let files = folder.read_dir().ok()?.flatten();
        files.filter(|file| file.file_name().to_string_lossy().starts_with(&start)).map(|it| it.path()).min()
    };
    let found = folders.iter().find_map(in_folder).or_else(|| folders.iter().find_map(versioned));
    found.ok_or_else(|| Error::Library { name: name.to_owned(), searched: folders.to_vec() })
}

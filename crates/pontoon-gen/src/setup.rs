//! A preset resolved against this machine: where its headers and libraries are, and the flags to use.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

use crate::exports::Exports;
use crate::preset::{Language, Preset};
use crate::toolchain::{Toolchain, output};
use crate::{Error, Result};

/// What compiling and linking a shim needs.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(crate) struct Native {
    /// Compiler flags, include folders among them.
    pub flags: Vec<String>,
    /// Libraries to link, by the name that follows `-l`.
    pub libraries: Vec<String>,
    /// Folders to look for libraries in, before the system's.
    pub library_folders: Vec<PathBuf>,
}

impl Native {
    pub(crate) fn extend(&mut self, other: &Self) {
        fn add_new<T: Clone + PartialEq>(to: &mut Vec<T>, more: &[T]) {
            more.iter().for_each(|item| {
                if !to.contains(item) {
                    to.push(item.clone())
                }
            });
        }
        add_new(&mut self.flags, &other.flags);
        add_new(&mut self.libraries, &other.libraries);
        add_new(&mut self.library_folders, &other.library_folders);
    }

    /// Sorts flags into those for the compiler and for the linker. Each comes out as one word, with
    /// its path made absolute from `folder`.
    fn from_flags(flags: impl IntoIterator<Item = String>, folder: &Path) -> Self {
        const WITH_PATH: [&str; 5] = ["-isystem", "-iquote", "-idirafter", "-I", "-L"];
        let (mut native, mut flags) = (Self::default(), flags.into_iter());
        while let Some(mut flag) = flags.next() {
            if WITH_PATH.iter().chain(&["-D", "-U", "-l", "-x", "-include"]).any(|option| flag == *option) {
                flag += &flags.next().unwrap_or_default();
            }
            let absolute =
                |path| std::path::absolute(folder.join(path)).unwrap_or_else(|_| PathBuf::from(path));
            match WITH_PATH.iter().find_map(|option| Some((*option, absolute(flag.strip_prefix(option)?)))) {
                Some(("-L", path)) => native.library_folders.push(path),
                Some((option, path)) => native.flags.push(format!("{option}{}", path.display())),
                None if flag.starts_with("-l") => native.libraries.push(flag[2..].to_owned()),
                None if flag.starts_with("-Wl,") => {}
                None => match flag.strip_prefix("-include").map(absolute).filter(|path| path.is_file()) {
                    Some(path) => native.flags.push(format!("-include{}", path.display())),
                    None => native.flags.push(flag),
                },
            }
        }
        native
    }

    /// The flags that suit one language: a C file cannot take `-std=c++20`.
    pub fn flags_for(&self, language: Language) -> Vec<String> {
        let is_cxx = language == Language::Cxx;
        let suits = |flag: &&String| {
            !flag.starts_with("-x") && (!flag.starts_with("-std=") || flag.contains("++") == is_cxx)
        };
        let standard = if is_cxx { "-std=gnu++17" } else { "-std=gnu17" };
        [standard.to_owned()].into_iter().chain(self.flags.iter().filter(suits).cloned()).collect()
    }
}

/// Everything that generation depends on, other than the contents of files.
#[derive(Debug, Serialize)]
pub struct Setup<'p> {
    pub(crate) preset: &'p Preset,
    pub(crate) name: String,
    /// What follows each `#include`.
    pub(crate) headers: Vec<String>,
    pub(crate) sources: Vec<PathBuf>,
    pub(crate) native: Native,
    pub(crate) parents: Vec<String>,
    pub(crate) inherited: Exports,
    pub(crate) toolchain: Toolchain,
    pub(crate) lock: crate::NameLock,
}

impl<'p> Setup<'p> {
    /// Finds the preset's packages and headers. `parents` are the exports of the presets it inherits.
    pub fn new(preset: &'p Preset, name: &str, parents: &[Exports], lock: crate::NameLock) -> Result<Self> {
        let folder = &preset.folder;
        let mut native = Native::default();
        for (name, package) in &preset.packages {
            let found = package.locate(name)?;
            // Naming the system's own folder would break `#include_next`.
            let own = found.include.iter().filter(|path| *path != Path::new("/usr/include"));
            let flags = own.map(|path| format!("-I{}", path.display())).collect();
            native.extend(&Native { flags, library_folders: found.lib, libraries: Vec::new() });
        }
        let include = preset.include.iter().map(|path| format!("-I{}", path.display()));
        let link = preset.link.iter().map(|library| format!("-l{library}"));
        native.extend(&Native::from_flags(include.chain(preset.flags.iter().cloned()).chain(link), folder));
        for package in &preset.pkg_config {
            let flags = output(Command::new("pkg-config").args(["--cflags", "--libs", "--", package]))?;
            native.extend(&Native::from_flags(shlex::split(&flags).unwrap_or_default(), folder));
        }
        let inherited = Exports::union(parents);
        native.extend(&inherited.native);

        let existing =
            |path: &PathBuf| folder.join(path).canonicalize().map_err(Error::file(folder.join(path)));
        let sources = preset.sources.iter().map(existing).collect::<Result<_>>()?;
        let headers = preset.headers.iter().map(|header| include_text(header, existing(header), &mut native));
        let headers = headers.collect::<Result<Vec<_>>>()?;
        if headers.is_empty() && preset.extra.is_empty() {
            return Err(Error::preset(Preset::FILE_NAME, "there is nothing to bind: `headers` is empty"));
        }
        let name = name.replace('-', "_");
        let parents = parents.iter().map(|parent| parent.name.clone()).collect();
        Ok(Self {
            preset,
            name,
            parents,
            headers,
            sources,
            native,
            inherited,
            toolchain: Toolchain::from_env(),
            lock,
        })
    }

    /// What tells these bindings from others in one program: the preset's name, or else the crate's.
    pub fn label(&self) -> &str {
        self.preset.name.as_ref().unwrap_or(&self.name)
    }

    /// What the symbol starts with through which the shim calls a function that is loaded at first use.
    pub(crate) fn forwarder_prefix(&self) -> String {
        format!("{}_loaded_", self.label().replace('-', "_"))
    }

    /// The compilers.
    pub fn toolchain(&self) -> &Toolchain {
        &self.toolchain
    }

    /// The source files to compile with the shim.
    pub fn sources(&self) -> &[PathBuf] {
        &self.sources
    }

    /// The compiler's flags for a language.
    pub fn flags(&self, language: Language) -> Vec<String> {
        self.native.flags_for(language)
    }

    /// The language, unless it has to be found out by parsing.
    pub(crate) fn language(&self) -> Option<Language> {
        let flagged = self
            .native
            .flags
            .iter()
            .rev()
            .find_map(|flag| flag.strip_prefix("-x").or(flag.strip_prefix("-std=")));
        let flagged = flagged.map(|value| if value.contains("++") { Language::Cxx } else { Language::C });
        let is_c_header = |header: &PathBuf| header.extension().is_some_and(|extension| extension == "h");
        let by_name = (!self.preset.headers.iter().all(is_c_header)).then_some(Language::Cxx);
        self.preset.lang.or(flagged).or(by_name)
    }

    pub(crate) fn clang_flags(&self, language: Language) -> Vec<String> {
        let name = if language == Language::Cxx { "-xc++" } else { "-xc" };
        [name.to_owned()].into_iter().chain(self.native.flags_for(language)).collect()
    }

    pub(crate) fn include_folders(&self) -> Vec<PathBuf> {
        let folders = self
            .native
            .flags
            .iter()
            .filter_map(|flag| flag.strip_prefix("-I").or(flag.strip_prefix("-isystem")));
        folders.filter_map(|folder| Path::new(folder).canonicalize().ok()).collect()
    }

    /// A line for each header, then the preset's own code.
    pub(crate) fn prelude(&self) -> String {
        self.headers.iter().map(|header| format!("#include {header}\n")).collect::<String>()
            + &self.preset.extra
            + "\n"
    }
}

/// How to include a header: by its path if it is a file, or else by name from the include path.
fn include_text(header: &Path, found: Result<PathBuf>, native: &mut Native) -> Result<String> {
    let is_name = header.is_relative() && !header.starts_with(".") && !header.starts_with("..");
    let (path, quotes) = match found {
        Ok(path) if path.is_dir() => return Err(Error::file(path)(std::io::ErrorKind::IsADirectory.into())),
        Ok(path) => (path, ['"', '"']),
        Err(_) if is_name => (header.to_owned(), ['<', '>']),
        Err(error) => return Err(error),
    };
    // A library's headers include each other from its `include` folder, which users forget to name.
    let root = path
        .ancestors()
        .find(|it| it.ends_with("include"))
        .filter(|it| it.is_absolute() && !it.starts_with("/usr"));
    native.extend(&Native {
        flags: Vec::from_iter(root.map(|it| format!("-idirafter{}", it.display()))),
        ..Native::default()
    });
    match path.to_str().filter(|text| !text.contains([quotes[1], '\n', '\r'])) {
        Some(text) => Ok(format!("{}{text}{}", quotes[0], quotes[1])),
        None => Err(Error::preset(path.display(), "`#include` cannot spell this path")),
    }
}

//! A preset resolved against this machine: where its headers and libraries are, and the flags to use.

use std::fmt;
use std::path::{Path, PathBuf};

use pontoon_shim::target::Target;
use pontoon_shim::{Native, Toolchain, link, output};
use serde::Serialize;

use crate::config::exports::Exports;
use crate::config::lock::NameLock;
use crate::config::preset::{Language, Preset};
use crate::config::project::Project;
use crate::{Error, Result};

/// Everything that generation depends on, other than the contents of files.
#[derive(Debug, Serialize)]
pub struct Setup<'p> {
    pub(crate) preset: &'p Preset,
    pub(crate) name: String,
    pub(crate) headers: Vec<Header>,
    pub(crate) sources: Vec<PathBuf>,
    pub(crate) native: Native,
    pub(crate) parents: Vec<String>,
    pub(crate) inherited: Exports,
    pub(crate) toolchain: Toolchain,
    /// The cache looks at it apart.
    #[serde(skip)]
    pub(crate) lock: NameLock,
    /// Set for a crate that is written out, and built later from whatever headers are installed then.
    pub(crate) project: Option<Project>,
}

/// A header's absolute path, or else its name on the include path. It prints as `#include` takes it.
#[derive(Debug, Serialize)]
pub(crate) struct Header(pub PathBuf);

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.0.display();
        if self.0.is_absolute() { write!(f, "\"{path}\"") } else { write!(f, "<{path}>") }
    }
}

impl<'p> Setup<'p> {
    /// Finds the preset's packages and headers. `parents` are the exports of the presets it inherits.
    pub fn new(
        preset: &'p Preset,
        name: &str,
        target: Target,
        parents: &[Exports],
        lock: NameLock,
        project: Option<Project>,
    ) -> Result<Self> {
        let mut native = native(preset, target)?;
        let inherited = Exports::union(parents);
        native.extend(&inherited.native);

        let existing = |path: &PathBuf| {
            let path = preset.folder.join(path);
            path.canonicalize().map_err(Error::file(path))
        };
        let sources = preset.sources.iter().map(existing).collect::<Result<_>>()?;
        let headers = preset.headers.iter().map(|name| header(name, existing(name), &mut native));
        let headers = headers.collect::<Result<Vec<_>>>()?;
        if headers.is_empty() && preset.extra.is_empty() {
            return Err(preset.error(&["headers"], "there is nothing to bind: `headers` is empty"));
        }
        Ok(Self {
            preset,
            name: name.replace('-', "_"),
            parents: parents.iter().map(|parent| parent.name.clone()).collect(),
            headers,
            sources,
            toolchain: Toolchain::new(target, &native.flags)?,
            native,
            inherited,
            lock,
            project,
        })
    }

    /// What tells these bindings from others in one crate: the preset's name, or else the crate's.
    pub fn label(&self) -> &str {
        self.preset.name.as_ref().unwrap_or(&self.name)
    }

    /// What the builds of one preset have in common, whatever their parts. `None` unless they can share wrappers.
    pub fn lineage(&self) -> Option<String> {
        let can_share = self.preset.split && self.project.is_none();
        can_share.then(|| format!("{:?}", (self.label(), &self.preset.folder, &self.toolchain)))
    }

    /// The compilers, with the flags.
    pub fn toolchain(&self) -> &Toolchain {
        &self.toolchain
    }

    /// The flags and the libraries.
    pub fn native(&self) -> &Native {
        &self.native
    }

    /// The source files to compile with the shim.
    pub fn sources(&self) -> &[PathBuf] {
        &self.sources
    }

    /// The names that functions have had so far.
    pub fn lock(&self) -> &NameLock {
        &self.lock
    }

    /// Where the crate goes, if one is written.
    pub fn project(&self) -> Option<&Project> {
        self.project.as_ref()
    }

    /// The language, unless it has to be found out by parsing.
    pub fn language(&self) -> Option<Language> {
        let mut flags = self.native.flags.iter().rev();
        let flagged = flags.find_map(|flag| flag.strip_prefix("-x").or(flag.strip_prefix("-std=")));
        let flagged = flagged.map(|value| if value.contains("++") { Language::Cxx } else { Language::C });
        let is_c_header = |header: &PathBuf| header.extension().is_some_and(|extension| extension == "h");
        let by_name = (!self.preset.headers.iter().all(is_c_header)).then_some(Language::Cxx);
        self.preset.lang.or(flagged).or(by_name)
    }

    /// The folders that flags and variables put on the include path.
    pub(crate) fn include_folders(&self, language: Language) -> Vec<PathBuf> {
        let flags = self.toolchain.flags(language);
        let flagged =
            flags.iter().filter_map(|flag| flag.strip_prefix("-I").or(flag.strip_prefix("-isystem")));
        let own = if language == Language::Cxx { "CPLUS_INCLUDE_PATH" } else { "C_INCLUDE_PATH" };
        let lists = ["CPATH", own].map(|name| std::env::var_os(name).unwrap_or_default());
        let folders = flagged.map(PathBuf::from).chain(lists.iter().flat_map(std::env::split_paths));
        folders.filter_map(|folder| folder.canonicalize().ok()).collect()
    }

    /// A line for each header, then the preset's own code. With a `project`, for the shim's folder there.
    pub fn prelude(&self, project: Option<&Project>) -> String {
        let line = |header: &Header| match project.map(|project| project.portable(&header.0)) {
            Some(way) if way != header.0 => format!("#include \"../{}\"\n", way.display()),
            _ => format!("#include {header}\n"),
        };
        self.headers.iter().map(line).collect::<String>() + &self.preset.extra + "\n"
    }
}

/// What the preset's own keys say.
fn native(preset: &Preset, target: Target) -> Result<Native> {
    let mut native = Native::default();
    for (name, package) in &preset.packages {
        let found = package.locate(name, target)?;
        // Naming the system's own folder would break `#include_next`.
        let own = found.include.iter().filter(|path| *path != Path::new("/usr/include"));
        let flags = own.map(|path| format!("-I{}", path.display())).collect();
        native.extend(&Native { flags, library_folders: found.lib, libraries: Vec::new() });
    }
    let mut listed = Native::default();
    for package in &preset.pkg_config {
        listed.extend(&pkg_config(package, target, &preset.folder)?);
    }
    // The preset's own flags win: among macros the last does, and among folders the first.
    let macros = listed.flags.extract_if(.., |flag| flag.starts_with("-D") || flag.starts_with("-U"));
    let include = preset.include.iter().map(|path| format!("-I{}", path.display()));
    // The system's folders do not count, since they may have that library of another version.
    let own = Native::from_flags(&preset.flags, &preset.folder).library_folders;
    let folders = [own, native.library_folders.clone(), listed.library_folders.clone()].concat();
    let link = preset.link.iter().filter_map(|library| match library.strip_prefix('?') {
        Some(name) => link::find(name, &folders, target).is_ok().then(|| format!("-l{name}")),
        None => Some(format!("-l{library}")),
    });
    let flags: Vec<String> = macros.chain(include).chain(preset.flags.iter().cloned()).chain(link).collect();
    native.extend(&Native::from_flags(&flags, &preset.folder));
    native.extend(&listed);
    Ok(native)
}

/// The flags and libraries of a package. With `static=` they are its archives, and whatever those need.
fn pkg_config(package: &str, target: Target, folder: &Path) -> Result<Native> {
    let name = package.strip_prefix(link::STATIC);
    // The pkg-config crate keeps only folders and macros, and the macros in no order.
    let ask = |options: &[&str]| {
        let mut command = pontoon_host::pkg_config(target);
        let flags =
            output(command.args(options).args(["--cflags", "--libs", "--", name.unwrap_or(package)]))?;
        Ok::<_, Error>(Native::from_flags(&shlex::split(&flags).unwrap_or_default(), folder))
    };
    let shared = ask(&[])?;
    if name.is_none() {
        return Ok(shared);
    }
    let mut whole = ask(&["--static"])?;
    // The archives of glibc work only in a program that is static throughout.
    let is_own = |library: &&mut String| {
        shared.libraries.contains(library) && !["c", "dl", "m", "pthread", "rt"].contains(&library.as_str())
    };
    whole.libraries.iter_mut().filter(is_own).for_each(|library| library.insert_str(0, link::STATIC));
    Ok(whole)
}

/// How to include a header: by its path if it is a file, or else by name from the include path.
fn header(written: &Path, found: Result<PathBuf>, native: &mut Native) -> Result<Header> {
    let is_name = written.is_relative() && !written.starts_with(".") && !written.starts_with("..");
    let (path, closing) = match found {
        Ok(path) if path.is_dir() => return Err(Error::file(path)(std::io::ErrorKind::IsADirectory.into())),
        Ok(path) => (path, '"'),
        Err(_) if is_name => (written.to_owned(), '>'),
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
    match path.to_str().filter(|text| !text.contains([closing, '\n', '\r'])) {
        Some(_) => Ok(Header(path)),
        None => Err(Error::preset(path.display(), "`#include` cannot spell this path")),
    }
}

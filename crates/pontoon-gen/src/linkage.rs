//! What a shim is linked with, and what keeps its symbols apart from those of other bindings.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use pontoon_shim::isolate::{Owner, name_for_rust};
use pontoon_shim::link::Libraries;
use pontoon_shim::{Recipe, compiled_from, digest, native, progress};

use crate::clang::decode;
use crate::config::project::{Project, common_folder};
use crate::config::setup::Setup;
use crate::model::skip::Skip;
use crate::parse::Parsed;
use crate::{Error, Result};

/// What the linker itself defines.
const FROM_THE_LINKER: [&str; 2] = ["_GLOBAL_OFFSET_TABLE_", "__dso_handle"];

const SYSTEM_HEADERS: &str = "/usr/include";

#[derive(Default)]
pub struct Linkage {
    pub symbols: Symbols,
    pub libraries: Libraries,
    /// The compiled sources of the preset.
    pub objects: Vec<PathBuf>,
    /// The libraries that are inherited, then this one.
    pub owners: Vec<Owner>,
}

/// The names by which Rust and the shim reach each other and the library.
#[derive(Default)]
pub struct Symbols {
    /// What the symbol of every wrapper starts with. It differs for two versions of a library.
    pub prefix: String,
    /// Every symbol that a program can link to. `None` if no library was named, so that nothing is known.
    pub exports: Option<HashSet<String>>,
    /// Those that only the sources define.
    pub own: HashSet<String>,
}

impl Symbols {
    pub fn require_export(&self, symbol: &str) -> Result<(), Skip> {
        let unversioned = symbol.split('@').next().unwrap_or(symbol);
        let is_there = self.exports.as_ref().is_none_or(|exports| exports.contains(unversioned));
        if is_there { Ok(()) } else { Err(Skip::NotExported(demangle(symbol))) }
    }

    /// The name by which Rust links to a symbol of the library.
    pub fn link_name(&self, symbol: &str) -> Result<String, Skip> {
        self.require_export(symbol)?;
        Ok(if self.own.contains(symbol) { name_for_rust(symbol, &self.prefix) } else { symbol.into() })
    }

    /// What the symbol starts with through which the shim calls a function that is loaded at first use.
    pub fn forwarder_prefix(&self) -> String {
        format!("{}_loaded_", self.prefix)
    }
}

impl Linkage {
    /// Compiles the preset's sources into `folder`, and reads what they and the libraries export.
    pub fn new(setup: &Setup, parsed: &Parsed, folder: &Path, level: &str) -> Result<Self> {
        progress::step("reading the libraries");
        let objects = setup.toolchain.compile_all(&setup.sources, level, &[], folder)?;
        let libraries = Libraries::find(&setup.native, &setup.toolchain, parsed.language, &setup.sources)?;
        let own = libraries.symbols_of(objects.iter())?;
        let mut exports = None;
        if !libraries.links.is_empty() || !objects.is_empty() || !setup.preset.load.is_empty() {
            let all = [libraries.symbols()?.defined, libraries.standard_symbols()?.defined, own.defined];
            exports = Some(all.into_iter().flatten().chain(FROM_THE_LINKER.map(Into::into)).collect());
        }
        let identity =
            setup.lineage().map_or_else(|| identity(setup, parsed, &objects), |it| Ok(digest(it)))?;
        let prefix = format!("{}_{}", setup.label().replace('-', "_"), &identity[..8]);
        let owners = setup.inherited.owners.iter().cloned().chain(owner(setup, parsed)).collect();
        Ok(Self { symbols: Symbols { prefix, exports, own: own.strong }, libraries, objects, owners })
    }

    /// How to build the shim, with the paths as a crate of the setup's project has them.
    pub fn recipe(&self, setup: &Setup, parsed: &Parsed) -> Recipe {
        let portable =
            |path: &Path| setup.project.as_ref().map_or(path.into(), |it: &Project| it.portable(path));
        let mut native = setup.native.clone();
        // One that was found through `LIBRARY_PATH` is then found without it.
        for link in self.libraries.links.iter().filter(|link| link.is_private) {
            let library_folders = Vec::from_iter(link.file.parent().map(Path::to_owned));
            native.extend(&pontoon_shim::Native { library_folders, ..Default::default() });
        }
        native.flags = native::rebased(&native.flags, portable);
        native.library_folders.iter_mut().for_each(|folder| *folder = portable(folder));
        let owner = |owner: &Owner| Owner { home: owner.home.as_deref().map(portable), ..owner.clone() };
        Recipe {
            prefix: self.symbols.prefix.clone(),
            language: parsed.language,
            target: parsed.api.target,
            is_split: setup.preset.split,
            native,
            sources: setup.sources.iter().map(|source| portable(source)).collect(),
            owners: self.owners.iter().map(owner).collect(),
            ..Recipe::default()
        }
    }
}

pub fn demangle(symbol: &str) -> String {
    let readable = cpp_demangle::Symbol::new(symbol).ok().filter(|_| symbol.starts_with("_Z"));
    readable.and_then(|it| it.demangle(&Default::default()).ok()).unwrap_or_else(|| symbol.to_owned())
}

/// A hash of the library's text and flags. It leaves out paths and the system's other headers, so that a
/// colleague who binds the same files gets the same crate.
fn identity(setup: &Setup, parsed: &Parsed, objects: &[PathBuf]) -> Result<String> {
    let read = objects.iter().flat_map(|object| compiled_from(object)).chain(parsed.files.iter().cloned());
    let is_the_users =
        |file: &PathBuf| !file.starts_with("/usr") && !file.components().any(|it| it.as_os_str() == "clang");
    let files: BTreeSet<PathBuf> =
        read.filter_map(|file| file.canonicalize().ok()).filter(is_the_users).collect();
    let mut parts = BTreeSet::new();
    for file in files.iter().chain(parsed.own_files.iter().filter(|file| !files.contains(*file))) {
        // An editor may change the line ends, the encoding, a byte-order mark or the last newline.
        let text = decode(&std::fs::read(file).map_err(Error::file(file))?).replace('\r', "");
        let text = text.trim_start_matches('\u{feff}').trim_end();
        parts.insert(digest(format!("{text}\n")));
    }
    let flags = setup.native.flags.iter().filter(|flag| native::split_path(flag).is_none());
    let all: Vec<&str> = parts.iter().chain(flags).chain([&setup.preset.extra]).map(String::as_str).collect();
    Ok(digest(all.join("\n").replace('\r', "")))
}

fn owner(setup: &Setup, parsed: &Parsed) -> Option<Owner> {
    let folders = parsed.own_files.iter().filter_map(|file| file.parent()).map(Path::to_owned);
    let home =
        folders.reduce(|all, one| common_folder(&all, &one)).unwrap_or_else(|| setup.preset.folder.clone());
    let (home, names) = ((!home.starts_with(SYSTEM_HEADERS)).then_some(home), parsed.outermost_names.clone());
    (!names.is_empty()).then_some(Owner { home, names })
}

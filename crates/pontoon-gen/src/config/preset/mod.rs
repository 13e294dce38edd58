//! `pontoon.toml`: which headers to bind, and what their signatures cannot say.

mod alternatives;
mod audit;
mod checks;
mod manifest;
mod pattern;
mod roles;
mod rules;
mod source;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pontoon_shim::native;
use serde::{Deserialize, Serialize};

use alternatives::Rules;
pub use audit::Audit;
use checks::Requires;
pub(crate) use checks::StatusRule;
pub use manifest::Manifest;
pub use pattern::Pattern;
pub(crate) use pattern::Patterns;
pub use pontoon_shim::Language;
pub(crate) use roles::Roles;
pub(crate) use source::Source;

use crate::config::uses::Uses;
use crate::model::keywords;
use crate::model::kin::Kin;
use crate::{Error, Result};

/// The format version that this release reads.
const VERSION: u32 = 1;

/// The crates that a generated one uses.
const USED_CRATES: [&str; 8] =
    ["pontoon", "pontoon_shim", "std", "core", "alloc", "test", "proc_macro", "cc"];

/// A library that is loaded at first use instead of being linked.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Load {
    /// File names, in order of preference. `{MACRO}` or `{MACRO/1000}` stands for a number from the headers.
    pub files: Vec<String>,
    /// Whether it belongs to the system, as a driver does, and not to the preset's packages.
    #[serde(default)]
    pub system: bool,
    /// Other tables' libraries that it links to and cannot find by itself.
    #[serde(default)]
    pub needs: Vec<String>,
    /// How the names start of files beside it that it opens and cannot find by itself.
    #[serde(default)]
    pub companions: Vec<String>,
    /// The functions that it holds, by the header that declares them.
    #[serde(default)]
    pub headers: Patterns,
    /// The functions that it holds, by name.
    #[serde(default)]
    pub functions: Patterns,
    /// The enumerators to return when the library is missing, one for each status type.
    #[serde(default)]
    pub missing_library: Vec<Pattern>,
    /// The same when only the function is missing, if they differ.
    #[serde(default)]
    pub missing_symbol: Vec<Pattern>,
}

/// Declares the keys, and how a part's values join the preset's: every collection is extended.
macro_rules! keys {
    ($($(#[$doc:meta])* $visibility:vis $key:ident: $collection:ty,)*) => {
        /// The contents of a `pontoon.toml`, or the same from command-line options.
        #[derive(Clone, Debug, Default, Deserialize, Serialize)]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
        #[non_exhaustive]
        pub struct Preset {
            version: Option<u32>,
            /// The name of the crate, or of these bindings in a crate that has several.
            pub name: Option<String>,
            /// The module of that crate which holds the bindings, if not its root.
            pub module: Option<String>,
            /// The language. Without one, `.h` is C unless it only parses as C++.
            pub lang: Option<Language>,
            /// C or C++ text to compile after the headers, and bind with them.
            pub(crate) extra: String,
            /// Whether the headers and `extra` may be compiled more than once, so that a large shim can be split.
            pub(crate) split: bool,
            /// The folder of a crate. Only what that uses is bound, templates included.
            pub used_by: Option<PathBuf>,
            /// What that crate was last found to use.
            #[serde(skip_deserializing)]
            pub uses: Option<Uses>,
            /// All that a program names. Unlike with `uses`, everything is read, and so what is bound is as it always is.
            #[serde(skip_deserializing)]
            pub trimmed_to: Option<Uses>,
            /// Whether the bindings are only for rustc to look at, so that no compiler is asked about them.
            #[serde(skip_deserializing)]
            pub is_sketch: bool,
            /// What `pontoon audit` needs to know.
            #[serde(skip_serializing)]
            pub audit: Option<Audit>,
            /// Keys for the `[package]` of a crate that is written out.
            #[serde(rename = "crate", skip_serializing)]
            pub manifest: Manifest,
            pub(crate) requires: Requires,
            parts: BTreeMap<String, Preset>,
            $($(#[$doc])* $visibility $key: $collection,)*
            /// The folder that relative paths start from.
            #[serde(skip_deserializing)]
            pub folder: PathBuf,
            #[serde(skip)]
            source: Source,
        }

        impl Preset {
            fn absorb(&mut self, part: Preset) {
                self.extra += &part.extra;
                self.split |= part.split;
                self.requires.conditions.extend(part.requires.conditions);
                $(self.$key.extend(part.$key);)*
            }

            fn spread_alternatives(&mut self) -> Result<()> {
                $(self.$key.spread()?;)*
                self.status.values_mut().try_for_each(|rule| rule.functions.spread())?;
                self.load.values_mut().try_for_each(|it| it.headers.spread().and(it.functions.spread()))?;
                self.audit.iter_mut().try_for_each(|audit| audit.leave_out.spread())?;
                self.requires.conditions.spread()
            }
        }
    };
}

keys! {
    /// The presets whose types these bindings use, by folder or file.
    pub inherits: Vec<PathBuf>,
    /// The headers: paths, or names to find on the include path.
    pub headers: Vec<PathBuf>,
    /// Source files to compile into the crate.
    pub sources: Vec<PathBuf>,
    /// Compiler flags.
    pub flags: Vec<String>,
    /// Libraries to link, by the name that follows `-l`. One that starts with `?` may be absent,
    /// and `static=NAME` is an archive.
    pub link: Vec<String>,
    /// pkg-config packages to take flags and libraries from.
    pub pkg_config: Vec<String>,
    /// Functions that are safe to call with any arguments of their Rust types.
    pub safe: Patterns,
    pub(crate) packages: BTreeMap<String, pontoon_host::Package>,
    pub(crate) include: Vec<PathBuf>,
    pub(crate) load: BTreeMap<String, Load>,
    pub(crate) files: Patterns,
    pub(crate) select: Patterns,
    pub(crate) exclude: Patterns,
    pub(crate) r#unsafe: Patterns,
    pub(crate) no_fail: Patterns,
    pub(crate) read_only: Patterns,
    pub(crate) relocatable: Patterns,
    pub(crate) shared: Patterns,
    pub(crate) borrowing: Patterns,
    pub(crate) views: Patterns,
    pub(crate) owners: Patterns,
    pub(crate) interior_mutable: Patterns,
    pub(crate) send: Patterns,
    pub(crate) sync: Patterns,
    pub(crate) same_thread: Patterns,
    pub(crate) sealed: Patterns,
    pub(crate) closed: Patterns,
    pub(crate) holders: Patterns,
    pub(crate) setters: BTreeMap<Pattern, Pattern>,
    pub(crate) instantiate: Vec<Pattern>,
    pub(crate) macros: Vec<Pattern>,
    pub(crate) rename: BTreeMap<Pattern, String>,
    pub(crate) overloads: BTreeMap<Pattern, BTreeMap<Pattern, String>>,
    pub(crate) kin: BTreeMap<Pattern, Kin>,
    pub(crate) constants: BTreeMap<Pattern, String>,
    pub(crate) defaults: BTreeMap<Pattern, String>,
    pub(crate) messages: BTreeMap<Pattern, String>,
    pub(crate) status: BTreeMap<Pattern, StatusRule>,
    pub(crate) repair: BTreeMap<Pattern, String>,
    pub(crate) instead: BTreeMap<Pattern, String>,
    pub(crate) guards: BTreeMap<Pattern, String>,
    pub(crate) params: BTreeMap<Pattern, BTreeMap<Pattern, Roles>>,
}

impl Preset {
    /// The name that a preset file has in its folder.
    pub const FILE_NAME: &str = "pontoon.toml";

    /// The preset file that `path` means: itself, or the one in that folder.
    pub fn file_at(path: &Path) -> PathBuf {
        if path.is_dir() { path.join(Self::FILE_NAME) } else { path.to_owned() }
    }

    /// Reads a preset, with the parts that `wanted` accepts and those they require.
    pub fn read(path: &Path, wanted: impl Fn(&str) -> bool) -> Result<Self> {
        let path = Self::file_at(path);
        let source = Source::read(&path)?;
        let mut preset = source.parse::<Self>(VERSION)?;
        preset.source = source;
        let absolute = path.canonicalize().map_err(Error::file(&path))?;
        preset.folder = absolute.parent().map(Path::to_owned).unwrap_or_default();

        let lock = preset.folder.join(Uses::FILE_NAME);
        preset.uses = preset.used_by.as_ref().map(|_| Uses::read(&lock)).transpose()?;

        let is_word = |word: &str| {
            word.starts_with(char::is_alphabetic)
                && word.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it))
        };
        let modules = preset.module.iter().flat_map(|module| module.split("::")).map(|word| ("module", word));
        let mut words = preset.name.iter().map(|name| ("name", name.as_str())).chain(modules);
        if let Some((key, word)) = words.find(|(_, word)| !is_word(word)) {
            return Err(preset.error(&[key], format!("`{word}` cannot name a crate or a module")));
        }
        let mut parts = std::mem::take(&mut preset.parts);
        let known: Vec<String> = parts.keys().cloned().collect();
        for (name, part) in &parts {
            let problem = if let Some(unknown) =
                part.requires.parts.iter().find(|other| !known.contains(other))
            {
                format!("requires `{unknown}`, which is not a part")
            } else if part.name.is_some()
                || part.module.is_some()
                || part.lang.is_some()
                || part.used_by.is_some()
                || part.audit.is_some()
                || part.manifest != Manifest::default()
                || !part.parts.is_empty()
            {
                "sets `name`, `module`, `lang`, `used-by`, `audit`, `crate` or `parts`, which belong to the whole preset"
                        .to_owned()
            } else {
                continue;
            };
            return Err(preset.error(&["parts", name, "requires"], format!("the part `{name}` {problem}")));
        }
        for name in known.iter().filter(|name| wanted(name)) {
            preset.take_part(name, &mut parts);
        }
        preset.spread_alternatives()?;
        Ok(preset)
    }

    fn take_part(&mut self, name: &str, parts: &mut BTreeMap<String, Preset>) {
        if let Some(part) = parts.remove(name) {
            part.requires.parts.iter().for_each(|required| self.take_part(required, parts));
            self.absorb(part);
        }
    }

    /// The files and folders that the preset names, as it writes them.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let flags = native::joined(&self.flags).into_iter();
        let flagged = flags.filter_map(|flag| Some(native::split_path(&flag)?.1.into()));
        [&self.headers, &self.sources, &self.include, &self.inherits]
            .into_iter()
            .flatten()
            .cloned()
            .chain(flagged)
    }

    /// The vendor's packages that the preset names.
    pub fn packages(&self) -> impl Iterator<Item = (&String, &pontoon_host::Package)> {
        self.packages.iter()
    }

    /// The error for an entry of `inherits` that leads nowhere.
    pub fn unknown_parent(&self, parent: &Path) -> Error {
        let problem = format!(
            "`{}` in `inherits` is neither a preset's path nor a preset crate that this one depends on",
            parent.display()
        );
        self.error(&["inherits", &parent.to_string_lossy()], problem)
    }

    /// The file and line of an entry, which `keys` lead to through tables and arrays.
    pub(crate) fn place(&self, keys: &[&str]) -> String {
        self.source.place_of(keys)
    }

    /// An error about that entry.
    pub(crate) fn error(&self, keys: &[&str], problem: impl ToString) -> Error {
        Error::preset(self.place(keys), problem)
    }

    /// The headers, for a message.
    pub fn header_names(&self) -> String {
        let names: Vec<_> = self.headers.iter().map(|header| header.to_string_lossy()).collect();
        if names.is_empty() { "the preset's `extra`".to_owned() } else { names.join(", ") }
    }

    /// The name for a crate of it: its own, or else its first header's.
    pub fn crate_name(&self) -> Result<String> {
        let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
        let is_valid = |name: &str| {
            let word = name.replace('-', "_");
            name.starts_with(|first: char| first.is_ascii_alphabetic())
                && name.chars().all(is_allowed)
                && !keywords::has_raw_form(&word)
                && !keywords::has_no_raw_form(&word)
                && !USED_CRATES.contains(&word.as_str())
        };
        match &self.name {
            Some(name) if is_valid(name) => Ok(name.clone()),
            Some(name) => {
                Err(self.error(&["name"], format!("the crate's name: cargo or Rust cannot take `{name}`")))
            }
            None => {
                let stem = self.headers.first().and_then(|header| header.file_stem()).unwrap_or_default();
                let name = stem.to_string_lossy().replace(|letter| !is_allowed(letter), "_");
                Ok(if is_valid(&name) { name } else { format!("lib{name}") })
            }
        }
    }

    /// Fails if `file`, which an `entry` of `inherits` leads to, is among its own `children`.
    pub fn refuse_cycle(&self, entry: &Path, children: &[PathBuf], file: &Path) -> Result<()> {
        let Some(at) = children.iter().position(|child| child == file) else { return Ok(()) };
        let cycle: Vec<String> = children[at..]
            .iter()
            .map(PathBuf::as_path)
            .chain([file])
            .map(|it| it.display().to_string())
            .collect();
        Err(self.error(
            &["inherits", &entry.to_string_lossy()],
            format!("it inherits itself: {}", cycle.join(" -> ")),
        ))
    }

    /// The environment variables that decide where the preset's packages are found.
    pub fn variables(&self) -> Vec<String> {
        self.packages.values().flat_map(pontoon_host::Package::variables).collect()
    }
}

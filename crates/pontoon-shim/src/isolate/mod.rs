//! Keeping one crate's symbols from another's, so that two versions of a library work in one program.
//!
//! ```cpp
//! inline int version() { return 1; }                    // v1/lib.hpp; v2/lib.hpp returns 2
//! inline int next_id() { static int id; return ++id; }
//! ```
//!
//! The linker keeps one definition of each name. So code gets a suffix for the crate, and data such as `id` a
//! suffix for the folder that the library is in: crates that bind the same headers still share it.

mod bitcode;
mod elf;
pub(crate) mod rivals;

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use crate::error::{read, write};
use crate::link::Symbols;
use crate::{Error, Recipe, Result, Toolchain, digest, lto};

/// A C++ library whose inline functions and variables end up in a shim.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize, serde::Serialize))]
pub struct Owner {
    /// The folder of its headers. `None` for the system's, where there is only one version.
    pub home: Option<PathBuf>,
    /// Its namespaces, and what it declares outside them.
    pub names: BTreeSet<String>,
}

/// The name by which Rust reaches a symbol that one of the crate's sources defines.
pub fn name_for_rust(symbol: &str, prefix: &str) -> String {
    format!("{symbol}.{prefix}")
}

/// How an object file defines a symbol.
enum Definition<'d> {
    /// It is the only definition.
    Strong,
    /// The linker keeps one copy of the group that has this signature.
    Grouped { signature: &'d str, is_data: bool },
}

/// What becomes of a symbol.
#[derive(Debug, PartialEq)]
enum Change {
    /// It yields to an equal one, where one crate is in a program twice.
    Weaken,
    /// It gets this name, and its definition these weak aliases.
    Rename(String, Vec<String>),
}

pub(crate) struct Renaming<'r> {
    recipe: &'r Recipe,
    place: &'r str,
    /// What the linked libraries have to go on sharing with the shim.
    shared: Symbols,
    /// The suffix for the data of each owner.
    homes: Vec<Option<String>>,
    changes: HashMap<String, Change>,
}

impl<'r> Renaming<'r> {
    pub fn new(recipe: &'r Recipe, place: &'r str, shared: Symbols) -> Self {
        let suffix = |home: &PathBuf| {
            digest(home.canonicalize().as_ref().unwrap_or(home).as_os_str().as_encoded_bytes())
        };
        let homes = recipe.owners.iter().map(|owner| owner.home.as_ref().map(suffix)).collect();
        Self { recipe, place, shared, homes, changes: HashMap::new() }
    }

    /// Rewrites the object files, and returns them. LLVM's text comes back as bitcode.
    pub fn apply(mut self, objects: &[PathBuf], toolchain: &Toolchain, level: &str) -> Result<Vec<PathBuf>> {
        let is_text = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "ll");
        for path in objects {
            let (bytes, note) = (read(path)?, |name: &str, how: Definition| self.note(name, &how));
            if is_text(path) {
                bitcode::definitions(&String::from_utf8_lossy(&bytes), note);
            } else {
                elf::definitions(&bytes, note).map_err(Error::damaged(path))?;
            }
        }
        let rewrite = |path: &PathBuf| {
            let (bytes, object) = (read(path)?, path.with_extension("o"));
            if is_text(path) {
                let module = bitcode::renamed(&String::from_utf8_lossy(&bytes), &self.changes);
                lto::assemble(toolchain, &module, &object, level)?;
            } else {
                write(path, elf::renamed(bytes, &self.changes).map_err(Error::damaged(path))?)?;
            }
            Ok(object)
        };
        objects.iter().map(rewrite).collect()
    }

    fn note(&mut self, name: &str, definition: &Definition) {
        if let Some(change) = self.change(name, definition) {
            self.changes.insert(name.to_owned(), change);
        }
    }

    fn change(&self, name: &str, definition: &Definition) -> Option<Change> {
        let (prefix, place) = (&self.recipe.prefix, self.place);
        let &Definition::Grouped { signature, is_data } = definition else {
            // The old name stays for libraries and other crates that call it.
            let aliases = vec![name.to_owned(), name_for_rust(name, prefix)];
            let is_wrapper = name.starts_with(prefix.as_str());
            let change =
                if is_wrapper { Change::Weaken } else { Change::Rename(format!("{name}.{place}"), aliases) };
            return (!name.contains('@')).then_some(change);
        };
        if self.shared.defined.contains(signature) || self.shared.needed.contains(signature) {
            return None;
        }
        let words = identifiers(signature);
        let owns = |owner: &Owner| words.iter().any(|word| owner.names.contains(*word));
        let owner = self.recipe.owners.iter().position(owns)?;
        let is_vtable = ["_ZTV", "_ZTT", "_ZTC"].iter().any(|start| signature.starts_with(start));
        let suffix = if is_data && !is_vtable { self.homes[owner].as_deref()? } else { place };
        Some(Change::Rename(format!("{name}.{suffix}"), Vec::new()))
    }
}

/// What may be an identifier in a symbol, where each follows its length. An operator's or a number's digits
/// cannot be told from a length without demangling, so every run of digits is tried.
fn identifiers(symbol: &str) -> Vec<&str> {
    if !symbol.starts_with("_Z") {
        return vec![symbol];
    }
    let starts = symbol.match_indices(|letter: char| letter.is_ascii_digit()).map(|(at, _)| &symbol[at..]);
    let counted = starts.filter_map(|rest| {
        let digits = rest.find(|letter: char| !letter.is_ascii_digit())?;
        rest.get(digits..digits.checked_add(rest[..digits].parse().ok()?)?)
    });
    counted.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn new_name(name: &str, is_data: bool, home: Option<&str>) -> Option<String> {
        let owner = Owner { home: home.map(Into::into), names: ["lib".to_owned()].into() };
        let recipe = Recipe { prefix: "p".into(), owners: vec![owner], ..Recipe::default() };
        let shared = Symbols { defined: ["_ZN3lib4keptE".to_owned()].into(), ..Symbols::default() };
        let grouped = Definition::Grouped { signature: name, is_data };
        match Renaming::new(&recipe, "here", shared).change(name, &grouped)? {
            Change::Rename(name, _) => Some(name),
            Change::Weaken => None,
        }
    }

    #[test]
    fn code_is_the_crates_and_data_the_librarys() {
        assert_eq!(new_name("_ZN3lib1fEv", false, None).unwrap(), "_ZN3lib1fEv.here");
        assert_eq!(new_name("_ZTVN3lib1AE", true, Some("/v1")).unwrap(), "_ZTVN3lib1AE.here");
        assert_ne!(new_name("_ZN3lib1xE", true, Some("/v1")), new_name("_ZN3lib1xE", true, Some("/v2")));
        assert!(new_name("_ZNSt6vectorIN3lib1AESaIS1_EED2Ev", false, None).is_some());
    }

    #[test]
    fn what_others_may_share_keeps_its_name() {
        assert_eq!(new_name("_ZN3lib1xE", true, None), None);
        assert_eq!(new_name("_ZN3lib4keptE", true, Some("/v1")), None);
        assert_eq!(new_name("_ZN5other7libraryEv", false, Some("/v1")), None);
    }
}

//! What one preset hands to those that inherit it.

use std::collections::{BTreeMap, BTreeSet};

use pontoon_shim::Native;
use pontoon_shim::isolate::Owner;
use serde::{Deserialize, Serialize};

use crate::config::preset::Pattern;
use crate::model::class::Class;
use crate::model::kin::Kin;
use crate::model::subject::Subject;

/// The Rust types of a generated crate, by their C or C++ names, and how to compile against it.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Exports {
    pub(crate) records: BTreeMap<String, (Vec<String>, Class)>,
    pub(crate) enums: BTreeMap<String, Vec<String>>,
    /// The enums that hold only their enumerators.
    pub(crate) closed: BTreeSet<String>,
    pub(crate) aliases: BTreeMap<String, Vec<String>>,
    /// The names that each header declares and the crate has dealt with.
    pub(crate) declared: BTreeMap<String, BTreeSet<String>>,
    pub(crate) kin: BTreeMap<String, Kin>,
    pub(crate) messages: BTreeMap<String, String>,
    pub(crate) native: Native,
    /// The libraries whose inline variables a child has to share with it.
    pub(crate) owners: Vec<Owner>,
    /// The crate that every path above starts with.
    pub(crate) name: String,
}

impl Exports {
    /// Each class and enum: its name in C++, and its path in Rust.
    pub fn types(&self) -> impl Iterator<Item = (&String, &Vec<String>)> {
        self.records.iter().map(|(name, (path, _))| (name, path)).chain(&self.enums)
    }

    pub(crate) fn union(parents: &[Self]) -> Self {
        let mut all = Self::default();
        for parent in parents.iter().cloned() {
            all.records.extend(parent.records);
            all.enums.extend(parent.enums);
            all.closed.extend(parent.closed);
            all.aliases.extend(parent.aliases);
            parent
                .declared
                .into_iter()
                .for_each(|(file, names)| all.declared.entry(file).or_default().extend(names));
            all.kin.extend(parent.kin);
            all.messages.extend(parent.messages);
            all.native.extend(&parent.native);
            for owner in parent.owners {
                if !all.owners.contains(&owner) {
                    all.owners.push(owner);
                }
            }
        }
        all
    }

    /// Makes every path start with `prefix`.
    pub(crate) fn under(mut self, prefix: &[String]) -> Self {
        let paths = self
            .records
            .values_mut()
            .map(|it| &mut it.0)
            .chain(self.enums.values_mut())
            .chain(self.aliases.values_mut());
        paths.for_each(|path| _ = path.splice(..0, prefix.iter().cloned()));
        self
    }

    /// The name of the crate, as Rust code spells it.
    pub fn crate_name(&self) -> &str {
        &self.name
    }

    pub(crate) fn declares(&self, file: &str, qualified: &str) -> bool {
        self.declared.get(file).is_some_and(|names| names.contains(qualified))
    }

    pub(crate) fn kin(&self, subject: &Subject) -> Option<Kin> {
        self.kin.iter().find(|(pattern, _)| Pattern::new(pattern, "").fits(subject)).map(|(_, kin)| *kin)
    }
}

/// What C and C++ agree to call a type: `struct stream` in one is `stream` in the other.
pub(crate) fn shared_key(key: &str) -> &str {
    ["struct ", "union ", "enum "].iter().find_map(|keyword| key.strip_prefix(keyword)).unwrap_or(key)
}

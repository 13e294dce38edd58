//! `names.lock`: the Rust name of each C++ function, kept across versions of its library.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::config::preset::Source;
use crate::model::keywords::is_usable;
use crate::{Error, Result};

const VERSION: u32 = 1;

/// The contents of a `names.lock`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct NameLock {
    version: u32,
    #[serde(default)]
    names: BTreeMap<String, String>,
}

impl Default for NameLock {
    fn default() -> Self {
        Self { version: VERSION, names: BTreeMap::new() }
    }
}

impl NameLock {
    /// The file's name.
    pub const FILE_NAME: &str = "names.lock";

    /// Reads a lock. Where there is no file, no name is locked.
    pub fn read(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let lock: Self = Source::read(path)?.parse(VERSION)?;
        match lock.names.iter().find(|(_, name)| !is_usable(name)) {
            Some((key, name)) => {
                Err(Error::preset(path.display(), format!("`{name}`, for `{key}`, is no Rust name")))
            }
            None => Ok(lock),
        }
    }

    /// Whether it holds no name, as for a C library.
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// The file's text.
    pub fn to_toml(&self) -> String {
        let table = toml::to_string(self).expect("a lock holds only strings");
        format!(
            "# Written by Pontoon. Commit it: it keeps each Rust name when the library gains overloads.\n{table}"
        )
    }

    pub(crate) fn name(&self, key: &str) -> Option<&String> {
        self.names.get(key)
    }

    /// The lock with today's names added. Those of functions that are gone stay, for other versions.
    pub(crate) fn updated(&self, names: impl Iterator<Item = (String, String)>) -> Self {
        Self { names: self.names.clone().into_iter().chain(names).collect(), ..*self }
    }
}

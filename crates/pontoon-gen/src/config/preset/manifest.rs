//! The table `[crate]`, which changes nothing in the bindings.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

/// What a registry shows of a crate that is written out. Each is the key of that name in cargo's `[package]`.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Manifest {
    #[serde(deserialize_with = "version")]
    version: Option<String>,
    description: Option<String>,
    license: Option<String>,
    authors: Option<Vec<String>>,
    homepage: Option<String>,
    repository: Option<String>,
    keywords: Option<Vec<String>>,
    categories: Option<Vec<String>>,
    publish: Option<bool>,
}

impl Manifest {
    /// The crate's version.
    pub fn version(&self) -> &str {
        self.version.as_deref().unwrap_or("0.1.0")
    }
}

fn version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let text = String::deserialize(deserializer)?;
    let numbers = Vec::from_iter(text.split(['-', '+']).next().unwrap_or_default().split('.'));
    if numbers.len() != 3 || numbers.iter().any(|number| number.parse::<u64>().is_err()) {
        return Err(D::Error::custom(format!("`{text}` is no version for cargo; write it as `1.2.3`")));
    }
    Ok(Some(text))
}

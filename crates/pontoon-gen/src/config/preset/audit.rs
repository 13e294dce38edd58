//! The table `[audit]`, which changes nothing in the bindings.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

use super::{Pattern, Patterns};
use crate::calls::Declaration;
use crate::model::subject::Subject;

/// What `pontoon audit` needs to know of a library.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Audit {
    /// A Rust file whose functions make values, or use them.
    pub helpers: Option<PathBuf>,
    /// For a class that parameters take by reference, the Rust type to pass in its place.
    pub arguments: BTreeMap<String, String>,
    /// The functions that are not to be called.
    pub leave_out: Patterns,
}

impl Declaration {
    /// Whether a list of patterns has it.
    pub fn is_among(&self, patterns: &[Pattern]) -> bool {
        Pattern::any(patterns, &Subject::new(&self.name, &self.overload))
    }
}

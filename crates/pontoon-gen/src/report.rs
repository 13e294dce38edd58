//! `report.json`: what became of every selected declaration.

use serde::{Deserialize, Serialize};

use crate::config::project::Project;
pub use crate::model::ir::Kind;

/// The contents of `report.json`.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The format version.
    pub version: u32,
    /// One entry for every selected declaration, in the order of the headers.
    pub declarations: Vec<Declaration>,
}

/// One declaration.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Declaration {
    /// The qualified name, with no parameter list.
    pub name: String,
    /// What it declares.
    pub kind: Kind,
    /// The declaration in C or C++.
    pub signature: String,
    /// `file:line`.
    pub location: String,
    /// What became of it.
    #[serde(flatten)]
    pub status: Status,
    /// Why a function is `unsafe`, and what would change that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why_unsafe: Option<String>,
    /// Why something that is bound lacks a trait, an accessor or a subclass that its kind usually has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// What became of a declaration.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// It has a Rust form.
    Bound {
        /// Its path and signature in Rust.
        rust: String,
    },
    /// It has none.
    Skipped {
        /// Why not.
        reason: String,
        /// What would give it one.
        remedy: String,
    },
    /// A rule of the preset leaves it out.
    Excluded,
}

impl Declaration {
    /// Whether it is a function, a method or a constructor. A template for one is not.
    pub fn is_callable(&self) -> bool {
        matches!(self.kind, Kind::Function | Kind::Method | Kind::Constructor) && !self.is_template()
    }

    /// Whether it is a template that nothing instantiates. An instantiation has an entry of its own.
    pub fn is_template(&self) -> bool {
        self.signature.starts_with("template <")
    }

    /// Whether it has a Rust form.
    pub fn is_bound(&self) -> bool {
        matches!(self.status, Status::Bound { .. })
    }
}

impl Report {
    pub(crate) fn new(mut declarations: Vec<Declaration>, project: Option<&Project>) -> Self {
        for (entry, project) in declarations.iter_mut().zip(project.into_iter().cycle()) {
            // An unnamed type is known by its place.
            entry.signature = project.portable_text(&entry.signature);
            entry.location = project.portable_text(&entry.location);
        }
        declarations.sort_by_cached_key(|entry| {
            let (file, line) = entry.location.rsplit_once(':').unwrap_or_default();
            (file.to_owned(), line.parse::<u32>().ok())
        });
        Self { version: 1, declarations }
    }

    /// The text of `report.json`.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a report holds only strings and numbers") + "\n"
    }
}

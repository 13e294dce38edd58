//! `report.json`: what became of every selected declaration.

use std::collections::BTreeMap;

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
    /// What its callers rely on, if it is bound. A stored report may have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub item: Option<Item>,
    /// The function that starts a call with default arguments, and the methods that set those.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub with: Option<String>,
    /// Why a function is `unsafe`, and what would change that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why_unsafe: Option<String>,
    /// Where a class's lifetime came from, or those that a function ties.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why_lifetime: Option<String>,
    /// Why no program can call a function, though it has a Rust form.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why_unusable: Option<String>,
    /// Why something that is bound lacks a trait, an accessor or a subclass that its kind usually has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// The Rust form of a declaration, for programs to compare.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Item {
    /// What it is.
    pub kind: ItemKind,
    /// Its path in the crate.
    pub path: String,
    /// Whether it is an `unsafe fn`.
    #[serde(rename = "unsafe", default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unsafe: bool,
    /// Differs whenever its type does, or that of its object, a required parameter or its result. For a
    /// class, whenever the way that Rust holds it does.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub types: String,
    /// The same for each parameter that a builder sets, by its name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub optional: BTreeMap<String, String>,
    /// The path of what a re-export names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub of: Option<String>,
}

/// What stands for a declaration in Rust.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the names say it all")]
#[non_exhaustive]
pub enum ItemKind {
    Function,
    /// One that Rust reads in the struct's own bytes. Any other has the `Function` that gets it.
    Field,
    Constant,
    Static,
    MutableStatic,
    Struct,
    Union,
    Alias,
    Impl,
    Reexport,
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
    /// Whether it is a function, a method or a constructor. A template or a using-declaration for one is not.
    pub fn is_callable(&self) -> bool {
        self.is_function() && !self.is_template()
    }

    /// The same, but a template is one too.
    pub fn is_function(&self) -> bool {
        matches!(self.kind, Kind::Function | Kind::Method | Kind::Constructor)
            && !self.signature.starts_with("using ")
    }

    /// Whether it is bound so that a program can use it.
    pub fn is_usable(&self) -> bool {
        self.is_bound() && self.why_unusable.is_none()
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

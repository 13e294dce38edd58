//! The choice among C++ overloads that would be one Rust impl, as those for `long` and `long long` would.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;

use crate::lower::call::operands::Rank;
use crate::model::ir::*;
use crate::model::rust_type::RustType;
use crate::plan::{Invocation, Trait};

/// `impl name<argument> for this`. A crate has at most one of each, and the types are canonical.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Header {
    pub this: RustType,
    pub argument: Option<RustType>,
    pub name: &'static str,
}

impl Header {
    pub fn new(name: &'static str, this: &RustType) -> Self {
        Self { name, this: this.canonical(), argument: None }
    }

    pub fn with(name: &'static str, argument: &RustType, this: &RustType) -> Self {
        Self { name, this: this.canonical(), argument: Some(argument.canonical()) }
    }

    /// Another trait, or another comparison, of the same types.
    pub fn named(&self, name: &'static str) -> Self {
        Self { name, ..self.clone() }
    }
}

/// What one function would make of a header.
pub struct Candidate {
    pub rank: Rank,
    pub scope: Scope,
    /// The declaration whose entry in the report tells if it loses.
    pub function: Option<FunctionId>,
    /// With the type that gets it. `None` for a comparison, which is only a method of one.
    pub implements: Option<(Trait, RustType)>,
    pub invocation: Invocation,
}

/// Why a function does not have the trait that it seems to call for.
#[derive(Clone, Copy)]
pub struct Omission {
    pub name: &'static str,
    pub because: &'static str,
}

impl fmt::Display for Omission {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "it has no `{}`, because {}", self.name, self.because)
    }
}

/// The impls of the crate. None is written until every overload has been seen.
#[derive(Default)]
pub struct Implemented {
    pub(super) best: BTreeMap<Header, Candidate>,
    /// The impls that a type has without any function.
    reserved: BTreeSet<Header>,
    pub(super) omissions: HashMap<FunctionId, Omission>,
}

impl Implemented {
    /// On a tie the first one stays.
    pub fn offer(&mut self, header: Header, candidate: Candidate) {
        if self.reserved.contains(&header) {
            return;
        }
        let omission = Omission { name: header.name, because: "another overload takes the same Rust types" };
        let loser = match self.best.get(&header) {
            Some(best) if best.rank <= candidate.rank => Some(candidate),
            _ => self.best.insert(header, candidate),
        };
        if let Some(function) = loser.and_then(|loser| loser.function) {
            self.omissions.entry(function).or_insert(omission);
        }
    }

    pub fn has(&self, header: &Header) -> bool {
        self.best.contains_key(header)
    }

    /// Notes why a function was not offered for its trait.
    pub fn omit(&mut self, function: FunctionId, omission: Omission) {
        self.omissions.insert(function, omission);
    }

    /// Whether a function gives the type `path` a `Display`.
    pub fn displays(&self, path: &RustType) -> bool {
        self.has(&Header::new("Display", path))
    }

    /// Whether a function lets Rust copy an object of the class `path`.
    pub fn clones(&self, path: &RustType) -> bool {
        self.has(&Header::new("Clone", path))
    }

    /// Keeps a constructor from giving the type `path` a second `Default`.
    pub fn reserve_default(&mut self, path: &RustType) {
        self.reserved.insert(Header::new("Default", path));
    }
}

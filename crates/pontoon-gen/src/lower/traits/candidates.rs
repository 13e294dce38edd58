//! The choice among C++ overloads that would be one Rust impl, as those for `long` and `long long` would.

use std::collections::{BTreeMap, BTreeSet};
use std::{fmt, ops};

use proc_macro2::TokenStream;

use crate::model::ir::*;
use crate::model::rust_type::RustType;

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

/// How far an overload is from the one that C++ would choose for the Rust operands. The least wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// A conversion operator, which `Target(source)` uses only if no constructor takes the source.
    pub is_conversion_operator: bool,
    /// See `of_reference`.
    pub mismatched_references: u32,
    /// Types that only share their Rust type with the usual one, as `long long` does with `int64_t`.
    pub inexact_types: u32,
    pub is_template: bool,
}

impl Rank {
    /// Operands are lvalues, so `T &&` suits one even less than a reference of the wrong constness does.
    pub fn of_reference(is_rvalue: bool, has_other_constness: bool) -> u32 {
        2 * u32::from(is_rvalue) + u32::from(has_other_constness)
    }
}

impl ops::Add for Rank {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            is_conversion_operator: self.is_conversion_operator || other.is_conversion_operator,
            mismatched_references: self.mismatched_references + other.mismatched_references,
            inexact_types: self.inexact_types + other.inexact_types,
            is_template: self.is_template || other.is_template,
        }
    }
}

/// What one function would make of a header.
pub struct Candidate {
    pub rank: Rank,
    pub scope: Scope,
    /// The function's C++ signature, by which the report knows it.
    pub signature: String,
    /// The impl. For a comparison, the body of its method.
    pub code: TokenStream,
    /// What an `Index` or `IndexMut` lends.
    pub element: Option<RustType>,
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
    /// By the function's signature.
    pub(super) omissions: BTreeMap<String, Omission>,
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
        self.omissions.extend(loser.map(|loser| (loser.signature, omission)));
    }

    pub fn has(&self, header: &Header) -> bool {
        self.best.contains_key(header)
    }

    /// Whether a function gives the type `path` a `Display`.
    pub fn displays(&self, path: &RustType) -> bool {
        self.has(&Header::new("Display", path))
    }

    /// Keeps a constructor from giving the type `path` a second `Default`.
    pub fn reserve_default(&mut self, path: &RustType) {
        self.reserved.insert(Header::new("Default", path));
    }
}

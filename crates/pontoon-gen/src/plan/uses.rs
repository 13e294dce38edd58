//! The generic function of a template that a crate calls, and the instantiations behind it.

use proc_macro2::Ident;

use super::{Doc, Invocation, Path};
use crate::model::rust_type::{Borrow, RustType};

pub struct UsedGeneric {
    pub path: Path,
    pub r#trait: String,
    /// How rustc names it when an instantiation is missing.
    pub key: String,
    pub doc: Doc,
    /// How a method borrows its object, and that object's class.
    pub object: Option<(Borrow, RustType)>,
    /// Whether it stands in an `impl<'s>`.
    pub is_in_view: bool,
    /// How many types its turbofish has.
    pub types: usize,
    pub params: Vec<(Ident, UsedParam)>,
    pub output: UsedOutput,
    pub cases: Vec<UsedCase>,
}

pub enum UsedParam {
    Fixed(RustType),
    /// Its type is the generic one of the parameter at this position: itself, or an earlier one.
    Deduced(usize),
}

/// The result's type. A literal gets its type too late for `?`, so if it can the result does not wait for that.
pub enum UsedOutput {
    Fixed(RustType),
    /// The type of the parameter at this position.
    Like(usize),
    /// That of its elements.
    Element(usize),
    OfInstantiation,
}

pub struct UsedCase {
    pub types: Vec<RustType>,
    /// For each deduced parameter, what `Deduce` makes of it.
    pub arguments: Vec<Deduced>,
    /// It forwards each argument in turn, with a pack spread out.
    pub invocation: Invocation,
}

pub enum Deduced {
    One(RustType),
    Pack(Vec<RustType>),
}

impl UsedParam {
    pub fn fixed(&self) -> Option<&RustType> {
        if let Self::Fixed(ty) = self { Some(ty) } else { None }
    }
}

impl Deduced {
    pub fn parts(&self) -> &[RustType] {
        match self {
            Self::One(ty) => std::slice::from_ref(ty),
            Self::Pack(parts) => parts,
        }
    }
}

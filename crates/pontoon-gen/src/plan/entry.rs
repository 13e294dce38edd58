//! What became of a declaration, for the report.

use std::rc::Rc;

use super::{CSignature, Callable, Path};
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::rust_type::RustType;
use crate::model::skip::Skip;
use crate::name::Reexport;

pub struct Entry {
    pub declaration: Declaration,
    pub outcome: Result<Form, Skip>,
    /// Why it lacks a trait, an accessor or a subclass that its kind usually has.
    pub note: Option<String>,
    /// Why a class has a lifetime.
    pub why_lifetime: Option<String>,
    /// Why no program can call a function.
    pub why_unusable: Option<String>,
}

/// Anything that the report lists.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Declaration {
    Record(RecordId),
    Field(RecordId, usize),
    Enum(EnumId),
    Enumerator(EnumId, usize),
    Alias(AliasId),
    Function(FunctionId),
    Variable(VariableId),
    /// These two are positions in the lists of the `Api`.
    Using(usize),
    Unbindable(usize),
}

impl Declaration {
    pub fn head(self, api: &Api) -> &Head {
        match self {
            Self::Record(id) => &api[id].head,
            Self::Field(id, at) => &api[id].fields()[at].head,
            Self::Enum(id) => &api[id].head,
            Self::Enumerator(id, at) => &api[id].enumerators[at].head,
            Self::Alias(id) => &api[id].head,
            Self::Function(id) => &api[id].head,
            Self::Variable(id) => &api[id].head,
            Self::Using(at) => &api.usings[at].head,
            Self::Unbindable(at) => &api.unbindable[at].head,
        }
    }
}

/// What stands for a declaration in Rust.
#[derive(Clone)]
pub enum Form {
    Function(Rc<Callable>),
    Variadic(Path, CSignature),
    /// A method of a subclass, or of its trait.
    Method(Path),
    /// The trait of that name, for a type.
    Impl(&'static str, RustType),
    Struct(RustType, Holding),
    Newtype(RustType, Prim),
    /// A type that needs no item.
    Type(RustType),
    Alias(Path, RustType),
    Field(Path, RustType),
    Constant(Path, RustType),
    /// A constant of this enum, by name.
    Enumerator(RustType, String),
    /// A constant that Rust's `const` cannot spell.
    ShimConstant(Path, RustType),
    Static {
        path: Path,
        ty: RustType,
        is_mutable: bool,
    },
    Reexport(Reexport),
}

impl Form {
    pub fn callable(&self) -> Option<&Rc<Callable>> {
        if let Self::Function(callable) = self { Some(callable) } else { None }
    }
}

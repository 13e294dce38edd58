//! What parameters take besides their own types, and the functions that stand for several overloads.

use std::rc::Rc;

use super::{Builder, Call, Callable};
use crate::model::class::Holding;
use crate::model::rust_type::RustType;

/// The runtime's variants have at most this many alternatives that take a bare value.
pub const MOST_CHOICES: usize = 12;

/// One of the kinds in `pontoon::parameters`, which has the table of what each takes.
#[derive(Clone, Debug, PartialEq)]
pub enum Parameter {
    Number(RustType),
    Is(RustType),
    Like(RustType),
    Ref(RustType),
    LikeRef(RustType),
    Slice(RustType),
    OneOrMore(RustType),
    Handles(RustType),
    CText,
    TextRef,
    Text,
    Option(Box<Self>),
    Variant(Vec<Self>),
    Tuple(Vec<Self>),
}

impl Parameter {
    /// What an `Option` holds.
    pub fn optional(&self) -> Option<&Self> {
        if let Self::Option(inner) = self { Some(inner) } else { None }
    }
}

/// A function, or its `_with` form.
#[derive(Clone)]
pub enum Starter {
    Function(Rc<Callable>),
    Builder(Rc<Builder>),
}

impl Starter {
    pub fn callable(&self) -> &Rc<Callable> {
        match self {
            Self::Function(callable) => callable,
            Self::Builder(builder) => &builder.plain,
        }
    }

    pub fn call(&self) -> &Call {
        match self {
            Self::Function(callable) => &callable.call,
            Self::Builder(builder) => &builder.call,
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Function(callable) => &callable.path.name,
            Self::Builder(builder) => &builder.names.function,
        }
    }
}

/// The plain name of overloads that differ only in their arguments' types.
pub struct Overloaded {
    /// If it is that of the first member, this takes the place of that function.
    pub name: String,
    /// The positions at which they differ.
    pub positions: Vec<usize>,
    /// Each with what it takes there. There are at least two.
    pub members: Vec<(Starter, Vec<Parameter>)>,
}

/// What a builder has besides a setter for each default argument.
#[derive(Default)]
pub struct Extras {
    pub twin: Option<Twin>,
    pub options: Option<Options>,
}

/// An overload that differs only in some optional arguments. Setting one to its type calls it.
pub struct Twin {
    pub builder: Rc<Builder>,
    /// The position of each, and what its setter takes: the builder's own type, or the twin's bare value.
    pub choices: Vec<(usize, Parameter)>,
}

/// A default argument whose class has setters, which the builder then has too.
pub struct Options {
    pub at: usize,
    /// Gives the default.
    pub default: Rc<Callable>,
    /// If the builder may only have borrowed the object: how Rust holds the copy that it then makes.
    pub borrowed: Option<Holding>,
    pub setters: Vec<(String, Rc<Callable>)>,
}

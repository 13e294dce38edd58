//! Trait implementations. Each method is a call of a planned function, whose plan gives it its result, its
//! error handling and its path.

use std::rc::Rc;

use super::Callable;
use crate::model::class::Holding;
use crate::model::rust_type::{Borrow, RustType};

/// A call of a bound function with the values that a trait's method has.
#[derive(Clone)]
pub struct Invocation {
    pub callee: Rc<Callable>,
    pub args: Vec<Forward>,
}

/// How a method's value `x` becomes the function's argument.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Forward {
    /// `x`
    Same,
    /// `&x`
    Referenced,
    /// `*x`
    Copied,
    /// `&*x`
    Reborrowed,
    /// `&**x` or `&mut **x`
    ThroughOwned(Borrow),
}

#[derive(Clone)]
pub struct TraitImpl {
    pub r#trait: Trait,
    pub this: RustType,
    pub invocation: Invocation,
}

/// A class that stays in place has one of `pontoon::glue`, from which the runtime derives that of its `Owned`.
#[derive(Clone)]
pub enum Trait {
    Default,
    Create,
    Clone,
    Duplicate,
    From(RustType),
    Convert(RustType),
    /// To this class.
    IntoRef(RustType),
    /// The same for a class with a lifetime.
    Proxy(Box<Proxy>),
    Braces(Box<Braces>),
    Display,
    Deref(RustType),
    /// With the class, if its `Owned` can be iterated too.
    IntoIterator(Option<RustType>),
    /// One of `core::ops`, by name. Only a binary one has a `right` operand.
    Operator {
        name: &'static str,
        right: Option<RustType>,
        for_owned: Option<OwnedOperator>,
    },
    /// The assigning form of the operator with this `name`.
    Assignment {
        name: &'static str,
        right: RustType,
    },
    Index {
        borrow: Borrow,
        key: RustType,
        element: RustType,
    },
}

/// How a tuple becomes an object.
#[derive(Clone)]
pub struct Braces {
    pub source: RustType,
    pub holding: Holding,
    /// Whether a parameter by reference takes it too.
    pub is_lent: bool,
    /// The constructor's `_with` form, if the last parts go to its `setters`.
    pub builder: Option<String>,
    pub setters: Vec<String>,
}

/// How a value becomes a proxy for one call.
#[derive(Clone)]
pub struct Proxy {
    pub class: RustType,
    pub making: Making,
    /// The other types that dereference or unsize to the source, and so serve as well.
    pub also: Vec<RustType>,
}

#[derive(Clone)]
pub enum Making {
    /// The function is the constructor.
    Direct,
    /// The function opens a loan. This one closes it, if the source is mutable.
    Loan(Option<Rc<Callable>>),
}

/// Lets the runtime give `&Owned<T>` an operator of `&T`, which it knows by its `tag`.
#[derive(Clone)]
pub struct OwnedOperator {
    pub tag: char,
    pub class: RustType,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    /// `<=>`
    Cmp,
}

/// `PartialEq` or `PartialOrd`. What C++ declares is called, and the rest is derived.
pub struct Comparisons {
    pub this: RustType,
    pub other: RustType,
    /// The first is `Eq`, `Cmp` or `Lt`, and tells which trait it is.
    pub declared: Vec<(Comparison, Invocation)>,
}

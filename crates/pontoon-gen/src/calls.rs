//! `calls.json`: how a program makes each safe call. Only the release that wrote it reads it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// What safe Rust can call in a set of bindings. Paths start from their module.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Calls {
    /// The safe functions, and the literals of structs.
    pub callables: Vec<Callable>,
    /// A type, the one that it dereferences to, and whether it does so mutably too.
    pub derefs: BTreeSet<(String, String, bool)>,
    /// For each enum, expressions for its enumerators and for some values that have no name.
    pub enums: BTreeMap<String, Vec<String>>,
}

/// One way to call something.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Callable {
    /// Its path in Rust.
    pub path: String,
    /// How a call is written.
    pub form: Form,
    /// What it is in C or C++, if anything.
    pub declaration: Option<Declaration>,
    /// A method's object is the first.
    pub params: Vec<Param>,
    /// Whether it gives a `Result`.
    pub is_fallible: bool,
    /// What a later call can use of its result.
    pub product: Option<Product>,
    /// Whether the result is a reference to numbers or text, which a program would read.
    pub lends_data: bool,
    /// Whether its object may go on pointing at the other arguments.
    pub keeps: bool,
    /// Whether a parameter is `'static`.
    pub needs_static: bool,
}

/// How a call is written.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub enum Form {
    /// `path(a, b)`
    #[default]
    Function,
    /// The same, or through the `_with` form that has this path.
    Builder(String),
    /// `path { a: 1 }`, with `..Default::default()` if it has that.
    Literal {
        /// Whether the other fields have defaults.
        has_default: bool,
    },
}

/// A function or a field, as a preset's patterns see it.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Declaration {
    /// The qualified name.
    pub name: String,
    /// The parameter list, as in `names.lock`.
    pub overload: String,
    /// Whether the call changes a field.
    pub is_setter: bool,
}

/// A parameter.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Param {
    /// Its name in C or C++, or that of a struct's field in Rust.
    pub name: String,
    /// The builder's method for it. Its type is then an `Option`, which is empty for the default.
    pub setter: Option<String>,
    /// What it takes.
    pub ty: Ty,
}

/// An object in a result.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Product {
    /// Its type, with `'static` for each lifetime.
    pub ty: String,
    /// What leads to it from the result, such as `.0`.
    pub access: String,
    /// Whether it borrows from the arguments.
    pub borrows: bool,
}

/// What an argument is made of.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
pub enum Ty {
    /// A primitive, `bool` included.
    Number(String),
    /// `&str`
    Text,
    /// `&CStr`
    CText,
    /// One of [`Calls::enums`].
    Enum(String),
    /// An object by value, which another call has to make.
    Moved(String),
    /// A reference to such an object, and whether it is `&mut`.
    Lent(String, bool),
    /// A reference to anything else, and whether it is `&mut`.
    Ref(Box<Ty>, bool),
    /// Any number of elements.
    List(Box<Ty>),
    /// A fixed number of them.
    Array(Vec<Ty>),
    /// A tuple.
    Tuple(Vec<Ty>),
    /// An `Option`.
    Option(Box<Ty>),
    /// A variant of the runtime.
    Variant(Vec<Ty>),
    /// An expression in which `{}` stands for a value of another type.
    Wrapped(String, Box<Ty>),
    /// A type that none of these describe.
    Other(String),
}

impl Callable {
    /// Whether its arguments have to outlast the call.
    pub fn holds_arguments(&self) -> bool {
        self.keeps || self.needs_static || self.product.as_ref().is_some_and(|product| product.borrows)
    }
}

//! What the bindings will hold, as data. `lower` decides all of it, and `emit` prints it.

mod call;
mod containers;
mod entry;
mod mentions;
mod parameters;
mod shape;
mod traits;
mod types;
mod uses;
mod values;

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

pub use call::*;
pub use containers::*;
pub use entry::*;
pub use parameters::*;
pub use shape::*;
pub use traits::*;
pub use types::*;
pub use uses::*;
pub use values::*;

use crate::config::exports::Exports;
use crate::model::ir::{Head, Id};
use crate::model::rust_type::RustType;
use crate::name::Reexport;
use crate::shim::Piece;

#[derive(Default)]
pub struct Plan {
    /// The items of each Rust module, by its path.
    pub modules: BTreeMap<Vec<String>, Vec<Item>>,
    /// What became of each declaration.
    pub entries: Vec<Entry>,
    pub shim: Shim,
    pub assumptions: Assumptions,
    pub exports: Exports,
}

/// The C or C++ side.
#[derive(Default)]
pub struct Shim {
    pub pieces: Vec<Piece>,
    /// The functions of libraries that are loaded at first use, by symbol.
    pub loaded: HashSet<String>,
}

/// What has to hold of the headers when the crate is built.
#[derive(Default)]
pub struct Assumptions {
    /// What has a Rust form, and so has to stay as it is.
    pub bound: HashSet<Id>,
    /// The constants that Rust reads then, by the symbols of their facts.
    pub followed: HashSet<String>,
    /// The rest: a description, and a condition in C.
    pub conditions: Vec<(String, String)>,
}

/// One or a few Rust items that belong together, in a module or in a class's `impl`.
pub enum Item {
    /// The `impl` of the class.
    Members(ClassName, Vec<Item>),
    Function(Rc<Callable>),
    Variadic(Box<Variadic>),
    Overloaded(Box<Overloaded>),
    BuilderType(Rc<Builder>, Box<Extras>),
    BuilderStart(Rc<Builder>),
    GenericTrait(Rc<Generic>),
    GenericFunction(Rc<Generic>),
    UsedTrait(Rc<UsedGeneric>),
    UsedFunction(Rc<UsedGeneric>),
    Struct(Box<Struct>),
    /// The traits that a class has without any function.
    Markers(ClassName, Vec<Marker>),
    Accessors(Box<Accessors>),
    FlexibleArray(Box<FlexibleArray>),
    Base(Rc<Base>),
    /// The traits that lead to all bases of a base, and the one of those whose `Display` the class has.
    Relay(Rc<Base>, Option<RustType>),
    /// `as_Base` and `as_Base_mut`.
    BaseMethods(Rc<Base>, [String; 2]),
    /// `downcast_ref` and `downcast_mut`.
    Downcasts([String; 2]),
    Subclass(Box<Subclass>),
    /// The type that stands for a container, with its traits.
    Stored(Rc<Container>),
    Enum(Box<Newtype>),
    Impl(Box<TraitImpl>),
    Comparisons(Box<Comparisons>),
    Constant(Box<Constant>),
    Static(Box<Static>),
    Alias(Box<TypeAlias>),
    Reexport(Reexport),
    /// `pub use module::*;`
    ReexportAll(Vec<String>),
    /// A crate that this one inherits.
    Parent(String),
    Library(Box<LoadedLibrary>),
    /// The function `name`, which loads each of the `libraries`.
    Loader {
        name: String,
        libraries: Vec<Path>,
    },
    Forwarder(Box<Forwarder>),
}

/// Where a function, a constant or a type stands in the bindings.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    pub module: Vec<String>,
    /// The class or trait that it is a member of.
    pub owner: Option<String>,
    pub name: String,
}

impl Path {
    /// The path of a member of this type or trait.
    pub fn member(&self, name: &str) -> Self {
        Self { module: self.module.clone(), owner: Some(self.name.clone()), name: name.to_owned() }
    }
}

/// A header's comment, and under it the declaration that it is about.
#[derive(Clone, Default)]
pub struct Doc {
    pub comment: Option<String>,
    pub declaration: Option<String>,
    pub deprecation: Option<String>,
}

impl Doc {
    pub fn of(head: &Head) -> Self {
        Self { comment: head.doc.clone(), declaration: None, deprecation: head.deprecation.clone() }
    }

    pub fn about(self, declaration: impl Into<Option<String>>) -> Self {
        Self { declaration: declaration.into(), ..self }
    }
}

pub struct TypeAlias {
    pub name: String,
    pub doc: Doc,
    pub target: RustType,
    /// Unlike an alias, a re-export brings an enum's constructor along.
    pub is_reexport: bool,
}

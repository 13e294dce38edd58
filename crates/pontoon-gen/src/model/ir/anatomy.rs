//! What each type is made of and what it points at, private members included.

use std::collections::HashMap;
use std::ops::Index;

use super::Prim;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MakeupId(pub usize);

/// A graph of types. Unlike the records, it reaches whatever a private member names.
#[derive(Debug, Default)]
pub struct Anatomy {
    pub makeups: Vec<Makeup>,
    by_name: HashMap<String, MakeupId>,
}

#[derive(Clone, Debug, Default)]
pub struct Makeup {
    pub name: String,
    pub substance: Substance,
    pub bases: Vec<MakeupId>,
    /// Members, the elements of containers, and the targets of `unique_ptr`s.
    pub parts: Vec<MakeupId>,
    /// The targets of `shared_ptr`s.
    pub shares: Vec<MakeupId>,
    pub pointers: Vec<Pointer>,
    /// Whether it declares a virtual method.
    pub has_virtuals: bool,
    /// Whether its own destructor does something.
    pub frees: bool,
    /// The classes that its constructors take by mutable reference.
    pub takes: Vec<MakeupId>,
    /// By const reference.
    pub reads: Vec<MakeupId>,
    /// By value.
    pub copies: Vec<MakeupId>,
    pub attribute: Option<Ownership>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Substance {
    #[default]
    Incomplete,
    Void,
    Scalar,
    Class,
    /// A `std::function` or a lambda, which can hold any pointer.
    Closure,
}

/// `gsl::Owner` or `gsl::Pointer`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ownership {
    Owner,
    View,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pointer {
    pub target: MakeupId,
    /// The class whose member it is, or is in. A standard one counts only as a last resort.
    pub holder: MakeupId,
    pub is_const: bool,
    /// No destructor frees it: it is a reference, or a view such as `std::span`.
    pub is_lent: bool,
}

impl Anatomy {
    /// The type of this name, which is incomplete if it is new.
    pub fn intern(&mut self, name: &str) -> MakeupId {
        self.find(name).unwrap_or_else(|| {
            let id = MakeupId(self.makeups.len());
            self.makeups.push(Makeup { name: name.to_owned(), ..Makeup::default() });
            self.by_name.insert(name.to_owned(), id);
            id
        })
    }

    pub fn find(&self, name: &str) -> Option<MakeupId> {
        self.by_name.get(name).copied()
    }

    /// A pointer to one kind of byte can point at any other, so they have one name.
    pub fn name_of(prim: Prim) -> &'static str {
        if prim.size() == 1 && prim != Prim::Bool { "char" } else { prim.spelling() }
    }
}

impl Index<MakeupId> for Anatomy {
    type Output = Makeup;

    fn index(&self, id: MakeupId) -> &Makeup {
        &self.makeups[id.0]
    }
}

impl Makeup {
    /// Its bases and its parts.
    pub fn inside(&self) -> impl Iterator<Item = MakeupId> {
        self.bases.iter().chain(&self.parts).copied()
    }
}

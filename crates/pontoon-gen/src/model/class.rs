//! How Rust holds a class, and what may be done with it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub enum Holding {
    /// Declared but not defined: only pointers to it exist.
    #[default]
    Incomplete,
    /// A `Copy` value.
    Plain,
    /// A value that Rust moves bytewise, and that has a destructor.
    Relocatable,
    /// It stays where C++ built it, and Rust sees it through references.
    Opaque,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct Class {
    pub holding: Holding,
    /// Rust can destroy it.
    pub is_ownable: bool,
    /// Its copy constructor really compiles and links.
    pub is_copyable: bool,
    /// Its copies share one object.
    pub is_shared: bool,
    /// It points into what it was made from.
    pub is_borrowing: bool,
    /// Its Rust type has a lifetime parameter.
    pub has_lifetime: bool,
    pub is_context: bool,
    pub is_interior_mutable: bool,
    /// It has a converting constructor that is safe to call.
    pub converts: bool,
    pub bytes: Bytes,
}

impl Class {
    /// Whether a parameter can hold either its owner or a reference to it.
    pub fn can_be_lent(&self) -> bool {
        self.is_ownable && self.holding != Holding::Incomplete && !self.has_lifetime && !self.is_borrowing
    }
}

/// What is known of a plain type's bytes.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct Bytes {
    pub any_bits: bool,
    pub has_padding: bool,
    /// Safe code can put any address into it.
    pub exposes_pointers: bool,
    /// Rust passes it in the same registers as C.
    pub has_c_abi: bool,
    /// A packed Rust struct cannot contain it.
    pub has_repr_align: bool,
    /// It has fields that stand for no member.
    pub has_storage: bool,
}

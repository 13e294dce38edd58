//! Strings and containers that Rust reaches where they lie.

use std::rc::Rc;

use proc_macro2::TokenStream;

use super::Shape;
use crate::model::rust_type::RustType;
use crate::shim::Piece;

/// The module of their names, and inside it that of the types which stand for them.
pub const CONTAINERS: [&str; 2] = ["cpp_containers", "__stored"];

pub struct Container {
    pub name: String,
    /// Its name in C++.
    pub qualified: String,
    /// The alias that has its `name`, and the type that stands for it in the runtime's traits.
    pub ty: RustType,
    pub stored: RustType,
    pub wrapper: Piece,
    /// Its whole value.
    pub value: Shape,
    pub is_copyable: bool,
    pub keys: Option<Elements>,
    pub has_repeated_keys: bool,
    pub items: Option<Elements>,
    pub argument: Option<Argument>,
    /// Those of its elements.
    pub inner: Vec<Rc<Container>>,
}

pub struct Elements {
    pub value: Shape,
    /// How one is seen in place: one of `pontoon::containers::elements`.
    pub kind: RustType,
}

/// The Rust collections that a parameter takes beside it.
pub struct Argument {
    pub generics: Vec<TokenStream>,
    pub ty: RustType,
    pub put: TokenStream,
    /// The element of an empty array, if that has no parameters.
    pub empty: Option<RustType>,
}

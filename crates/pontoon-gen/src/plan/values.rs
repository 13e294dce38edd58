//! Constants, statics and the libraries that are loaded at first use.

use std::ffi::CString;
use std::path::PathBuf;

use super::{Doc, Path};
use crate::model::ir::Prim;
use crate::model::rust_type::RustType;

pub struct Constant {
    pub name: String,
    pub doc: Doc,
    pub ty: RustType,
    pub value: Literal,
}

#[derive(Clone)]
pub struct EnumType {
    pub rust: RustType,
    /// Safe code can make only the values that have a name.
    pub is_closed: bool,
}

#[derive(Clone)]
pub enum Literal {
    /// Of an integer type, `bool` included.
    Integer(i128, Prim),
    /// Of `unsigned __int128`.
    Unsigned(u128),
    Float(f32),
    Double(f64),
    /// By its bits.
    LongDouble(u128),
    Complex(Box<[Literal; 2]>),
    Text(CString),
    Bytes(Vec<u8>),
    TextPointer(CString),
    Address(u64),
    /// The same as the pointer type of a class that stays in place.
    ObjectAddress(RustType, u64),
    NoFunction,
    Array(Vec<Literal>),
    Struct(RustType, Vec<(String, Literal)>),
    /// A struct with storage, by its bytes.
    Transmuted(RustType, Vec<u8>),
    /// A struct that starts with this, and is otherwise zero.
    StartingWith(RustType, Box<Literal>),
    Enum(EnumType, Box<Literal>),
    Enumerator(RustType, String),
    /// What the crate's build script finds in the installed headers, and writes to this file.
    Installed(String, Reading),
}

/// What the bytes of an installed value are.
#[derive(Clone, Copy)]
pub enum Reading {
    /// A number, which comes as the widest integer.
    Integer(Prim),
    Float,
    Text,
    /// An array of them, whose length is the installed one too.
    Bytes,
    /// Those of the constant's own type.
    Value,
}

/// A symbol that holds a value. Rust allows no static in an `impl`, so that of a class is a function.
pub struct Static {
    pub path: Path,
    pub doc: Doc,
    pub ty: RustType,
    pub symbol: String,
    pub is_mutable: bool,
}

pub struct LoadedLibrary {
    pub name: String,
    pub files: Vec<String>,
    /// The environment variables and the folders that tell where it is. A relative one starts at the crate.
    pub variables: Vec<String>,
    pub folders: Vec<PathBuf>,
    pub needs: Vec<String>,
    pub companions: Vec<String>,
}

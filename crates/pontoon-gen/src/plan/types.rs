//! Structs, classes and enums.

use std::ops::Range;
use std::rc::Rc;

use proc_macro2::Ident;

use super::{Call, Callable, Comparison, Doc, EnumType, Invocation, Literal, Path};
use crate::model::class::Holding;
use crate::model::ir::{Direction, Prim};
use crate::model::rust_type::RustType;

/// A class, in the module that declares it.
#[derive(Clone)]
pub struct ClassName {
    pub name: String,
    pub has_lifetime: bool,
}

pub struct Struct {
    pub name: ClassName,
    pub doc: Doc,
    pub body: Body,
}

/// One for each [`Holding`].
pub enum Body {
    Incomplete,
    Plain(PlainStruct),
    /// A value that `displays` has no lasting address for `Debug` to show, and shows its text.
    Relocatable {
        size: u64,
        align: u64,
        destructor: Option<String>,
        displays: bool,
    },
    Opaque(Opaque),
}

pub struct Opaque {
    /// The symbol of the wrapper that deletes it.
    pub destructor: Option<String>,
    pub has_virtual_destructor: bool,
}

pub struct PlainStruct {
    pub size: u64,
    pub align: u64,
    pub packed: Option<u64>,
    pub raised: Option<Raised>,
    pub slots: Vec<Slot>,
    /// Those that Rust can read.
    pub members: Vec<Member>,
    pub has_private_members: bool,
    /// Whether `Debug` shows what C++ prints, as it has no member to show.
    pub is_shown_as_printed: bool,
    /// `None` unless any bytes are a valid value.
    pub padding: Option<Vec<Padding>>,
    pub default: Option<Initial>,
}

/// How a struct gets an alignment that its fields do not give it.
#[derive(Clone, Copy)]
pub enum Raised {
    ByAttribute,
    ByEmptyArray,
}

pub enum Slot {
    /// The one at this position among the `members`.
    Member(usize),
    Storage(Range<u64>, Storage),
}

#[derive(Clone, Copy)]
pub enum Storage {
    Float,
    Bytes,
    /// It may be uninitialised, or hold invariants.
    Private,
}

pub enum Padding {
    Gap(Range<u64>),
    /// That of the member with this offset and type.
    Nested(u64, RustType),
}

pub enum Initial {
    Zeroed,
    Constant(Path),
}

#[derive(Clone)]
pub struct Member {
    pub name: String,
    pub doc: Doc,
    pub ty: RustType,
    pub bit_offset: u64,
    pub reach: Reach,
    pub is_bit_field: bool,
    pub is_empty: bool,
    /// Whether every value that its bytes can have is valid for it.
    pub is_safe: bool,
}

#[derive(Clone)]
pub enum Reach {
    /// It is a Rust field.
    Field,
    /// It lies in storage. A write has to zero the padding of one that `has_padding`.
    Bytes {
        has_padding: bool,
    },
    Bits {
        width: u64,
        underlying: Prim,
        of_enum: Option<EnumType>,
    },
}

/// A getter and a chainable setter.
pub struct Accessors {
    pub member: Member,
    /// The member as C writes it.
    pub c_name: String,
    pub getter: String,
    pub setter: Option<String>,
    /// The setter's parameter.
    pub value: Ident,
}

/// The accessors of an array that runs on past the end of its struct.
pub struct FlexibleArray {
    pub doc: Doc,
    pub getter: String,
    pub lender: String,
    pub element: RustType,
    pub offset: u64,
}

pub enum Marker {
    Send,
    Sync,
    /// A parameter that is a reference to it takes its owner too.
    Lent(Holding),
    /// A list of it can be gathered from references.
    Handle,
    /// A parameter of the class takes what converts to it.
    Converts(Holding),
    /// The same for a class with a lifetime, which can point at a temporary.
    Proxy(Holding),
    /// An exception can be caught as the class, through the wrapper with this symbol.
    Catch(String),
    /// It is a stream, as the cast with this symbol gives it.
    Stream(Direction, String),
    /// It stays in place, and has `from` in place of the trait's.
    From,
    /// It can be the argument of a template.
    Deducible(Holding),
    Decoy(Decoy),
}

/// The traits that lead from a class to one of its bases.
pub struct Base {
    pub derived: RustType,
    pub base: RustType,
    pub qualified: String,
    /// The symbols of the casts. One that would change no address needs none.
    pub upcast: Option<String>,
    pub downcast: Option<String>,
    pub derefs: bool,
    /// Whether the derived class has this base's `Display`.
    pub displays: bool,
    /// Whether a `&mut` to it is safe.
    pub is_whole: bool,
}

/// A C++ class in Rust: a trait of its virtual methods, and a C++ subclass that calls it.
pub struct Subclass {
    pub r#trait: Path,
    pub name: String,
    pub ty: RustType,
    /// The class that it derives from, in Rust and in C++.
    pub base: String,
    pub qualified: String,
    pub is_thread_safe: bool,
    pub body: Opaque,
    /// C++ knows each by its position.
    pub methods: Vec<Method>,
    /// The parameter through which an override reaches the C++ object.
    pub object_param: String,
}

/// A virtual or protected method.
pub struct Method {
    pub name: String,
    pub doc: Doc,
    /// Its arguments come from C++, and can go back to the base's version unchanged.
    pub call: Call,
    pub overrides: bool,
    pub base: Option<Rc<Callable>>,
}

/// An enum is an integer newtype: C may give a value that no enumerator names.
pub struct Newtype {
    /// The integers that it converts to.
    pub integers: Vec<Prim>,
    pub name: String,
    pub ty: EnumType,
    pub doc: Doc,
    pub underlying: Prim,
    pub enumerators: Vec<(String, Doc, Literal)>,
    /// The ordering operators that the library declares. With none, the ordering is derived.
    pub ordering: Vec<(Comparison, Invocation)>,
    /// The built-in operators that the library does not replace, by the names of their traits.
    pub bit_operators: Vec<&'static str>,
}

/// Those of a plain enum.
pub const BIT_OPERATORS: [&str; 7] =
    ["Not", "BitOr", "BitOrAssign", "BitAnd", "BitAndAssign", "BitXor", "BitXorAssign"];

/// One of `core::ops`, by name, for right operands that have no values.
pub enum Decoy {
    Operator { name: &'static str, tag: char, is_by_value: bool },
    Assignment { name: &'static str },
}

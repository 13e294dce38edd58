//! C++ strings and containers where they lie.
//!
//! A reference to one is the C++ object itself, so nothing is copied and nothing is written back. The bindings name
//! each type in their module `cpp_containers`, such as `vector_int` for a [`Vector`] of `int`. A program can own
//! one in an [`Owned`](crate::Owned), and pass it to C++ with no copy.
//!
//! | C++ | Here | It has the methods of |
//! |---|---|---|
//! | `string` | [`Text`] | `BString`, and dereferences to a `BStr` |
//! | A `vector` of numbers or `Copy` structs | [`Vector`] | `Vec`, and dereferences to a slice |
//! | Any other `vector`, `deque` or `list` | [`Sequence`] | `Vec` |
//! | `map`, `unordered_map` and their `multi` forms | [`Map`] | `BTreeMap` |
//! | `set`, `unordered_set` and their `multi` forms | [`Set`] | `BTreeSet` |
//! | A C array of any of these, or of objects | [`Array`] | A slice |
//! | `optional`, `tuple` and whatever else is converted | [`Place`] | `Cell` |
//!
//! # Panics
//! Like Rust's collections they return no `Result`. Where C++ throws, as an element's constructor can, they panic.

mod arguments;
mod array;
mod cursor;
#[doc(hidden)]
pub mod elements;
mod growing;
mod map;
mod object;
mod place;
mod sequence;
mod set;
mod text;
mod vector;

pub use arguments::{Argument, MutArgument};
pub use array::Array;
pub use cursor::Walk;
pub use elements::{Letters, Query};
pub use map::{Entry, Map};
pub use place::Place;
pub use sequence::Sequence;
pub use set::Set;
pub use text::Text;
pub use vector::Vector;

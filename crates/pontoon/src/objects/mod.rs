//! C++ objects, and the ways to hold one.

mod borrowing;
mod class;
mod convert;
mod iter;
mod owned;
mod raw;
mod smart;
mod snapshot;
mod subclass;
mod unique_array;
mod weak;
mod with_parts;

pub use borrowing::Borrowing;
pub use class::{Delete, Inherits, Native, Object};
pub use convert::{Held, IntoRef};
pub use iter::{IntoElements, Iter};
pub use owned::Owned;
pub use raw::{ConstPtr, MutPtr};
pub use smart::{SharedPtr, UniquePtr};
pub use snapshot::Snapshot;
pub use subclass::Subclass;
pub use unique_array::UniqueArray;
pub use weak::WeakPtr;
pub use with_parts::WithParts;

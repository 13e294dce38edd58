//! The operators that C++ builds into an enum, where the library does not declare its own.
//!
//! Only a free function can be such an operator, and those are all offered before any enum is planned.

use super::comparisons::method;
use super::{Header, Implemented};
use crate::model::rust_type::RustType;
use crate::plan::Comparison::{self, *};
use crate::plan::{BIT_OPERATORS, Invocation};

/// Takes the ordering operators that the library declares, which go into the enum's own `PartialOrd`.
pub fn take_ordering(traits: &mut Implemented, this: &RustType) -> Vec<(Comparison, Invocation)> {
    let take = |it| Some((it, traits.best.remove(&Header::with(method(it), this, this))?.invocation));
    [Lt, Le, Gt, Ge].into_iter().filter_map(take).collect()
}

/// The bit operators that the library leaves as they are.
pub fn built_in(traits: &Implemented, this: &RustType) -> Vec<&'static str> {
    let header = |name| if name == "Not" { Header::new(name, this) } else { Header::with(name, this, this) };
    BIT_OPERATORS.into_iter().filter(|name| !traits.has(&header(*name))).collect()
}

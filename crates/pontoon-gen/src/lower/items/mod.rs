//! The items and the report's entry for each kind of declaration.

mod adopted;
pub mod aliases;
mod bases;
mod bypass;
mod constants;
mod decoys;
mod enums;
pub mod exceptions;
pub mod exports;
mod fields;
pub mod functions;
mod generics;
pub mod helpers;
mod holders;
mod literals;
pub mod loading;
mod places;
mod proxies;
mod records;
mod structs;
mod subclass;
mod uses;
pub mod variables;
mod variadics;

use super::{Context, Output};
use crate::model::ir::{Head, Selection};
use crate::model::rust_type::TypeDeclaration;
use crate::model::skip::Skip;

/// Plans each type that is selected or named, and then those that these name.
pub(super) fn plan_needed_types(cx: &Context, out: &mut Output) {
    let mut unplanned = out.take_unplanned();
    while !unplanned.is_empty() {
        for declaration in unplanned {
            match declaration {
                TypeDeclaration::Record(id) => records::plan(cx, out, id),
                TypeDeclaration::Enum(id) => enums::plan(cx, out, id),
                TypeDeclaration::Alias(id) => aliases::plan(cx, out, id),
                // These come with their class, and with the first function that has them.
                TypeDeclaration::Subclass(_)
                | TypeDeclaration::Container(..)
                | TypeDeclaration::Stored(..) => {}
            }
        }
        unplanned = out.take_unplanned();
    }
}

/// Fails if the preset excludes a declaration, or the compiler does not see what libclang saw.
fn require_wanted(head: &Head) -> Result<(), Skip> {
    if head.selection == Selection::Excluded {
        return Err(Skip::Excluded(head.qualified.clone()));
    }
    head.confirmed()
}

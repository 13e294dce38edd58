//! Whether a result is borrowed or copied.

use proc_macro2::TokenStream;
use quote::quote;

use super::Calls;
use crate::config::preset::Roles;
use crate::contract::{Contract, Hazard};
use crate::lower::Outcome;
use crate::model::ir::*;
use crate::model::kin::Kin;
use crate::model::rust_type::{Library, Lifetime, RustType, TraitBound};
use crate::plan::{Object, Shape, Wire};

impl Calls<'_> {
    /// The result's shape, and the hazard that it has if no copy can take its place.
    pub(super) fn result(
        &self,
        function: &Function,
        contract: &Contract,
        object: Option<&Object>,
    ) -> Outcome<(Shape, Option<Hazard>)> {
        let ty = &*contract.result_type(function);
        match (function.origin, object) {
            (Origin::Printer, _) => return Ok((self.shapes.std_string(), None)),
            // `into_shared` never gives null.
            (Origin::Helper, None) if self.contracts.kin(ty) == Some(Kin::SharedPtr) => {
                return Ok((self.shapes.filled_shared(ty)?, None));
            }
            (Origin::Iterator, Some(object)) => {
                let constness = if object.receiver.is_const() { " const" } else { "" };
                let (class, hazard) =
                    (object.spelling.clone() + constness, self.contracts.shared_lender(function, contract));
                return Ok((self.shapes.range(&class, ty, hazard.is_some())?, hazard));
            }
            _ => {}
        }
        if contract.result.not_null {
            let filled = self.shapes.filled_shared(ty)?;
            let hazard = self.contracts.result_hazard(function, contract, filled.crossing());
            return Ok((filled, hazard));
        }
        let roles = Roles { nullable: true, ..contract.result.clone() };
        let borrowed =
            self.containers.lent(ty, &roles).unwrap_or_else(|| self.shapes.received(ty, &roles, false))?;
        let hazard = self.contracts.result_hazard(function, contract, borrowed.crossing());
        let copies = self.contracts.copies();
        let wants_copy = hazard.is_some() && copies.can_stand_for_result(function, borrowed.crossing());
        let (shape, hazard) = match wants_copy.then(|| self.shapes.received(ty, &roles, true)) {
            Some(Ok(copied)) if !copied.rust.borrows() => (copied, None),
            _ => (borrowed, hazard),
        };
        if !shape.rust.borrows() && copies.loses_writes(function, contract) {
            return Ok((snapshot(shape), hazard));
        }
        Ok((shape, hazard))
    }
}

/// A copy that can only be read. An `Option` stays outside, since `unwrap` would copy a plain value out again.
fn snapshot(shape: Shape) -> Shape {
    let new = quote!(::pontoon::Snapshot::new);
    match shape.rust.option_of() {
        Some(value) => {
            let rust = Library::Snapshot.of(value.clone()).optional();
            converted(shape, rust, |copy| quote!((#copy).map(#new)))
        }
        None => {
            let rust = Library::Snapshot.of(shape.rust.clone());
            converted(shape, rust, |copy| quote!(#new(#copy)))
        }
    }
}

/// A result that `convert` turns into a `rust`.
fn converted(mut shape: Shape, rust: RustType, convert: impl Fn(TokenStream) -> TokenStream) -> Shape {
    if let Wire::Direct(direct) = &mut shape.wire {
        direct.receive = Some(convert(direct.received()));
    }
    Shape { rust, get: convert(shape.get.clone()), ..shape }
}

/// An optional closure or `Owned` that does not outlive `'a`.
pub(super) fn borrowing(shape: Shape) -> Shape {
    let tied = match shape.rust.option_of() {
        Some(RustType::Library(Library::Owned, _, class)) => Library::Borrowing.borrowing(class[0].clone()),
        Some(RustType::Library(Library::Box, _, closure)) => {
            let RustType::Dyn(bounds) = &closure[0] else { return shape };
            let closure = RustType::Dyn([&bounds[..], &[TraitBound::Outlives(Lifetime::A)]].concat());
            return Shape { rust: Library::Box.of(closure).optional(), ..shape };
        }
        _ => return shape,
    };
    converted(shape, tied.optional(), |owned| quote!((#owned).map(::pontoon::Borrowing::from)))
}

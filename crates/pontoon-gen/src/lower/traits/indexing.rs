//! `Index` and `IndexMut` for an `operator[]` that gives a reference.

use std::collections::BTreeMap;

use super::{Candidate, Header, Offer, Offered, Omission};
use crate::lower::call::operands::{Operand, Passing};
use crate::model::ir::*;
use crate::model::rust_type::{Borrow, RustType};
use crate::plan::{Forward, Trait};

impl Offer<'_> {
    pub(super) fn index(&mut self, [object, index]: [&Operand; 2]) -> Offered {
        let (call, result) = (&self.callee.call, &self.declared().result);
        let is_mutable = object.passing == Passing::Changed;
        let name = if is_mutable { "IndexMut" } else { "Index" };
        let omit = |because| Err(Omission { name, because });
        let is_lent = matches!(result.kind, TypeKind::Reference(_))
            && self.cx.contracts.kin(result.referent()).is_none();
        let lent = call.result.rust.unaliased().with_views(call.views.result);
        let Some((borrow, element)) = lent.referent().filter(|_| is_lent) else {
            return omit("its result is a copy, or is converted");
        };
        match (is_mutable, borrow) {
            (false, Borrow::Exclusive) => return omit("it lends a mutable reference from a const method"),
            (true, Borrow::Shared) => {
                return omit("it lends a const reference from a method that is not const");
            }
            _ if index.passing == Passing::Changed => return omit("it takes its index by mutable reference"),
            _ if call.args[0].declared.as_ref().is_some_and(RustType::borrows) => {
                return omit("its result may borrow from the index");
            }
            _ if element.borrows() => return omit("its element borrows from the object"),
            _ => {}
        }
        let r#trait = Trait::Index { borrow, key: index.ty.clone(), element: element.clone() };
        let (header, args) =
            (Header::with(name, &index.ty, &object.bare), vec![Forward::Same, index.forward()]);
        self.enter(header, object.rank + index.rank, Some((r#trait, object.bare.clone())), args);
        Ok(())
    }
}

/// An `IndexMut` needs an `Index` with the same output.
pub fn require_index(header: &Header, best: &BTreeMap<Header, Candidate>) -> Offered {
    let element = |header: &Header| match &best.get(header)?.implements {
        Some((Trait::Index { element, .. }, _)) => Some(element.canonical()),
        _ => None,
    };
    if header.name != "IndexMut" || element(header) == element(&header.named("Index")) {
        return Ok(());
    }
    Err(Omission { name: "IndexMut", because: "the class has no `Index` that lends the same type" })
}

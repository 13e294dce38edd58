//! `Index` and `IndexMut` for an `operator[]` that gives a reference.

use std::collections::BTreeMap;

use super::{Candidate, Header, Offer, Offered, Omission};
use crate::lower::call::operands::{Operand, Passing, Rank};
use crate::model::ir::*;
use crate::model::rust_type::{Borrow, RustType};
use crate::plan::{Forward, Trait};

impl Offer<'_> {
    /// `m[(row, column)]` for a matrix's `m(row, column)`.
    pub(super) fn index_by_tuple(&mut self, object: &[Operand], keys: &[Vec<Operand>]) -> Offered {
        let declared = self.declared();
        let is_position = |param: &Param| param.ty.prim().is_some_and(Prim::is_integer);
        let is_lookup = declared.result.is_reference() && declared.params.iter().all(is_position);
        let keys: Option<Vec<&Operand>> = keys.iter().map(|key| key.first()).collect();
        let (Some(object), Some(keys), true) = (object.first(), keys, is_lookup) else { return Ok(()) };
        let tuple = RustType::Tuple(keys.iter().map(|key| key.ty.clone()).collect());
        let rank = keys.iter().fold(Rank::default(), |all, key| all + key.rank);
        self.index(
            object,
            &Operand::new(tuple, Passing::Copied, rank),
            keys.iter().map(|key| key.forward()).collect(),
        )
    }

    /// `keys` say how the index, or each part of it, goes to the function.
    pub(super) fn index(&mut self, object: &Operand, index: &Operand, keys: Vec<Forward>) -> Offered {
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
            (Header::with(name, &index.ty, &object.bare), [vec![Forward::Same], keys].concat());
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

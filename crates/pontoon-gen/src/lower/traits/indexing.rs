//! `Index` and `IndexMut` for an `operator[]` that gives a reference.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::{Candidate, Header, Offered, Omission, Target};
use crate::lower::Lowering;
use crate::lower::operands::{Operand, Passing};
use crate::model::ir::*;
use crate::model::rust_type::{Borrow, Lifetime, RustType};

impl Lowering<'_> {
    pub(in crate::lower) fn offer_index(
        &mut self,
        [object, index]: [&Operand; 2],
        target: &Target,
    ) -> Offered {
        let is_mutable = object.passing == Passing::Changed;
        let name = if is_mutable { "IndexMut" } else { "Index" };
        let omit = |because| Err(Omission { name, because });
        let result = &target.function.result;
        let is_lent = matches!(result.kind, TypeKind::Reference(_)) && self.kin(result.referent()).is_none();
        let lent = target.call.result.rust.unaliased();
        let Some((borrow, element)) = lent.referent().filter(|_| is_lent) else {
            return omit("its result is a copy, or is converted");
        };
        match (is_mutable, borrow) {
            (false, Borrow::Exclusive) => return omit("it lends a mutable reference from a const method"),
            (true, Borrow::Shared) => {
                return omit("it lends a const reference from a method that is not const");
            }
            _ if index.passing == Passing::Changed => return omit("it takes its index by mutable reference"),
            _ if target.call.args[0].declared.as_ref().is_some_and(RustType::borrows) => {
                return omit("its result may borrow from the index");
            }
            _ => {}
        }
        let (this, key) = (&object.bare, index.ty.with_lifetime(Lifetime::B));
        let body = target.invoke(&[quote!(self), index.pass(quote!(__index))]);
        let item = if is_mutable {
            quote! {
                impl<'b> ::core::ops::IndexMut<#key> for #this {
                    #[inline]
                    fn index_mut(&mut self, __index: #key) -> &mut #element { #body }
                }
            }
        } else {
            quote! {
                impl<'b> ::core::ops::Index<#key> for #this {
                    type Output = #element;
                    #[inline]
                    fn index(&self, __index: #key) -> &#element { #body }
                }
            }
        };
        let candidate = Candidate {
            element: Some(element.canonical()),
            ..target.candidate(object.rank + index.rank, item)
        };
        self.traits.offer(Header::with(name, &index.ty, this), candidate);
        Ok(())
    }
}

/// `IndexMut` needs an `Index` with the same output.
pub fn index_mut(header: &Header, best: &BTreeMap<Header, Candidate>) -> Result<TokenStream, Omission> {
    let own = &best[header];
    match best.get(&header.named("Index")) {
        Some(index) if index.element == own.element => Ok(own.code.clone()),
        _ => Err(Omission { name: "IndexMut", because: "the class has no `Index` that lends the same type" }),
    }
}

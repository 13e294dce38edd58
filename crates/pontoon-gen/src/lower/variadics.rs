//! Variadic functions.

use super::functions::Bound;
use super::tokens::{show, unsafety};
use super::{Lowering, Outcome, docs};
use crate::model::ir::*;
use crate::model::keywords::ident;
use crate::model::skip::Skip;
use crate::shim::Piece;
use quote::quote;

impl Lowering<'_> {
    /// Rust cannot define a variadic function, so it gets the C function itself, or a pointer to it.
    pub(super) fn write_variadic(&mut self, function: &Function, name: &str) -> Outcome<Bound> {
        let (scope, ident) = (&function.head.scope, ident(name));
        if function.kind != FunctionKind::Free {
            return Err(Skip::Variadic);
        }
        let signature = self.c_signature(function).map_err(|_| Skip::Variadic)?;
        let pointer = quote!(unsafe extern "C" fn #signature);
        let doc = docs::attributes(function.head.doc.as_deref(), Some(&function.signature()));
        let item = match (&function.callee, self.library_of(&function.head)) {
            (Callee::Symbol(symbol), Some(library)) => {
                let symbol = self.loaded(function, symbol, library)?.symbol;
                quote!(#doc pub fn #ident() -> ::pontoon::Result<#pointer> {
                    #symbol
                    __SYMBOL.address().map(|__address| unsafe { ::core::mem::transmute::<_, #pointer>(__address) })
                })
            }
            (Callee::Symbol(symbol), None) => {
                let symbol = self.linkage.link_name(symbol)?;
                quote!(unsafe extern "C" { #doc #[link_name = #symbol] pub unsafe fn #ident #signature; })
            }
            _ => {
                let piece = self.function_address(function, name)?;
                let symbol = self.keep(piece);
                match scope.record {
                    None => {
                        quote!(unsafe extern "C" { #doc #[link_name = #symbol] pub safe static #ident: #pointer; })
                    }
                    Some(_) => quote!(#doc pub fn #ident() -> #pointer {
                        unsafe extern "C" { #[link_name = #symbol] safe static __FUNCTION: #pointer; }
                        __FUNCTION
                    }),
                }
            }
        };
        self.add_member(scope, item);
        let path = self.member_path(scope, name);
        let unsafety = unsafety(false);
        Ok(Bound {
            shown: format!("{} fn {}{}", quote!(#unsafety), show(&path), show(&signature)),
            path,
            call: None,
        })
    }

    fn function_address(&self, function: &Function, name: &str) -> Outcome<Piece> {
        let head = &function.head;
        if !self.api.is_cxx {
            return self.draft(name, &format!("void *const $name = (void *){};", head.name));
        }
        let params = function.params.iter().map(|param| param.ty.clone()).collect();
        let signature =
            Signature { params, result: function.result.clone(), is_variadic: true, is_noexcept: false };
        self.draft(
            name,
            &format!(
                "extern \"C\" pontoon::Id<{}> *const $name = &::{};",
                signature.spell(self.api),
                head.qualified
            ),
        )
    }
}

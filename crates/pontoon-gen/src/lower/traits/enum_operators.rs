//! The operators that C++ builds into an enum, where the library does not declare its own.
//!
//! Only a free function can be such an operator, and those are all offered before any enum is written.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Header;
use super::comparisons::{GE, GT, LE, LT, method};
use crate::lower::Lowering;
use crate::lower::plain::local;
use crate::model::ir::*;
use crate::model::rust_type::{RustType, TypeDeclaration};

impl Lowering<'_> {
    fn enum_type(&self, id: EnumId) -> RustType {
        RustType::Declared(local(TypeDeclaration::Enum(id), &self.api[id].head, &self.names.enums[id.0]))
    }

    /// `PartialOrd` and `Ord` of an enum that has an ordering operator of its own, and so cannot derive them.
    pub(in crate::lower) fn declared_ordering(&mut self, id: EnumId) -> Option<TokenStream> {
        let this = self.enum_type(id);
        let built_in = [(LT, quote!(<)), (LE, quote!(<=)), (GT, quote!(>)), (GE, quote!(>=))];
        if !built_in.iter().any(|(name, _)| self.traits.has(&Header::with(name, &this, &this))) {
            return None;
        }
        let methods = built_in.map(|(name, symbol)| {
            let declared = self.traits.best.remove(&Header::with(name, &this, &this));
            let body = declared.map_or(quote!(self.0 #symbol __other.0), |candidate| candidate.code);
            method(name, &quote!(Self), &body)
        });
        Some(quote! {
            impl ::core::cmp::PartialOrd for #this {
                fn partial_cmp(&self, __other: &Self) -> ::core::option::Option<::core::cmp::Ordering> {
                    ::core::option::Option::Some(::core::cmp::Ord::cmp(self, __other))
                }
                #(#methods)*
            }
            impl ::core::cmp::Ord for #this {
                fn cmp(&self, __other: &Self) -> ::core::cmp::Ordering {
                    // Values that `<` does not tell apart are still unequal for the derived `==`.
                    (__other < self).cmp(&(self < __other)).then(self.0.cmp(&__other.0))
                }
            }
        })
    }

    /// `|`, `&`, `^`, their assignments and `!` on the value, each unless the library has its own.
    pub(in crate::lower) fn built_in_bit_operators(&self, id: EnumId, name: &Ident) -> TokenStream {
        let this = self.enum_type(id);
        let mut built_in = vec![(
            Header::new("Not", &this),
            quote! {
                impl ::core::ops::Not for #name {
                    type Output = Self;
                    fn not(self) -> Self { Self(!self.0) }
                }
            },
        )];
        for (computing, assigning, symbol) in [
            ("BitOr", "BitOrAssign", quote!(|)),
            ("BitAnd", "BitAndAssign", quote!(&)),
            ("BitXor", "BitXorAssign", quote!(^)),
        ] {
            let (r#trait, method) =
                (format_ident!("{computing}"), format_ident!("{}", computing.to_lowercase()));
            let computes = quote! {
                impl ::core::ops::#r#trait for #name {
                    type Output = Self;
                    fn #method(self, __right: Self) -> Self { Self(self.0 #symbol __right.0) }
                }
            };
            let (r#trait, method) = (format_ident!("{assigning}"), format_ident!("{method}_assign"));
            let assigns = quote! {
                impl ::core::ops::#r#trait for #name {
                    fn #method(&mut self, __right: Self) { self.0 = self.0 #symbol __right.0 }
                }
            };
            built_in.push((Header::with(computing, &this, &this), computes));
            built_in.push((Header::with(assigning, &this, &this), assigns));
        }
        if !built_in.iter().any(|(header, _)| self.traits.has(header)) {
            return quote!(::pontoon::glue::flags!(#name););
        }
        built_in.into_iter().filter(|(header, _)| !self.traits.has(header)).map(|(_, item)| item).collect()
    }
}

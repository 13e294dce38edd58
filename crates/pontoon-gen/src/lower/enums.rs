//! Enums, as integer newtypes: C may give a value that no enumerator names.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;

use super::aliases::Item;
use super::tokens::{number, show};
use super::{Lowering, docs};
use crate::config::exports::shared_key;
use crate::config::preset::Pattern;
use crate::model::ir::*;
use crate::model::keywords::ident;
use crate::model::rust_type::RustType;

/// A value of an integer type, `bool` included.
pub fn integer(value: i128, prim: Prim) -> TokenStream {
    if prim == Prim::Bool {
        (value != 0).then(|| quote!(true)).unwrap_or(quote!(false))
    } else {
        number(value)
    }
}

impl Lowering<'_> {
    pub(super) fn write_enum(&mut self, id: EnumId) {
        let Enum { head, spelling, underlying, .. } = &self.api[id];
        if head.name.is_empty() {
            let is_wanted = self.api[id].enumerators.iter().any(|it| it.head.is_selected());
            self.out.bound.extend(is_wanted.then_some(Id::Enum(id)));
            return self.write_enumerators(id, None, true);
        }
        let path = self.enum_path(id);
        let shown = path.clone().map(|path| format!("struct {}({})", show(&path), underlying.rust()));
        self.report(head, Kind::Type, format!("enum {}", head.qualified), shown);
        let is_ours = path.is_ok() && !self.setup.inherited.enums.contains_key(shared_key(spelling));
        if head.objection.is_some() {
            return;
        }
        self.out.bound.extend(path.is_ok().then_some(Id::Enum(id)));
        self.write_enumerators(id, path.ok(), is_ours);
        if is_ours {
            let exported = self.public_path(&head.scope, &self.names.enums[id.0]);
            self.out.exports.enums.insert(shared_key(spelling).to_owned(), exported);
            let closed = self.is_closed(id).then(|| shared_key(spelling).to_owned());
            self.out.exports.closed.extend(closed);
            let newtype = self.newtype(id);
            self.add_item(&head.scope, newtype);
        }
    }

    /// Reports each enumerator, and unless the enum is scoped writes it beside the enum, as C has it.
    fn write_enumerators(&mut self, id: EnumId, path: Option<RustType>, is_ours: bool) {
        let Enum { head, underlying, enumerators, .. } = &self.api[id];
        // Without a name to go by, C gives the type `int` to enumerators that fit one.
        let fits_int = !self.api.is_cxx && enumerators.iter().all(|it| i32::try_from(it.value).is_ok());
        let ty = path.clone().unwrap_or(RustType::from(if fits_int { Prim::Int } else { *underlying }));
        for (Enumerator { head: own, value, installed }, (name, outer)) in
            enumerators.iter().zip(self.names.enumerators[id.0].clone())
        {
            let on_enum =
                path.as_ref().map(|path| (path, ident(&name))).map(|(path, name)| quote!(#path::#name));
            let shown =
                on_enum.clone().unwrap_or(self.member_path(&head.scope, outer.as_ref().unwrap_or(&name)));
            let shown = format!("const {}: {}", show(&shown), show(&ty));
            self.report(own, Kind::Constant, format!("{} = {value}", own.qualified), Ok(shown));

            let is_wanted = own.is_selected() || own.selection == Selection::Needed && path.is_some();
            let Some(outer) = outer.filter(|_| is_ours && is_wanted) else { continue };
            let (name, doc) = (ident(&outer), docs::attributes(own.doc.as_deref(), None));
            let value = on_enum.unwrap_or_else(|| match installed {
                Some(file) => self.installed_integer(file, *underlying),
                None => integer(*value, *underlying),
            });
            self.add_member(&head.scope, quote!(#doc pub const #name: #ty = #value;));
            self.note_bound(own, Item::value(&head.scope, outer));
        }
    }

    fn newtype(&mut self, id: EnumId) -> TokenStream {
        let (listed, text, is_closed) = (&self.api[id], &self.names.enums[id.0].clone(), self.is_closed(id));
        let ordering = self.declared_ordering(id);
        let derived_ordering = ordering.is_none().then(|| quote!(PartialOrd, Ord,));
        let (mut constants, mut arms, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
        let named = listed.enumerators.iter().zip(self.names.enumerators[id.0].clone());
        for (enumerator, (label, _)) in named.filter(|it| it.0.head.selection != Selection::Excluded) {
            let name = ident(&label);
            let (value, pattern) = match enumerator.installed.as_ref().filter(|_| !is_closed) {
                Some(file) => {
                    let pattern = quote!(__value if __value == Self::#name.0);
                    (self.installed_integer(file, listed.underlying), Some(pattern))
                }
                None => {
                    let value = integer(enumerator.value, listed.underlying);
                    (value.clone(), seen.insert(enumerator.value).then_some(value))
                }
            };
            let doc = docs::attributes(enumerator.head.doc.as_deref(), None);
            constants.push(quote!(#doc pub const #name: Self = Self(#value);));
            arms.extend(pattern.map(|pattern| quote!(#pattern => __out.write_str(#label),)));
        }

        let (name, underlying, head) = (ident(text), RustType::from(listed.underlying), &listed.head);
        let doc = docs::attributes(head.doc.as_deref(), (*text != head.qualified).then_some(&head.qualified));
        let visibility = if is_closed { quote!(pub(crate)) } else { quote!(pub) };
        let conversions = is_closed.then(|| checked_conversions(&name, listed.underlying, &seen));
        let any_bits = (listed.underlying != Prim::Bool && !is_closed)
            .then(|| quote!(unsafe impl ::pontoon::AnyBits for #name {}));
        let default = (!is_closed || seen.contains(&0)).then(|| quote!(Default,));
        let flags = self.has_free_bit_operators(id).then(|| self.built_in_bit_operators(id, &name));
        quote! {
            #doc
            #[repr(transparent)]
            #[derive(Clone, Copy, #default PartialEq, Eq, #derived_ordering Hash)]
            pub struct #name(#visibility #underlying);
            impl #name { #(#constants)* #conversions }
            unsafe impl ::pontoon::Plain for #name {}
            #any_bits
            #flags
            #ordering
            impl ::core::fmt::Debug for #name {
                fn fmt(&self, __out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    match self.0 {
                        #(#arms)*
                        __other => __out.debug_tuple(#text).field(&__other).finish(),
                    }
                }
            }
        }
    }

    /// A plain enum has C's bit operators; a scoped one has only those that its library declares.
    pub(super) fn has_free_bit_operators(&self, id: EnumId) -> bool {
        !self.api[id].is_scoped && !self.is_closed(id)
    }

    /// Whether safe code can make only the values that have a name.
    pub(super) fn is_closed(&self, id: EnumId) -> bool {
        let listed = &self.api[id];
        Pattern::any(&self.preset.closed, &listed.head.subject())
            || self.setup.inherited.closed.contains(shared_key(&listed.spelling))
    }

    /// The enum with a value that C++ gave.
    pub(super) fn enum_value(&mut self, id: EnumId, value: TokenStream) -> super::Outcome<TokenStream> {
        let path = self.enum_path(id)?;
        Ok(if self.is_closed(id) {
            quote!(unsafe { #path::from_raw_unchecked(#value) })
        } else {
            quote!(#path(#value))
        })
    }
}

fn checked_conversions(name: &proc_macro2::Ident, underlying: Prim, named: &BTreeSet<i128>) -> TokenStream {
    let (raw, named) = (RustType::from(underlying), named.iter().map(|&value| integer(value, underlying)));
    quote! {
        /// The enumerator with this value, if there is one.
        pub const fn from_raw(__value: #raw) -> ::core::option::Option<Self> {
            match __value {
                #(#named => ::core::option::Option::Some(#name(__value)),)*
                _ => ::core::option::Option::None,
            }
        }
        /// # Safety
        /// The library can bear this value.
        pub const unsafe fn from_raw_unchecked(__value: #raw) -> Self { #name(__value) }
        /// The value.
        pub const fn to_raw(self) -> #raw { self.0 }
    }
}

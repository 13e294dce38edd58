//! Enums, as integer newtypes: C may give a value that no enumerator names.

use std::collections::BTreeSet;

use quote::quote;

use super::aliases::Item;
use super::tokens::{number, show};
use super::{Lowering, docs, plain};
use crate::exports::shared_key;
use crate::ir::*;
use crate::name::words::ident;
use crate::report::Kind;

/// A value of an integer type, `bool` included.
pub fn integer(value: i128, prim: Prim) -> proc_macro2::TokenStream {
    if prim == Prim::Bool {
        (value != 0).then(|| quote!(true)).unwrap_or(quote!(false))
    } else {
        number(value)
    }
}

impl Lowering<'_> {
    pub(super) fn write_enum(&mut self, id: EnumId) {
        let listed = &self.api[id];
        let head = &listed.head;
        let path = if head.name.is_empty() { None } else { Some(self.enum_path(id)) };
        if let Some(path) = &path {
            let shown = path
                .as_ref()
                .map(|it| format!("struct {}({})", show(it), listed.underlying.rust()))
                .map_err(Clone::clone);
            self.report(head, Kind::Type, format!("enum {}", head.qualified), shown);
        }
        let is_written = !matches!(path, Some(Err(_)))
            && !self.setup.inherited.enums.contains_key(shared_key(&listed.spelling));
        let path = path.and_then(Result::ok);

        let (mut own, mut arms, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
        for (enumerator, (name, outer)) in listed.enumerators.iter().zip(self.names.enumerators[id.0].clone())
        {
            let (constant, value) = (ident(&name), integer(enumerator.value, listed.underlying));
            let doc = docs::attributes(enumerator.head.doc.as_deref(), None);
            // C gives the type `int` to an enumerator that fits one.
            let fits_int =
                !self.api.is_cxx && listed.enumerators.iter().all(|it| i32::try_from(it.value).is_ok());
            let (ty, shown, value_outside) = match &path {
                Some(path) => (path.clone(), quote!(#path::#constant), quote!(#path::#constant)),
                None => {
                    let ty = plain::prim(if fits_int { Prim::Int } else { listed.underlying });
                    (ty, self.member_path(&head.scope, outer.as_ref().unwrap_or(&name)), value.clone())
                }
            };
            let signature = format!("{} = {}", enumerator.head.qualified, enumerator.value);
            self.report(
                &enumerator.head,
                Kind::Constant,
                signature,
                Ok(format!("const {}: {}", show(&shown), show(&ty))),
            );
            if !is_written
                || enumerator.head.selection == Selection::Excluded
                || path.is_none() && !enumerator.head.is_selected()
            {
                continue;
            }
            own.push(quote!(#doc pub const #constant: Self = Self(#value);));
            arms.extend(seen.insert(enumerator.value).then(|| quote!(#value => __out.write_str(#name),)));
            if let Some(outer) = outer {
                let constant = ident(&outer);
                self.add_member(&head.scope, quote!(#doc pub const #constant: #ty = #value_outside;));
                self.note_bound(&enumerator.head, Item::value(&head.scope, outer));
            }
        }
        if !is_written || path.is_none() {
            return;
        }

        let text = self.names.enums[id.0].clone();
        self.out
            .exports
            .enums
            .insert(shared_key(&listed.spelling).to_owned(), self.public_path(&head.scope, &text));
        let (name, underlying) = (ident(&text), plain::prim(listed.underlying));
        let doc = docs::attributes(head.doc.as_deref(), (text != head.qualified).then_some(&head.qualified));
        let any_bits =
            (listed.underlying != Prim::Bool).then(|| quote!(unsafe impl ::pontoon::AnyBits for #name {}));
        let flags = self.has_free_bit_operators(id).then(|| quote!(::pontoon::glue::flags!(#name);));
        let item = quote! {
            #doc
            #[repr(transparent)]
            #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub struct #name(pub #underlying);
            impl #name { #(#own)* }
            unsafe impl ::pontoon::Plain for #name {}
            #any_bits
            #flags
            impl ::core::fmt::Debug for #name {
                fn fmt(&self, __out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    match self.0 {
                        #(#arms)*
                        __other => __out.debug_tuple(#text).field(&__other).finish(),
                    }
                }
            }
        };
        self.add_item(&head.scope, item);
    }

    /// A plain enum has C's bit operators; a scoped one has only those that its library declares.
    pub(super) fn has_free_bit_operators(&self, id: EnumId) -> bool {
        !self.api[id].is_scoped
    }
}

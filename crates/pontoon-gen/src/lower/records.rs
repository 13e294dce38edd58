//! The Rust type of each struct, class and union.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::tokens::{number, show};
use super::{Lowering, docs};
use crate::config::exports::shared_key;
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::keywords::ident;

impl Lowering<'_> {
    pub(super) fn write_record(&mut self, id: RecordId) {
        let record = &self.api[id];
        let head = &record.head;
        let signature = format!("{} {}", if record.is_union { "union" } else { "struct" }, head.qualified);
        if record.kin.is_some() && head.is_selected() {
            let kin = self.owned(
                &TypeKind::Record(
                    id,
                    record.instance.iter().flat_map(|it| &it.args).filter_map(|it| it.ty.clone()).collect(),
                )
                .into(),
            );
            self.report(head, Kind::Type, signature.clone(), kin.map(|shape| show(&shape.rust)));
        }
        let path = self.record_path(id);
        if record.kin.is_none() || !head.is_selected() {
            self.report(
                head,
                Kind::Type,
                signature,
                path.as_ref().map(|it| format!("struct {}", show(it))).map_err(Clone::clone),
            );
        }
        if path.is_err() || self.foreign_record(id).is_some() {
            return;
        }

        let class = self.class(id);
        let exported = self.public_path(&head.scope, &self.names.records[id.0]);
        self.out.exports.records.insert(shared_key(&record.key).to_owned(), (exported, class));
        let name = ident(&self.names.records[id.0]);
        let doc = docs::attributes(head.doc.as_deref(), (name != head.qualified).then_some(&head.qualified));
        let definition = match class.holding {
            Holding::Incomplete => {
                quote!(#[repr(C)] #[derive(Debug)] pub struct #name { _opaque: ::pontoon::glue::Incomplete })
            }
            Holding::Plain => self.plain_struct(id, &name),
            Holding::Relocatable => self.relocatable_struct(id, &name),
            Holding::Opaque => {
                let destructor = self.destructor(id).ok().map(|piece| self.keep(piece));
                opaque_struct(&name, destructor, record.traits.has(Traits::VIRTUAL_DESTRUCTOR))
            }
        };
        self.add_item(&head.scope, quote!(#doc #definition));
        self.out.bound.insert(Id::Record(id));
        if class.is_copyable && class.holding != Holding::Plain {
            self.copy_check(id).into_iter().for_each(|check| _ = self.keep(check));
        }
        self.write_markers(id, &name);
        self.write_functions(Some(id));
        self.write_fields(id);
        match record.holds {
            Some(held) => self.write_holder(id, held),
            None => self.write_bases(id),
        }
    }

    /// The traits that the preset or the class's mere being gives it.
    fn write_markers(&mut self, id: RecordId, name: &Ident) {
        let record = &self.api[id];
        let class = self.class(id);
        let mut items = Vec::new();
        if self.class_rule(&self.preset.send, id) {
            items.push(quote!(unsafe impl ::core::marker::Send for #name {}));
        }
        if self.class_rule(&self.preset.sync, id) {
            items.push(quote!(unsafe impl ::core::marker::Sync for #name {}));
        }
        if class.converts {
            items.push(match class.holding {
                Holding::Plain => quote! {
                    impl ::core::convert::From<&#name> for #name {
                        fn from(__value: &Self) -> Self { *__value }
                    }
                },
                Holding::Opaque if !class.is_ownable => TokenStream::new(),
                Holding::Opaque => quote! {
                    impl ::pontoon::glue::Class for #name { type Value = ::pontoon::Owned<Self>; }
                },
                _ => quote! {
                    impl ::pontoon::glue::Class for #name { type Value = Self; }
                    impl<'a> ::pontoon::IntoRef<'a, #name> for #name {
                        fn into_ref(self) -> ::pontoon::Held<'a, Self> { ::pontoon::Held::Made(self) }
                    }
                },
            });
        }
        let can_be_thrown = self.api.is_cxx && !record.is_unnamed && record.definition.is_some();
        let catch = format!(
            "extern \"C\" void *$name(void *pn_thrown) {{ return pontoon::catch_as(pn_thrown, typeid({})); }}",
            record.spelling
        );
        if let Some(Ok(symbol)) =
            can_be_thrown.then(|| self.piece(&format!("catch_{}", record.head.name), &catch))
        {
            let call = super::calls::cast_call(&symbol);
            items.push(quote! {
                unsafe impl ::pontoon::glue::Catch for #name {
                    unsafe fn catch(__address: *mut ::core::ffi::c_void) -> *mut ::core::ffi::c_void { #call }
                }
            });
        }
        self.add_item(&record.head.scope, quote!(#(#items)*));
    }

    fn relocatable_struct(&mut self, id: RecordId, name: &Ident) -> TokenStream {
        let definition = self.api[id].definition.as_ref().expect("a relocatable class is defined");
        let (size, align) = (number(definition.size), number(definition.align));
        let drop = self.destructor(id).ok().map(|piece| self.keep(piece)).map(|symbol| {
            let call = destructor_call(&symbol, quote!(::pontoon::glue::address_mut(self)));
            quote!(impl ::core::ops::Drop for #name { #[inline] fn drop(&mut self) { #call } })
        });
        let path = self.record_path(id).unwrap_or_default();
        let common = object_traits(name, self.traits.displays(&path));
        quote! { #[repr(C, align(#align))]
            pub struct #name { _bytes: ::core::cell::UnsafeCell<::pontoon::glue::Private<#size>> }
            #drop
            #common
        }
    }
}

fn destructor_call(symbol: &str, address: TokenStream) -> TokenStream {
    let symbol = format_ident!("{symbol}");
    quote! {
        unsafe extern "C" { fn #symbol(_: *mut ::core::ffi::c_void) -> ::pontoon::glue::Status; }
        ::pontoon::glue::dropped(unsafe { #symbol(#address) })
    }
}

/// A value that `displays` has no lasting address for `Debug` to show, and shows its text.
fn object_traits(name: &Ident, displays: bool) -> TokenStream {
    let text = name.to_string();
    let debug = match displays {
        true => quote!(::core::fmt::Display::fmt(self, __out)),
        false => quote!(__out.debug_tuple(#text).field(&::pontoon::glue::address(self)).finish()),
    };
    quote! {
        impl ::core::convert::AsRef<Self> for #name { #[inline] fn as_ref(&self) -> &Self { self } }
        impl ::core::convert::AsMut<Self> for #name { #[inline] fn as_mut(&mut self) -> &mut Self { self } }
        impl ::core::fmt::Debug for #name {
            fn fmt(&self, __out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { #debug }
        }
    }
}

/// A class that stays in place. `destructor` is the symbol of the wrapper that deletes it.
pub fn opaque_struct(name: &Ident, destructor: Option<String>, is_virtual: bool) -> TokenStream {
    let delete = destructor.map(|symbol| {
        let call = destructor_call(&symbol, quote!(__address));
        quote! {
            unsafe impl ::pontoon::Delete for #name {
                const VIRTUAL: bool = #is_virtual;
                #[inline]
                unsafe fn delete(__address: *mut ::core::ffi::c_void) { #call }
            }
        }
    });
    let common = object_traits(name, false);
    quote! { #[repr(C)]
        pub struct #name { _opaque: ::pontoon::glue::Opaque }
        unsafe impl ::pontoon::Native for #name {
            #[inline]
            fn from_address(__address: *mut ::core::ffi::c_void) -> *mut Self {
                ::core::ptr::slice_from_raw_parts_mut(__address, 0) as *mut Self
            }
        }
        unsafe impl ::pontoon::Object for #name {}
        #delete
        #common
    }
}

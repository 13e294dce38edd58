//! The Rust type of each struct, class and union.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::classes::Holding;
use super::layout::{Layout, Reach, Slot};
use super::tokens::{number, show};
use super::{Lowering, docs};
use crate::exports::shared_key;
use crate::ir::*;
use crate::name::words::ident;
use crate::preset::Pattern;
use crate::report::Kind;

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
        if let Ok(Some(check)) = self.layout_check(id) {
            self.keep(check);
        }
        if class.is_copyable && class.holding != Holding::Plain {
            self.copy_check(id).into_iter().for_each(|check| _ = self.keep(check));
        }
        self.write_markers(id, &name);
        self.write_functions(Some(id));
        self.write_fields(id);
        self.write_bases(id);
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
                Holding::Plain => quote!(impl ::core::convert::From<&#name> for #name { fn from(__value: &Self) -> Self { *__value } }),
                Holding::Opaque if !class.is_ownable => TokenStream::new(),
                Holding::Opaque => quote!(impl ::pontoon::glue::Class for #name { type Value = ::pontoon::Owned<Self>; }),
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
            "extern \"C\" void *$name(void *pn_thrown) {{ return pontoon::catch_as<{}>(pn_thrown); }}",
            record.spelling
        );
        if let Some(Ok(symbol)) =
            can_be_thrown.then(|| self.piece(&format!("catch_{}", record.head.name), &catch))
        {
            let call = super::calls::cast_call(&symbol);
            items.push(quote!(unsafe impl ::pontoon::glue::Catch for #name { unsafe fn catch(__address: *mut ::core::ffi::c_void) -> *mut ::core::ffi::c_void { #call } }));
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
        let common = object_traits(name);
        quote! {
            #[repr(C, align(#align))]
            pub struct #name { _bytes: ::core::cell::UnsafeCell<::pontoon::glue::Private<#size>> }
            #drop
            #common
        }
    }

    fn plain_struct(&mut self, id: RecordId, name: &Ident) -> TokenStream {
        let record = &self.api[id];
        let definition = record.definition.as_ref().expect("a plain record is defined");
        let layout = self.layout(id);
        let fields = self.slots(id, &layout);
        let repr = match (layout.packed, layout.raised) {
            (Some(pack), _) => Some(number(pack)).map(|pack| quote!(, packed(#pack))),
            (None, Some(align)) if align > 16 || !layout.bytes.has_storage => {
                Some(number(align)).map(|align| quote!(, align(#align)))
            }
            _ => None,
        };
        let marker = layout.raised.filter(|&align| align <= 16 && layout.bytes.has_storage).map(|align| {
            let integer = format_ident!("u{}", align * 8);
            quote!(#[doc(hidden)] pub _align: [#integer; 0],)
        });

        let names = &self.names.fields[id.0];
        let addressed = (0..names.len()).filter(|&at| {
            record.fields()[at].bit_width.is_none() && !matches!(layout.reach[at], Reach::Shim)
        });
        let offsets = addressed
            .map(|at| (&names[at], number(record.fields()[at].bit_offset / 8)))
            .map(|(name, offset)| quote!((#name, #offset)));
        let offsets: Vec<TokenStream> = offsets.collect();
        let placed =
            layout.slots.iter().filter_map(|slot| if let Slot::Field(at) = slot { Some(*at) } else { None });
        let asserted = placed.map(|at| (ident(&names[at]), number(record.fields()[at].bit_offset / 8)));
        let asserted: Vec<_> = asserted
            .map(
                |(field, offset)| quote!(::core::assert!(::core::mem::offset_of!(#name, #field) == #offset);),
            )
            .collect();
        let (size, align) = (number(definition.size), number(definition.align));

        let any_bits = layout.bytes.any_bits.then(|| self.padding(id, &layout)).map(|padding| {
            let padding = (!padding.is_empty())
                .then(|| quote!(const PADDING: &'static [::pontoon::Padding] = &[#(#padding),*];));
            quote!(unsafe impl ::pontoon::AnyBits for #name { #padding })
        });
        let debug = self.debug(id, name, &layout);
        let default = self.plain_default(id, name);
        quote! {
            #[repr(C #repr)]
            #[derive(Clone, Copy)]
            pub struct #name { #marker #(#fields,)* }
            const _: () = {
                ::core::assert!(::core::mem::size_of::<#name>() == #size && ::core::mem::align_of::<#name>() == #align);
                #(#asserted)*
            };
            unsafe impl ::pontoon::Plain for #name {
                const FIELDS: &'static [(&'static str, usize)] = &[#(#offsets),*];
            }
            #any_bits
            #debug
            #default
        }
    }

    fn slots(&self, id: RecordId, layout: &Layout) -> Vec<TokenStream> {
        let slot = |slot: &Slot| match slot {
            Slot::Field(at) => {
                let Reach::Field(ty) = &layout.reach[*at] else { return None };
                let doc = docs::attributes(self.api[id].fields()[*at].head.doc.as_deref(), None);
                let name = ident(&self.names.fields[id.0][*at]);
                Some(quote!(#doc pub #name: #ty))
            }
            Slot::Storage { range, is_float } => {
                let (name, len) =
                    (format_ident!("_bytes_at_{}", range.start), number(range.end - range.start));
                // Public, so that a struct literal can end with `..Default::default()`.
                Some(
                    match (
                        layout.is_private || !layout.bytes.any_bits && self.stores_invariant(id, layout),
                        is_float,
                    ) {
                        (_, true) if !layout.is_private => quote!(#[doc(hidden)] pub #name: f32),
                        (false, _) => quote!(#[doc(hidden)] pub #name: [u8; #len]),
                        (true, _) => quote!(#name: ::pontoon::glue::Private<#len>),
                    },
                )
            }
            Slot::Padding(_) => None,
        };
        layout.slots.iter().filter_map(slot).collect()
    }

    /// Whether storage holds a misaligned member that not every byte is valid for.
    fn stores_invariant(&self, id: RecordId, layout: &Layout) -> bool {
        let stored =
            self.api[id].fields().iter().zip(&layout.reach).filter(|it| matches!(it.1, Reach::Accessors(_)));
        stored.into_iter().any(|(field, _)| {
            !field.in_union && field.ty.element().record().is_some_and(|it| !self.classes[&it].bytes.any_bits)
        })
    }

    fn padding(&mut self, id: RecordId, layout: &Layout) -> Vec<TokenStream> {
        let fields = self.api[id].fields();
        let padding = |slot: &Slot| match slot {
            Slot::Padding(range) => {
                let (offset, len) = (number(range.start), number(range.end - range.start));
                Some(quote!(::pontoon::Padding::Gap { offset: #offset, len: #len }))
            }
            Slot::Field(at) if self.bytes(&fields[*at].ty).has_padding => {
                let Reach::Field(ty) = &layout.reach[*at] else { return None };
                let offset = number(fields[*at].bit_offset / 8);
                Some(
                    quote!(::pontoon::Padding::Nested { offset: #offset, stride: 0, count: 1, inner: <#ty as ::pontoon::AnyBits>::PADDING }),
                )
            }
            _ => None,
        };
        layout.slots.iter().filter_map(padding).collect()
    }

    /// Zeroes as in C, or the preset's initializer. A C++ constructor's `Default` is made with its function.
    fn plain_default(&mut self, id: RecordId, name: &Ident) -> Option<TokenStream> {
        let api = self.api;
        let aliases = api
            .aliases
            .iter()
            .filter(|alias| alias.target.record() == Some(id) && !self.preset.defaults.is_empty());
        let mut subjects = api[id].subjects().chain(aliases.map(|alias| alias.head.subject()));
        let value = match subjects.find_map(|subject| Pattern::lookup(&self.preset.defaults, &subject)) {
            Some(constant) => match api
                .variables()
                .find(|(_, it)| it.head.qualified == *constant && it.ty.record() == Some(id))
            {
                Some((variable, it)) => self.member_path(&it.head.scope, &self.names.variables[variable.0]),
                None => {
                    self.out.misfits.push(format!(
                        "`{constant}` in `defaults` is no constant of the type `{}`",
                        api[id].head.qualified
                    ));
                    return None;
                }
            },
            None if self.is_zero_initialized(id) => quote!(unsafe { ::core::mem::zeroed() }),
            None => return None,
        };
        self.traits.claim(format!("Default {id:?}"));
        Some(quote!(impl ::core::default::Default for #name { #[inline] fn default() -> Self { #value } }))
    }

    pub(super) fn is_zero_initialized(&self, id: RecordId) -> bool {
        let record = &self.api[id];
        // A null pointer to a member is not zero.
        let has_odd_member =
            record.fields().iter().any(|field| matches!(field.ty.kind, TypeKind::Unsupported(_)));
        let is_trivial =
            record.traits.has(Traits::TRIVIALLY_DEFAULT_CONSTRUCTIBLE) && self.holding(id) == Holding::Plain;
        is_trivial
            && (!self.api.is_cxx
                || !has_odd_member && record.definition.as_ref().is_some_and(|it| !it.has_hidden_state))
    }
}

fn destructor_call(symbol: &str, address: TokenStream) -> TokenStream {
    let symbol = format_ident!("{symbol}");
    quote! {
        unsafe extern "C" { fn #symbol(_: *mut ::core::ffi::c_void) -> ::pontoon::glue::Status; }
        ::pontoon::glue::dropped(unsafe { #symbol(#address) })
    }
}

fn object_traits(name: &Ident) -> TokenStream {
    let text = name.to_string();
    quote! {
        impl ::core::convert::AsRef<Self> for #name { #[inline] fn as_ref(&self) -> &Self { self } }
        impl ::core::fmt::Debug for #name {
            fn fmt(&self, __out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                __out.debug_tuple(#text).field(&::pontoon::glue::address(self)).finish()
            }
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
    let common = object_traits(name);
    quote! {
        #[repr(C)]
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

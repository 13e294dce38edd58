//! The Rust struct of a plain record, with its layout assertions and its `Default`.

use super::layout::{Layout, Reach, Slot};
use super::tokens::number;
use super::{Lowering, docs};
use crate::config::preset::Pattern;
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::keywords::ident;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

impl Lowering<'_> {
    pub(super) fn plain_struct(&mut self, id: RecordId, name: &Ident) -> TokenStream {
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
                Some(quote! {
                    ::pontoon::Padding::Nested {
                        offset: #offset, stride: 0, count: 1, inner: <#ty as ::pontoon::AnyBits>::PADDING
                    }
                })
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
        let mut subjects = api[id].subjects().into_iter().chain(aliases.map(|alias| alias.head.subject()));
        let value = match subjects.find_map(|subject| Pattern::lookup(&self.preset.defaults, &subject)) {
            Some(constant) => match api
                .variables()
                .find(|(_, it)| it.head.qualified == *constant && it.ty.record() == Some(id))
            {
                Some((variable, it)) => self.member_path(&it.head.scope, &self.names.variables[variable.0]),
                None => {
                    let ty = &api[id].head.qualified;
                    let rule = self.preset.defaults.iter().find(|(_, value)| std::ptr::eq(*value, constant));
                    let place = rule.map_or("", |(pattern, _)| pattern.place());
                    self.misfit(
                        place,
                        format!("`{constant}` in `defaults` is no constant of the type `{ty}`"),
                    );
                    return None;
                }
            },
            None if self.is_zero_initialized(id) => quote!(unsafe { ::core::mem::zeroed() }),
            None => return None,
        };
        let path = self.record_path(id).ok()?;
        self.traits.reserve_default(&path);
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

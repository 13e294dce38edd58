//! A getter and a chainable setter for every field.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::layout::{Layout, Reach};
use super::tokens::{number, show, unsafety};
use super::variables::Place;
use super::{Lowering, docs};
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::keywords::ident;
use crate::model::rust_type::RustType;
use crate::name::Space;

impl Lowering<'_> {
    pub(super) fn write_fields(&mut self, id: RecordId) {
        let fields = self.api[id].fields();
        let layout = (self.holding(id) == Holding::Plain).then(|| self.layout(id));
        // Every getter is named before any setter, in case one field is `x` and another `set_x`.
        let getters: Vec<String> = self.names.fields[id.0]
            .clone()
            .iter()
            .map(|name| self.names.claim(Space::Members(id), name))
            .collect();
        for (at, (field, getter)) in fields.iter().zip(getters).enumerate() {
            let outcome = match layout.as_ref().map(|layout| &layout.reach[at]) {
                _ if field.head.selection == Selection::Excluded => Ok(String::new()),
                _ if field.head.objection.is_some() => field.head.confirmed().map(|()| String::new()),
                Some(reach @ (Reach::Field(ty) | Reach::Accessors(ty))) => {
                    let accessors = self.accessors(id, at, &getter, reach, ty);
                    self.add_member(&field.head.scope, accessors);
                    Ok(format!("{}: {}", show(&self.member_path(&field.head.scope, &getter)), show(ty)))
                }
                _ => {
                    let place = Place {
                        head: &field.head,
                        ty: &field.ty,
                        expression: format!("$self.{}", field.head.name),
                        is_member: true,
                        is_addressable: field.bit_width.is_none(),
                        is_safe: !field.in_union,
                        roles: self.field_roles(id, field),
                    };
                    self.write_place(&place, &getter)
                }
            };
            self.report(
                &field.head,
                Kind::Field,
                declarator(&field.spelling, &field.head.qualified),
                outcome,
            );
        }
    }

    /// Whether every value that a member's bytes can have is valid for it.
    fn is_safe_member(&mut self, field: &Field, reach: &Reach) -> bool {
        let bytes = self.bytes(&field.ty);
        matches!(reach, Reach::Field(_))
            || !field.in_union
            || bytes.any_bits
            || field.ty.prim() == Some(Prim::Bool)
    }

    fn accessors(
        &mut self,
        id: RecordId,
        at: usize,
        getter: &str,
        reach: &Reach,
        ty: &RustType,
    ) -> TokenStream {
        let field = &self.api[id].fields()[at];
        let name = ident(&self.names.fields[id.0][at]);
        let setter =
            ident(&self.names.claim(Space::Members(id), &format!("set_{}", self.names.fields[id.0][at])));
        let (getter, doc) = (ident(getter), docs::attributes(field.head.doc.as_deref(), None));
        let offset = number(field.bit_offset / 8);
        if let TypeKind::Array(element, None | Some(0)) = &field.ty.kind {
            let Ok(element) = self.plain(element) else { return TokenStream::new() };
            let mutable =
                ident(&self.names.claim(Space::Members(id), &format!("{}_mut", self.names.fields[id.0][at])));
            let safety =
                docs::sentence("\n\n # Safety\n `len` aligned elements follow the struct in memory.");
            return quote! {
                #doc #safety
                pub unsafe fn #getter(&self, __len: usize) -> &[#element] {
                    unsafe {
                        ::core::slice::from_raw_parts(::pontoon::glue::address(self).byte_add(#offset).cast(), __len)
                    }
                }
                #doc #safety
                pub unsafe fn #mutable(&mut self, __len: usize) -> &mut [#element] {
                    unsafe {
                        ::core::slice::from_raw_parts_mut(::pontoon::glue::address_mut(self).byte_add(#offset).cast(), __len)
                    }
                }
            };
        }

        let value = self.local_name(&field.head.scope, "value", &[]);
        let (get, set) = match (reach, field.bit_width) {
            (Reach::Field(_), _) => (quote!(self.#name), quote!(self.#name = #value)),
            (_, Some(width)) => self.bit_accessors(field, width, &value),
            _ if field.ty.prim() == Some(Prim::Bool) => self.bit_accessors(field, 8, &value),
            _ => {
                let bytes = self.bytes(&field.ty);
                let padded = if bytes.has_padding && bytes.any_bits { ty.clone() } else { RustType::BYTE };
                (
                    quote!(unsafe { ::pontoon::glue::get_member(self, #offset) }),
                    quote!(unsafe { ::pontoon::glue::set_member::<_, _, #padded>(self, #offset, #value) }),
                )
            }
        };
        let unsafety = unsafety(self.is_safe_member(field, reach));
        let setter = (!field.ty.is_const).then(|| {
            let doc = docs::sentence(&format!("Sets `{}`.", field.head.name));
            quote!(#doc #[inline] pub #unsafety fn #setter(&mut self, #value: #ty) -> &mut Self { #set; self })
        });
        quote!(#doc #[inline] pub #unsafety fn #getter(&self) -> #ty { #get } #setter)
    }

    fn bit_accessors(&mut self, field: &Field, width: u64, value: &Ident) -> (TokenStream, TokenStream) {
        let (offset, width) = (number(field.bit_offset), number(width));
        let underlying = self.underlying(&field.ty).unwrap_or(Prim::UInt);
        let read = if underlying.is_signed() { quote!(get_signed_bits) } else { quote!(get_bits) };
        let bits = quote!((unsafe { ::pontoon::glue::#read(self, #offset, #width) }));
        let number = if underlying == Prim::Bool { quote!(#bits != 0) } else { quote!(#bits as _) };
        let (get, raw) = match field.ty.kind {
            TypeKind::Enum(id) => {
                let raw = if self.is_closed(id) { quote!(#value.to_raw()) } else { quote!(#value.0) };
                (self.enum_value(id, number).unwrap_or_default(), raw)
            }
            _ => (number, quote!(#value)),
        };
        (get, quote!(unsafe { ::pontoon::glue::set_bits(self, #offset, #width, #raw as u128) }))
    }

    /// `Debug` shows every member that safe code can read.
    pub(super) fn debug(&mut self, id: RecordId, name: &Ident, layout: &Layout) -> TokenStream {
        let mut shown = Vec::new();
        for (at, (field, reach)) in self.api[id].fields().iter().zip(&layout.reach).enumerate() {
            let label = self.names.fields[id.0][at].clone();
            let value = match reach {
                Reach::Field(_) => {
                    let member = ident(&label);
                    quote!({ self.#member })
                }
                Reach::Accessors(ty) if self.is_safe_member(field, reach) && field.size > 0 => {
                    let offset = number(field.bit_offset / 8);
                    let get = match field.bit_width.or((field.ty.prim() == Some(Prim::Bool)).then_some(8)) {
                        Some(width) => self.bit_accessors(field, width, name).0,
                        None => quote!(unsafe { ::pontoon::glue::get_member(self, #offset) }),
                    };
                    quote!(::core::convert::identity::<#ty>(#get))
                }
                _ => continue,
            };
            shown.push(quote!(.field(#label, &#value)));
        }
        let (text, finish) = (
            name.to_string(),
            if layout.is_private { quote!(finish_non_exhaustive) } else { quote!(finish) },
        );
        quote! {
            impl ::core::fmt::Debug for #name {
                fn fmt(&self, __out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    __out.debug_struct(#text) #(#shown)* .#finish()
                }
            }
        }
    }
}

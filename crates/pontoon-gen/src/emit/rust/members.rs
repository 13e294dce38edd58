//! Reading and writing the members of a plain struct.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::values::{enum_value, narrowing};
use super::{docs, unsafety};
use crate::model::keywords::ident;
use crate::model::rust_type::RustType;
use crate::model::tokens::number;
use crate::plan::{Accessors, FlexibleArray, Member, Reach};

/// The member's value, from `self`.
pub fn read(member: &Member) -> TokenStream {
    match &member.reach {
        Reach::Field => {
            let name = ident(&member.name);
            quote!(self.#name)
        }
        Reach::Bytes { .. } => {
            let offset = number(member.bit_offset / 8);
            quote!(unsafe { ::pontoon::glue::get_member(self, #offset) })
        }
        Reach::Bits { width, underlying, of_enum } => {
            let (offset, width, narrowing) =
                (number(member.bit_offset), number(*width), narrowing(*underlying));
            let read = if underlying.is_signed() { quote!(get_signed_bits) } else { quote!(get_bits) };
            let number = quote!((unsafe { ::pontoon::glue::#read(self, #offset, #width) }) #narrowing);
            of_enum.iter().fold(number, |number, ty| enum_value(ty, number))
        }
    }
}

fn write(member: &Member, value: &Ident) -> TokenStream {
    match &member.reach {
        Reach::Field => {
            let name = ident(&member.name);
            quote!(self.#name = #value)
        }
        Reach::Bytes { has_padding } => {
            let (offset, padded) =
                (number(member.bit_offset / 8), if *has_padding { &member.ty } else { &RustType::BYTE });
            quote!(unsafe { ::pontoon::glue::set_member::<_, _, #padded>(self, #offset, #value) })
        }
        Reach::Bits { width, of_enum, .. } => {
            let (offset, width) = (number(member.bit_offset), number(*width));
            let raw = of_enum.as_ref().map(|ty| if ty.is_closed { quote!(.to_raw()) } else { quote!(.0) });
            quote!(unsafe { ::pontoon::glue::set_bits(self, #offset, #width, #value #raw as u128) })
        }
    }
}

pub fn accessors(Accessors { member, c_name, getter, setter, value }: &Accessors) -> TokenStream {
    let (Member { doc, ty, .. }, unsafety) = (member, unsafety(member.is_safe));
    let setter = setter.as_ref().map(|name| {
        let (name, set, doc) =
            (ident(name), write(member, value), docs::sentence(&format!("Sets `{c_name}`.")));
        quote!(#doc #[inline] pub #unsafety fn #name(&mut self, #value: #ty) -> &mut Self { #set; self })
    });
    let (getter, get) = (ident(getter), read(member));
    quote!(#doc #[inline] pub #unsafety fn #getter(&self) -> #ty { #get } #setter)
}

pub fn flexible_array(FlexibleArray { doc, getter, lender, element, offset }: &FlexibleArray) -> TokenStream {
    let (getter, lender, offset) = (ident(getter), ident(lender), number(*offset));
    let safety = docs::sentence("\n\n # Safety\n `len` aligned elements follow the struct in memory.");
    quote! {
        #doc #safety
        pub unsafe fn #getter(&self, __len: usize) -> &[#element] {
            unsafe {
                ::core::slice::from_raw_parts(::pontoon::glue::address(self).byte_add(#offset).cast(), __len)
            }
        }
        #doc #safety
        pub unsafe fn #lender(&mut self, __len: usize) -> &mut [#element] {
            unsafe {
                ::core::slice::from_raw_parts_mut(::pontoon::glue::address_mut(self).byte_add(#offset).cast(), __len)
            }
        }
    }
}

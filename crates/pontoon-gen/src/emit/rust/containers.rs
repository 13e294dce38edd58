//! The type that stands for a C++ string or container in the runtime's traits.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::model::keywords::ident;
use crate::model::rust_type::{Library, RustType};
use crate::plan::{Argument, Container, Elements, Shape};

/// The two functions of a codec, under these names.
fn codec(Shape { put, get, .. }: &Shape, ty: &str, putter: &str, getter: Option<&str>) -> TokenStream {
    let (ty, putter, getter) = (ident(ty), ident(putter), getter.map(ident).into_iter());
    quote! {
        unsafe fn #putter(__tape: &mut ::pontoon::glue::Tape, __value: &mut Self::#ty) { unsafe { #put } }
        #(unsafe fn #getter(__reader: &mut ::pontoon::glue::Reader) -> Self::#ty { unsafe { #get } })*
    }
}

pub fn stored(container: &Container) -> TokenStream {
    let Container { ty, stored, value, has_repeated_keys, .. } = container;
    let (name, symbol) = (ident(&container.name), format_ident!("{}", container.wrapper.symbol));
    let (whole, own) = (&value.rust, codec(value, "Value", "put", Some("get")));
    let copyable =
        container.is_copyable.then(|| quote!(unsafe impl ::pontoon::glue::Copyable for #stored {}));
    let keys = container.keys.as_ref().map(|Elements { value, kind }| {
        let (key, codec) = (&value.rust, codec(value, "Key", "put_key", None));
        quote! {
            unsafe impl ::pontoon::glue::Keys for #stored {
                const REPEAT: bool = #has_repeated_keys;
                type Key = #key;
                type KeyKind = #kind;
                #codec
            }
        }
    });
    let items = container.items.as_ref().map(|Elements { value, kind }| {
        let (item, codec) = (&value.rust, codec(value, "Item", "put_item", Some("get_item")));
        quote!(unsafe impl ::pontoon::glue::Items for #stored { type Item = #item; type Kind = #kind; #codec })
    });
    let is_container = !matches!(container.ty.unaliased(), RustType::Library(Library::Place, ..));
    let changed = is_container.then(|| {
        quote! {
            unsafe impl ::pontoon::containers::MutArgument<#stored> for #whole {
                fn __lend(&mut self) -> ::pontoon::glue::Changed<'_, Self> { ::pontoon::glue::Changed::Converted(self) }
            }
        }
    });
    let argument = container.argument.as_ref().map(|it| argument(stored, it));
    quote! {
        pub enum #name {}
        unsafe impl ::pontoon::glue::Stored for #stored {
            type Object = #ty;
            type Value = #whole;
            #[inline]
            unsafe fn serve(__request: &::pontoon::glue::Request) -> ::pontoon::glue::Status {
                unsafe extern "C" { fn #symbol(_: &::pontoon::glue::Request) -> ::pontoon::glue::Status; }
                unsafe { #symbol(__request) }
            }
            #own
        }
        #copyable #keys #items #changed #argument
    }
}

fn argument(stored: &RustType, Argument { generics, ty, put, empty }: &Argument) -> TokenStream {
    let implementation = |generics: &[TokenStream], ty: TokenStream, body: TokenStream| {
        quote! {
            unsafe impl<'a, #(#generics),*> ::pontoon::containers::Argument<#stored> for #ty {
                unsafe fn __put(&self, __tape: &mut ::pontoon::glue::Tape) { unsafe { #body } }
            }
        }
    };
    let nothing = quote!(__tape.value([0usize; 2]););
    let empty = match (ty, empty) {
        (_, Some(element)) => Some(implementation(&[], quote!([#element; 0]), nothing)),
        (RustType::Slice(element), None) => Some(implementation(generics, quote!([#element; 0]), nothing)),
        _ => None,
    };
    let own = implementation(generics, quote!(#ty), quote!(__tape.value(0usize); let __value = &self; #put));
    quote!(#own #empty)
}

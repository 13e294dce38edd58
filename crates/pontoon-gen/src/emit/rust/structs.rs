//! The Rust type of a struct or class, and the traits that it has without any function.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::calls::cast_call;
use super::members;
use crate::model::class::Holding;
use crate::model::keywords::ident;
use crate::model::rust_type::Library;
use crate::model::rust_type::Lifetime;
use crate::model::tokens::number;
use crate::plan::{
    Body, ClassName, Initial, Marker, Member, Opaque, Padding, PlainStruct, Raised, Reach, Slot, Storage,
    Struct,
};

pub fn definition(Struct { name, doc, body }: &Struct) -> TokenStream {
    let (generics, source) = (name.generics(), source_field(name));
    let definition = match body {
        Body::Incomplete => {
            quote!(#[repr(C)] #[derive(Debug)] pub struct #name { #source _opaque: ::pontoon::glue::Incomplete })
        }
        Body::Plain(body) => plain(name, body),
        Body::Relocatable { size, align, destructor, displays } => {
            let (size, align, common) = (number(*size), number(*align), object_traits(name, *displays));
            let drop = destructor.as_ref().map(|symbol| {
                let call = destructor_call(symbol, quote!(::pontoon::glue::address_mut(self)));
                quote!(impl #generics ::core::ops::Drop for #name { #[inline] fn drop(&mut self) { #call } })
            });
            quote! {
                #[repr(C, align(#align))]
                pub struct #name { #source _bytes: ::core::cell::UnsafeCell<::pontoon::glue::Private<#size>> }
                #drop
                #common
            }
        }
        Body::Opaque(body) => opaque(name, body),
    };
    quote!(#doc #definition)
}

/// The field that stands for what the class points at.
fn source_field(name: &ClassName) -> Option<TokenStream> {
    name.has_lifetime.then(|| quote!(_source: ::core::marker::PhantomData<&'s ()>,))
}

fn plain(name: &ClassName, body: &PlainStruct) -> TokenStream {
    let (size, align, generics) = (number(body.size), number(body.align), name.generics());
    let is_used = |member: &Member| matches!(member.reach, Reach::Field) && member.ty.mentions(Lifetime::S);
    let source = source_field(name).filter(|_| !body.members.iter().any(is_used));
    let (bare, lasting) = (ident(&name.name), name.has_lifetime.then(|| quote!(<'static>)));
    let repr = match (body.packed.map(number), body.raised) {
        (Some(pack), _) => quote!(, packed(#pack)),
        (None, Some(Raised::ByAttribute)) => quote!(, align(#align)),
        (None, _) => quote!(),
    };
    let marker = matches!(body.raised, Some(Raised::ByEmptyArray)).then(|| {
        let integer = format_ident!("u{}", body.align * 8);
        quote!(#[doc(hidden)] pub _align: [#integer; 0],)
    });
    let fields = body.slots.iter().map(|it| slot(it, &body.members));
    let addressed = body.members.iter().filter(|member| !member.is_bit_field);
    let (labels, offsets): (Vec<_>, Vec<_>) =
        addressed.map(|it| (&it.name, number(it.bit_offset / 8))).unzip();
    let asserted = body.members.iter().filter(|member| matches!(member.reach, Reach::Field)).map(|member| {
        let (field, offset) = (ident(&member.name), number(member.bit_offset / 8));
        quote!(::core::assert!(::core::mem::offset_of!(#bare, #field) == #offset);)
    });
    let any_bits = body.padding.as_ref().map(|all| {
        let list = all.iter().map(padding);
        let list =
            (!all.is_empty()).then(|| quote!(const PADDING: &'static [::pontoon::Padding] = &[#(#list),*];));
        quote!(unsafe impl ::pontoon::AnyBits for #bare #lasting { #list })
    });
    let default = body.default.as_ref().map(|initial| {
        let value = match initial {
            Initial::Zeroed => quote!(unsafe { ::core::mem::zeroed() }),
            Initial::Constant(path) => quote!(#path),
        };
        quote!(impl #generics ::core::default::Default for #name { #[inline] fn default() -> Self { #value } })
    });
    let debug = debug(name, body);
    quote! {
        #[repr(C #repr)]
        #[derive(Clone, Copy)]
        pub struct #name { #marker #(#fields,)* #source }
        const _: () = {
            ::core::assert!(::core::mem::size_of::<#bare>() == #size && ::core::mem::align_of::<#bare>() == #align);
            #(#asserted)*
        };
        unsafe impl ::pontoon::Plain for #bare #lasting {
            const FIELDS: &'static [(&'static str, usize)] = &[#((#labels, #offsets)),*];
        }
        #any_bits
        #debug
        #default
    }
}

fn slot(slot: &Slot, members: &[Member]) -> TokenStream {
    let (range, storage) = match slot {
        Slot::Storage(range, storage) => (range, storage),
        Slot::Member(at) => {
            let (Member { doc, ty, .. }, name) = (&members[*at], ident(&members[*at].name));
            return quote!(#doc pub #name: #ty);
        }
    };
    let (name, len) = (format_ident!("_bytes_at_{}", range.start), number(range.end - range.start));
    match storage {
        // Public, so that a struct literal can end with `..Default::default()`.
        Storage::Float => {
            let float = format_ident!("f{}", 8 * (range.end - range.start));
            quote!(#[doc(hidden)] pub #name: #float)
        }
        Storage::Bytes => quote!(#[doc(hidden)] pub #name: [u8; #len]),
        Storage::Private => quote!(#name: ::pontoon::glue::Private<#len>),
    }
}

fn padding(padding: &Padding) -> TokenStream {
    match padding {
        Padding::Gap(range) => {
            let (offset, len) = (number(range.start), number(range.end - range.start));
            quote!(::pontoon::Padding::Gap { offset: #offset, len: #len })
        }
        Padding::Nested(offset, ty) => {
            let (offset, inner) = (number(*offset), quote!(<#ty as ::pontoon::AnyBits>::PADDING));
            quote!(::pontoon::Padding::Nested { offset: #offset, stride: 0, count: 1, inner: #inner })
        }
    }
}

/// `Debug` shows every member that safe code can read.
fn debug(name: &ClassName, body: &PlainStruct) -> TokenStream {
    let shown = body.members.iter().filter_map(|member| {
        let (Member { name: label, ty, .. }, value) = (member, members::read(member));
        match member.reach {
            Reach::Field => Some(quote!(.field(#label, &{ #value }))),
            _ if member.is_safe && !member.is_empty => {
                Some(quote!(.field(#label, &::core::convert::identity::<#ty>(#value))))
            }
            _ => None,
        }
    });
    let generics = name.generics();
    let (text, finish) = (
        ident(&name.name).to_string(),
        if body.has_private_members { quote!(finish_non_exhaustive) } else { quote!(finish) },
    );
    let written = match body.is_shown_as_printed {
        true => quote!(::core::fmt::Display::fmt(self, __out)),
        false => quote!(__out.debug_struct(#text) #(#shown)* .#finish()),
    };
    quote! {
        impl #generics ::core::fmt::Debug for #name {
            fn fmt(&self, __out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                #written
            }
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

fn object_traits(name: &ClassName, displays: bool) -> TokenStream {
    let (text, generics) = (ident(&name.name).to_string(), name.generics());
    let debug = match displays {
        true => quote!(::core::fmt::Display::fmt(self, __out)),
        false => quote!(__out.debug_tuple(#text).field(&::pontoon::glue::address(self)).finish()),
    };
    quote! {
        impl #generics ::core::convert::AsRef<Self> for #name { #[inline] fn as_ref(&self) -> &Self { self } }
        impl #generics ::core::convert::AsMut<Self> for #name { #[inline] fn as_mut(&mut self) -> &mut Self { self } }
        impl #generics ::core::fmt::Debug for #name {
            fn fmt(&self, __out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { #debug }
        }
    }
}

pub fn opaque(name: &ClassName, Opaque { destructor, has_virtual_destructor }: &Opaque) -> TokenStream {
    let (generics, source) = (name.generics(), source_field(name));
    let delete = destructor.as_ref().map(|symbol| {
        let call = destructor_call(symbol, quote!(__address));
        quote! {
            unsafe impl #generics ::pontoon::Delete for #name {
                const VIRTUAL: bool = #has_virtual_destructor;
                #[inline]
                unsafe fn delete(__address: *mut ::core::ffi::c_void) { #call }
            }
        }
    });
    let common = object_traits(name, false);
    quote! {
        #[repr(C)]
        pub struct #name { #source _opaque: ::pontoon::glue::Opaque }
        unsafe impl #generics ::pontoon::Native for #name {
            #[inline]
            fn from_address(__address: *mut ::core::ffi::c_void) -> *mut Self {
                ::core::ptr::slice_from_raw_parts_mut(__address, 0) as *mut Self
            }
        }
        unsafe impl #generics ::pontoon::Object for #name {}
        #delete
        #common
    }
}

pub fn marker(name: &ClassName, marker: &Marker) -> TokenStream {
    let generics = name.generics();
    match marker {
        Marker::Proxy(holding) => super::proxies::class(name, *holding),
        Marker::Send => quote!(unsafe impl #generics ::core::marker::Send for #name {}),
        Marker::Sync => quote!(unsafe impl #generics ::core::marker::Sync for #name {}),
        Marker::Converts(Holding::Plain) => quote! {
            impl #generics ::core::convert::From<&#name> for #name { fn from(__value: &Self) -> Self { *__value } }
            impl #generics ::core::convert::From<&mut #name> for #name { fn from(__value: &mut Self) -> Self { *__value } }
        },
        Marker::Lent(Holding::Opaque) => {
            quote!(impl ::pontoon::glue::Class for #name { type Value = ::pontoon::Owned<Self>; })
        }
        Marker::Lent(_) => quote!(impl ::pontoon::glue::Class for #name { type Value = Self; }),
        Marker::Handle => quote!(unsafe impl ::pontoon::glue::Handle for #name {}),
        Marker::Converts(Holding::Opaque) => quote!(),
        Marker::Converts(Holding::Relocatable | Holding::Incomplete) => quote! {
            impl<'a> ::pontoon::IntoRef<'a, #name> for #name {
                fn into_ref(self) -> ::pontoon::Held<'a, Self> { ::pontoon::Held::Made(self) }
            }
        },
        Marker::Stream(direction, symbol) => {
            let (r#trait, call) = (Library::of_stream(*direction), cast_call(symbol));
            quote! {
                unsafe impl #generics #r#trait for #name {
                    fn __lend(&mut self) -> ::pontoon::glue::Stream<'_> {
                        let __address = ::pontoon::glue::address_mut(self);
                        let __stream = { #call };
                        unsafe { ::pontoon::glue::Stream::of_cxx(__stream) }
                    }
                }
            }
        }
        Marker::From => {
            let doc = super::docs::sentence(
                "Makes one with the constructor that takes a value, or the parts of a tuple.",
            );
            // With a second impl, rustc names a missing conversion instead of expecting the only one.
            quote! {
                impl #generics #name {
                    #doc
                    pub fn from<__Source>(__source: __Source) -> ::pontoon::Owned<Self>
                    where
                        Self: ::pontoon::glue::Convert<__Source>,
                    {
                        ::pontoon::glue::Convert::convert(__source)
                    }
                }
                impl #generics ::pontoon::glue::Convert<::pontoon::Owned<Self>> for #name {
                    fn convert(__value: ::pontoon::Owned<Self>) -> ::pontoon::Owned<Self> { __value }
                }
                impl #generics ::pontoon::glue::Convert<::core::convert::Infallible> for #name {
                    fn convert(__value: ::core::convert::Infallible) -> ::pontoon::Owned<Self> { match __value {} }
                }
            }
        }
        Marker::Deducible(holding) => {
            let is_sized = matches!(holding, Holding::Plain | Holding::Relocatable);
            let forms =
                [quote!(&#name), quote!(&mut #name)].into_iter().chain(is_sized.then(|| quote!(#name)));
            let deduce = |form| quote!(impl #generics ::pontoon::Deduce for #form { type As = Self; type Element = (); type Then<__Next> = __Next; fn deduce(self) -> Self { self } });
            forms.map(deduce).collect()
        }
        Marker::Decoy(decoy) => super::uses::decoy(name, decoy),
        Marker::Catch(symbol) => {
            let call = cast_call(symbol);
            quote! {
                unsafe impl #generics ::pontoon::glue::Catch for #name {
                    unsafe fn catch(__address: *mut ::core::ffi::c_void) -> *mut ::core::ffi::c_void { #call }
                }
            }
        }
    }
}

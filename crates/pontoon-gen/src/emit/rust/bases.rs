//! The ways from a class to its bases, and back.

use proc_macro2::TokenStream;
use quote::quote;

use super::calls::cast_call;
use super::docs;
use crate::model::keywords::ident;
use crate::plan::Base;

fn exclusive() -> TokenStream {
    quote!(unsafe { ::pontoon::glue::base_mut(self) })
}

pub fn traits(Base { derived, base, upcast, downcast, derefs, is_whole, .. }: &Base) -> TokenStream {
    let address = quote!(*mut ::core::ffi::c_void);
    let (up, down) = (
        upcast.as_deref().map_or(quote!(__address), cast_call),
        downcast.as_deref().map(cast_call).into_iter(),
    );
    let (shared, exclusive) = (quote!(::pontoon::glue::base(self)), exclusive());
    let deref = derefs.then(|| {
        quote! {
            impl ::core::ops::Deref for #derived {
                type Target = #base;
                #[inline] fn deref(&self) -> &#base { #shared }
            }
        }
    });
    let as_mut = is_whole.then(|| {
        quote! {
            impl ::core::convert::AsMut<#base> for #derived {
                #[inline] fn as_mut(&mut self) -> &mut #base { #exclusive }
            }
        }
    });
    let deref_mut = (*derefs && *is_whole).then(|| {
        quote! {
            impl ::core::ops::DerefMut for #derived {
                #[inline] fn deref_mut(&mut self) -> &mut #base { #exclusive }
            }
        }
    });
    quote! {
        unsafe impl ::pontoon::Inherits<#base> for #derived {
            #[inline] unsafe fn upcast(__address: #address) -> #address { #up }
            #(#[inline] unsafe fn downcast(__address: #address) -> #address { #down })*
        }
        impl ::core::convert::AsRef<#base> for #derived { #[inline] fn as_ref(&self) -> &#base { #shared } }
        #deref
        #as_mut
        #deref_mut
    }
}

pub fn methods(Base { base, qualified, is_whole, .. }: &Base, names: &[String; 2]) -> TokenStream {
    let ([shared, lender], exclusive) = (names.each_ref().map(|name| ident(name)), exclusive());
    let doc = docs::sentence(&format!("The object as its base `{qualified}`."));
    let safety =
        "\n # Safety\n The base is not assigned as a whole: its last bytes belong to the derived class.";
    let (safety, unsafety) = ((!is_whole).then(|| docs::sentence(safety)), super::unsafety(*is_whole));
    quote! {
        #doc pub fn #shared(&self) -> &#base { ::core::convert::AsRef::as_ref(self) }
        #doc #safety pub #unsafety fn #lender(&mut self) -> &mut #base { #exclusive }
    }
}

pub fn downcasts(names: &[String; 2]) -> TokenStream {
    let [shared, exclusive] = names.each_ref().map(|name| ident(name));
    let bound = quote!(Derived: ::pontoon::Inherits<Self> + ?::core::marker::Sized);
    quote! {
        /// The object as a derived class, if it is one.
        pub fn #shared<#bound>(&self) -> ::core::option::Option<&Derived> {
            unsafe { Derived::from_address(Derived::downcast(::pontoon::glue::address(self))).as_ref() }
        }
        /// The object as a derived class, if it is one.
        pub fn #exclusive<#bound>(&mut self) -> ::core::option::Option<&mut Derived> {
            unsafe { Derived::from_address(Derived::downcast(::pontoon::glue::address_mut(self))).as_mut() }
        }
    }
}

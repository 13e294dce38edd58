//! The ways from a class to its bases, and back.

use proc_macro2::TokenStream;
use quote::quote;

use super::calls::cast_call;
use super::docs;
use crate::model::keywords::ident;
use crate::model::rust_type::{Lifetime, RustType};
use crate::plan::Base;

/// `self` as its base, shared and exclusive.
fn casts(planned: &Base) -> [TokenStream; 2] {
    if !is_lifetime_lost(planned) {
        return [quote!(::pontoon::glue::base(self)), quote!(unsafe { ::pontoon::glue::base_mut(self) })];
    }
    let (lasting, base) = (planned.derived.with_views(Lifetime::Static), &planned.base);
    let cast = |address| quote!(<#base as ::pontoon::Native>::from_address(<#lasting as ::pontoon::Inherits<#base>>::upcast(#address)));
    let [shared, exclusive] =
        [quote!(::pontoon::glue::address(self)), quote!(::pontoon::glue::address_mut(self))].map(cast);
    [quote!(unsafe { &*#shared }), quote!(unsafe { &mut *#exclusive })]
}

/// Whether only the derived class has a lifetime. It can be owned through the base only if that is `'static`.
fn is_lifetime_lost(Base { derived, base, .. }: &Base) -> bool {
    derived.has_views() && !base.mentions(Lifetime::S)
}

pub fn traits(planned: &Base) -> TokenStream {
    let Base { derived, base, upcast, downcast, derefs, displays, is_whole, .. } = planned;
    let generics = derived.has_views().then(|| quote!(<'s>));
    let heir = derived.with_views(if is_lifetime_lost(planned) { Lifetime::Static } else { Lifetime::S });
    let derived = derived.with_views(Lifetime::S);
    let address = quote!(*mut ::core::ffi::c_void);
    let (up, down) = (
        upcast.as_deref().map_or(quote!(__address), cast_call),
        downcast.as_deref().map(cast_call).into_iter(),
    );
    let [shared, exclusive] = casts(planned);
    let deref = derefs.then(|| {
        quote! {
            impl #generics ::core::ops::Deref for #derived {
                type Target = #base;
                #[inline] fn deref(&self) -> &#base { #shared }
            }
        }
    });
    let as_mut = is_whole.then(|| {
        quote! {
            impl #generics ::core::convert::AsMut<#base> for #derived {
                #[inline] fn as_mut(&mut self) -> &mut #base { #exclusive }
            }
        }
    });
    let deref_mut = (*derefs && *is_whole).then(|| {
        quote! {
            impl #generics ::core::ops::DerefMut for #derived {
                #[inline] fn deref_mut(&mut self) -> &mut #base { #exclusive }
            }
        }
    });
    let display = displays.then(|| display(planned, base, &shared));
    quote! {
        #display
        unsafe impl #generics ::pontoon::Inherits<#base> for #heir {
            #[inline] unsafe fn upcast(__address: #address) -> #address { #up }
            #(#[inline] unsafe fn downcast(__address: #address) -> #address { #down })*
        }
        impl #generics ::core::convert::AsRef<#base> for #derived { #[inline] fn as_ref(&self) -> &#base { #shared } }
        #deref
        #as_mut
        #deref_mut
    }
}

fn display(Base { derived, .. }: &Base, base: &RustType, as_base: &TokenStream) -> TokenStream {
    let (generics, derived) = (derived.has_views().then(|| quote!(<'s>)), derived.with_views(Lifetime::S));
    quote! {
        impl #generics ::core::fmt::Display for #derived {
            fn fmt(&self, __out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                <#base as ::core::fmt::Display>::fmt(#as_base, __out)
            }
        }
    }
}

pub fn relay(planned: &Base, displayed: Option<&RustType>) -> TokenStream {
    let Base { derived, base, .. } = planned;
    let (address, inherits) = (quote!(*mut ::core::ffi::c_void), quote!(::pontoon::Inherits));
    let (far, shared) =
        (quote!(__Far: ::pontoon::Native + ?::core::marker::Sized), quote!(::pontoon::glue::base(self)));
    let display = displayed.map(|printed| display(planned, printed, &shared));
    quote! {
        #display
        unsafe impl<#far> #inherits<__Far> for #derived where #base: #inherits<__Far> {
            #[inline] unsafe fn upcast(__address: #address) -> #address {
                unsafe { <#base as #inherits<__Far>>::upcast(<Self as #inherits<#base>>::upcast(__address)) }
            }
            #[inline] unsafe fn downcast(__address: #address) -> #address {
                let __near = unsafe { <#base as #inherits<__Far>>::downcast(__address) };
                if __near.is_null() { __near } else { unsafe { <Self as #inherits<#base>>::downcast(__near) } }
            }
        }
        impl<#far> ::core::convert::AsRef<__Far> for #derived where #base: #inherits<__Far> {
            #[inline] fn as_ref(&self) -> &__Far { #shared }
        }
        impl<#far> ::core::convert::AsMut<__Far> for #derived where #base: #inherits<__Far> + ::core::convert::AsMut<__Far> {
            #[inline] fn as_mut(&mut self) -> &mut __Far { unsafe { ::pontoon::glue::base_mut(self) } }
        }
    }
}

pub fn methods(planned: &Base, names: &[String; 2]) -> TokenStream {
    let Base { base, qualified, is_whole, .. } = planned;
    let ([shared, lender], [_, exclusive]) = (names.each_ref().map(|name| ident(name)), casts(planned));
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

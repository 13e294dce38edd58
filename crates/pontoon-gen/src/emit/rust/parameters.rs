//! Parameters that take more than their own type: `impl Fits<P, _>`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::calls::prepared;
use crate::model::rust_type::{Library, Lifetime};
use crate::plan::{Arg, Parameter};

/// The kind's type in the runtime, for arguments that last for `lifetime`.
pub fn kind(parameter: &Parameter, lifetime: Lifetime) -> TokenStream {
    let module = quote!(::pontoon::parameters);
    let all = |parts: &[Parameter]| Vec::from_iter(parts.iter().map(|part| kind(part, lifetime)));
    match parameter {
        Parameter::Number(ty) => quote!(#ty),
        Parameter::Is(ty) => quote!(#module::Is<#ty>),
        Parameter::Like(ty) => quote!(#module::Like<#ty>),
        Parameter::Ref(ty) => quote!(&#lifetime #ty),
        Parameter::LikeRef(ty) => quote!(#module::LikeRef<#lifetime, #ty>),
        Parameter::Slice(ty) => quote!(&#lifetime [#ty]),
        Parameter::OneOrMore(ty) => quote!(#module::OneOrMore<#lifetime, #ty>),
        Parameter::Handles(ty) => quote!(#module::Handles<#lifetime, #ty>),
        Parameter::CText => quote!(&#lifetime ::core::ffi::CStr),
        Parameter::TextRef => quote!(&#lifetime ::pontoon::BStr),
        Parameter::Text => quote!(#module::Text<#lifetime>),
        Parameter::Option(inner) => {
            let inner = kind(inner, lifetime);
            quote!(::core::option::Option<#inner>)
        }
        Parameter::Variant(parts) => {
            let (name, parts) = (Library::Variant(parts.len()), all(parts));
            quote!(#name<#(#parts),*>)
        }
        Parameter::Tuple(parts) => {
            let parts = all(parts);
            quote!((#(#parts),*))
        }
    }
}

pub fn borrows(parameter: &Parameter) -> bool {
    match parameter {
        Parameter::Number(_) | Parameter::Is(_) | Parameter::Like(_) => false,
        Parameter::Option(inner) => borrows(inner),
        Parameter::Variant(parts) | Parameter::Tuple(parts) => parts.iter().any(borrows),
        _ => true,
    }
}

/// The type parameter in which rustc notes how the argument at a position fits.
pub fn marker(at: usize) -> Ident {
    format_ident!("__{at}")
}

/// `impl Fits<P, marker>`
pub fn fitting(parameter: &Parameter, lifetime: Lifetime, marker: &Ident) -> TokenStream {
    let kind = kind(parameter, lifetime);
    quote!(impl ::pontoon::Fits<#kind, #marker>)
}

/// What a builder holds for it.
pub fn held(parameter: &Parameter) -> TokenStream {
    let kind = kind(parameter, Lifetime::A);
    quote!(<#kind as ::pontoon::parameters::Parameter>::Held)
}

/// The function from what is held to the argument.
pub fn lender(parameter: &Parameter) -> TokenStream {
    let kind = kind(parameter, Lifetime::Elided);
    quote!(<#kind as ::pontoon::parameters::Parameter>::__lend)
}

/// The statement that turns what the caller gave into what can be held.
pub fn fitted(arg: &Arg) -> Option<TokenStream> {
    arg.fit.as_ref().map(|parameter| fitted_to(&arg.name, parameter)).or_else(|| prepared(arg))
}

pub fn fitted_to(name: &Ident, parameter: &Parameter) -> TokenStream {
    let kind = kind(parameter, Lifetime::Elided);
    quote!(let #name = ::pontoon::Fits::<#kind, _>::__fit(#name);)
}

/// The statement that turns that into the shape's type.
pub fn lent(arg: &Arg) -> Option<TokenStream> {
    let (name, lender) = (&arg.name, lender(arg.fit.as_ref()?));
    Some(quote!(let #name = #lender(&#name);))
}

//! `IntoRef` for a class with a lifetime.

use proc_macro2::TokenStream;
use quote::quote;

use super::functions::function;
use super::traits::{forwarded, invoke, spread};
use crate::model::class::Holding;
use crate::model::ir::Api;
use crate::model::keywords::ident;
use crate::model::rust_type::{Lifetime, RustType};
use crate::plan::{ClassName, Invocation, Making, Proxy};

fn implementation(
    class: &TokenStream,
    source: &TokenStream,
    length: Option<TokenStream>,
    body: TokenStream,
) -> TokenStream {
    quote! {
        impl<'b, 's #length> ::pontoon::IntoRef<'b, #class> for #source {
            #[inline]
            fn into_ref(self) -> ::pontoon::Held<'b, #class> { #body }
        }
    }
}

/// A parameter takes the class itself, by value too.
pub fn class(name: &ClassName, holding: Holding) -> TokenStream {
    let value = if holding == Holding::Opaque { quote!(::pontoon::Owned<#name>) } else { quote!(#name) };
    let itself = implementation(
        &quote!(#name),
        &value,
        None,
        quote!(::pontoon::Held::Made(::pontoon::glue::Proxy::of(self))),
    );
    let as_ref = (holding == Holding::Plain).then(|| {
        quote!(impl<'s> ::core::convert::AsRef<Self> for #name { #[inline] fn as_ref(&self) -> &Self { self } })
    });
    quote! {
        impl<'s> ::pontoon::glue::Class for #name { type Value = ::pontoon::glue::Proxy<'s, Self, #value>; }
        #itself
        #as_ref
    }
}

pub fn conversion(api: &Api, proxy: &Proxy, source: &RustType, invocation: &Invocation) -> TokenStream {
    let (class, source) = (proxy.class.with_views(Lifetime::S), source.living_for(Lifetime::S));
    let (class, value) = (quote!(#class), spread(quote!(__value), invocation.args.len()));
    let made = match &proxy.making {
        Making::Direct => {
            let made = invoke(invocation, &value);
            quote!(::pontoon::glue::Proxy::of(#made))
        }
        Making::Loan(close) => {
            let helpers = [&invocation.callee].into_iter().chain(close).map(|helper| function(api, helper));
            let (open, args) = (ident(&invocation.callee.path.name), forwarded(invocation, &value));
            let close = close.as_ref().map(|close| ident(&close.path.name)).into_iter();
            quote!(unsafe {
                #(#helpers)*
                ::pontoon::glue::Proxy::lent(#open(#(#args),*)) #(.closed_by(move |__loan| #close(__loan, __value)))*
            })
        }
    };
    let own = implementation(
        &class,
        &quote!(#source),
        None,
        quote!(let __value = self; ::pontoon::Held::Made(#made)),
    );
    let others = proxy.also.iter().map(|other| {
        let length =
            matches!(other.referent(), Some((_, RustType::AnyArray(_)))).then(|| quote!(, const __N: usize));
        let other = other.living_for(Lifetime::S);
        implementation(
            &class,
            &quote!(#other),
            length,
            quote!(<#source as ::pontoon::IntoRef<#class>>::into_ref(self)),
        )
    });
    quote!(#own #(#others)*)
}

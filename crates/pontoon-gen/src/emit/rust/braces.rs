//! The conversion of a tuple to a class.

use proc_macro2::TokenStream;
use quote::quote;

use super::traits::{forwarded, spread};
use crate::model::class::Holding;
use crate::model::keywords::ident;
use crate::model::rust_type::RustType;
use crate::plan::{Braces, Invocation, Path};

pub fn conversion(braces: &Braces, this: &RustType, invocation: &Invocation) -> TokenStream {
    let Braces { source, holding, is_lent, builder, setters } = braces;
    let parts = spread(quote!(__value), invocation.args.len());
    let (args, callee) = (forwarded(invocation, &parts), &invocation.callee);
    let (required, optional) = args.split_at(callee.call.required);
    let path = Path { name: builder.clone().unwrap_or(callee.path.name.clone()), ..callee.path.clone() };
    let (setters, finish) = (setters.iter().map(|it| ident(it)), builder.as_ref().map(|_| quote!(.call())));
    let mut body = quote!(#path(#(#required),*) #(.#setters(#optional))* #finish);
    if callee.call.is_fallible {
        body = quote!(::pontoon::glue::no_fail(#body));
    }
    let own = match holding {
        Holding::Opaque => quote! {
            impl<'a> ::pontoon::glue::Convert<#source> for #this {
                fn convert(__value: #source) -> ::pontoon::Owned<Self> { #body }
            }
        },
        _ => quote! {
            impl<'a> ::core::convert::From<#source> for #this { #[inline] fn from(__value: #source) -> Self { #body } }
        },
    };
    let lent = is_lent.then(|| {
        quote! {
            impl<'a, 'b> ::pontoon::IntoRef<'b, #this> for #source {
                fn into_ref(self) -> ::pontoon::Held<'b, #this> { ::pontoon::Held::Made(::core::convert::From::from(self)) }
            }
        }
    });
    quote!(#own #lent)
}

//! A generic function, which calls an instantiation through a trait of the types that pick one.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::signatures::{generics, object_borrow};
use super::traits::forwarded;
use super::{docs, unsafety};
use crate::model::keywords::ident;
use crate::model::rust_type::Lifetime;
use crate::model::tokens::local_path;
use crate::plan::{Call, Generic, GenericOutput};

fn calls(generic: &Generic) -> impl Iterator<Item = &Call> {
    generic.cases.iter().map(|(_, invocation)| &invocation.callee.call)
}

/// The instantiations agree on all but their key, so the first speaks for them.
fn first(generic: &Generic) -> &Call {
    &generic.cases[0].1.callee.call
}

fn param_names(generic: &Generic) -> Vec<TokenStream> {
    first(generic).required_args().iter().map(|arg| arg.name.to_token_stream()).collect()
}

/// What follows the name, with `key` for the type that picks, and the `object` and a `bound` if there is one.
fn signature(
    generic: &Generic,
    key: &TokenStream,
    object: Option<TokenStream>,
    bound: Option<&TokenStream>,
) -> TokenStream {
    let (output, fixed) = match &generic.output {
        GenericOutput::Key => (key.clone(), None),
        GenericOutput::Associated => (quote!(#key::Output), None),
        GenericOutput::Fixed(ty) => (quote!(#ty), Some(ty)),
    };
    let output =
        if calls(generic).any(|call| call.is_fallible) { quote!(::pontoon::Result<#output>) } else { output };
    let types = generic.params.iter().map(|ty| ty.as_ref().map_or(key.clone(), ToTokens::to_token_stream));
    let is_used = |lifetime: &Lifetime| {
        first(generic).object.as_ref().is_some_and(|object| object.lifetime == *lifetime)
            || generic.params.iter().flatten().chain(fixed).any(|ty| ty.mentions(*lifetime))
    };
    let generics = generics([Lifetime::A, Lifetime::B].into_iter().filter(is_used), bound);
    let names = param_names(generic);
    quote!(#generics (#object #(#names: #types),*) -> #output)
}

pub fn definition(generic: &Generic) -> TokenStream {
    let (name, unsafety) = (ident(&generic.r#trait), unsafety(calls(generic).all(Call::is_safe)));
    let owner = generic.path.owner.as_ref().map(|owner| local_path(&generic.path.module, owner));
    let object_param = object_borrow(first(generic)).map(|borrow| quote!(__object: #borrow #owner,));
    let object = object_param.as_ref().map(|_| quote!(__object,));
    let signature = signature(generic, &quote!(Self), object_param, None);
    let (is_fallible, names) = (calls(generic).any(|call| call.is_fallible), param_names(generic));
    let has_output = matches!(generic.output, GenericOutput::Associated);
    let impls = generic.cases.iter().map(|(key, invocation)| {
        let (path, call, args) =
            (&invocation.callee.path, &invocation.callee.call, forwarded(invocation, &names));
        let mut result = quote!(unsafe { #path(#object #(#args),*) });
        if is_fallible && !call.is_fallible {
            result = quote!(::core::result::Result::Ok(#result));
        }
        let (key, output) = (key.with_lifetime(Lifetime::K), has_output.then(|| call.output()).into_iter());
        quote! {
            impl<'k> #name for #key {
                #(type Output = #output;)*
                #[inline] #[track_caller]
                #unsafety fn __call #signature { #result }
            }
        }
    });
    let template = generic.doc.declaration.as_deref().unwrap_or_default();
    let doc = docs::sentence(&format!("The types that `{template}` is instantiated for."));
    let associated = has_output.then(|| {
        let doc = docs::sentence("What the function gives for this type.");
        quote!(#doc type Output;)
    });
    quote! {
        #doc pub trait #name: ::core::marker::Sized {
            #associated
            #[doc(hidden)]
            #unsafety fn __call #signature;
        }
        #(#impls)*
    }
}

pub fn function(generic: &Generic) -> TokenStream {
    let (doc, name, r#trait) = (&generic.doc, ident(&generic.path.name), ident(&generic.r#trait));
    let receiver = object_borrow(first(generic)).map(|borrow| quote!(#borrow self,));
    let (object, names) = (receiver.as_ref().map(|_| quote!(self,)), param_names(generic));
    let signature = signature(generic, &quote!(Type), receiver, Some(&quote!(Type: #r#trait)));
    let unsafety = unsafety(calls(generic).all(Call::is_safe));
    quote!(#doc #[inline] #[track_caller] pub #unsafety fn #name #signature { unsafe { Type::__call(#object #(#names),*) } })
}

//! The trait of a class's virtual methods, and the C++ subclass that calls it.

use proc_macro2::TokenStream;
use quote::quote;

use super::{docs, functions, structs};
use crate::model::ir::Api;
use crate::model::keywords::ident;
use crate::model::rust_type::Borrow;
use crate::model::tokens::number;
use crate::plan::{ClassName, Method, Subclass, Wire, answer};

pub fn definition(api: &Api, subclass: &Subclass) -> TokenStream {
    let Subclass { base, qualified, methods, .. } = subclass;
    let (r#trait, name) = (ident(&subclass.r#trait.name), ident(&subclass.name));
    let trait_doc = docs::sentence(&format!(
        "The virtual methods of `{qualified}`, for `{base}::implement`.\n\n They take `&self` because C++ may call one \
         while another runs. Through `base` they reach the C++ object and the versions that they override."
    ));
    let doc = docs::sentence(&format!(
        "A `{qualified}` implemented in Rust. Its own methods are the base's versions and the protected ones."
    ));
    let threads = subclass.is_thread_safe.then(|| quote!(+ ::core::marker::Send + ::core::marker::Sync));
    let overrides =
        methods.iter().filter(|method| method.overrides).map(|method| trait_method(subclass, method));
    let base_calls =
        methods.iter().filter_map(|method| Some(functions::function(api, method.base.as_ref()?)));
    let class = ClassName { name: subclass.name.clone(), has_lifetime: false };
    let (structure, dispatch) = (structs::opaque(&class, &subclass.body), dispatch(subclass));
    quote! {
        #trait_doc
        pub trait #r#trait: 'static #threads { #(#overrides)* }
        #doc
        #structure
        impl #name { #(#base_calls)* #dispatch }
    }
}

fn trait_method(subclass: &Subclass, Method { name, doc, call, base, .. }: &Method) -> TokenStream {
    let (object, subclass) = (ident(&subclass.object_param), &subclass.ty);
    let (name, borrow) = (ident(name), Borrow::exclusive_if(call.changes_object()));
    let (names, types): (Vec<_>, Vec<_>) = call.args.iter().map(|arg| (&arg.name, &arg.declared)).unzip();
    let output = call.output();
    let lifetime = output.borrows().then(|| quote!('a));
    let generics = lifetime.as_ref().map(|lifetime| quote!(<#lifetime>));
    let output = (!matches!(call.result.wire, Wire::Void)).then(|| quote!(-> #output));
    // Passing on what C++ gave is what C++ would have done without the override.
    let forward = quote!(unsafe { #subclass::#name(#object, #(#names),*) });
    let body = match (base, call.is_fallible) {
        (None, _) => quote!(;),
        (Some(_), true) => quote!({ ::pontoon::glue::or_throw(#forward) }),
        (Some(_), false) => quote!({ #forward }),
    };
    quote! {
        #doc fn #name #generics(&#lifetime self, #object: &#lifetime #borrow #subclass, #(#names: #types),*) #output #body
    }
}

/// The closure that the C++ subclass calls, with the number of the method and `this` before its arguments.
fn dispatch(Subclass { r#trait, methods, .. }: &Subclass) -> TokenStream {
    let overrides = methods.iter().zip(0u64..).filter(|(method, _)| method.overrides);
    let arms = overrides.map(|(Method { name, call, .. }, at)| {
        let (name, at, borrow) = (ident(name), number(at), Borrow::exclusive_if(call.changes_object()));
        let shapes = Vec::from_iter(call.args.iter().map(|arg| arg.shape.clone()));
        let body = answer(
            &shapes,
            &call.result,
            |args| quote!(#r#trait::#name(&*__shared, &#borrow *__object, #(#args),*)),
        );
        quote!(#at => { #body })
    });
    quote! {
        #[doc(hidden)]
        pub unsafe fn __dispatch(__shared: ::std::sync::Arc<impl #r#trait>) -> ::pontoon::glue::Closure {
            unsafe {
                ::pontoon::glue::Closure::new(move |__reader, __reply| {
                    let __method = __reader.value::<usize>();
                    let __object = <Self as ::pontoon::Native>::from_address(__reader.value());
                    match __method { #(#arms)* _ => ::core::unreachable!() }
                })
            }
        }
    }
}

//! Libraries that are loaded at first use, and calls into them.

use std::ffi::CString;

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use super::docs;
use crate::model::keywords::ident;
use crate::plan::{Forwarder, Loaded, LoadedLibrary, Path};

pub fn library(
    LoadedLibrary { name, files, variables, folders, needs, companions }: &LoadedLibrary,
) -> TokenStream {
    let (name, doc) = (ident(name), docs::attributes(None, Some(&files.join(", "))));
    let needs = needs.iter().map(|name| ident(name));
    let folders = folders.iter().map(|folder| match folder.to_string_lossy() {
        text if folder.is_absolute() => quote!(#text),
        text => quote!(::core::concat!(::core::env!("CARGO_MANIFEST_DIR"), "/", #text)),
    });
    quote!(#doc pub static #name: ::pontoon::Library = unsafe {
        ::pontoon::Library::new(&[#(#files),*], &[#(#variables),*], &[#(#folders),*])
            .with_related(&[#(&#needs),*], &[#(#companions),*])
    };)
}

pub fn loader(name: &str, libraries: &[Path]) -> TokenStream {
    let name = ident(name);
    quote! {
        /// Loads every library now, instead of at its first use.
        ///
        /// The error names the first that is missing and the places searched. Each library in
        /// the module `libraries` can also be loaded, or asked for one symbol, by itself.
        pub fn #name() -> ::pontoon::Result<()> {
            #(#libraries.load()?;)*
            ::core::result::Result::Ok(())
        }
    }
}

/// Declares `__SYMBOL`.
pub fn symbol(Loaded { library, symbol, .. }: &Loaded) -> TokenStream {
    let name = CString::new(symbol.as_str()).unwrap_or_default();
    quote!(static __SYMBOL: ::pontoon::Symbol = ::pontoon::Symbol::new(&#library, #name);)
}

pub fn call(loaded: &Loaded, signature: &TokenStream, values: &[impl ToTokens]) -> TokenStream {
    let (symbol, library) = (symbol(loaded), &loaded.library);
    let fallback = match &loaded.statuses {
        [Some(no_library), Some(no_symbol)] => {
            quote!(if #library.load().is_ok() { #no_symbol } else { #no_library })
        }
        [Some(status), None] | [None, Some(status)] => quote!(#status),
        [None, None] => quote!(::pontoon::glue::no_fail(::core::result::Result::Err(__error))),
    };
    quote!({
        #symbol
        match __SYMBOL.address() {
            ::core::result::Result::Ok(__address) => {
                ::core::mem::transmute::<_, unsafe extern "C" fn #signature>(__address)(#(#values),*)
            }
            ::core::result::Result::Err(__error) => #fallback,
        }
    })
}

pub fn forwarder(Forwarder { symbol, signature, to }: &Forwarder) -> TokenStream {
    let names = Vec::from_iter((0..signature.params.len()).map(|at| format_ident!("__arg{at}")));
    let (types, result) = (signature.params.iter().map(|(_, ty)| ty), signature.result.iter());
    let signature = quote!((#(#names: #types),*) #(-> #result)*);
    let call = call(to, &signature, &names);
    quote! {
        const _: () = {
            #[unsafe(export_name = #symbol)]
            unsafe extern "C" fn __forward #signature { unsafe { #call } }
        };
    }
}

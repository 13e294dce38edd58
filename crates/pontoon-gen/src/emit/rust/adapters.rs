//! The statements that make C's arguments from a slice, a closure, or nothing.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::plan::{Adapter, Callback, Direct, OutParam, Wire};

pub fn statements(adapter: &Adapter) -> TokenStream {
    match adapter {
        Adapter::Slice { pointer, is_mutable, count, count_type, is_first } => {
            let measured = quote!(::pontoon::glue::length::<#count_type>(#pointer.len()));
            let counted = match is_first {
                true => quote!(let #count = #measured;),
                false => quote! {
                    ::core::assert_eq!(#count, #measured, "slices that share a length must be equally long");
                },
            };
            let start = start(pointer, *is_mutable);
            quote!(#counted #start)
        }
        Adapter::Measured { pointer, is_mutable, length } => {
            let start = start(pointer, *is_mutable);
            quote!(let #length = #pointer.len(); #start)
        }
        Adapter::Texts(name) => quote! {
            let mut __texts = ::std::vec::Vec::from_iter(#name.iter().map(|it| it.as_ptr()).chain([::core::ptr::null()]));
            let #name = &mut __texts[..#name.len()];
        },
        Adapter::Out(out) => {
            let (OutParam { name, lent, .. }, place) = (&**out, place(out));
            let made = match zeroed(out).map(|direct| &direct.out) {
                Some(ty) => quote! {
                    let mut #place: #ty = ::core::mem::zeroed();
                    let #name = &mut *(&raw mut #place).cast();
                },
                None => {
                    quote!(let mut #place = ::core::default::Default::default(); let #name = &mut #place;)
                }
            };
            quote!(#made let #name: #lent = #name;)
        }
        Adapter::Callback(callback) => trampolines(callback),
        Adapter::PostfixMark(name) => quote!(let #name = 0i32;),
        Adapter::Implementation { name, subclass, .. } => quote! {
            let __shared = ::std::sync::Arc::new(#name);
            let __closure = #subclass::__dispatch(::std::sync::Arc::clone(&__shared));
            let #name = __closure.address();
        },
    }
}

fn start(slice: &Ident, is_mutable: bool) -> TokenStream {
    let start = if is_mutable { quote!(as_mut_ptr) } else { quote!(as_ptr) };
    quote!(let #slice = #slice.#start().cast();)
}

/// What a result parameter holds after the call, with the `part` that it owns.
pub fn result((out, part): (&OutParam, Option<&OutParam>)) -> TokenStream {
    let Some((owner, part)) = part.map(|part| (value(out), value(part))) else { return value(out) };
    quote!(::pontoon::WithParts::__join(#owner, #part))
}

fn value(out: &OutParam) -> TokenStream {
    let place = place(out);
    match zeroed(out).map(Direct::received) {
        Some(received) => quote!({ let __abi = #place; #received }),
        None if out.is_adopted => quote!(::pontoon::glue::adopt_all(#place)),
        None => quote!(#place),
    }
}

fn place(out: &OutParam) -> Ident {
    format_ident!("__out_{}", out.at)
}

fn zeroed(out: &OutParam) -> Option<&Direct> {
    if let (Wire::Direct(direct), true) = (&out.value.wire, out.is_zeroed) { Some(direct) } else { None }
}

fn trampolines(callback: &Callback) -> TokenStream {
    let Callback { at, name, context, destroy, signature, own_context, bounds, is_scoped } = callback;
    let (types, result) = (&signature.params, signature.result.iter());
    let names = Vec::from_iter((0..types.len()).map(|at| format_ident!("__argument_{at}")));
    let (held, output, bound) = (&names[*own_context], quote!(#(-> #result)*), quote!(#(#bounds)+*));
    let passed = names.iter().filter(|name| *name != held);
    let (function, store) = match is_scoped {
        true => (
            quote!((*#held.cast::<::core::cell::RefCell<__F>>()).borrow_mut()),
            quote! {
                let __closure = ::core::cell::RefCell::new(#name);
                let #context = ::pontoon::glue::address(&__closure) as _;
            },
        ),
        false => (
            quote!(*::pontoon::glue::running(#held.cast::<__F>())),
            quote!(let #context = ::std::sync::Arc::into_raw(::std::sync::Arc::new(#name)) as _;),
        ),
    };
    let (trampolines, free) =
        (format_ident!("__trampolines_{at}"), destroy.clone().unwrap_or(format_ident!("_")));
    quote! {
        fn #trampolines<__F: #bound>(_: &__F) -> (
            unsafe extern "C" fn(#(#types),*) #output,
            unsafe extern "C" fn(*mut ::core::ffi::c_void),
        ) {
            unsafe extern "C" fn __call<__F: #bound>(#(#names: #types),*) #output {
                unsafe { ::pontoon::glue::c_callback(|| (#function)(#(#passed),*), ::core::mem::zeroed()) }
            }
            (__call::<__F>, ::pontoon::glue::drop_context::<__F>)
        }
        let __pair = #trampolines(&#name);
        #store
        let (#name, #free) = (::core::option::Option::Some(__pair.0), ::core::option::Option::Some(__pair.1));
    }
}

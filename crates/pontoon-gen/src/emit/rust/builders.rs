//! `f_with(...)`: a builder that sets any of a function's default arguments by name.

use proc_macro2::TokenStream;
use quote::quote;

use super::calls::{self, Optionals, prepared};
use super::{docs, signatures, unsafety};
use crate::model::keywords::ident;
use crate::model::rust_type::{Borrow, Lifetime, RustType};
use crate::model::tokens::local_path;
use crate::plan::{Arg, Builder, Call};

/// The required arguments that the caller gives.
fn held(call: &Call) -> impl Iterator<Item = &Arg> {
    call.required_args().iter().filter(|arg| arg.declared.is_some())
}

/// How the builder of a method holds its object.
fn object_borrow(call: &Call) -> Option<TokenStream> {
    let borrow = Borrow::exclusive_if(call.object.as_ref()?.is_exclusive);
    Some(quote!(&'a #borrow))
}

pub fn definition(Builder { names, plain, call }: &Builder) -> TokenStream {
    let (name, qualified) = (ident(&names.builder), &plain.function.head.qualified);
    let doc = docs::sentence(&format!(
        "The arguments of `{qualified}`. Those that are not set keep their defaults."
    ));
    let (held, held_types): (Vec<_>, Vec<_>) = held(call).map(|arg| (&arg.name, field_type(arg))).unzip();
    let (optional, optional_types): (Vec<_>, Vec<_>) =
        call.optional_args().iter().map(|arg| (&arg.name, field_type(arg))).unzip();
    let owner = plain.path.owner.as_ref().map(|owner| local_path(&plain.path.module, owner));
    let object_field = object_borrow(call).map(|borrow| quote!(__object: #borrow #owner,));
    let object = call.object.as_ref().map(|_| quote!(__object,));
    // With every default left alone, it is the plain call.
    let is_safe = plain.call.is_safe();
    let setters = call.optional_args().iter().map(|arg| setter(arg, is_safe));
    let (unsafety, returns) = (unsafety(is_safe), signatures::returns(call));
    let body = calls::body(call, &plain.route, &quote!(__object), Optionals::InOptions);
    quote! {
        #doc
        #[must_use = "nothing happens until `call`"]
        pub struct #name<'a> {
            #object_field
            #(#held: #held_types,)*
            #(#optional: ::core::option::Option<#optional_types>,)*
            __lifetime: ::core::marker::PhantomData<&'a ()>,
        }
        impl<'a> #name<'a> {
            #(#setters)*
            /// Makes the call.
            #[inline]
            pub #unsafety fn call(self) #returns {
                let Self { #object #(#held,)* #(#optional,)* .. } = self;
                unsafe { #body }
            }
        }
    }
}

pub fn starter(Builder { names, plain, call }: &Builder) -> TokenStream {
    let doc = docs::attributes(
        Some("// Starts a call that can set default arguments."),
        Some(&plain.function.signature()),
    );
    let (name, builder) = (ident(&names.function), local_path(&plain.path.module, &names.builder));
    let deprecated = docs::deprecated(&plain.function.head.deprecation);
    let prepared = held(call).filter_map(prepared);
    let (held, declared): (Vec<_>, Vec<_>) = held(call).map(|arg| (&arg.name, &arg.declared)).unzip();
    let optional = call.optional_args().iter().map(|arg| &arg.name);
    let receiver = object_borrow(call).map(|borrow| quote!(#borrow self,));
    let object = call.object.as_ref().map(|_| quote!(__object: self,));
    quote! {
        #doc
        #deprecated
        #[inline]
        pub fn #name<'a>(#receiver #(#held: #declared),*) -> #builder<'a> {
            unsafe {
                #(#prepared)*
                #builder {
                    #object
                    #(#held,)*
                    #(#optional: ::core::option::Option::None,)*
                    __lifetime: ::core::marker::PhantomData,
                }
            }
        }
    }
}

/// An argument is held once it is prepared. One that an adapter reads is held as it was declared.
fn field_type(arg: &Arg) -> RustType {
    match (&arg.prepare, &arg.declared) {
        (None, Some(declared)) => declared.clone(),
        _ => arg.shape.param_type().with_lifetime(if arg.roles.is_static {
            Lifetime::Static
        } else {
            Lifetime::A
        }),
    }
}

/// Where the call itself is safe, it is setting a raw pointer that is not.
fn setter(arg: &Arg, call_is_safe: bool) -> TokenStream {
    let Arg { name, declared, .. } = arg;
    let setter = arg.setter.as_deref().map(ident);
    let doc = docs::attributes(Some("// The default is"), arg.default.as_ref().map(|it| it.written.as_str()));
    let is_safe = !(arg.shape.is_raw && call_is_safe);
    let safety =
        "\n# Safety\nIt is or holds a raw pointer, which has to be what the C++ documentation requires.";
    let (safety, unsafety, prepared) =
        ((!is_safe).then(|| docs::sentence(safety)), unsafety(is_safe), prepared(arg));
    quote! {
        #doc
        #safety
        #[inline]
        pub #unsafety fn #setter(mut self, #name: #declared) -> Self {
            unsafe { #prepared self.#name = ::core::option::Option::Some(#name); }
            self
        }
    }
}

//! `f_with(...)`: a builder that sets any of a function's default arguments by name.

use proc_macro2::TokenStream;
use quote::quote;

use super::calls::{self, Optionals, prepared};
use super::signatures::object_borrow;
use super::{docs, signatures, unsafety};
use crate::model::keywords::ident;
use crate::model::rust_type::{Lifetime, RustType};
use crate::model::tokens::local_path;
use crate::plan::{Arg, Builder, Call};

/// The required arguments that the caller gives.
fn held(call: &Call) -> impl Iterator<Item = &Arg> {
    call.required_args().iter().filter(|arg| arg.declared.is_some())
}

/// Whether it holds or gives a view, for which it needs `'s`.
fn has_source(call: &Call) -> bool {
    call.views.is_in_view && call.object.is_some() || call.mentions(Lifetime::S, true)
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
    let view = call.views.is_in_view.then(|| quote!(<'s>));
    let object_field = object_borrow(call).map(|borrow| quote!(__object: #borrow #owner #view,));
    let (source, lent) =
        if has_source(call) { (quote!(, 's), quote!(&'s ())) } else { (quote!(), quote!(())) };
    let object = call.object.as_ref().map(|_| quote!(__object,));
    // With every default left alone, it is the plain call.
    let is_safe = plain.call.is_safe();
    let setters = call.optional_args().iter().map(|arg| setter(arg, is_safe));
    let (unsafety, returns) = (unsafety(is_safe), signatures::returns(call));
    let body = calls::body(call, &plain.route, &quote!(__object), Optionals::InOptions);
    quote! {
        #doc
        #[must_use = "nothing happens until `call`"]
        pub struct #name<'a #source> {
            #object_field
            #(#held: #held_types,)*
            #(#optional: ::core::option::Option<#optional_types>,)*
            __lifetime: ::core::marker::PhantomData<&'a #lent>,
        }
        impl<'a #source> #name<'a #source> {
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
    let source = has_source(call).then(|| quote!(, 's));
    let own_source = source.as_ref().filter(|_| !call.views.is_in_view);
    quote! {
        #doc
        #deprecated
        #[inline]
        pub fn #name<'a #own_source>(#receiver #(#held: #declared),*) -> #builder<'a #source> {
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
        _ => arg.shape.param_type().with_lifetime(arg.borrow).with_views(arg.source),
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

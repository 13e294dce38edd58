//! `f_with(...)`: a builder that sets any of a function's default arguments by name.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::calls::{Optionals, Route, prepared};
use super::signature::{Arg, Call};
use super::tokens::{local_path, unsafety};
use super::{Lowering, docs};
use crate::model::ir::*;
use crate::model::keywords::ident;
use crate::model::rust_type::{Lifetime, RustType};
use crate::name::words::extend;
use crate::name::{Space, module};

/// A builder's function and its struct.
pub struct BuilderNames {
    function: String,
    builder: String,
}

impl Lowering<'_> {
    pub(super) fn builder_names(&mut self, scope: &Scope, name: &str) -> BuilderNames {
        let function = self.names.claim(Space::of_values(scope), &extend(name, &["with".to_owned()]));
        let owner = scope.record.map(|id| format!("{}_", self.names.records[id.0])).unwrap_or_default();
        let builder = self
            .names
            .claim(Space::Types(module(scope)), &extend(&format!("{owner}{name}"), &["Builder".to_owned()]));
        BuilderNames { function, builder }
    }

    /// `is_safe` is that of the call with every default left alone.
    pub(super) fn write_builder(
        &mut self,
        function: &Function,
        names: &BuilderNames,
        call: &Call,
        is_safe: bool,
        route: &Route,
    ) {
        let scope = &function.head.scope;
        let owner = scope.record.map(|id| local_path(&module(scope), &self.names.records[id.0]));
        let (required, optional) = call.args.split_at(call.required);
        let builder = Builder {
            call,
            held: required.iter().filter(|arg| arg.declared.is_some()).collect(),
            optional,
            borrow: call
                .object
                .as_ref()
                .map(|it| if it.is_exclusive { quote!(&'a mut) } else { quote!(&'a) }),
        };

        let doc = docs::sentence(&format!(
            "The arguments of `{}`. Those that are not set keep their defaults.",
            function.head.qualified
        ));
        let definition = builder.definition(&ident(&names.builder), owner, is_safe, route);
        self.add_item(scope, quote!(#doc #definition));

        let doc = docs::attributes(
            Some("// Starts a call that can set default arguments."),
            Some(&function.signature()),
        );
        let starter = builder.starter(&ident(&names.function), &local_path(&module(scope), &names.builder));
        self.add_member(scope, quote!(#doc #starter));
    }
}

struct Builder<'c> {
    call: &'c Call,
    /// The required arguments that the caller gives.
    held: Vec<&'c Arg>,
    optional: &'c [Arg],
    /// How a method borrows its object.
    borrow: Option<TokenStream>,
}

impl Builder<'_> {
    fn definition(
        &self,
        name: &Ident,
        owner: Option<TokenStream>,
        is_safe: bool,
        route: &Route,
    ) -> TokenStream {
        let (held, held_types): (Vec<_>, Vec<_>) =
            self.held.iter().map(|arg| (&arg.name, field_type(arg))).unzip();
        let (optional, optional_types): (Vec<_>, Vec<_>) =
            self.optional.iter().map(|arg| (&arg.name, field_type(arg))).unzip();
        let object_field = self.borrow.as_ref().map(|borrow| quote!(__object: #borrow #owner,));
        let object = self.borrow.as_ref().map(|_| quote!(__object,));
        let setters = self.optional.iter().map(|arg| setter(arg, is_safe));
        let (unsafety, returns) = (unsafety(is_safe), self.call.returns());
        let body = self.call.body(route, &quote!(__object), Optionals::InOptions);
        quote! {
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

    fn starter(&self, name: &Ident, builder: &TokenStream) -> TokenStream {
        let (held, declared): (Vec<_>, Vec<_>) =
            self.held.iter().map(|arg| (&arg.name, &arg.declared)).unzip();
        let prepared = self.held.iter().filter_map(|arg| prepared(arg));
        let optional = self.optional.iter().map(|arg| &arg.name);
        let receiver = self.borrow.as_ref().map(|borrow| quote!(#borrow self,));
        let object = self.borrow.as_ref().map(|_| quote!(__object: self,));
        quote! {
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
    let setter = if name == "call" { format_ident!("call_") } else { name.clone() };
    let doc = docs::attributes(Some("// The default is"), arg.default.as_ref().map(|it| it.written.as_str()));
    let (unsafety, prepared) = (unsafety(!(arg.shape.is_raw && call_is_safe)), prepared(arg));
    quote! {
        #doc
        #[inline]
        pub #unsafety fn #setter(mut self, #name: #declared) -> Self {
            unsafe { #prepared self.#name = ::core::option::Option::Some(#name); }
            self
        }
    }
}

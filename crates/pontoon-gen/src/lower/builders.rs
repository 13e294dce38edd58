//! `f_with(...)`: a builder that sets any of a function's default arguments by name.

use quote::{format_ident, quote};

use super::calls::{Optionals, Route, prepared};
use super::signature::{Arg, Call};
use super::tokens::{local_path, unsafety, with_lifetime};
use super::{Lowering, docs};
use crate::ir::*;
use crate::name::words::{extend, ident};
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

    /// `plain` is the call without defaults, which is safe if they are all left alone.
    pub(super) fn write_builder(
        &mut self,
        function: &Function,
        names: &BuilderNames,
        call: &Call,
        plain: &Call,
        route: &Route,
    ) {
        let scope = &function.head.scope;
        let (starter, builder) = (ident(&names.function), ident(&names.builder));
        let (required, optional) = call.args.split_at(call.required);
        let held: Vec<&Arg> = required.iter().filter(|arg| arg.declared.is_some()).collect();
        // An adapter reads the argument as it was declared.
        let held_type = |arg: &Arg| match (&arg.prepare, &arg.declared) {
            (None, Some(declared)) => declared.clone(),
            _ => with_lifetime(&arg.shape.param_type(), if arg.roles.is_static { "static" } else { "a" }),
        };
        let (held_names, held_types): (Vec<_>, Vec<_>) =
            held.iter().map(|arg| (&arg.name, held_type(arg))).unzip();
        let (optional_names, optional_types): (Vec<_>, Vec<_>) =
            optional.iter().map(|arg| (&arg.name, held_type(arg))).unzip();

        let mutable = call.object.as_ref().map(|object| object.is_exclusive.then(|| quote!(mut)));
        let owner = scope.record.map(|id| local_path(&module(scope), &self.names.records[id.0]));
        let object_field = mutable.as_ref().map(|mutable| quote!(__object: &'a #mutable #owner,));
        let (object_param, object_value, object_name) = match &mutable {
            Some(mutable) => (quote!(&'a #mutable self,), quote!(__object: self,), quote!(__object,)),
            None => Default::default(),
        };

        let setters = optional.iter().map(|arg| {
            let Arg { name, declared, .. } = arg;
            let setter = if name == "call" { format_ident!("call_") } else { name.clone() };
            let doc = docs::attributes(
                Some("// The default is"),
                arg.default.as_ref().map(|it| it.written.as_str()),
            );
            let (unsafety, prepared) = (unsafety(!arg.shape.is_raw || !plain.is_safe), prepared(arg));
            quote! {
                #doc
                #[inline]
                pub #unsafety fn #setter(mut self, #name: #declared) -> Self {
                    unsafe { #prepared self.#name = ::core::option::Option::Some(#name); }
                    self
                }
            }
        });
        let (unsafety, returns, body) = (
            unsafety(plain.is_safe),
            call.returns(),
            call.body(route, &quote!(__object), Optionals::InOptions),
        );
        let doc = docs::sentence(&format!(
            "The arguments of `{}`. Those that are not set keep their defaults.",
            function.head.qualified
        ));
        let definition = quote! {
            #doc
            #[must_use = "nothing happens until `call`"]
            pub struct #builder<'a> {
                #object_field
                #(#held_names: #held_types,)*
                #(#optional_names: ::core::option::Option<#optional_types>,)*
                __lifetime: ::core::marker::PhantomData<&'a ()>,
            }
            impl<'a> #builder<'a> {
                #(#setters)*
                /// Makes the call.
                #[inline]
                pub #unsafety fn call(self) #returns {
                    let Self { #object_name #(#held_names,)* #(#optional_names,)* .. } = self;
                    unsafe { #body }
                }
            }
        };
        self.add_item(scope, definition);

        let (params, prepared) = (
            held.iter().map(|Arg { name, declared, .. }| quote!(#name: #declared)),
            held.iter().filter_map(|arg| prepared(arg)),
        );
        let path = local_path(&module(scope), &names.builder);
        let doc = docs::attributes(
            Some("// Starts a call that can set default arguments."),
            Some(&function.signature()),
        );
        let item = quote! {
            #doc
            #[inline]
            pub fn #starter<'a>(#object_param #(#params),*) -> #path<'a> {
                unsafe {
                    #(#prepared)*
                    #path { #object_value #(#held_names,)* #(#optional_names: ::core::option::Option::None,)* __lifetime: ::core::marker::PhantomData }
                }
            }
        };
        self.add_member(scope, item);
    }
}

//! `f_with(...)`: a builder that sets any of a function's default arguments by name.

use proc_macro2::TokenStream;
use quote::quote;

use super::calls::{self, Optionals};
use super::signatures::{Params, object_borrow};
use super::{docs, options, parameters, signatures, unsafety};
use crate::model::ir::Api;
use crate::model::keywords::ident;
use crate::model::rust_type::Lifetime;
use crate::model::tokens::local_path;
use crate::plan::{Arg, Builder, Call, Extras, Parameter, Twin};

/// The required arguments that the caller gives.
fn held(call: &Call) -> impl Iterator<Item = &Arg> {
    call.required_args().iter().filter(|arg| arg.declared.is_some())
}

/// Whether it holds or gives a view, for which it needs `'s`.
fn has_source(call: &Call) -> bool {
    call.views.is_in_view && call.object.is_some() || call.mentions(Lifetime::S, true)
}

pub fn definition(api: &Api, builder: &Builder, Extras { twin, options }: &Extras) -> TokenStream {
    let Builder { names, plain, call } = builder;
    let choice = |at: usize| twin.iter().flat_map(|twin| &twin.choices).find(|it| it.0 == at).map(|it| &it.1);
    let defaulted = || {
        call.args
            .iter()
            .enumerate()
            .skip(call.required)
            .map(|(at, arg)| (arg, choice(at).or(arg.fit.as_ref())))
    };
    let (name, qualified) = (ident(&names.builder), &plain.function.head.qualified);
    let doc = docs::sentence(&format!(
        "The arguments of `{qualified}`. Those that are not set keep their defaults."
    ));
    let (held, held_types): (Vec<_>, Vec<_>) =
        held(call).map(|arg| (&arg.name, field_type(arg, arg.fit.as_ref()))).unzip();
    let (optional, optional_types): (Vec<_>, Vec<_>) =
        defaulted().map(|(arg, kind)| (&arg.name, field_type(arg, kind))).unzip();
    let owner = plain.path.owner.as_ref().map(|owner| local_path(&plain.path.module, owner));
    let view = call.views.is_in_view.then(|| quote!(<'s>));
    let object_field = object_borrow(call).map(|borrow| quote!(__object: #borrow #owner #view,));
    let (source, marked) =
        if has_source(call) { (quote!(, 's), quote!(&'s ())) } else { (quote!(), quote!(())) };
    let object = call.object.as_ref().map(|_| quote!(__object,));
    // With every default left alone, it is the plain call.
    let is_safe = plain.call.is_safe();
    let setters = defaulted().map(|(arg, kind)| setter(arg, kind, is_safe));
    let options = options.as_ref().map(|it| options::setters(api, builder, it));
    let twin = twin.as_ref().map(|twin| twin_call(builder, twin));
    let lent_optionals = call.optional_args().iter().filter_map(|Arg { name, fit, .. }| {
        let lender = parameters::lender(fit.as_ref()?);
        Some(quote!(let #name = #name.as_ref().map(#lender);))
    });
    let lent = call.required_args().iter().filter_map(parameters::lent).chain(lent_optionals);
    let (unsafety, returns) = (unsafety(is_safe), signatures::returns(call));
    let body = calls::body(call, &plain.route, &quote!(__object), Optionals::InOptions);
    quote! {
        #doc
        #[must_use = "nothing happens until `call`"]
        pub struct #name<'a #source> {
            #object_field
            #(#held: #held_types,)*
            #(#optional: ::core::option::Option<#optional_types>,)*
            __lifetime: ::core::marker::PhantomData<&'a #marked>,
        }
        impl<'a #source> #name<'a #source> {
            #(#setters)*
            #options
            /// Makes the call.
            #[inline]
            #[track_caller]
            pub #unsafety fn call(self) #returns {
                let Self { #object #(#held,)* #(#optional,)* .. } = self;
                unsafe { #twin #(#lent)* #body }
            }
        }
    }
}

/// Statements that make the twin's call if an argument has its type, and otherwise leave the builder's own arguments.
fn twin_call(Builder { plain, call, .. }: &Builder, Twin { builder, choices }: &Twin) -> TokenStream {
    let (some, none, variant) = (
        quote!(::core::option::Option::Some),
        quote!(::core::option::Option::None),
        quote!(::pontoon::Variant2),
    );
    let chosen = Vec::from_iter(choices.iter().map(|(at, _)| &call.args[*at].name));
    let defaulted =
        choices.iter().filter(|(at, _)| *at >= builder.call.required).map(|(at, _)| &call.args[*at].name);
    let (twin, function) =
        (local_path(&builder.plain.path.module, &builder.names.builder), &plain.function.head.qualified);
    let (object, names) =
        (call.object.as_ref().map(|_| quote!(__object,)), call.args.iter().map(|arg| &arg.name));
    quote! {
        if #(::core::matches!(#chosen, #some(#variant::V1(_))))||* {
            #(let #chosen = match #chosen {
                #some(#variant::V1(__value)) => #some(__value),
                #some(#variant::V0(#some(_))) => return ::core::result::Result::Err(::pontoon::glue::no_overload(#function)),
                _ => #none,
            };)*
            #(let #defaulted = #defaulted.map(#some);)*
            return #twin { #object #(#names,)* __lifetime: ::core::marker::PhantomData }.call();
        }
        #(let #chosen = match #chosen { #some(#variant::V0(__value)) => #some(__value), _ => #none };)*
    }
}

pub fn type_of(Builder { names, plain, call }: &Builder) -> TokenStream {
    let (builder, source) =
        (local_path(&plain.path.module, &names.builder), has_source(call).then(|| quote!(, 's)));
    quote!(#builder<'a #source>)
}

pub fn starter(builder: &Builder) -> TokenStream {
    let (name, call) = (ident(&builder.names.function), &builder.call);
    let Params { list, generics, .. } = signatures::params(call, Lifetime::A, None);
    let source = (has_source(call) && !call.views.is_in_view).then(|| quote!(, 's));
    let (attributes, ty, statements) =
        (starter_attributes(builder), type_of(builder), starter_statements(builder));
    quote!(#attributes pub fn #name<'a #source #(, #generics)*>(#(#list),*) -> #ty { unsafe { #statements } })
}

pub fn starter_attributes(Builder { plain, .. }: &Builder) -> TokenStream {
    let doc = docs::attributes(
        Some("// Starts a call that can set default arguments."),
        Some(&plain.function.signature()),
    );
    let deprecated = docs::deprecated(&plain.function.head.deprecation);
    quote!(#doc #deprecated #[inline])
}

pub fn starter_statements(Builder { names, plain, call }: &Builder) -> TokenStream {
    let builder = local_path(&plain.path.module, &names.builder);
    let (fitted, held) = (held(call).filter_map(parameters::fitted), held(call).map(|arg| &arg.name));
    let optional = call.optional_args().iter().map(|arg| &arg.name);
    let object = call.object.as_ref().map(|_| quote!(__object: self,));
    quote! {
        #(#fitted)*
        #builder {
            #object
            #(#held,)*
            #(#optional: ::core::option::Option::None,)*
            __lifetime: ::core::marker::PhantomData,
        }
    }
}

/// An argument is held once it is prepared. One that an adapter reads is held as it was declared.
fn field_type(arg: &Arg, kind: Option<&Parameter>) -> TokenStream {
    let own = match (&arg.prepare, &arg.declared) {
        (None, Some(declared)) => declared.clone(),
        _ => arg.shape.param_type().with_lifetime(arg.borrow).with_views(arg.source),
    };
    kind.map_or(quote!(#own), parameters::held)
}

/// Where the call itself is safe, it is setting a raw pointer that is not.
fn setter(arg: &Arg, kind: Option<&Parameter>, call_is_safe: bool) -> TokenStream {
    let Arg { name, declared, .. } = arg;
    let (setter, marker) = (arg.setter.as_deref().map(ident), parameters::marker(0));
    let doc = docs::attributes(Some("// The default is"), arg.default.as_ref().map(|it| it.written.as_str()));
    let is_safe = !(arg.shape.is_raw && call_is_safe);
    let safety =
        "\n# Safety\nIt is or holds a raw pointer, which has to be what the C++ documentation requires.";
    let (safety, unsafety) = ((!is_safe).then(|| docs::sentence(safety)), unsafety(is_safe));
    let fitted = kind.map(|it| parameters::fitted_to(name, it)).or_else(|| calls::prepared(arg));
    let (generics, ty) = (
        kind.map(|_| quote!(<#marker>)),
        kind.map_or(quote!(#declared), |it| parameters::fitting(it, Lifetime::A, &marker)),
    );
    quote! {
        #doc
        #safety
        #[inline]
        pub #unsafety fn #setter #generics(mut self, #name: #ty) -> Self {
            unsafe { #fitted self.#name = ::core::option::Option::Some(#name); }
            self
        }
    }
}

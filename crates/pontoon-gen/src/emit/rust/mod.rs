//! Each item of the plan as Rust.

mod adapters;
mod bases;
mod braces;
mod builders;
mod bypass;
mod calls;
mod containers;
mod docs;
mod enums;
mod file;
mod functions;
mod generics;
mod loading;
mod members;
mod options;
mod overloads;
mod parameters;
mod print;
mod proxies;
pub mod signatures;
mod structs;
mod subclass;
mod traits;
mod uses;
mod values;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

pub use file::{MAIN, files};

use crate::model::ir::Api;
use crate::model::keywords::ident;
use crate::model::tokens::local_path;
use crate::name::Reexport;
use crate::plan::{ClassName, Item, Path, TypeAlias};

fn item(api: &Api, planned: &Item) -> TokenStream {
    match planned {
        Item::Members(class, members) => impl_block(api, class, members),
        Item::Function(callable) => functions::function(api, callable),
        Item::Variadic(variadic) => functions::variadic(variadic),
        Item::Overloaded(overloaded) => overloads::function(api, overloaded),
        Item::BuilderType(builder, extras) => builders::definition(api, builder, extras),
        Item::BuilderStart(builder) => builders::starter(builder),
        Item::GenericTrait(generic) => generics::definition(generic),
        Item::GenericFunction(generic) => generics::function(generic),
        Item::UsedTrait(generic) => uses::definition(generic),
        Item::UsedFunction(generic) => uses::function(generic),
        Item::Struct(structure) => structs::definition(structure),
        Item::Markers(class, markers) => markers.iter().map(|it| structs::marker(class, it)).collect(),
        Item::Accessors(accessors) => members::accessors(accessors),
        Item::FlexibleArray(array) => members::flexible_array(array),
        Item::Base(base) => bases::traits(base),
        Item::Relay(base, displayed) => bases::relay(base, displayed.as_ref()),
        Item::BaseMethods(base, names) => bases::methods(base, names),
        Item::Downcasts(names) => bases::downcasts(names),
        Item::Subclass(subclass) => subclass::definition(api, subclass),
        Item::Stored(container) => containers::stored(container),
        Item::Enum(newtype) => enums::definition(newtype),
        Item::Impl(implementation) => traits::implementation(api, implementation),
        Item::Comparisons(comparisons) => traits::comparisons(api, comparisons),
        Item::Constant(constant) => values::constant(constant),
        Item::Static(symbol) => values::linked(symbol),
        Item::Alias(alias) => type_alias(alias),
        Item::Reexport(Reexport { module, name, alias }) => {
            let (path, alias) = (local_path(module, name), ident(alias));
            quote!(pub use #path as #alias;)
        }
        Item::ReexportAll(module) => {
            let segments = module.iter().map(|segment| ident(segment));
            quote!(pub use __root #(::#segments)*::*;)
        }
        Item::Parent(name) => {
            let name = ident(name);
            quote!(pub use ::#name;)
        }
        Item::Library(library) => loading::library(library),
        Item::Loader { name, libraries } => loading::loader(name, libraries),
        Item::Forwarder(forwarder) => loading::forwarder(forwarder),
    }
}

fn impl_block(api: &Api, class: &ClassName, members: &[Item]) -> TokenStream {
    let (generics, members) = (class.generics(), members.iter().map(|member| item(api, member)));
    quote!(impl #generics #class { #(#members)* })
}

fn type_alias(TypeAlias { name, doc, target, is_reexport }: &TypeAlias) -> TokenStream {
    let (name, lifetime) = (ident(name), target.borrows().then(|| quote!(<'a>)));
    if *is_reexport {
        quote!(#doc pub use #target as #name;)
    } else {
        quote!(#doc pub type #name #lifetime = #target;)
    }
}

/// The `unsafe` of a function that is not safe.
fn unsafety(is_safe: bool) -> Option<TokenStream> {
    (!is_safe).then(|| quote!(unsafe))
}

impl ToTokens for Path {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let member = self.owner.iter().map(|_| ident(&self.name));
        tokens.extend(local_path(&self.module, self.owner.as_ref().unwrap_or(&self.name)));
        tokens.extend(quote!(#(::#member)*));
    }
}

impl ClassName {
    fn generics(&self) -> Option<TokenStream> {
        self.has_lifetime.then(|| quote!(<'s>))
    }
}

/// With its lifetime, which the `impl` has to declare.
impl ToTokens for ClassName {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let (name, generics) = (ident(&self.name), self.generics());
        tokens.extend(quote!(#name #generics));
    }
}

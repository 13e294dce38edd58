//! The plain name of overloads, which calls the one that its arguments fit.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::signatures::{self, Choice};
use super::{builders, docs, functions, parameters, unsafety};
use crate::model::ir::Api;
use crate::model::keywords::ident;
use crate::model::rust_type::{Library, Lifetime};
use crate::plan::{Overloaded, Parameter, Path, Starter};

pub fn function(api: &Api, overloaded: &Overloaded) -> TokenStream {
    let Overloaded { name, positions, members } = overloaded;
    let (first, variant) = (&members[0].0, Library::Variant(members.len()));
    let together = |choices: &[Parameter]| {
        if let [only] = choices { only.clone() } else { Parameter::Tuple(choices.to_vec()) }
    };
    let choice = Choice {
        positions,
        parameter: Parameter::Variant(members.iter().map(|it| together(&it.1)).collect()),
    };
    let chosen = Vec::from_iter(positions.iter().map(|&at| &first.call().args[at].name));
    let chosen = if let [only] = chosen[..] { quote!(#only) } else { quote!((#(#chosen),*)) };
    let arms = members.iter().enumerate().map(|(number, (member, _))| {
        let (case, result) = (format_ident!("V{number}"), answer(overloaded, member));
        match member {
            Starter::Function(_) => quote!(#variant::#case(#chosen) => { #result }),
            Starter::Builder(_) => quote!(#variant::#case(#chosen) => #variant::#case({ #result }),),
        }
    });
    let (name, others) = (ident(name), listed(overloaded));
    let body = quote!(unsafe { match ::pontoon::Fits::__fit(#chosen) { #(#arms)* } });
    match first {
        Starter::Function(callable) => {
            let (doc, unsafety) = (
                functions::attributes(api, callable, &overloaded.name, Some(others)),
                unsafety(callable.call.is_safe()),
            );
            let signature = signatures::taking(&callable.call, Some(&choice));
            quote!(#doc pub #unsafety fn #name #signature { #body })
        }
        Starter::Builder(builder) => {
            let types = members.iter().filter_map(|(member, _)| match member {
                Starter::Builder(builder) => Some(builders::type_of(builder)),
                Starter::Function(_) => None,
            });
            let (doc, how) = (builders::starter_attributes(builder), parameters::marker(positions[0]));
            let params = signatures::params(&builder.call, Lifetime::A, Some(&choice));
            let (markers, bound, params) = (&params.generics, &params.bound, &params.list);
            quote! {
                #doc #others
                pub fn #name<'a, #(#markers),*>(#(#params),*) -> #how::Builder
                where #how: ::pontoon::parameters::Chosen<#variant<#(#types),*>>, #bound
                { #how::__take(#body) }
            }
        }
    }
}

/// The member's own body if it has given up its name, and otherwise a call of it. The variables are named as in the first.
fn answer(Overloaded { name, positions, members }: &Overloaded, member: &Starter) -> TokenStream {
    let names = Vec::from_iter(members[0].0.call().required_args().iter().map(|arg| &arg.name));
    let ready = positions.iter().filter_map(|&at| {
        let (name, kind) =
            (names[at], parameters::kind(member.call().args[at].fit.as_ref()?, Lifetime::Elided));
        Some(quote!(let #name = ::pontoon::parameters::Ready::<#kind>(#name);))
    });
    let result = match member {
        Starter::Function(callable) if member.name() == name => functions::statements(callable),
        Starter::Builder(builder) if member.name() == name => builders::starter_statements(builder),
        _ => {
            let path = Path { name: member.name().to_owned(), ..member.callable().path.clone() };
            let object = member.call().object.as_ref().map(|_| quote!(self,));
            quote!(#path(#object #(#names),*))
        }
    };
    quote!(#(#ready)* #result)
}

fn listed(Overloaded { name, members, .. }: &Overloaded) -> TokenStream {
    let others = members.iter().map(|(member, _)| member.name()).filter(|other| other != name);
    docs::sentence(&format!("\nIt takes the arguments of `{}` too.", Vec::from_iter(others).join("`, `")))
}

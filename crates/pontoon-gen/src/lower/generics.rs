//! One generic Rust function for the instantiations of a function template.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::calls::generics;
use super::functions::Bound;
use super::signature::Call;
use super::tokens::{local_path, unsafety};
use super::{Lowering, docs};
use crate::model::ir::*;
use crate::model::keywords::ident;
use crate::model::kin::Kin;
use crate::model::rust_type::{Lifetime, RustType};
use crate::name::words::extend;
use crate::name::{Space, family_name, module};

const KEY: RustType = RustType::Parameter("Self");

/// An instantiation, seen as an impl of the template's trait.
struct Case<'c> {
    bound: &'c Bound,
    call: &'c Call,
    /// The Rust type that picks it.
    key: RustType,
    /// Of two instantiations with one key, the one with fewer of these is called.
    inexact_types: u32,
    /// For each parameter, its type, with `Self` for the key, and the argument to pass on.
    params: Vec<(RustType, TokenStream)>,
    returns_key: bool,
}

impl Lowering<'_> {
    pub(super) fn write_generics(&mut self, instances: Vec<(&Function, Bound)>) {
        let mut families: BTreeMap<_, Vec<&(&Function, Bound)>> = BTreeMap::new();
        for pair in &instances {
            let function = pair.0;
            let names: Vec<&String> = function.params.iter().map(|param| &param.name).collect();
            let template = function.instance.as_ref().map(|instance| &instance.template);
            families
                .entry((template, function.required(), function.receiver(), names))
                .or_default()
                .push(pair);
        }
        for family in families.into_values() {
            let mut cases: Vec<Case> = Vec::new();
            for (function, bound) in family.iter().copied() {
                let Some(case) = self.case(function, bound) else { continue };
                let spelled =
                    |case: &Case| case.params.iter().map(|param| param.0.clone()).collect::<Vec<_>>();
                let agrees = cases.first().is_none_or(|first| {
                    spelled(first) == spelled(&case) && first.returns_key == case.returns_key
                });
                match cases.iter_mut().find(|known| known.key.is_same(&case.key)) {
                    Some(known) if agrees && case.inexact_types < known.inexact_types => *known = case,
                    None if agrees => cases.push(case),
                    _ => {}
                }
            }
            if !cases.is_empty() {
                self.write_generic(family[0].0, &cases);
            }
        }
    }

    fn case<'c>(&mut self, function: &Function, bound: &'c Bound) -> Option<Case<'c>> {
        let call = bound.call.as_ref().filter(|call| call.outs.is_empty() && !function.is_constructor())?;
        let argument = function.instance.as_ref()?.args.first()?.ty.as_ref()?;
        let api = self.api;
        let bare = |ty: &Type| ty.referent().with_const(false).spell(api);
        let is_argument = |ty: &Type| bare(ty) == bare(argument);
        let returns_key = is_argument(&function.result) && !call.result.rust.borrows();

        let mut key = (returns_key && !argument.is_void()).then(|| call.result.rust.unaliased());
        let mut params = Vec::new();
        for arg in &call.args[..call.required] {
            let (name, declared) = (&arg.name, arg.declared.clone()?);
            if !is_argument(&arg.ty) {
                params.push((declared, quote!(#name)));
                continue;
            }
            // A parameter that takes any bytes also takes the string that the function returns.
            if returns_key
                && self.kin(argument) == Some(Kin::String)
                && declared.is_generic()
                && !declared.borrows()
            {
                params.push((KEY, quote!(#name)));
                continue;
            }
            let operand = self.operands(arg).into_iter().next().filter(|_| !declared.borrows())?;
            if !key.get_or_insert_with(|| operand.ty.clone()).is_same(&operand.ty) {
                return None;
            }
            params.push((KEY, operand.pass(quote!(#name))));
        }
        let key = key.or_else(|| self.owned(argument).ok().map(|shape| shape.rust.unaliased()))?;
        Some(Case { bound, call, key, inexact_types: self.inexact_types(argument), params, returns_key })
    }

    /// The names of the generic function and of its trait.
    fn generic_names(&mut self, function: &Function) -> (String, String) {
        let scope = &function.head.scope;
        let base = family_name(function, self.preset);
        let word = if function.receiver() == Some(Receiver::Mutable) { "mut" } else { "generic" };
        let wanted = if self.names.is_taken(&Space::of_values(scope), &base) {
            extend(&base, &[word.to_owned()])
        } else {
            base
        };
        let name = self.names.claim(Space::of_values(scope), &wanted);
        let owner = scope.record.map(|id| format!("{}_", self.names.records[id.0])).unwrap_or_default();
        let trait_name = self.names.claim(Space::Types(module(scope)), &format!("{owner}{name}_Type"));
        (name, trait_name)
    }

    fn write_generic(&mut self, function: &Function, cases: &[Case]) {
        let (scope, first) = (&function.head.scope, &cases[0]);
        let Some(instance) = &function.instance else { return };
        let (name, trait_name) = self.generic_names(function);
        let is_uniform = cases.iter().all(|case| case.call.output() == first.call.output());
        let has_output = !first.returns_key && !is_uniform;
        if has_output && cases.iter().any(|case| case.call.output().borrows()) {
            return;
        }
        let (is_fallible, unsafety) =
            (cases.iter().any(|it| it.call.is_fallible), unsafety(cases.iter().all(|it| it.call.is_safe)));
        let returns = |key: TokenStream| {
            let output = if first.returns_key {
                key
            } else if has_output {
                quote!(#key::Output)
            } else {
                first.call.output().into_token_stream()
            };
            if is_fallible { quote!(-> ::pontoon::Result<#output>) } else { quote!(-> #output) }
        };
        let names: Vec<_> = first.call.args[..first.call.required].iter().map(|arg| &arg.name).collect();
        let types = |key: TokenStream| {
            first
                .params
                .iter()
                .map(move |(ty, _)| if *ty == KEY { key.clone() } else { ty.to_token_stream() })
        };
        let (mut receiver, mut object_param, mut object) = (None, None, None);
        if let (Some(it), Some(owner)) =
            (&first.call.object, scope.record.map(|id| local_path(&module(scope), &self.names.records[id.0])))
        {
            let (lifetime, mutable) = (it.lends.then(|| quote!('a)), it.is_exclusive.then(|| quote!(mut)));
            (receiver, object_param, object) = (
                Some(quote!(&#lifetime #mutable self,)),
                Some(quote!(__object: &#lifetime #mutable #owner,)),
                Some(quote!(__object,)),
            );
        }

        let (own_types, own_returns) = (types(quote!(Self)), returns(quote!(Self)));
        let signature = quote!((#object_param #(#names: #own_types),*) #own_returns);
        let output = (!first.returns_key && !has_output).then(|| first.call.output());
        let generics = |params| {
            generics(first.call.lends_object(), first.params.iter().map(|it| &it.0).chain(&output), params)
        };
        let lifetimes = generics(None);
        let trait_ident = ident(&trait_name);
        let impls = cases.iter().map(|Case { bound, call, key, params, .. }| {
            let (path, args, output) = (&bound.path, params.iter().map(|param| &param.1), call.output());
            let result = quote!(unsafe { #path(#object #(#args),*) });
            let result = if is_fallible && !call.is_fallible {
                quote!(::core::result::Result::Ok(#result))
            } else {
                result
            };
            let output = has_output.then(|| quote!(type Output = #output;));
            let key = key.with_lifetime(Lifetime::K);
            quote! {
                impl<'k> #trait_ident for #key {
                    #output #[inline]
                    #unsafety fn __call #lifetimes #signature { #result }
                }
            }
        });
        let doc = docs::sentence(&format!("The types that `{}` is instantiated for.", instance.template));
        let associated = has_output.then(|| {
            quote!(
                #[doc = " What the function gives for this type."]
                type Output;
            )
        });
        let items = quote! {
            #doc pub trait #trait_ident: ::core::marker::Sized {
                #associated #[doc(hidden)]
                #unsafety fn __call #lifetimes #signature;
            }
            #(#impls)*
        };
        self.add_item(scope, items);

        let (given_types, given_returns, name) = (types(quote!(Type)), returns(quote!(Type)), ident(&name));
        let signature = quote!((#receiver #(#names: #given_types),*) #given_returns);
        let bound = quote!(Type: #trait_ident);
        let (generics, object) = (generics(Some(&bound)), receiver.map(|_| quote!(self,)));
        let doc = docs::attributes(function.head.doc.as_deref(), Some(&instance.template));
        self.add_member(
            scope,
            quote! {
                #doc #[inline]
                pub #unsafety fn #name #generics #signature { unsafe { Type::__call(#object #(#names),*) } }
            },
        );
    }
}

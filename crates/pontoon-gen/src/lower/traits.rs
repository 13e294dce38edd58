//! Rust traits for what C++ has: constructors, conversions, operators, printing and iteration.
//!
//! A trait's methods are safe, so a trait appears only when the function behind it is. The function
//! itself is always there under its own name. An impl takes its types from that function's Rust
//! signature, so the two cannot disagree.

mod candidates;
mod comparisons;
mod conversions;
mod enum_operators;
mod indexing;
mod whole_class;

use std::collections::{BTreeMap, HashSet};

use proc_macro2::TokenStream;
use quote::quote;

pub use candidates::{Candidate, Header, Implemented, Omission, Rank};

use super::functions::Bound;
use super::operands::Operand;
use super::signature::Call;
use super::{Lowering, Pass};
use crate::model::ir::*;

/// `Ok` also for a function that no trait stands for.
pub type Offered = Result<(), Omission>;

/// A safe function that a trait can call.
pub struct Target<'t> {
    pub function: &'t Function,
    pub bound: &'t Bound,
    pub call: &'t Call,
}

impl Target<'_> {
    pub fn invoke(&self, args: &[TokenStream]) -> TokenStream {
        invoke(self.bound, self.call, args)
    }

    pub fn candidate(&self, operands: Rank, code: TokenStream) -> Candidate {
        let function = self.function;
        let own = Rank {
            is_conversion_operator: function.origin == Origin::Conversion,
            is_template: function.instance.is_some(),
            ..Rank::default()
        };
        let (scope, signature) = (function.head.scope.clone(), function.signature());
        Candidate { rank: own + operands, scope, signature, code, element: None }
    }
}

/// The call of a function, which panics if C++ throws.
pub fn invoke(bound: &Bound, call: &Call, args: &[TokenStream]) -> TokenStream {
    let path = &bound.path;
    if call.is_fallible {
        quote!(::pontoon::glue::no_fail(#path(#(#args),*)))
    } else {
        quote!(#path(#(#args),*))
    }
}

/// Offers an impl for each of `operands`. One that can be written is enough.
pub fn offer_each<T>(
    name: &'static str,
    operands: impl IntoIterator<Item = T>,
    offer: impl FnMut(T) -> Offered,
) -> Offered {
    let outcomes = operands.into_iter().map(offer).reduce(|first, next| next.or(first));
    outcomes.unwrap_or(Err(Omission { name, because: "no one Rust type stands for one of its parameters" }))
}

/// Each left operand with each right one.
pub fn pairs<'o>(left: &'o [Operand], right: &'o [Operand]) -> impl Iterator<Item = [&'o Operand; 2]> {
    left.iter().flat_map(move |left| right.iter().map(move |right| [left, right]))
}

impl Lowering<'_> {
    /// Offers the function for its trait. If it seems to call for one and can have none, this says why.
    pub(super) fn write_traits(&mut self, function: &Function, bound: &Bound) -> Option<String> {
        let offered = self.write_printer(function).unwrap_or_else(|| match &bound.call {
            Some(call) if self.pass == Pass::Whole && call.is_safe && call.outs.is_empty() => {
                self.offer_traits(&Target { function, bound, call })
            }
            _ => Ok(()),
        });
        offered.err().map(|omission| omission.to_string())
    }

    fn offer_traits(&mut self, target: &Target) -> Offered {
        let Target { function, call, .. } = target;
        match (function.origin, function.head.scope.record, function.operator()) {
            (Origin::CopyConstructor { .. }, Some(owner), _) => self.offer_clone(owner, target),
            (Origin::Iterator, Some(owner), _) => self.offer_iterator(owner, target),
            (Origin::Conversion, ..) => self.offer_conversion(target),
            (_, Some(owner), _) if function.is_constructor() && call.required == 0 => {
                self.offer_default(owner, target)
            }
            (Origin::Declared, Some(owner), _) if function.is_constructor() && call.required == 1 => {
                self.offer_construction(owner, target)
            }
            (_, _, Some(symbol)) => self.offer_operator(symbol, target),
            _ => Ok(()),
        }
    }

    /// Writes the best candidate for each impl. Returns why a function has no trait after all, by its
    /// C++ signature.
    pub(super) fn write_late_traits(&mut self) -> BTreeMap<String, String> {
        let best = std::mem::take(&mut self.traits.best);
        let mut omissions = std::mem::take(&mut self.traits.omissions);
        let mut written = HashSet::new();
        for (header, candidate) in &best {
            let item = match header.name {
                "IndexMut" => indexing::index_mut(header, &best),
                name if comparisons::is_method(name) => comparisons::assemble(header, &best),
                _ => Ok(candidate.code.clone()),
            };
            match item {
                Ok(item) => {
                    written.insert(&candidate.signature);
                    self.add_item(&candidate.scope, item);
                }
                Err(omission) => _ = omissions.insert(candidate.signature.clone(), omission),
            }
        }
        omissions.retain(|signature, _| !written.contains(signature));
        omissions.into_iter().map(|(signature, omission)| (signature, omission.to_string())).collect()
    }
}

//! Rust traits for what C++ has: constructors, conversions, operators, printing and iteration.
//!
//! A trait's methods are safe, so a trait appears only when the function behind it is. The function
//! itself is always there under its own name. An impl takes its types from that function's Rust
//! signature, so the two cannot disagree.

mod braces;
mod candidates;
mod comparisons;
mod conversions;
pub mod enum_operators;
mod indexing;
mod operators;
mod proxies;
mod whole_class;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

pub use candidates::{Implemented, Omission};
pub use operators::BINARY;

use super::call::operands::{Operand, Passing, Rank};
use super::{Context, Output};
use crate::model::ir::*;
use crate::model::rust_type::RustType;
use crate::plan::{Callable, Forward, Invocation, Item, Trait, TraitImpl};
use candidates::{Candidate, Header};

/// `Ok` also for a function that no trait stands for.
type Offered = Result<(), Omission>;

/// Offers one function for the traits that it could stand behind.
struct Offer<'o> {
    cx: &'o Context<'o>,
    traits: &'o mut Implemented,
    id: Option<FunctionId>,
    callee: &'o Rc<Callable>,
}

/// Offers a function for its traits. It has no `id` if the generator has made it up.
pub fn offer(cx: &Context, out: &mut Output, id: Option<FunctionId>, callee: &Rc<Callable>) {
    if let (Err(omission), Some(id)) = (Offer { cx, traits: &mut out.traits, id, callee }.make(), id) {
        out.traits.omit(id, omission);
    }
}

/// Offers the functions that open and close a loan for the constructor `id`.
pub fn offer_loan(
    cx: &Context,
    out: &mut Output,
    id: FunctionId,
    open: &Rc<Callable>,
    close: Option<Rc<Callable>>,
) {
    Offer { cx, traits: &mut out.traits, id: Some(id), callee: open }.loan(close);
}

impl<'o> Offer<'o> {
    /// If the function seems to call for a trait and can have none, the error says why.
    fn make(mut self) -> Offered {
        let Callable { function, call, .. } = &**self.callee;
        let is_plain_call =
            call.is_safe() && !call.has_outs() && !call.views.keeps && call.adapters.is_empty();
        if let Some(owner) =
            function.head.scope.record.filter(|_| function.is_ordinary_constructor() && is_plain_call)
        {
            self.braces(owner);
        }
        match (function.origin, function.head.scope.record, function.operator()) {
            _ if !call.is_safe() || call.has_outs() => Ok(()),
            (_, _, Some(_)) if call.views.keeps => {
                Err(Omission { name: "trait", because: "it keeps an operand" })
            }
            _ if call.views.keeps => Ok(()),
            (Origin::Printer, ..) => self.display(),
            (Origin::CopyConstructor { .. }, Some(owner), _) => self.clone_of(owner),
            (Origin::Iterator, Some(owner), _) => self.iterator(owner),
            (Origin::Conversion, ..) => self.conversion(),
            (_, Some(owner), _) if function.is_constructor() && call.required == 0 => self.default_of(owner),
            (Origin::Declared, Some(owner), _) if function.is_constructor() && call.required == 1 => {
                self.construction(owner)
            }
            (_, _, Some(symbol)) => self.operator(symbol),
            _ => Ok(()),
        }
    }

    /// The function as the header declares it.
    fn declared(&self) -> &'o Function {
        self.id.map_or(&self.callee.function, |id| &self.cx.api[id])
    }

    /// Enters the function for the impl `header`, with the rank of its operands.
    fn enter(
        &mut self,
        header: Header,
        operands: Rank,
        implements: Option<(Trait, RustType)>,
        args: Vec<Forward>,
    ) {
        let function = self.declared();
        let own = Rank {
            is_conversion_operator: function.origin == Origin::Conversion,
            is_template: function.instance.is_some(),
            ..Rank::default()
        };
        let (scope, invocation) =
            (function.head.scope.clone(), Invocation { callee: self.callee.clone(), args });
        self.traits.offer(
            header,
            Candidate { rank: own + operands, scope, function: self.id, implements, invocation },
        );
    }
}

/// Offers an impl for each of `operands`. One that can be written is enough.
fn offer_each<T>(
    name: &'static str,
    operands: impl IntoIterator<Item = T>,
    offer: impl FnMut(T) -> Offered,
) -> Offered {
    let outcomes = operands.into_iter().map(offer).reduce(|first, next| next.or(first));
    outcomes.unwrap_or(Err(Omission { name, because: "no one Rust type stands for one of its parameters" }))
}

/// Each left operand with each right one.
fn pairs<'o>(left: &'o [Operand], right: &'o [Operand]) -> impl Iterator<Item = [&'o Operand; 2]> {
    left.iter().flat_map(move |left| right.iter().map(move |right| [left, right]))
}

/// The orphan rule.
fn require_local(name: &'static str, operands: &[&Operand]) -> Offered {
    if operands.iter().any(|operand| operand.is_local) {
        return Ok(());
    }
    let because = if operands.iter().any(|operand| operand.passing == Passing::Moved) {
        "it takes an operand by value that is not `Copy`"
    } else {
        "this crate declares none of its operands"
    };
    Err(Omission { name, because })
}

/// Plans the best candidate for each impl. Returns why a function has no trait after all.
pub fn plan_best(out: &mut Output) -> HashMap<FunctionId, Omission> {
    let Implemented { best, mut omissions, .. } = std::mem::take(&mut out.traits);
    let mut planned = HashSet::new();
    for (header, candidate) in &best {
        let item = match candidate.implements.clone() {
            Some((r#trait, this)) => indexing::require_index(header, &best).map(|()| {
                Some(Item::Impl(Box::new(TraitImpl {
                    r#trait,
                    this,
                    invocation: candidate.invocation.clone(),
                })))
            }),
            None => comparisons::assemble(header, &best),
        };
        match item {
            Ok(item) => {
                planned.extend(candidate.function);
                item.into_iter().for_each(|item| out.add_item(&candidate.scope, item));
            }
            Err(omission) => omissions.extend(candidate.function.map(|id| (id, omission))),
        }
    }
    omissions.retain(|id, _| !planned.contains(id));
    omissions
}

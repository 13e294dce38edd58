//! The contract's loans, as lifetimes in the signature.
//!
//! What the result borrows has `'a`. What views point at has `'s`, and so has whatever one of them keeps.

use super::{Calls, Holder};
use crate::contract::{Contract, Hazard, Loan, Ties};
use crate::model::ir::*;
use crate::model::kin::Kin;
use crate::model::rust_type::{Lifetime, RustType};
use crate::plan::{Arg, Call, Views};

/// The shortest of the lifetimes that some loans give.
fn shortest(loans: &[Loan]) -> Lifetime {
    if loans.iter().any(|loan| loan.borrow) {
        Lifetime::A
    } else if loans.iter().any(|loan| loan.source) {
        Lifetime::S
    } else {
        Lifetime::Static
    }
}

impl Calls<'_> {
    pub(super) fn assign_lifetimes(
        &self,
        function: &Function,
        contract: &Contract,
        ties: &Ties,
        call: &mut Call,
        holder: Holder,
    ) {
        let (output, is_held) = (call.open_output(), holder == Holder::Builder);
        let is_in_view =
            function.head.scope.record.is_some_and(|id| self.contracts.class(id).has_lifetime.value);
        let needed = |loans: &[Loan], is_needed| {
            Vec::from_iter(loans.iter().map(|&it| if is_needed { it } else { Loan::default() }))
        };
        let mut references = needed(&ties.references, output.borrows() && !contract.result.is_static);
        let views = needed(&ties.views, output.has_views());
        references[0].borrow &= call.object.is_some();
        // `Term::new(&'s Context) -> Term<'s>`
        let makes_own_view = function.is_constructor() && is_in_view && !is_held;
        let lent = if makes_own_view { Lifetime::S } else { Lifetime::A };
        let borrow = |is_lender: bool, kept: Loan| match () {
            () if kept.borrow => Lifetime::S,
            () if is_lender => lent,
            () => {
                if is_held {
                    Lifetime::A
                } else {
                    Lifetime::Elided
                }
            }
        };

        if let Some(object) = &mut call.object {
            object.lifetime = borrow(references[0].borrow || views[0].borrow, ties.kept[0]);
        }
        let has_keeper = is_in_view && call.changes_object() || makes_own_view;
        let mut keeps = ties.kept.iter().any(|loan| loan.borrow);
        for (arg, at) in call.args.iter_mut().zip(1..) {
            // C++ sees a copy of a shared pointer, but the object is the one that Rust's keeps alive.
            let kin = self.contracts.kin(arg.ty.referent());
            let outlives_call = !arg.shape.is_temporary || kin == Some(Kin::SharedPtr);
            references[at].borrow &= outlives_call && arg.declared.as_ref().is_some_and(RustType::borrows);
            arg.borrow = borrow(references[at].borrow || views[at].borrow, ties.kept[at]);
            // Whoever gets a share of a view, or the whole, may keep it for as long as it lives itself.
            let is_given =
                arg.shape.rust.has_views() && (arg.roles.owned || kin.is_some_and(Kin::owns_by_pointer));
            let is_source = references[at].source || views[at].source || ties.kept[at].source;
            keeps |= is_given;
            arg.source = match () {
                () if is_given && !has_keeper && !views[at].source => Lifetime::Static,
                () if is_given || is_source || is_held && arg.shape.needs_mut => Lifetime::S,
                () => {
                    if is_held {
                        Lifetime::A
                    } else {
                        Lifetime::Elided
                    }
                }
            };
            declare(arg);
            references[at].borrow &= is_held || arg.default.is_none();
        }

        call.lifetime = shortest(&references);
        let result = if makes_own_view { Lifetime::S } else { shortest(&views) };
        let reasons = if output.borrows() || output.has_views() || ties.kept.iter().any(|it| it.is_any()) {
            ties.reasons.clone()
        } else {
            Vec::new()
        };
        call.views = Views { result, is_in_view, outlived: Vec::new(), keeps, reasons };
        let is_implied =
            call.object.as_ref().is_some_and(|object| is_in_view && object.lifetime == Lifetime::A);
        let uses_source = is_in_view && call.object.is_some() || call.mentions(Lifetime::S, false);
        // Inside an `impl Trait`, a `&'b View<'s>` implies no bound.
        let hides = |lifetime: Lifetime| {
            let mut declared = call.required_args().iter().filter_map(|arg| arg.declared.as_ref());
            declared.any(|it| it.borrows_inside_impl() && it.mentions(lifetime) && it.mentions(Lifetime::S))
        };
        let outlived = [
            (Lifetime::A, uses_source && !is_implied && call.output().borrows() || hides(Lifetime::A)),
            (Lifetime::B, hides(Lifetime::B)),
        ];
        call.views.outlived = outlived.into_iter().filter_map(|(it, is)| is.then_some(it)).collect();
    }

    /// A `&mut` to a view has to have the very lifetime that the view is stored under.
    pub(super) fn mixes_views(call: &Call) -> Option<Hazard> {
        let output = call.open_output();
        let lends_view = output.borrows_exclusively() && output.has_views();
        (lends_view && call.views.result == Lifetime::A).then_some(Hazard::MixesViews)
    }
}

/// Settles an argument's type in the signature.
fn declare(arg: &mut Arg) {
    if arg.roles.is_static {
        (arg.borrow, arg.source) = (Lifetime::Static, Lifetime::Static);
    }
    let Some(mut declared) = arg.declared.take() else { return };
    if let Some(accepts) = &arg.shape.accepts {
        let lasting = accepts.lasting.clone().filter(|_| arg.borrow != Lifetime::Elided);
        let (wider, prepare) = lasting.unwrap_or((accepts.declared.clone(), accepts.prepare.clone()));
        (declared, arg.prepare) = (wider, Some(prepare));
    }
    let is_generic = declared.borrows_inside_impl();
    let named = |lifetime| if is_generic && lifetime == Lifetime::Elided { Lifetime::B } else { lifetime };
    arg.declared = Some(declared.with_lifetime(named(arg.borrow)).with_views(named(arg.source)));
}

//! The contract's lenders, as lifetimes in the signature.

use super::{Calls, Holder};
use crate::contract::Contract;
use crate::model::kin::Kin;
use crate::model::rust_type::{Lifetime, RustType};
use crate::plan::{Arg, Call};

impl Calls<'_> {
    /// Gives `'a` to what the result borrows from, or makes the result `'static` if that is nothing.
    pub(super) fn assign_lifetimes(&self, contract: &Contract, call: &mut Call, holder: Holder) {
        let (lenders, is_held) = (&contract.lenders.value, holder == Holder::Builder);
        let needs_lender = call.output().borrows() && !contract.result.is_static;
        call.object.iter_mut().for_each(|object| object.lends = needs_lender && lenders.object);
        let mut has_lender = call.lends_object();
        for (arg, &may_lend) in call.args.iter_mut().zip(&lenders.params) {
            // C++ sees a copy of a shared pointer, but the object is the one that Rust's keeps alive.
            let outlives_call =
                !arg.shape.is_temporary || self.contracts.kin(arg.ty.referent()) == Some(Kin::SharedPtr);
            let lends = needs_lender
                && may_lend
                && outlives_call
                && arg.declared.as_ref().is_some_and(RustType::borrows);
            has_lender |= lends && (is_held || arg.default.is_none());
            declare(arg, lends || is_held);
        }
        call.lifetime = if has_lender { Lifetime::A } else { Lifetime::Static };
    }
}

/// Settles an argument's type in the signature. One that `lasts` keeps the lifetime `'a`.
fn declare(arg: &mut Arg, lasts: bool) {
    let Some(mut declared) = arg.declared.take() else { return };
    if let Some(accepts) = &arg.shape.accepts {
        let lasting = accepts.lasting.clone().filter(|_| lasts || arg.roles.is_static);
        let (wider, prepare) = lasting.unwrap_or((accepts.declared.clone(), accepts.prepare.clone()));
        (declared, arg.prepare) = (wider, Some(prepare));
    }
    arg.declared = Some(if arg.roles.is_static {
        declared.with_lifetime(Lifetime::Static)
    } else if lasts {
        declared
    } else if declared.borrows_inside_impl() {
        declared.with_lifetime(Lifetime::B)
    } else {
        declared.elided()
    });
}

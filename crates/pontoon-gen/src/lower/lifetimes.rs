//! What a result borrows from. Unless the preset says less, it is the object and every reference argument.

use super::signature::{Arg, Call};
use super::{Lowering, Outcome};
use crate::config::preset::Roles;
use crate::model::ir::Function;
use crate::model::kin::Kin;
use crate::model::rust_type::{Lifetime, RustType};
use crate::model::skip::Skip;

impl Lowering<'_> {
    /// Gives `'a` to what the result borrows from, or makes the result `'static` if that is nothing.
    pub(super) fn assign_lifetimes(
        &self,
        function: &Function,
        call: &mut Call,
        result: &Roles,
        for_builder: bool,
    ) -> Outcome<()> {
        let names: Vec<String> = (0..function.params.len()).map(|at| function.param_name(at)).collect();
        if let Some(unknown) = result.from.iter().flatten().find(|it| *it != "self" && !names.contains(it)) {
            return Err(Skip::Rule(format!("it has no parameter `{unknown}`")));
        }
        let needs_lender = call.output().borrows() && !result.is_static;
        let may_lend = |name: &str| {
            needs_lender && result.from.as_ref().is_none_or(|from| from.iter().any(|it| it == name))
        };

        call.object.iter_mut().for_each(|object| object.lends = may_lend("self"));
        let mut has_lender = call.object.as_ref().is_some_and(|object| object.lends);
        for (arg, name) in call.args.iter_mut().zip(&names) {
            // C++ sees a copy of a shared pointer, but the object is the one that Rust's keeps alive.
            let outlives_call =
                !arg.shape.is_temporary || self.kin(arg.ty.referent()) == Some(Kin::SharedPtr);
            let lends =
                may_lend(name) && outlives_call && arg.declared.as_ref().is_some_and(RustType::borrows);
            has_lender |= lends && (for_builder || arg.default.is_none());
            declare(arg, lends || for_builder);
        }
        call.lifetime = if has_lender { Lifetime::A } else { Lifetime::Static };
        Ok(())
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

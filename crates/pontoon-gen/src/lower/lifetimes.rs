//! What a result borrows from. Unless the preset says less, it is the object and every reference argument.

use proc_macro2::TokenStream;

use super::signature::{Arg, Call};
use super::tokens::{borrows, elided, is_generic, with_lifetime};
use super::{Lowering, Outcome};
use crate::ir::Function;
use crate::preset::{Kin, Roles};
use crate::skip::Skip;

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
        let needs_lender = borrows(&call.output()) && !result.is_static;
        let may_lend = |name: &str| {
            needs_lender && result.from.as_ref().is_none_or(|from| from.iter().any(|it| it == name))
        };

        call.object.iter_mut().for_each(|object| object.lends = may_lend("self"));
        let mut has_lender = call.object.as_ref().is_some_and(|object| object.lends);
        for (arg, name) in call.args.iter_mut().zip(&names) {
            // C++ sees a copy of a shared pointer, but the object is the one that Rust's keeps alive.
            let outlives_call =
                !arg.shape.is_temporary || self.kin(arg.ty.referent()) == Some(Kin::SharedPtr);
            let lends = may_lend(name) && outlives_call && arg.declared.as_ref().is_some_and(borrows);
            has_lender |= lends && (for_builder || arg.default.is_none());
            declare(arg, lends || for_builder);
        }
        call.lifetime = if has_lender { "a" } else { "static" };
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
        with_lifetime(&declared, "static")
    } else if lasts {
        declared
    } else if has_lifetime_inside_impl(&declared) {
        with_lifetime(&declared, "b")
    } else {
        elided(&declared)
    });
}

/// There a lifetime must have a name.
fn has_lifetime_inside_impl(ty: &TokenStream) -> bool {
    is_generic(ty) && ty.to_string().split_once("impl ").is_some_and(|(_, inside)| inside.contains("'a"))
}

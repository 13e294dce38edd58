//! The signature of a method that Rust overrides: C++ makes the call, so each value goes the other way.

use super::{Calls, Holder};
use crate::config::preset::Roles;
use crate::contract::{Hazard, Virtual};
use crate::lower::Outcome;
use crate::model::ir::*;
use crate::model::rust_type::Lifetime;
use crate::model::skip::Skip;
use crate::plan::{Arg, Call, Object, Views};

impl Calls<'_> {
    /// It stands in `scope`, after a parameter called `base`. Its hazards are those of calling the base's version.
    pub fn subclass_method(&self, method: Virtual, scope: &Scope, base: &str) -> Outcome<Call> {
        let (function, contract) = (&self.api[method.id], self.contracts.function(method.id));
        if !function.head.is_selected() || function.is_variadic {
            return Err(Skip::Excluded(function.head.qualified.clone()));
        }
        if !method.overrides {
            let mut function = function.clone();
            function.head.scope.namespaces.clone_from(&scope.namespaces);
            function.params.iter_mut().for_each(|param| param.default = None);
            let mut call = self.call(&function, contract, Holder::Caller)?;
            // The subclass stands for an object whose lifetime is `'static`.
            call.hazards.extend(
                (call.views.is_in_view && call.mentions(Lifetime::S, false))
                    .then_some(Hazard::SubclassBorrows),
            );
            call.views.is_in_view = false;
            return Ok(call);
        }
        let result = self.shapes.returned(&function.result, &contract.result)?;
        let named =
            self.names.parameters(scope, function, &[base.to_owned()]).into_iter().zip(&function.params);
        let args = named
            .zip(&contract.params)
            .map(|((name, param), roles)| self.received_arg(&name, &param.ty, roles, &function.result));
        let args = args.collect::<Outcome<Vec<_>>>()?;

        let mut hazards = Vec::from_iter(contract.missing_promise(function));
        hazards.extend(
            result.is_raw.then(|| Hazard::RawResult(self.contracts.raw(&function.result, &contract.result))),
        );
        let raw = (0..args.len()).filter(|&at| args[at].shape.is_raw);
        hazards.extend(raw.map(|at| self.contracts.raw_argument(function, contract, at)));
        hazards.extend((!contract.conditions.is_empty()).then_some(Hazard::Unchecked));
        let receiver = function.receiver().unwrap_or(Receiver::Const);
        hazards.extend(result.rust.has_views().then_some(Hazard::SubclassBorrows));
        let is_lent = result.rust.borrows() && !contract.result.is_static;
        hazards.extend(self.contracts.shared_lender(function, contract).filter(|_| is_lent));
        let is_exclusive = !receiver.is_const();
        let lifetime = if result.rust.borrows() { Lifetime::A } else { Lifetime::Elided };
        Ok(Call {
            object: Some(Object { spelling: String::new(), receiver, is_exclusive, lifetime }),
            required: args.len(),
            args,
            adapters: Vec::new(),
            result,
            lifetime: if contract.result.is_static { Lifetime::Static } else { Lifetime::A },
            views: Views::default(),
            hazards,
            is_fallible: !contract.never_fails.value,
            chains: false,
            repairs: String::new(),
            checks: None,
        })
    }

    fn received_arg(&self, name: &str, ty: &Type, given: &Roles, result: &Type) -> Outcome<Arg> {
        // A result parameter is a place to write to; slices and callbacks stay as C has them.
        let is_place = given.out && ty.pointee().is_some_and(|target| target.pointee().is_none());
        let roles = Roles {
            borrowed: given.is_reference() || is_place,
            c_string: given.c_string && !given.out,
            nullable: given.nullable,
            ..Roles::default()
        };
        let shape = self.shapes.callback_argument(ty, &roles, result)?;
        Ok(Arg { declared: Some(shape.param_type().elided()), ..self.arg(name, ty, roles, shape) })
    }
}

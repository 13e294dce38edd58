//! A function's Rust signature: the shape of each parameter, its lifetimes, and its hazards.

mod adapters;
mod c_signature;
mod checks;
mod lifetimes;
pub mod operands;
mod overrides;
pub mod parameters;
mod results;

use super::Outcome;
use super::containers::Containers;
use super::shape::{Allowed, Shapes};
use super::types::Types;
use crate::config::preset::{Pattern, Preset, Roles};
use crate::contract::{CallFacts, Contract, Contracts, Half};
use crate::model::ir::*;
use crate::model::keywords::ident;
use crate::model::rust_type::Lifetime;
use crate::model::skip::Skip;
use crate::name::Names;
use crate::plan::{Arg, Call, Object, Shape, Views, Wire};

pub struct Calls<'a> {
    pub api: &'a Api,
    pub preset: &'a Preset,
    pub contracts: &'a Contracts<'a>,
    pub names: &'a Names,
    pub types: &'a Types<'a>,
    pub shapes: &'a Shapes<'a>,
    pub containers: &'a Containers<'a>,
}

/// Who holds the arguments.
#[derive(Clone, Copy, PartialEq)]
pub enum Holder {
    Caller,
    /// A struct, for `'a`.
    Builder,
}

impl Calls<'_> {
    pub fn call(&self, function: &Function, contract: &Contract, holder: Holder) -> Outcome<Call> {
        let function = &*checks::with_value_as_result(function, contract);
        let object = self.object_of(function, contract);
        let ties = self.contracts.lifetimes().ties(function, contract);
        let (mut result, result_hazard) =
            self.result(function, contract, object.as_ref()).map_err(|skip| contract.result.placed(skip))?;
        if ties.hides_borrow {
            result = results::borrowing(result);
        }
        let allowed = Allowed {
            generic: true,
            generic_inside: holder == Holder::Caller,
            may_be_kept: false,
            shares_contexts: self.contracts.makes_view(function),
        };
        let is_kept =
            |at: usize| ties.hazards.iter().any(|it| it.kept_operand() == Some(&function.param_name(at)));
        let is_lender = |at: usize| {
            result.rust.borrows() && ties.references[at + 1].is_any()
                || self.contracts.builds_view(function) && contract.lenders.value.params[at]
                || ties.views[at + 1].is_any()
                || ties.kept[at + 1].is_any()
                || self.api.stream(&function.params[at].ty).is_some()
                    && (is_kept(at) || self.contracts.lifetimes().may_hide_stream(function, contract, at))
        };
        let allowed = (0..function.params.len()).map(|at| Allowed { may_be_kept: is_lender(at), ..allowed });
        let args = self.args_of(function, contract, &Vec::from_iter(allowed))?;
        let mut call = Call {
            chains: function.origin == Origin::Setter && object.is_some(),
            object,
            args,
            required: function.required(),
            adapters: Vec::new(),
            result,
            lifetime: Lifetime::A,
            views: Views::default(),
            hazards: Vec::new(),
            is_fallible: !contract.never_fails.value,
            repairs: self.repairs(function),
            checks: checks::of(function, contract),
        };
        call.is_fallible |= call.checks.is_some();
        self.adapt(function, &mut call)?;
        contract.check_lenders(function)?;
        self.assign_lifetimes(function, contract, &ties, &mut call, holder);
        call.hazards = self.contracts.hazards(function, contract, &self.facts_of(function, &call));
        for hazard in result_hazard.into_iter().chain(Self::mixes_views(&call)).chain(ties.hazards) {
            if !call.hazards.contains(&hazard) {
                call.hazards.push(hazard);
            }
        }
        Ok(call)
    }

    fn object_of(&self, function: &Function, contract: &Contract) -> Option<Object> {
        let (owner, receiver) = function.head.scope.record.zip(function.receiver())?;
        let is_exclusive = contract.half == Some(Half::Changing)
            || self.contracts.needs_object_alone(function, contract, owner);
        Some(Object {
            spelling: self.api[owner].spelling.clone(),
            receiver,
            is_exclusive,
            lifetime: Lifetime::Elided,
        })
    }

    fn args_of(&self, function: &Function, contract: &Contract, allowed: &[Allowed]) -> Outcome<Vec<Arg>> {
        let setters = if function.has_defaults() { self.names.setters(function) } else { Vec::new() };
        let arg = |(at, name): (usize, String)| {
            let (param, roles) = (&function.params[at], &contract.params[at]);
            // A result parameter gets its shape when it is adapted.
            let shape = match self.containers.array(&param.ty).filter(|_| !param.ty.referent().is_const) {
                _ if roles.out => Shape::default(),
                _ if roles.enumeration.is_some() => {
                    self.enumerated(&param.ty, roles).map_err(|skip| roles.placed(skip))?
                }
                Some(in_place) => in_place?,
                None => self.shapes.sent(&param.ty, roles, allowed[at]).map_err(|skip| roles.placed(skip))?,
            };
            if shape.is_one_way {
                return Err(self.types.unsupported(&param.ty));
            }
            let is_converted =
                !roles.out && !roles.is_static && matches!(shape.wire, Wire::Tape | Wire::InOut(_));
            let shape = if is_converted {
                self.containers.widened(shape, &param.ty, allowed[at].generic_inside)
            } else if allowed[at].generic_inside && at < function.required() {
                self.containers.with_held_text(shape, &param.ty)
            } else {
                shape
            };
            let (default, setter) = (param.default.clone(), setters.get(at).cloned());
            Ok(Arg { default, setter, ..self.arg(&name, &param.ty, roles.clone(), shape) })
        };
        self.names.parameters(&function.head.scope, function, &[]).into_iter().enumerate().map(arg).collect()
    }

    /// An integer parameter that takes a value of an enum.
    fn enumerated(&self, integer: &Type, roles: &Roles) -> Outcome<Shape> {
        let name = roles.enumeration.as_deref().unwrap_or_default();
        let size = integer.prim().map(Prim::size);
        let found =
            self.api.enums().find(|(_, it)| it.head.qualified == name && Some(it.underlying.size()) == size);
        let (id, _) =
            found.ok_or_else(|| Skip::Rule(format!("`{name}` is no enum of the parameter's size")))?;
        self.shapes.owned(&TypeKind::Enum(id).into())
    }

    /// An argument with no default, which the caller gives as the shape's type.
    pub fn arg(&self, name: &str, ty: &Type, roles: Roles, shape: Shape) -> Arg {
        let (declared, is_lent_copy) = (Some(shape.param_type()), self.contracts.is_lent_copy(ty));
        Arg {
            name: ident(name),
            ty: ty.clone(),
            roles,
            shape,
            declared,
            borrow: Lifetime::Elided,
            source: Lifetime::Elided,
            prepare: None,
            fit: None,
            default: None,
            setter: None,
            is_lent_copy,
        }
    }

    fn facts_of(&self, function: &Function, call: &Call) -> CallFacts {
        let owner = function.head.scope.record.filter(|_| call.object.is_some());
        CallFacts {
            result: call.result.crossing(),
            is_result_static: call.lifetime == Lifetime::Static,
            outs_borrow: call.outs().any(|out| out.value.rust.borrows()),
            is_object_raw: owner.is_some_and(|id| self.types.class(id).bytes.exposes_pointers),
            raw_arguments: (0..call.required).filter(|&at| call.args[at].shape.is_raw).collect(),
        }
    }

    /// A call of the preset's `repair` function for each object that `function` may leave half changed:
    /// what it takes by mutable reference, a view, and its first operand if it returns a reference.
    fn repairs(&self, function: &Function) -> String {
        if self.preset.repair.is_empty() {
            return String::new();
        }
        let is_in_place = function.result.is_reference();
        let object = function.receiver().and(function.head.scope.record).map(|id| (id, "pn_self".to_owned()));
        let params = function.params.iter().enumerate().filter_map(|(at, param)| {
            let TypeKind::Reference(target) = &param.ty.kind else { return None };
            let is_view = target.record().is_some_and(|id| self.contracts.class(id).has_lifetime.value);
            let is_changed = !target.is_const || is_view || is_in_place && at == 0 && object.is_none();
            Some((target.record().filter(|_| is_changed && param.default.is_none())?, format!("pn_{at}")))
        });
        let repair = |(id, address): (RecordId, String)| {
            let class = &self.api[id];
            let mender = Pattern::lookup(&self.preset.repair, &class.head.subject())
                .filter(|_| class.kin.is_none())?;
            Some(format!("::{mender}(*({} *){address}); ", class.spelling))
        };
        let changes_object = is_in_place || function.receiver().is_some_and(|receiver| !receiver.is_const());
        object.clone().filter(|_| changes_object).into_iter().chain(params).filter_map(repair).collect()
    }
}

//! How a type is raw, which decides what a preset can do about it.

use super::{Contract, Contracts, Hazard};
use crate::config::preset::Roles;
use crate::model::ir::*;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Raw {
    #[error("is a raw pointer; a role such as `borrowed`, `owned` or `c-string` can explain it")]
    Pointer,
    #[error(
        "is a `void *`; a role can explain it only as a `slice(..)`, or as the context of a `callback(..)`"
    )]
    Untyped,
    #[error("is a function pointer; if a `void *` goes with it, the role `callback(..)` makes it a closure")]
    Function,
    #[error(
        "has a pointer that safe code can set; a role for that field of `{0}` in `params`, or `exclude`, hides it"
    )]
    Field(String),
    #[error(
        "holds a pointer that no role can explain; a function with other types, in `extra`, can stand for it"
    )]
    Inside,
}

impl Contracts<'_> {
    /// For a type that is known to be raw in spite of its `roles`.
    pub fn raw(&self, ty: &Type, roles: &Roles) -> Raw {
        let is_explained = roles.needs_pointer() || roles.is_static;
        let class = ty.target().record().map(|id| &self.api[id]).filter(|class| {
            let outermost = class.head.scope.namespaces.first();
            class.kin.is_none()
                && outermost.is_none_or(|namespace| !self.api.target.cxx_library.owns(namespace))
        });
        match (ty.pointee().filter(|_| !is_explained), class) {
            (Some(pointee), _) if pointee.is_void() => Raw::Untyped,
            (Some(pointee), _) if pointee.function().is_some() => Raw::Function,
            (Some(_), _) => Raw::Pointer,
            (None, _) if ty.referent().function().is_some() => Raw::Function,
            (None, Some(class)) => Raw::Field(class.head.qualified.clone()),
            (None, None) => Raw::Inside,
        }
    }

    pub fn raw_argument(&self, function: &Function, contract: &Contract, at: usize) -> Hazard {
        Hazard::RawArgument(function.param_name(at), self.raw(&function.params[at].ty, &contract.params[at]))
    }
}

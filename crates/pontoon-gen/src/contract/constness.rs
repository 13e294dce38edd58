//! Const methods that give a way to change something.
//!
//! ```cpp
//! class Editor { std::unique_ptr<Doc> open; public: Doc &doc() const { return *open; } };
//! Doc &a = editor.doc(), &b = editor.doc();    // in Rust, two live `&mut`
//! ```

use std::borrow::Cow;

use super::{Contract, Contracts, Hazard};
use crate::model::ir::*;

/// One of the two methods that stand for such a one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Half {
    /// It lends its result as const.
    Reading,
    /// It takes `&mut self`.
    Changing,
}

impl Contract {
    /// The result's type as Rust gets it.
    pub fn result_type<'f>(&self, function: &'f Function) -> Cow<'f, Type> {
        if self.half != Some(Half::Reading) {
            return Cow::Borrowed(&function.result);
        }
        let target = function.result.target().with_const(true);
        Cow::Owned(if function.result.is_reference() { target.reference() } else { target.pointer() })
    }
}

impl Contracts<'_> {
    /// Whether a mutable result would come from the object's `&self`, and not from an argument that is mutable too.
    pub(super) fn lends_through_const(&self, function: &Function, contract: &Contract) -> bool {
        let Some(owner) = function.head.scope.record else { return false };
        let result = function.result.target();
        let is_source = |(param, &lends): (&Param, &bool)| {
            let given = param.ty.target();
            let is_mutable =
                (param.ty.is_reference() || param.ty.pointee().is_some()) && !given.element().is_const;
            let is_base = || {
                given
                    .record()
                    .zip(result.record())
                    .is_some_and(|(id, base)| self.api.ancestors(id).contains(&base))
            };
            lends && is_mutable && (given.spell(self.api) == result.spell(self.api) || is_base())
        };
        // Every method of a shared handle takes `&self`, and what it lends has a hazard of its own.
        function.receiver().is_some_and(Receiver::is_const)
            && !self.class(owner).is_shared.value
            && contract.lenders.value.object
            && !contract.result.is_static
            && !function.params.iter().zip(&contract.lenders.value.params).any(is_source)
    }

    /// Whether a method becomes two, one for each [`Half`].
    pub fn is_split(&self, id: FunctionId) -> bool {
        let (function, contract) = (&self.api[id], self.function(id));
        let is_reference = function.result.is_reference() || contract.result.is_reference();
        is_reference && function.mutable_target().is_some() && self.lends_through_const(function, contract)
    }

    /// The contract of one of the two.
    pub fn half(&self, id: FunctionId, half: Half) -> Contract {
        Contract { half: Some(half), ..self.function(id).clone() }
    }

    /// Whether the class has a method that is not const, and is otherwise the same.
    pub fn has_mutable_twin(&self, id: FunctionId) -> bool {
        let function = &self.api[id];
        let params = |it: &Function| it.overload[..it.overload.len() - it.qualifiers().len()].to_owned();
        self.members.of(function.head.scope.record).map(|other| &self.api[other]).any(|other| {
            other.head.name == function.head.name
                && other.receiver() == Some(Receiver::Mutable)
                && params(other) == params(function)
        })
    }

    /// The hazard of a result that borrows mutably. A `&mut self` rules out a second one only if no other object
    /// leads to the same target.
    pub(super) fn constness_hazard(&self, function: &Function, contract: &Contract) -> Option<Hazard> {
        if contract.half == Some(Half::Changing) {
            return (!function.owns_result).then_some(Hazard::TargetNotOwned);
        }
        // `struct Window { std::span<int> cells; };` is const, and what it shows is not.
        (function.origin == Origin::Getter || self.lends_through_const(function, contract))
            .then_some(Hazard::MutableView)
    }
}

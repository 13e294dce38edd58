//! Const methods that give a way to change something.
//!
//! ```cpp
//! class Editor { std::unique_ptr<Doc> open; public: Doc &doc() const { return *open; } };
//! Doc &a = editor.doc(), &b = editor.doc();    // in Rust, two live `&mut`
//! ```

use super::{Contract, Contracts, Hazard};
use crate::model::ir::*;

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

    /// Whether a method becomes two: one that lends its result as const, and one that needs `&mut self`.
    pub fn is_split(&self, id: FunctionId) -> bool {
        let (function, contract) = (&self.api[id], self.function(id));
        let is_reference = function.result.is_reference() || contract.result.is_reference();
        is_reference && function.mutable_target().is_some() && self.lends_through_const(function, contract)
    }

    /// The first of the two, which is called as the method is.
    pub fn reading_half(&self, id: FunctionId) -> Function {
        let function = &self.api[id];
        let target = function.result.target().with_const(true);
        let result = if function.result.is_reference() { target.reference() } else { target.pointer() };
        Function { result, ..function.clone() }
    }

    /// The contract of the second.
    pub fn changing_half(&self, id: FunctionId) -> Contract {
        Contract { needs_object_alone: true, ..self.function(id).clone() }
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
        if contract.needs_object_alone {
            return (!function.owns_result).then_some(Hazard::TargetNotOwned);
        }
        // `struct Window { std::span<int> cells; };` is const, and what it shows is not.
        (function.origin == Origin::Getter || self.lends_through_const(function, contract))
            .then_some(Hazard::MutableView)
    }
}

//! When a copy can stand for a reference, and what may be done with it.

use super::{Contract, Contracts, Crossing};
use crate::model::ir::*;
use crate::model::kin::Kin;

/// The rules for results that Rust gets as copies.
pub struct Copies<'c> {
    api: &'c Api,
    contracts: &'c Contracts<'c>,
}

impl<'c> Copies<'c> {
    pub(super) fn new(contracts: &'c Contracts<'c>) -> Self {
        Self { api: contracts.api, contracts }
    }

    /// Whether a copy can stand for a result that has a hazard. A shared handle's methods return the handle
    /// itself; anything else that is mutable is lent to be changed in place.
    pub fn can_stand_for_result(&self, function: &Function, borrowed: Crossing) -> bool {
        let class = function.result.target().record();
        let is_handle = class.is_some_and(|id| self.is_handle(id));
        !self.contracts.builds_view(function)
            && (is_handle || !borrowed.is_mutable && !class.is_some_and(|id| self.has_identity(id)))
    }

    /// Whether its copies are one object. A shared class with virtual methods is what handles point at.
    fn is_handle(&self, id: RecordId) -> bool {
        self.contracts.class(id).is_shared.value && !self.api[id].traits.has(Traits::POLYMORPHIC)
    }

    /// Whether a copy would behave otherwise than the original.
    ///
    /// ```cpp
    /// const Shape &Scene::first() const;       // a copy of a `Square` is only a `Shape`
    /// const Counter &Scene::frames() const;    // `bump` takes `&self`, and would count on the copy
    /// ```
    fn has_identity(&self, id: RecordId) -> bool {
        self.contracts.is_used_shared(id)
            || self.api[id].traits.has(Traits::POLYMORPHIC) && self.contracts.bases.contains(&id)
    }

    /// Whether a write to a copy of the result would look like a write to the shared object, and be lost.
    ///
    /// ```cpp
    /// struct Layer { Options options; };
    /// layer->options.rate(0.9);                // Rust cannot borrow `options`, and gets a copy
    /// ```
    pub fn loses_writes(&self, function: &Function, contract: &Contract) -> bool {
        function.head.scope.record.is_some_and(|id| self.contracts.changers[id.0].is_some())
            && self.can_change_in_place(function.result.referent())
            && (contract.reads_writable_field || self.has_writing_overload(function))
    }

    /// Whether a const method has an overload that gives the same thing to write to.
    ///
    /// ```cpp
    /// Point at(const std::string &name) const;
    /// Point &at(std::string_view name);
    /// ```
    fn has_writing_overload(&self, function: &Function) -> bool {
        let value = |it: &Function| it.result.referent().with_const(false).spell(self.api);
        let mut members = self.contracts.members.of(function.head.scope.record).map(|id| &self.api[id]);
        function.receiver().is_some_and(Receiver::is_const)
            && members.any(|other| {
                other.head.name == function.head.name
                    && other.receiver() == Some(Receiver::Mutable)
                    && other.params.len() == function.params.len()
                    && other.result.is_reference()
                    && !other.result.referent().is_const
                    && value(other) == value(function)
            })
    }

    /// Whether a value has parts to write to that its copies do not share.
    fn can_change_in_place(&self, ty: &Type) -> bool {
        use Kin::*;
        match self.contracts.kin(ty) {
            None => match ty.record() {
                Some(id) => !self.is_handle(id) && self.api[id].holds.is_none(),
                None => matches!(ty.kind, TypeKind::Array(..)),
            },
            Some(Optional | Variant) => {
                self.contracts.elements(ty).any(|element| self.can_change_in_place(element))
            }
            Some(
                String | Path | Vector | List | Array | Set | Multiset | UnorderedSet | Map | Multimap
                | UnorderedMap | Tuple | Complex | Bitset,
            ) => true,
            Some(
                StringView | Span | OptionalSpan | Monostate | Duration | Function | UniquePtr | SharedPtr
                | WeakPtr | SystemTime | Instant | Ordering | PartialOrdering,
            ) => false,
        }
    }
}

//! When a copy can stand for a reference, and what may be done with it.

use super::{Contract, Contracts, Crossing};
use crate::model::ir::*;
use crate::model::kin::Kin;

impl Contracts<'_> {
    /// Whether a copy can stand for a result that has a hazard. A shared handle's methods return the handle
    /// itself; anything else that is mutable is lent to be changed in place.
    pub fn may_copy_result(&self, function: &Function, borrowed: Crossing) -> bool {
        let class = function.result.target().record();
        let is_handle = class.is_some_and(|id| self.class(id).is_shared.value);
        !self.builds_view(function)
            && (is_handle || !borrowed.is_mutable)
            && !class.is_some_and(|id| self.is_sliced_by_copying(id))
    }

    /// ```cpp
    /// struct Square : Shape { int corners() const override; };
    /// const Shape &Catalog::find(const std::string &name) const;   // a copied `Shape` has no corners
    /// ```
    fn is_sliced_by_copying(&self, id: RecordId) -> bool {
        self.api[id].traits.has(Traits::POLYMORPHIC) && self.bases.contains(&id)
    }

    /// Whether a write to a copy of the result would look like a write to the shared object, and be lost.
    ///
    /// ```cpp
    /// struct Layer { Options options; };
    /// layer->options.rate(0.9);                // Rust cannot borrow `options`, and gets a copy
    /// ```
    pub fn loses_writes(&self, function: &Function, contract: &Contract) -> bool {
        let is_in_shared = function.head.scope.record.is_some_and(|id| self.class(id).is_shared.value);
        is_in_shared
            && self.can_change_in_place(function.result.referent())
            && (contract.reads_writable_field
                || function.result.is_reference()
                    && function.receiver().is_some_and(Receiver::is_const)
                    && self.has_mutable_twin(function))
    }

    /// Whether a value has parts to write to that its copies do not share.
    fn can_change_in_place(&self, ty: &Type) -> bool {
        use Kin::*;
        match self.kin(ty) {
            None => match ty.record() {
                Some(id) => !self.class(id).is_shared.value && self.api[id].holds.is_none(),
                None => matches!(ty.kind, TypeKind::Array(..)),
            },
            Some(Optional | Variant) => self.elements(ty).any(|element| self.can_change_in_place(element)),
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

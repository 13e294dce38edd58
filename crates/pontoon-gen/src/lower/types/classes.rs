//! What may be done with a class: its contract, and what the compiler lets the shim do.

use super::Types;
use crate::model::class::{Bytes, Class, Holding};
use crate::model::ir::*;
use crate::plan::ClassName;

impl Types<'_> {
    pub fn class(&self, id: RecordId) -> Class {
        *self.classes[id.0]
            .get_or_init(|| self.inherited_record(id).map_or_else(|| self.own_class(id), |it| it.1))
    }

    pub fn class_name(&self, id: RecordId) -> ClassName {
        ClassName {
            name: self.names.class(id).clone(),
            has_lifetime: self.contracts.class(id).has_lifetime.value,
        }
    }

    fn own_class(&self, id: RecordId) -> Class {
        let contract = self.contracts.class(id);
        let holding = contract.holding.value;
        let is_plain = holding == Holding::Plain;
        let claims_copy = self.api[id].traits.has(Traits::COPY_CONSTRUCTIBLE);
        Class {
            holding,
            is_ownable: is_plain || self.wrappers.destructor(id, holding).is_ok(),
            is_copyable: is_plain || claims_copy && self.wrappers.copy_check(id).is_ok(),
            is_shared: contract.is_shared.value,
            is_borrowing: contract.is_borrowing.value,
            has_lifetime: contract.has_lifetime.value,
            is_context: contract.is_context.value,
            is_interior_mutable: contract.is_interior_mutable.value,
            converts: self.contracts.converts(id),
            bytes: if is_plain { self.layout(id).bytes } else { Bytes::default() },
        }
    }
}

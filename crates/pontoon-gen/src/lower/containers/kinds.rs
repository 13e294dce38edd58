//! What kind of container a type is, and what Rust can do with it where it lies.

use super::Containers;
use crate::model::class::Holding;
use crate::model::codec::Family;
use crate::model::ir::*;
use crate::model::kin::Kin;
use crate::model::rust_type::{Library, RustType};

impl Containers<'_> {
    /// The runtime's type for it.
    pub(super) fn kind(&self, ty: &Type) -> Library {
        let (api, first) = (self.shapes.api, ty.arguments().first());
        // A look-alike need not have the methods.
        let kin = ty
            .record()
            .filter(|&id| api[id].head.qualified.starts_with("std::"))
            .and(self.shapes.contracts.kin(ty));
        match kin {
            Some(Kin::String) if first.and_then(Type::prim).is_none_or(|it| it.size() == 1) => Library::Text,
            Some(Kin::String) => Library::Vector,
            Some(Kin::Vector)
                if first.is_some_and(|it| self.has_same_bytes(it) && it.prim() != Some(Prim::Bool)) =>
            {
                Library::Vector
            }
            Some(Kin::Vector | Kin::List) => Library::Sequence,
            Some(Kin::Set | Kin::Multiset | Kin::UnorderedSet) => Library::Set,
            Some(Kin::Map | Kin::Multimap | Kin::UnorderedMap) => Library::Map,
            _ => Library::Place,
        }
    }

    fn has_same_bytes(&self, ty: &Type) -> bool {
        let contracts = self.shapes.contracts;
        contracts.is_plain(ty) || ty.record().is_some_and(|id| contracts.holding(id) == Holding::Relocatable)
    }

    /// Whether a const reference to it is text or a slice, which is in place already.
    pub(super) fn is_slice(&self, ty: &Type) -> bool {
        let is_flat = |it: &Type| {
            it.record().is_none_or(|id| {
                self.shapes.contracts.is_plain(it) || self.shapes.types.class(id).is_copyable
            })
        };
        match self.kind(ty) {
            Library::Vector => ty.arguments().first().is_some_and(is_flat),
            kind => kind == Library::Text,
        }
    }

    /// Whether a reference to each of its elements is as good to read as the element converted.
    pub(super) fn is_read_in_place(&self, ty: &Type) -> bool {
        let is_readable =
            |element: &Type| self.shapes.contracts.kin(element).is_none() || self.is_read_in_place(element);
        self.kind(ty) != Library::Place && self.shapes.contracts.elements(ty).take(2).all(is_readable)
    }

    /// A `std::unique_ptr` to an object has the bytes of an `Option<Owned<T>>`.
    pub(super) fn same_bytes(&self, ty: &Type) -> Option<RustType> {
        self.shapes
            .owned(ty)
            .ok()
            .filter(|shape| shape.codec.family == Family::Unique && !shape.rust.borrows())
            .map(|shape| shape.rust)
    }

    /// C++'s own trait says that any container is.
    pub(super) fn is_copyable(&self, ty: &Type) -> bool {
        match (self.shapes.contracts.kin(ty), ty.record()) {
            (Some(Kin::UniquePtr), _) => false,
            (Some(kin), _) => {
                kin.shares_its_target() || self.shapes.contracts.elements(ty).all(|it| self.is_copyable(it))
            }
            (None, Some(id)) => self.shapes.contracts.is_plain(ty) || self.shapes.types.class(id).is_copyable,
            (None, None) => true,
        }
    }
}

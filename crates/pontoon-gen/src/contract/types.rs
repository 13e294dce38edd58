//! What follows for a type from how its classes are held.

use super::Contracts;
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::kin::Kin;

/// The templates that only say how a standard container works.
const POLICIES: [&str; 7] = [
    "std::allocator",
    "std::char_traits",
    "std::default_delete",
    "std::equal_to",
    "std::greater",
    "std::hash",
    "std::less",
];

impl Contracts<'_> {
    pub fn holding(&self, id: RecordId) -> Holding {
        self.class(id).holding.value
    }

    /// Whether it is the same bytes in Rust as in C, and `Copy`.
    pub fn is_plain(&self, ty: &Type) -> bool {
        match &ty.kind {
            TypeKind::Prim(_) | TypeKind::Complex(_) | TypeKind::Enum(_) | TypeKind::Pointer(_) => true,
            TypeKind::Vector { .. } | TypeKind::Member(_) => true,
            TypeKind::Array(element, _) => self.is_plain(element),
            TypeKind::Record(id, _) => match self.as_array_or_complex(ty) {
                Some(same_bytes) => self.is_plain(&same_bytes),
                None => self.holding(*id) == Holding::Plain,
            },
            _ => false,
        }
    }

    /// Whether it is a C array of known length, whose elements Rust cannot lay out itself.
    pub fn is_array_of_objects(&self, ty: &Type) -> bool {
        ty.element_count().is_some() && self.is_opaque(ty.element())
    }

    pub fn is_opaque(&self, ty: &Type) -> bool {
        ty.record().is_some_and(|id| self.holding(id) == Holding::Opaque) && !self.is_plain(ty)
    }

    pub fn is_incomplete(&self, ty: &Type) -> bool {
        ty.record().is_some_and(|id| self.holding(id) == Holding::Incomplete)
    }

    /// The kin of a type that is converted. An array of plain values is not.
    pub fn kin(&self, ty: &Type) -> Option<Kin> {
        self.api[ty.record()?].kin.filter(|_| !self.is_plain(ty))
    }

    /// `std::array` and `std::complex` are laid out as their C kin.
    pub fn as_array_or_complex(&self, ty: &Type) -> Option<Type> {
        let TypeKind::Record(id, args) = &ty.kind else { return None };
        let kind = match self.api[*id].kin? {
            Kin::Array => {
                let len = self.array_len(*id).filter(|&len| len > 0)?;
                TypeKind::Array(Box::new(args.first()?.clone()), Some(len))
            }
            Kin::Complex => TypeKind::Complex(args.first()?.prim()?),
            _ => return None,
        };
        Some(kind.into())
    }

    pub fn array_len(&self, id: RecordId) -> Option<u64> {
        self.api[id].instance.as_ref()?.length(1)
    }

    /// The type arguments of a container, without its allocator and the like.
    pub fn elements<'t>(&'t self, container: &'t Type) -> impl Iterator<Item = &'t Type> {
        container.arguments().iter().filter(|argument| {
            let instance = argument.record().and_then(|id| self.api[id].instance.as_ref());
            instance.is_none_or(|instance| !POLICIES.contains(&instance.template.as_str()))
        })
    }

    /// Whether a `&mut` to the class can be written through without touching what lies around it.
    ///
    /// ```cpp
    /// struct Base { Base(); int a; char b; };
    /// struct Derived : Base { char c; };       // `c` lies in the padding of `Base`
    /// ```
    pub fn is_whole(&self, id: RecordId) -> bool {
        self.holding(id) != Holding::Plain || !self.api[id].traits.has(Traits::SHARES_BYTES)
    }

    /// Whether zero bytes are what C++ makes of `T()`.
    pub fn is_zero_initialized(&self, id: RecordId) -> bool {
        let record = &self.api[id];
        // A null pointer to a member is not zero.
        let has_odd_member = record
            .fields()
            .iter()
            .any(|field| matches!(field.ty.element().kind, TypeKind::Member(_) | TypeKind::Unsupported(_)));
        let is_all_known =
            !has_odd_member && record.definition.as_ref().is_some_and(|it| !it.has_hidden_state);
        record.traits.has(Traits::TRIVIALLY_DEFAULT_CONSTRUCTIBLE)
            && self.holding(id) == Holding::Plain
            && record.is_public
            && (!self.api.is_cxx || is_all_known)
    }
}

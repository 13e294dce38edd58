//! Whether a result is borrowed or copied.

use super::shape::Shape;
use super::signature::Object;
use super::{Lowering, Outcome};
use crate::config::preset::Roles;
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

impl Lowering<'_> {
    /// The result's shape, and whether it may point at something that safe code can invalidate.
    pub(super) fn result_shape(
        &mut self,
        function: &Function,
        roles: &Roles,
        object: Option<&Object>,
    ) -> Outcome<(Shape, bool)> {
        let ty = &function.result;
        let owner = function.head.scope.record.filter(|_| object.is_some());
        let lenders = function
            .params
            .iter()
            .filter(|it| {
                it.ty.is_reference() && roles.from.as_ref().is_none_or(|from| from.contains(&it.name))
            })
            .filter_map(|it| it.ty.referent().record());
        let is_shared = owner.into_iter().chain(lenders).any(|id| self.class(id).is_shared);
        match (function.origin, object) {
            (Origin::Printer, _) => return Ok((self.std_string(), false)),
            // `into_shared` never gives null.
            (Origin::Helper, None) if self.kin(ty) == Some(Kin::SharedPtr) => {
                return Ok((self.filled_shared(ty)?, false));
            }
            (Origin::Iterator, Some(object)) => {
                let class =
                    format!("{}{}", object.spelling, if object.receiver.is_const() { " const" } else { "" });
                return Ok((self.range(&class, ty, is_shared)?, is_shared));
            }
            _ => {}
        }
        let borrowed = self.received(ty, roles, false)?;
        if self.builds_view(function) {
            return Ok((borrowed, function.params.iter().any(|param| self.is_lent_copy(&param.ty))));
        }
        if !borrowed.rust.borrows() || roles.is_static {
            return Ok((borrowed, false));
        }
        let target = ty.pointee().unwrap_or(ty.referent());
        let is_borrowing = target
            .record()
            .is_some_and(|id| self.holding(id) == Holding::Opaque && self.class(id).is_borrowing)
            && !borrowed.is_view;
        let holds_references = self.kin(target).is_some() && self.refers_outside(target);
        let could_hold = |param: &&Param| {
            let is_named = roles.from.as_ref().is_none_or(|from| from.contains(&param.name));
            let value = param.ty.pointee().unwrap_or(param.ty.referent());
            // A default argument is usually a temporary too, and a plain rvalue always is.
            let is_short_lived = self.is_lent_copy(&param.ty)
                || param.ty.is_reference() && param.default.is_some()
                || matches!(param.ty.kind, TypeKind::Rvalue(_)) && self.is_plain(value);
            // What can be changed does not lie inside a const object.
            let sees_into_classes = !(borrowed.needs_mut && value.is_const);
            is_named
                && is_short_lived
                && (is_borrowing || holds_references || self.could_contain(value, target, sees_into_classes))
        };
        let points_at_copy = function.params.iter().any(|param| could_hold(&param));
        if !points_at_copy && (!is_shared || is_borrowing) {
            return Ok((borrowed, false));
        }
        // A shared handle's methods return the handle itself. Anything else is lent to be changed in place.
        let is_handle = target.record().is_some_and(|id| self.class(id).is_shared);
        match self.received(ty, roles, true) {
            Ok(copied) if !copied.rust.borrows() && (is_handle || !borrowed.needs_mut) => Ok((copied, false)),
            _ => Ok((borrowed, true)),
        }
    }

    /// Whether the result may be a base or member whose padding holds its neighbours, which
    /// assigning it in Rust would overwrite.
    pub(super) fn lends_part(&self, function: &Function) -> bool {
        let result = &function.result;
        let target = result.pointee().or(result.is_reference().then(|| result.referent()));
        let Some(id) = target.and_then(Type::record).filter(|&id| !self.is_whole(id)) else { return false };
        let bits = self.api[id].definition.as_ref().map_or(0, |it| it.size * 8);
        let overlaps = |fields: &[Field]| {
            fields.iter().filter(|it| it.ty.record() == Some(id)).any(|field| {
                let taken = field.bit_offset..field.bit_offset + bits;
                fields.iter().filter(|other| taken.contains(&other.bit_offset)).count() > 1
            })
        };
        // Its own methods give back `self`, which the caller already has as `&mut`.
        (function.head.scope.record != Some(id) || function.receiver().is_none())
            && self.api.records.iter().any(|record| {
                record.bases().any(|base| base == id)
                    || record.definition.as_ref().is_some_and(|it| overlaps(&it.fields))
            })
    }

    /// Whether safe code may get a reference into an object of the class.
    pub(super) fn lends_views(&mut self, id: RecordId) -> bool {
        if self.class(id).is_shared {
            return false;
        }
        let api = self.api;
        [id].into_iter().chain(api.ancestors(id)).any(|class| {
            let is_view = |ty: &Type| {
                ty.is_reference() || ty.pointee().is_some() || ty.record().is_some() && !self.is_plain(ty)
            };
            let methods = self.members_of(Some(class)).into_iter().map(|it| &api[it]);
            // The methods of an inherited class were not read.
            self.foreign_record(class).is_some()
                || api[class].fields().iter().any(|field| !super::plain::is_scalar(&field.ty))
                || methods.filter(|it| it.receiver().is_some()).any(|it| is_view(&it.result))
        })
    }

    pub(super) fn builds_view(&self, function: &Function) -> bool {
        function.is_constructor() && function.result.record().is_some_and(|id| self.is_view_class(id))
    }

    /// Whether the class holds a pointer but has no destructor, and so owns nothing.
    pub(super) fn is_view_class(&self, id: RecordId) -> bool {
        let class = &self.api[id];
        class.traits.has(Traits::TRIVIALLY_COPYABLE)
            && class.definition.as_ref().is_some_and(|definition| definition.has_pointer_field)
    }

    /// Whether C++ gets the address of a copy that ends with the call, such as a `const std::string &`,
    /// or of something that no lifetime in the Rust signature holds.
    pub(super) fn is_lent_copy(&self, param: &Type) -> bool {
        let value = param.pointee().unwrap_or(param.referent());
        match self.kin(value) {
            None | Some(Kin::StringView | Kin::SharedPtr | Kin::Function) => false,
            Some(Kin::WeakPtr) => true,
            Some(Kin::Span | Kin::OptionalSpan) => self.elements(value).any(|element| {
                !self.is_plain(element)
                    && element.record().is_none_or(|id| self.holding(id) != Holding::Relocatable)
            }),
            Some(_) => param.pointee().is_some() || param.is_reference() || self.refers_outside(value),
        }
    }

    /// Whether a container holds references, views or shared pointers, at any depth.
    fn refers_outside(&self, container: &Type) -> bool {
        self.elements(container).any(|element| match self.kin(element) {
            Some(Kin::StringView | Kin::Span | Kin::OptionalSpan | Kin::SharedPtr | Kin::WeakPtr) => true,
            Some(_) => self.refers_outside(element),
            None => element.is_reference(),
        })
    }

    /// The type arguments of a container, without its allocator and the like.
    pub(super) fn elements<'t>(&'t self, container: &'t Type) -> impl Iterator<Item = &'t Type> {
        let args = if let TypeKind::Record(_, args) = &container.kind { &args[..] } else { &[] };
        args.iter().filter(|arg| {
            let instance = arg.record().and_then(|id| self.api[id].instance.as_ref());
            instance.is_none_or(|it| !POLICIES.contains(&it.template.as_str()))
        })
    }

    /// Whether a `part`, or what a view of it shows, can lie inside a `whole`. A class can hold anything.
    fn could_contain(&self, whole: &Type, part: &Type, sees_into_classes: bool) -> bool {
        let is_same =
            |a: &Type, b: &Type| a.with_const(false).spell(self.api) == b.with_const(false).spell(self.api);
        let whole = whole.referent();
        let Some(id) = whole.record() else { return is_same(whole, part) };
        let shown = match (&part.kind, self.kin(part)) {
            (TypeKind::Record(_, args), Some(Kin::StringView | Kin::Span | Kin::OptionalSpan)) => {
                args.first().cloned().or(Some(TypeKind::Prim(Prim::Char).into()))
            }
            _ => None,
        };
        let is_inside =
            |whole: &Type| self.could_contain(whole, shown.as_ref().unwrap_or(part), sees_into_classes);
        let is_base = part.record().is_some_and(|base| self.api.ancestors(id).contains(&base));
        let is_class = sees_into_classes && self.api[id].kin.is_none();
        is_same(whole, part) || is_base || is_class || self.elements(whole).any(is_inside)
    }
}

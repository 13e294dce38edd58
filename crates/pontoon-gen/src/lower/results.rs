//! Whether a result is borrowed or copied.

use super::classes::Holding;
use super::shape::Shape;
use super::signature::Object;
use super::tokens::borrows;
use super::{Lowering, Outcome};
use crate::ir::*;
use crate::preset::{Kin, Roles};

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
            .filter(|it| it.ty.is_reference())
            .filter_map(|it| it.ty.referent().record());
        let is_shared = owner.into_iter().chain(lenders).any(|id| self.class(id).is_shared);
        match (function.origin, object) {
            (Origin::Printer, _) => return Ok((self.std_string(), false)),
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
        if !borrows(&borrowed.rust) || roles.is_static {
            return Ok((borrowed, false));
        }
        let target = ty.pointee().unwrap_or(ty.referent());
        let is_borrowing = target
            .record()
            .is_some_and(|id| self.holding(id) == Holding::Opaque && self.class(id).is_borrowing)
            && !borrowed.is_view;
        let could_hold = |param: &&Param| {
            let is_named = roles.from.as_ref().is_none_or(|from| from.contains(&param.name));
            let value = param.ty.pointee().unwrap_or(param.ty.referent());
            is_named && self.is_lent_copy(&param.ty) && (is_borrowing || self.could_contain(value, target))
        };
        let points_at_copy = function.params.iter().any(|param| could_hold(&param));
        if !points_at_copy && (!is_shared || is_borrowing) {
            return Ok((borrowed, false));
        }
        // A shared handle's methods return the handle itself. Anything else is lent to be changed in place.
        let is_handle = target.record().is_some_and(|id| self.class(id).is_shared);
        match self.received(ty, roles, true) {
            Ok(copied) if !borrows(&copied.rust) && (is_handle || !borrowed.needs_mut) => Ok((copied, false)),
            _ => Ok((borrowed, true)),
        }
    }

    /// Whether it constructs a class that holds a pointer but has no destructor, and so owns nothing.
    pub(super) fn builds_view(&self, function: &Function) -> bool {
        let class = function.result.record().filter(|_| function.is_constructor()).map(|id| &self.api[id]);
        class.is_some_and(|it| {
            it.traits.has(Traits::TRIVIALLY_COPYABLE)
                && it.definition.as_ref().is_some_and(|it| it.has_pointer_field)
        })
    }

    /// Whether C++ gets the address of a copy that ends with the call, such as a `const std::string &`.
    pub(super) fn is_lent_copy(&self, param: &Type) -> bool {
        let Some(value) = param.pointee().or(param.is_reference().then(|| param.referent())) else {
            return false;
        };
        self.kin(value)
            .is_some_and(|kin| !matches!(kin, Kin::StringView | Kin::Span | Kin::SharedPtr | Kin::Function))
    }

    /// Whether a `part`, or what a view of it shows, can lie inside a `whole`.
    fn could_contain(&self, whole: &Type, part: &Type) -> bool {
        let is_same =
            |a: &Type, b: &Type| a.with_const(false).spell(self.api) == b.with_const(false).spell(self.api);
        let TypeKind::Record(_, held) = &whole.kind else { return is_same(whole, part) };
        let shown = match (&part.kind, self.kin(part)) {
            (TypeKind::Record(_, args), Some(Kin::StringView | Kin::Span)) => {
                args.first().cloned().or(Some(TypeKind::Prim(Prim::Char).into()))
            }
            _ => None,
        };
        let is_inside = |whole: &Type| self.could_contain(whole, shown.as_ref().unwrap_or(part));
        let is_base = whole
            .record()
            .is_some_and(|id| part.record().is_some_and(|base| self.api.ancestors(id).contains(&base)));
        is_same(whole, part) || is_base || held.iter().any(is_inside)
    }
}

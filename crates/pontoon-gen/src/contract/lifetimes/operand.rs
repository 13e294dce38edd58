//! The object or an argument, as something that can be pointed at.

use std::borrow::Cow;

use super::Lifetimes;
use crate::config::preset::Roles;
use crate::contract::Contract;
use crate::model::ir::*;
use crate::model::kin::Kin;

pub(super) struct Operand<'f> {
    /// The object is 0.
    pub at: usize,
    pub name: String,
    /// Without its reference, or a pointer that a role explains. `void` if there is nothing to point at.
    pub value: Cow<'f, Type>,
    /// Whether C++ gets the address of the caller's value, or of what that shows.
    pub is_lent: bool,
    /// Whether it is a pointer or a standard view, so that a copy of it is such an address.
    pub is_window: bool,
    /// Whether what C++ gets ends with the call.
    pub is_fleeting: bool,
    pub is_mutable: bool,
    pub has_views: bool,
    pub roles: Option<&'f Roles>,
    pub annotation: Annotation,
}

impl<'f> Operand<'f> {
    pub fn all(cx: Lifetimes, function: &'f Function, contract: &'f Contract) -> Vec<Self> {
        let annotation = |at: usize| function.annotations.get(at).copied().unwrap_or_default();
        let owner = function.head.scope.record.filter(|_| function.receiver().is_some());
        let object = Self {
            at: 0,
            name: "self".into(),
            value: Cow::Owned(owner.map_or(TypeKind::Void.into(), Type::from)),
            is_lent: owner.is_some(),
            is_window: false,
            is_fleeting: false,
            is_mutable: function.receiver().is_some_and(|receiver| !receiver.is_const()),
            has_views: owner.is_some_and(|id| cx.has_lifetime(id)),
            roles: None,
            annotation: annotation(0),
        };
        let argument = |(at, (param, roles)): (usize, (&'f Param, &'f Roles))| {
            let pointee =
                param.ty.pointee().filter(|it| roles.needs_pointer() || cx.contracts.kin(it).is_some());
            let value = pointee.unwrap_or(param.ty.referent());
            let is_address = matches!(param.ty.kind, TypeKind::Reference(_)) && value.function().is_none()
                || pointee.is_some() && !roles.owned;
            let is_view = cx.contracts.kin(value).is_some() && cx.contracts.shows_others(value);
            Self {
                at: at + 1,
                name: function.param_name(at),
                value: Cow::Borrowed(value),
                is_lent: (is_address || is_view) && !roles.is_static && !roles.out && roles.context.is_none(),
                is_window: pointee.is_some() || is_view,
                is_fleeting: cx.contracts.is_short_lived(param),
                is_mutable: is_address && !value.element().is_const,
                has_views: cx.has_views(value) && !roles.is_static && !roles.out,
                roles: Some(roles),
                annotation: annotation(at + 1),
            }
        };
        let arguments = function.params.iter().zip(&contract.params).enumerate().map(argument);
        [object].into_iter().chain(arguments).collect()
    }

    /// Whether `origins` leave no doubt that something points into it.
    pub fn is_surely_in(&self, origins: Origins) -> bool {
        let found = self.among(origins);
        self.is_lent && (found.address == 1 || found.contents == 1 && self.is_window)
    }

    pub fn among(&self, origins: Origins) -> Origins {
        if self.at < MOST_OPERANDS { origins.of(self.at) } else { Origins::NONE }
    }

    /// Whether a rule or an attribute says that nothing points at it after the call.
    pub fn is_not_kept(&self) -> bool {
        self.annotation == Annotation::NoEscape || self.roles.is_some_and(|roles| roles.not_kept)
    }

    pub fn is_said_kept(&self) -> bool {
        self.roles.is_some_and(|roles| roles.kept)
    }

    /// Whether a pointer to `target` can point into it, by what the headers show.
    pub fn holds(&self, cx: Lifetimes, target: MakeupId) -> bool {
        let shows = |whole| cx.reach.held(whole).types.contains(&target);
        self.is_lent && (cx.reach.is_void(target) && !self.has_views || any_makeup(cx, &self.value, &shows))
    }

    /// The same, or by what they hide.
    pub fn may_hold(&self, cx: Lifetimes, target: MakeupId) -> bool {
        let class = self.value.record().filter(|&id| cx.api[id].kin.is_none());
        let could_be_arena = |id: RecordId| {
            let owns_something = !cx.api[id].traits.has(Traits::TRIVIALLY_COPYABLE);
            owns_something || self.at == 0 && !self.has_views
        };
        let is_untyped = cx.reach.is_untyped(target) && class.is_some_and(could_be_arena);
        let has_unseen_source = class.is_some_and(|id| cx.contracts.class(id).is_borrowing.value);
        let hides = |whole| cx.reach.may_hold(whole, target);
        self.holds(cx, target)
            || self.is_lent && (is_untyped || has_unseen_source || any_makeup(cx, &self.value, &hides))
    }
}

/// Whether `test` holds for a type, or for what a converted one holds or shows.
fn any_makeup(cx: Lifetimes, ty: &Type, test: &dyn Fn(MakeupId) -> bool) -> bool {
    let ty = ty.referent();
    match cx.contracts.kin(ty) {
        Some(Kin::Function) => false,
        // A look-alike need be no template.
        Some(Kin::String | Kin::StringView) if ty.arguments().is_empty() => {
            cx.api.anatomy.find("char").is_some_and(test)
        }
        Some(kin) if !kin.is_view() && cx.makeup(ty).is_some_and(test) => true,
        Some(_) => cx.contracts.elements(ty).any(|element| any_makeup(cx, element, test)),
        None if ty.is_void() => cx.api.anatomy.find("char").is_some_and(test),
        None => cx.makeup(ty).is_some_and(test),
    }
}

//! Whether a result can point at something that is gone, or that changes under it.

use super::{Contract, Contracts, Crossing, Hazard};
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::kin::Kin;

impl Contracts<'_> {
    /// What can go wrong if Rust takes the result as `borrowed`. A copy of it would be free of that.
    pub fn result_hazard(
        &self,
        function: &Function,
        contract: &Contract,
        borrowed: Crossing,
    ) -> Option<Hazard> {
        if self.builds_view(function) {
            let may_keep =
                |at: usize| function.flow.as_ref().is_none_or(|it| it.result.of(at + 1).any() != 0);
            return self.lent_copy(function, |at| contract.lenders.value.params[at] && may_keep(at));
        }
        if borrowed.borrows && contract.is_thread_local {
            return Some(Hazard::ThreadLocal);
        }
        if !borrowed.borrows || contract.result.is_static {
            return None;
        }
        let target = function.result.target();
        let is_borrowing = !borrowed.is_view
            && target.record().is_some_and(|id| self.is_opaque(target) && self.class(id).is_borrowing.value);
        let points_anywhere = is_borrowing || self.kin(target).is_some() && self.refers_outside(target);
        let could_hold = |(at, param): &(usize, &Param)| {
            let value = param.ty.target();
            // What can be changed does not lie inside a const object.
            let sees_into_classes = !(borrowed.is_mutable && value.is_const);
            contract.lenders.value.params[*at]
                && self.is_short_lived(param)
                && (points_anywhere || self.could_contain(value, target, sees_into_classes))
        };
        match function.params.iter().enumerate().find(could_hold) {
            Some((at, _)) => Some(Hazard::PointsAtCopy(function.param_name(at))),
            None if is_borrowing => None,
            None => self.shared_lender(function, contract).or_else(|| self.copied_lender(function, contract)),
        }
    }

    /// The same for a view that can be copied, and has methods that change its source.
    fn copied_lender(&self, function: &Function, contract: &Contract) -> Option<Hazard> {
        let owner = function.head.scope.record.filter(|_| function.receiver().is_some())?;
        let is_itself =
            |id| id == owner || self.is_used_shared(id) || self.api.ancestors(owner).contains(&id);
        let lends = contract.lenders.value.object
            && !function.result.target().record().is_some_and(is_itself)
            && self
                .lifetimes()
                .changes_its_source(owner, self.api[owner].traits.has(Traits::COPY_CONSTRUCTIBLE))
            && !self.lifetimes().lies_in(function.result.target(), owner);
        lends.then(|| Hazard::ChangedByCopy(self.api[owner].head.qualified.clone()))
    }

    /// A borrow of one handle does not keep the others from changing the object.
    ///
    /// ```cpp
    /// Tensor a = ones({3}), b = a;
    /// auto sizes = a.sizes();
    /// b.resize_({9, 9});                       // frees what `sizes` shows
    /// ```
    pub fn shared_lender(&self, function: &Function, contract: &Contract) -> Option<Hazard> {
        let owner = function.head.scope.record.filter(|&owner| {
            function.receiver().is_some() && !self.lends_itself_exclusively(function, owner)
        });
        let params = function.params.iter().zip(&contract.lenders.value.params);
        let lenders = params.filter(|(param, lends)| **lends && param.ty.is_reference());
        let mut classes =
            owner.into_iter().chain(lenders.filter_map(|(param, _)| param.ty.referent().record()));
        let shared = classes.find_map(|id| self.changers[id.0])?;
        let class = self.api[shared].head.qualified.clone();
        Some(Hazard::PointsIntoShared { class, said_by: self.class(shared).is_shared.source.clone() })
    }

    /// Whether a `&mut self` gives the object again, or a field. No other handle leads to either.
    fn lends_itself_exclusively(&self, function: &Function, owner: RecordId) -> bool {
        let is_itself = function.result.is_reference() && function.result.referent().record() == Some(owner);
        !self.is_used_shared(owner)
            && function.receiver() == Some(Receiver::Mutable)
            && (is_itself || function.origin == Origin::MutableGetter)
    }

    /// The first of the parameters at the `wanted` positions of which C++ gets a copy.
    pub(super) fn lent_copy(&self, function: &Function, wanted: impl Fn(usize) -> bool) -> Option<Hazard> {
        let is_copy = |&at: &usize| wanted(at) && self.is_lent_copy(&function.params[at].ty);
        (0..function.params.len()).find(is_copy).map(|at| Hazard::KeepsCopy(function.param_name(at)))
    }

    /// Whether it makes an object that can keep the address of any argument, and has no lifetime to say so.
    ///
    /// ```cpp
    /// struct Slice { Slice(const std::string &s) : data(s.data()) {} const char *data; };
    /// ```
    pub fn builds_view(&self, function: &Function) -> bool {
        function.is_constructor() && function.result.record().is_some_and(|id| self.is_view_class(id))
    }

    /// Whether the class holds a pointer but has no destructor, and so owns nothing.
    pub fn is_view_class(&self, id: RecordId) -> bool {
        let class = &self.api[id];
        class.traits.has(Traits::TRIVIALLY_COPYABLE)
            && !self.class(id).has_lifetime.value
            && !self.class(id).is_said_to_own()
            && class.definition.as_ref().is_some_and(|definition| definition.has_pointer_field)
    }

    /// A default argument is usually a temporary too, and a plain rvalue always is.
    pub(super) fn is_short_lived(&self, param: &Param) -> bool {
        self.is_lent_copy(&param.ty)
            || param.ty.is_reference() && param.default.is_some()
            || matches!(param.ty.kind, TypeKind::Rvalue(_)) && self.is_plain(param.ty.target())
    }

    /// Whether C++ gets the address of a copy that ends with the call, or of something that no lifetime in the
    /// Rust signature holds.
    ///
    /// ```cpp
    /// const std::string &longer(const std::string &a, const std::string &b);   // Rust has only the bytes
    /// ```
    pub fn is_lent_copy(&self, param: &Type) -> bool {
        use Kin::*;
        let value = param.target();
        match self.kin(value) {
            None => param.is_reference() && value.is_const && self.is_array_of_objects(value),
            Some(StringView | SharedPtr | Function) => false,
            Some(WeakPtr) => true,
            Some(Span | OptionalSpan) => self.elements(value).any(|element| {
                !self.is_plain(element)
                    && element.record().is_none_or(|id| self.holding(id) != Holding::Relocatable)
            }),
            Some(
                String | Path | Vector | List | Array | Set | Multiset | UnorderedSet | Map | Multimap
                | UnorderedMap | Optional | Tuple | Variant | Monostate | Duration | Complex | UniquePtr
                | Bitset | SystemTime | Instant | Ordering | PartialOrdering,
            ) => param.pointee().is_some() || param.is_reference() || self.refers_outside(value),
        }
    }

    /// Whether a value of a converted type points at something that it does not own.
    pub(super) fn shows_others(&self, ty: &Type) -> bool {
        let shows = |element: &Type| element.is_reference() || self.shows_others(element);
        self.kin(ty).is_some_and(|kin| kin.is_view() || kin != Kin::Function && self.elements(ty).any(shows))
    }

    /// Whether a container holds references, views or shared pointers, at any depth.
    fn refers_outside(&self, container: &Type) -> bool {
        self.elements(container).any(|element| match self.kin(element) {
            Some(kin) => kin.is_view() || kin.shares_its_target() || self.refers_outside(element),
            None => element.is_reference(),
        })
    }

    /// Whether a `part`, or what a view of it shows, can lie inside a `whole`. A class can hold anything.
    fn could_contain(&self, whole: &Type, part: &Type, sees_into_classes: bool) -> bool {
        let bare = |ty: &Type| ty.with_const(false).spell(self.api);
        let whole = whole.referent();
        if let TypeKind::Array(element, _) = &whole.kind {
            return bare(whole) == bare(part) || self.could_contain(element, part, sees_into_classes);
        }
        let Some(id) = whole.record() else { return bare(whole) == bare(part) };
        let shown = match (self.kin(part).is_some_and(Kin::is_view), part.arguments().first()) {
            (true, Some(element)) => element,
            // A look-alike of `string_view` need be no template.
            (true, None) => &TypeKind::Prim(Prim::Char).into(),
            (false, _) => part,
        };
        let is_base = part.record().is_some_and(|base| self.api.ancestors(id).contains(&base));
        let is_class = sees_into_classes && self.api[id].kin.is_none();
        bare(whole) == bare(part)
            || is_base
            || is_class
            || self.elements(whole).any(|element| self.could_contain(element, shown, sees_into_classes))
    }
}

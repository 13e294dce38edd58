//! Which classes have a lifetime: those that can point at what they were made from, or at what gave them.

use super::{Lifetimes, Operand, contexts};
use crate::contract::{Contracts, Fact, Source};
use crate::model::ir::*;
use crate::model::kin::Kin;

pub fn infer(contracts: &mut Contracts) {
    // One class's lifetime can give one to those that are made from it.
    loop {
        let cx = Lifetimes::new(contracts);
        let found = [cx.made_from_something(), cx.related_to_views()].concat();
        if found.is_empty() {
            break;
        }
        for (id, reason) in found.into_iter().rev() {
            contracts.classes[id.0].has_lifetime = Source::Inferred(reason).says(true);
        }
    }
    for (id, _) in contracts.api.records() {
        contracts.classes[id.0].adopted_bases = Lifetimes::new(contracts).adopted_bases(id);
    }
    for (id, reason) in contexts::find(Lifetimes::new(contracts)) {
        contracts.classes[id.0].is_context = Source::Inferred(reason).says(true);
    }
}

impl Lifetimes<'_> {
    fn is_undecided(self, id: RecordId) -> bool {
        let Fact { value, source } = &self.contracts.class(id).has_lifetime;
        !value && *source == Source::Default && !self.is_exempt(id) && self.api[id].holds.is_none()
    }

    fn made_from_something(self) -> Vec<(RecordId, String)> {
        let mut found = Vec::new();
        for (id, function) in self.api.functions().filter(|(_, it)| it.head.is_selected()) {
            let contract = self.contracts.function(id);
            let mut given = self.given(function, contract);
            given.retain(|it| self.is_undecided(it.class));
            found.extend(self.shown_to_closures(function));
            if given.is_empty() {
                continue;
            }
            let reference = function.params.iter().find(|param| param.ty.is_reference());
            if let (Origin::Aggregate, Some(field)) = (function.origin, reference) {
                found.extend(
                    given.iter().map(|it| (it.class, format!("its field `{}` is a reference", field.name))),
                );
            }
            let operands = Operand::all(self, function, contract);
            for (given, operand) in given.iter().flat_map(|it| {
                Self::lenders(contract, &operands).into_iter().map(move |operand| (it, operand))
            }) {
                // No lifetime can speak for a copy that ends with the call.
                let loan = self.view_loan(function, *given, operand);
                let Some((_, said_by)) = loan.filter(|(it, _)| it.source || !operand.is_fleeting) else {
                    continue;
                };
                // One odd function does not give a lifetime to a class that owns its memory and is copied freely.
                let is_value = self.api[given.class].traits.has(Traits::COPY_CONSTRUCTIBLE)
                    && !function.is_constructor();
                let seems_an_owner = self.pointers(given.class).is_empty();
                if !seems_an_owner
                    || !self.is_raw(given.class)
                        && (!is_value || said_by != Source::Body)
                        && !self.is_hidden(function, given.class)
                {
                    let (maker, name) = (&function.head.qualified, &operand.name);
                    found.push((
                        given.class,
                        format!("`{maker}` can give one that points into `{name}`, says {said_by}"),
                    ));
                }
            }
        }
        found
    }

    /// Whether the function gives it as the base of a class that is not named.
    fn is_hidden(self, function: &Function, class: RecordId) -> bool {
        self.api[class].traits.has(Traits::POLYMORPHIC)
            && !function.is_constructor()
            && function.result.record() != Some(class)
    }

    /// A closure could copy such an argument, and keep it.
    fn shown_to_closures(self, function: &Function) -> Vec<(RecordId, String)> {
        let closures = function
            .params
            .iter()
            .map(|it| it.ty.referent())
            .filter(|it| self.contracts.kin(it) == Some(Kin::Function));
        let signatures = closures.filter_map(|closure| closure.arguments().first()?.function());
        let classes = signatures.flat_map(|it| &it.params).flat_map(|param| self.classes_in(param));
        let is_view = |&id: &RecordId| {
            self.is_undecided(id)
                && self.api[id].traits.has(Traits::COPY_CONSTRUCTIBLE)
                && !self.pointers(id).is_empty()
        };
        classes
            .filter(is_view)
            .map(|id| (id, format!("`{}` shows one to a closure", function.head.qualified)))
            .collect()
    }

    /// A public base or field can be copied out of its object, and takes its pointers along.
    fn related_to_views(self) -> Vec<(RecordId, String)> {
        let mut found = Vec::new();
        for (id, record) in self.api.records().filter(|(_, it)| it.kin.is_none()) {
            let fields = record.fields().iter().flat_map(|field| self.classes_in(&field.ty));
            let name = &record.head.qualified;
            for (inner, is_base) in
                record.bases().map(|base| (base, true)).chain(fields.map(|field| (field, false)))
            {
                let inner_name = &self.api[inner].head.qualified;
                if self.has_lifetime(inner) && self.is_undecided(id) {
                    let is_whole = self.pointers(inner).is_empty() && is_base;
                    let is_aggregate = record.definition.as_ref().is_some_and(|it| !it.declares_constructor);
                    if is_whole
                        || !self.pointers(id).is_empty()
                            && (is_base || is_aggregate)
                            && !self.is_source_of(id, inner)
                    {
                        found.push((id, format!("it has a `{inner_name}`, which has one")));
                    }
                } else if self.is_undecided(inner) && !self.pointers(inner).is_empty() {
                    let can_be_copied = !self.api[inner].traits.has(Traits::POLYMORPHIC)
                        && self.api[inner].traits.has(Traits::COPY_CONSTRUCTIBLE);
                    if can_be_copied
                        && record.head.is_selected()
                        && (self.has_lifetime(id) || self.is_source_of(id, inner))
                    {
                        found.push((
                            inner,
                            format!("a `{name}` has one, which can point into what that holds or borrows"),
                        ));
                    }
                }
            }
        }
        found
    }

    /// Whether a class owns something that its base or field can point at.
    ///
    /// ```cpp
    /// class Document : public Node { public: ~Document() { delete cell; } };
    /// ```
    fn is_source_of(self, outer: RecordId, inner: RecordId) -> bool {
        let Some((whole, part)) = self.api[outer].makeup.zip(self.api[inner].makeup) else { return false };
        let (held, own) = (self.reach.held(whole), self.reach.held(part));
        let loose = self.reach.loose(whole);
        let size = |id: RecordId| self.api[id].definition.as_ref().map(|it| it.size);
        self.pointers(inner).iter().any(|Pointer { target, .. }| {
            let is_new_arena = self.reach.is_untyped(*target)
                && held.types.len() > own.types.len() + 1
                && size(outer) != size(inner)
                && !self.api[outer].traits.has(Traits::TRIVIALLY_COPYABLE);
            let is_taken_over = loose.iter().all(|it| it.target != *target);
            is_taken_over || is_new_arena || held.types.contains(target) && !own.types.contains(target)
        })
    }

    /// The bases whose lifetime is the borrow of this object. A polymorphic one always lends under that.
    fn adopted_bases(self, id: RecordId) -> Vec<RecordId> {
        let is_adopted = |&base: &RecordId| {
            self.has_lifetime(base)
                && !self.api[base].traits.has(Traits::POLYMORPHIC)
                && (!self.has_lifetime(id) || self.is_source_of(id, base))
        };
        self.api.ancestors(id).into_iter().filter(is_adopted).collect()
    }
}

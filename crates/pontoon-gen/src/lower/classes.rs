//! Deciding how Rust holds each class.

use super::{Lowering, Outcome};
use crate::config::preset::Pattern;
use crate::model::class::{Bytes, Class, Holding};
use crate::model::ir::*;
use crate::model::skip::Skip;
use crate::shim::Piece;

impl Lowering<'_> {
    /// Cheap, and independent of any field, so a type that points at itself can ask.
    pub(super) fn holding(&self, id: RecordId) -> Holding {
        *self.holdings[id.0].get_or_init(|| self.decide_holding(id))
    }

    fn decide_holding(&self, id: RecordId) -> Holding {
        let record = &self.api[id];
        if let Some((_, class)) = self.foreign_record(id) {
            return class.holding;
        }
        let Some(definition) = &record.definition else {
            return if record.kin.is_some() { Holding::Opaque } else { Holding::Incomplete };
        };
        let is_destructible = record.traits.has(Traits::DESTRUCTIBLE);
        // A copy of a borrowing or shared class would escape what the preset says of it.
        let is_restricted =
            self.class_rule(&self.preset.borrowing, id) | self.class_rule(&self.preset.shared, id);
        let is_relocatable = (self.class_rule(&self.preset.relocatable, id) || record.holds.is_some())
            && !self.class_rule(&self.preset.borrowing, id);
        if record.traits.has(Traits::TRIVIALLY_COPYABLE)
            && is_destructible
            && !definition.has_mutable_field
            && !is_restricted
        {
            Holding::Plain
        } else if is_relocatable && is_destructible {
            Holding::Relocatable
        } else {
            Holding::Opaque
        }
    }

    pub(super) fn class_rule(&self, patterns: &[Pattern], id: RecordId) -> bool {
        !patterns.is_empty() && Pattern::any_of(patterns, &self.api[id].subjects())
    }

    pub(super) fn class(&mut self, id: RecordId) -> Class {
        if let Some(class) = self.foreign_record(id).map(|it| &it.1).or(self.classes.get(&id)) {
            return *class;
        }
        let (holding, traits) = (self.holding(id), self.api[id].traits);
        let is_plain = holding == Holding::Plain;
        let is_borrowing = self.class_rule(&self.preset.borrowing, id);
        let mut class = Class {
            holding,
            is_ownable: is_plain || self.destructor(id).is_ok(),
            is_copyable: is_plain || traits.has(Traits::COPY_CONSTRUCTIBLE) && self.copy_check(id).is_ok(),
            is_shared: self.class_rule(&self.preset.shared, id),
            is_borrowing,
            converts: !is_borrowing && self.members_of(Some(id)).into_iter().any(|it| self.converts(it)),
            bytes: Bytes::default(),
        };
        // A function pointer among its fields can mention the class again.
        self.classes.insert(id, class);
        if is_plain {
            class.bytes = self.layout(id).bytes;
            self.classes.insert(id, class);
        }
        class
    }

    fn converts(&self, id: FunctionId) -> bool {
        let function = &self.api[id];
        function.kind == FunctionKind::Constructor { is_converting: true }
            && function.origin == Origin::Declared
            && function.access == Access::Public
            && function.head.is_selected()
            && function.required() == 1
            && self.vouched(function)
    }

    pub(super) fn destructor(&self, id: RecordId) -> Outcome<Piece> {
        let record = &self.api[id];
        if !record.traits.has(Traits::DESTRUCTIBLE) {
            return Err(Skip::NotOwnable(record.head.qualified.clone()));
        }
        self.destructor_of(&record.head.name, &record.spelling, self.holding(id))
    }

    pub(super) fn destructor_of(&self, name: &str, spelling: &str, holding: Holding) -> Outcome<Piece> {
        let object = format!("({spelling} *)pn_self");
        let body = if holding == Holding::Opaque {
            format!("delete {object};")
        } else {
            format!("std::destroy_at({object});")
        };
        self.draft(&format!("drop_{name}"), &self.guarded("void *pn_self", &body))
    }

    /// The trait says that a class holding `vector<unique_ptr<T>>` can be copied. Only trying tells.
    pub(super) fn copy_check(&self, id: RecordId) -> Outcome<Piece> {
        let Record { spelling, head, .. } = &self.api[id];
        let body = format!("::new (pn_out) {spelling}(*(const {spelling} *)pn_self);");
        self.draft(
            &format!("copy_{}", head.name),
            &format!("extern \"C\" void $name(void *pn_self, void *pn_out) {{ {body} }}"),
        )
    }
}

//! How each class is held, shared and derived from.

use std::collections::HashSet;

use super::{Contracts, Fact, Source};
use crate::config::exports::{Exports, shared_key};
use crate::config::preset::{Pattern, Preset, Roles};
use crate::config::uses::Uses;
use crate::model::class::{Bytes, Holding};
use crate::model::ir::*;

#[derive(Debug, Default)]
pub struct ClassContract {
    pub holding: Fact<Holding>,
    /// Its copies share one object.
    pub is_shared: Fact<bool>,
    /// It points into what it was made from.
    pub is_borrowing: Fact<bool>,
    /// It can point at something that it does not own, so its Rust type has a lifetime parameter.
    pub has_lifetime: Fact<bool>,
    /// The bases that point into this class, so that it cannot dereference to them.
    pub adopted_bases: Vec<RecordId>,
    /// It makes values that point back at it, and does so under a shared borrow.
    pub is_context: Fact<bool>,
    /// All its methods take `&self`, and none frees what another has lent.
    pub is_interior_mutable: Fact<bool>,
    pub is_send: Fact<bool>,
    pub is_sync: Fact<bool>,
    /// Rust may implement its virtual methods.
    pub is_open: Fact<bool>,
    /// C++ calls such an implementation only on the thread that made it.
    pub is_same_thread: Fact<bool>,
    /// What the preset says of each pointer field. Such a field is hidden, so that safe code cannot break it.
    pub fields: Vec<Roles>,
    /// For each field, whether only the class may change it.
    pub read_only: Vec<bool>,
    /// The state of its thread that it changes, and puts back when it ends.
    pub guarded_state: Option<String>,
}

/// A method that a subclass overrides or can call.
#[derive(Clone, Copy, Debug)]
pub struct Virtual {
    pub id: FunctionId,
    pub overrides: bool,
    /// Whether the subclass can call the base's version.
    pub has_base: bool,
}

impl ClassContract {
    pub(super) fn new(api: &Api, id: RecordId, preset: &Preset, inherited: &Exports) -> Self {
        let record = &api[id];
        let fields = record.fields().iter().map(|field| field_roles(record, field, preset)).collect();
        let read_only = record.fields().iter().map(|field| preset.is_read_only(field)).collect();
        if let Some((_, class)) = inherited.records.get(shared_key(&record.key)) {
            return Self {
                holding: Source::Parent.says(class.holding),
                is_shared: Source::Parent.says(class.is_shared),
                is_borrowing: Source::Parent.says(class.is_borrowing),
                has_lifetime: Source::Parent.says(class.has_lifetime),
                is_context: Source::Parent.says(class.is_context),
                is_interior_mutable: Source::Parent.says(class.is_interior_mutable),
                fields,
                read_only,
                ..Self::default()
            };
        }
        let mut subjects = record.subjects();
        let bases = api.ancestors(id).into_iter().flat_map(|base| api[base].subjects());
        let lineage = subjects.iter().cloned().chain(bases).map(|subject| subject.name).collect();
        subjects[0].lineage = lineage;
        let listed = |key, patterns: &[Pattern]| Fact::listed(key, patterns, &subjects);
        let mut class = Self {
            is_shared: listed("shared", &preset.shared),
            is_borrowing: listed("borrowing", &preset.borrowing),
            is_interior_mutable: listed("interior-mutable", &preset.interior_mutable),
            is_send: listed("send", &preset.send),
            is_sync: listed("sync", &preset.sync),
            guarded_state: subjects.iter().find_map(|it| Pattern::lookup(&preset.guards, it)).cloned(),
            fields,
            read_only,
            ..Self::default()
        };
        let (view, owner) = (listed("views", &preset.views), listed("owners", &preset.owners));
        if view.value && record.kin.is_none() {
            class.has_lifetime = view;
        } else if class.fields.iter().any(|roles| roles.kept) {
            class.has_lifetime = Source::role("kept").says(true);
        } else if owner.value {
            class.has_lifetime = owner.source.says(false);
        }
        class.holding = class.decide_holding(record, listed("relocatable", &preset.relocatable));
        let can_derive = record.traits.has(Traits::POLYMORPHIC) && !record.traits.has(Traits::FINAL);
        if can_derive && record.head.is_selected() && preset.uses.as_ref().is_none_or(Uses::may_implement) {
            let closing = [listed("sealed", &preset.sealed), class.is_borrowing.clone()]
                .into_iter()
                .find(|it| it.value);
            class.is_open = closing.map_or(Source::Header.says(true), |fact| fact.source.says(false));
            class.is_same_thread = listed("same-thread", &preset.same_thread);
        }
        class
    }

    pub fn explain_lifetime(&self) -> Option<String> {
        let said = |fact: &Fact<bool>, what: &str| match &fact.source {
            _ if !fact.value => None,
            Source::Inferred(reason) => Some(format!("{what}, because {reason}")),
            source => Some(format!("{what}, says {source}")),
        };
        said(&self.has_lifetime, "it has a lifetime")
            .or_else(|| said(&self.is_context, "it makes values under a shared borrow"))
    }

    /// Whether a rule says that it keeps alive whatever it points at.
    pub(super) fn is_said_to_own(&self) -> bool {
        self.is_shared.value
            || !self.has_lifetime.value && matches!(self.has_lifetime.source, Source::Rule { .. })
    }

    /// Rust copies and moves bytes without a word to C++, so it may do so only where C++ could not tell.
    ///
    /// ```cpp
    /// struct Point { int x, y; };                                 // plain
    /// struct Cached { mutable int hits; };                        // changes behind a `&`, so it stays in place
    /// struct Text { char local[16]; char *at = local; };          // a moved one would point at the old one
    /// ```
    fn decide_holding(&self, record: &Record, is_relocatable: Fact<bool>) -> Fact<Holding> {
        let Some(definition) = &record.definition else {
            return Source::Header.says(if record.kin.is_some() {
                Holding::Opaque
            } else {
                Holding::Incomplete
            });
        };
        let is_bytes = record.traits.has(Traits::TRIVIALLY_COPYABLE)
            && !definition.has_mutable_field
            && !definition.inner_pointers.exist;
        if !record.traits.has(Traits::DESTRUCTIBLE) {
            Source::Header.says(Holding::Opaque)
        } else if self.is_borrowing.value {
            // A copy of a borrowing or a shared class would escape what the preset says of it.
            self.is_borrowing.source.clone().says(Holding::Opaque)
        } else if let Some(state) = &self.guarded_state {
            Source::Rule { key: "guards", text: state.clone() }.says(Holding::Opaque)
        } else if self.is_interior_mutable.value {
            self.is_interior_mutable.source.clone().says(Holding::Opaque)
        } else if is_bytes && !self.is_shared.value {
            Source::Header.says(Holding::Plain)
        } else if is_relocatable.value || record.holds.is_some() {
            is_relocatable.source.says(Holding::Relocatable)
        } else {
            Source::Header.says(Holding::Opaque)
        }
    }
}

fn field_roles(record: &Record, field: &Field, preset: &Preset) -> Roles {
    if field.ty.pointee().is_none() {
        return Roles::default();
    }
    let fits = |roles: &Roles| roles.c_string || roles.clone().settled(&field.ty).is_reference();
    preset.roles(&record.head.subject(), &field.head.name, "", fits).settled(&field.ty)
}

pub(super) fn closed(listed: &Enum, preset: &Preset, inherited: &Exports) -> Fact<bool> {
    let own = Fact::listed("closed", &preset.closed, &[listed.head.subject()]);
    if inherited.closed.contains(shared_key(&listed.spelling)) { Source::Parent.says(true) } else { own }
}

impl Contracts<'_> {
    /// Whether a class has a converting constructor that is safe to call.
    pub fn converts(&self, id: RecordId) -> bool {
        let converts = |member: FunctionId| {
            let function = &self.api[member];
            let takes_one = function.kind == FunctionKind::Constructor { is_converting: true }
                && function.required() == 1;
            let is_wanted = match function.origin {
                Origin::Declared => {
                    takes_one || function.is_constructor() && self.is_made_of_numbers(id, function)
                }
                Origin::Aggregate => self.needs_braces(id, function),
                _ => false,
            };
            is_wanted
                && function.access == Access::Public
                && function.head.is_selected()
                && self.function(member).is_vouched.value
        };
        let by_use = self.api[id].definition.as_ref().is_some_and(|it| it.converts_by_use);
        !self.class(id).is_borrowing.value && (by_use || self.members.of(Some(id)).any(converts))
    }

    /// Whether callers would write braces for it, as for a size or a colour. A generic parameter would no longer
    /// take a reference to a derived class, so a base does not count.
    fn is_made_of_numbers(&self, id: RecordId, constructor: &Function) -> bool {
        constructor.params.len() >= 2
            && constructor.params.iter().all(|param| param.ty.referent().prim().is_some())
            && self.holding(id) == Holding::Plain
            && !self.class(id).has_lifetime.value
            && !self.bases.contains(&id)
    }

    /// Whether a parameter of an aggregate takes a tuple. For a `Copy` struct Rust has a literal, which is
    /// the better form unless it is a point or its like.
    fn needs_braces(&self, id: RecordId, braces: &Function) -> bool {
        let is_like_a_point = self.is_made_of_numbers(id, braces)
            && self.api[id].traits.has(Traits::TRIVIALLY_DEFAULT_CONSTRUCTIBLE)
            && braces.params.len() <= 4
            && braces.params.windows(2).all(|pair| pair[0].ty.prim() == pair[1].ty.prim());
        let has_no_default = !self.api[id].traits.has(Traits::DEFAULT_CONSTRUCTIBLE);
        braces.params.len() >= 2 && (is_like_a_point || has_no_default || self.holding(id) == Holding::Opaque)
    }

    /// Whether C++ changes objects of the class through what Rust has as a shared reference.
    pub fn is_used_shared(&self, id: RecordId) -> bool {
        let class = self.class(id);
        class.is_shared.value || class.is_interior_mutable.value || class.is_context.value
    }

    /// Whether Rust reads and writes a field in the struct's own bytes, and not through the shim.
    pub fn is_plain_field(&self, id: RecordId, at: usize) -> bool {
        let field = &self.api[id].fields()[at];
        self.holding(id) == Holding::Plain
            && field.head.selection != Selection::Excluded
            && self.class(id).fields[at] == Roles::default()
            && !self.class(id).read_only[at]
            && self.is_plain(&field.ty)
    }

    /// Whether a field of a plain struct holds a valid value whatever was last written. `bytes` are its type's.
    ///
    /// ```cpp
    /// union Word { int number; Closed mode; };   // writing `number` can give `mode` a value with no name
    /// ```
    pub fn is_always_valid(field: &Field, bytes: Bytes) -> bool {
        !field.in_union || bytes.any_bits || field.ty.prim() == Some(Prim::Bool)
    }

    /// The virtual and the protected methods of a class and its bases, less those that are overridden.
    pub fn virtuals(&self, id: RecordId) -> Vec<Virtual> {
        let (mut methods, mut seen) = (Vec::new(), HashSet::new());
        let classes = [id].into_iter().chain(self.api.ancestors(id));
        for id in classes.flat_map(|class| self.members.of(Some(class))) {
            let function = &self.api[id];
            let is_method = function.receiver().is_some()
                && function.origin != Origin::Destructor
                && function.instance.is_none()
                && function.inherited_from.is_none();
            if !is_method || !seen.insert((&function.head.name, &function.overload)) {
                continue;
            }
            let is_pure = function.virtuality == Virtuality::Pure;
            let has_base = !is_pure && function.access != Access::Private;
            let overrides = is_pure || function.virtuality == Virtuality::Virtual && has_base;
            if overrides || function.access == Access::Protected {
                methods.push(Virtual { id, overrides, has_base });
            }
        }
        methods
    }
}

//! The names of what comes with a class or a variable: accessors, casts, helpers and the Rust subclass.

use std::collections::HashSet;

use super::words::{extend, of_type};
use super::{BuilderNames, Names, Space, module};
use crate::config::preset::Preset;
use crate::contract::{Contracts, Virtual};
use crate::model::class::Holding;
use crate::model::ir::*;

#[derive(Debug, Default)]
pub struct ClassNames {
    pub subclass: Option<SubclassNames>,
    /// `iter` and `iter_mut`.
    pub iterators: [Option<String>; 2],
    pub into_shared: String,
    /// Whether it gets an inherent `from`.
    pub has_from: bool,
    pub fields: Vec<AccessorNames>,
    /// `as_Base` and `as_Base_mut` for each base, direct or not, that is not converted.
    pub bases: Vec<(RecordId, [String; 2])>,
    /// `as_vector` and its like for each direct base that is.
    pub converted_bases: Vec<(Type, String)>,
    /// `downcast_ref` and `downcast_mut`.
    pub downcasts: Option<[String; 2]>,
    pub holder: Option<HolderNames>,
    pub adopted: AdoptedNames,
}

/// What a class has of the bases that it cannot dereference to.
#[derive(Debug, Default)]
pub struct AdoptedNames {
    pub methods: Vec<(FunctionId, String, Option<BuilderNames>)>,
    /// The base that has `begin` and `end`, with `iter` and `iter_mut`.
    pub iterators: Option<(RecordId, [Option<String>; 2])>,
}

#[derive(Debug)]
pub struct AccessorNames {
    pub getter: String,
    pub setter: String,
    /// The one that gives a `&mut`.
    pub lender: Option<String>,
}

#[derive(Debug)]
pub struct SubclassNames {
    pub r#trait: String,
    pub class: String,
    pub methods: Vec<(Virtual, String)>,
    /// Each `implement`, with its constructor and the number of arguments that it takes.
    pub constructors: Vec<(FunctionId, usize, String)>,
}

#[derive(Debug)]
pub struct HolderNames {
    /// One for each constructor of the class that it holds.
    pub constructors: Vec<(FunctionId, String, Option<BuilderNames>)>,
    pub share: String,
    pub held: String,
}

impl Names {
    pub(super) fn derive_from_variables(&mut self, api: &Api, contracts: &Contracts) {
        for (id, Variable { head, ty, value, .. }) in api.variables() {
            let needs_shim = match value {
                Value::Symbol(_) => !contracts.is_plain(ty) && !contracts.is_incomplete(ty),
                Value::Place => true,
                Value::Integer(_) | Value::Float(_) | Value::Initializer { .. } => false,
            };
            if needs_shim && head.is_selected() {
                let names = self.claim_accessors(&head.scope, self.variables[id.0].clone());
                self.accessors.insert(id, names);
            }
        }
    }

    fn claim_accessors(&mut self, scope: &Scope, getter: String) -> AccessorNames {
        let setter = self.claim_function(scope, &format!("set_{getter}"));
        AccessorNames { setter, lender: Some(self.claim_function(scope, &format!("{getter}_mut"))), getter }
    }

    pub(super) fn derive_from_class(
        &mut self,
        api: &Api,
        contracts: &Contracts,
        preset: &Preset,
        id: RecordId,
    ) -> ClassNames {
        let (record, scope) = (&api[id], api[id].inner_scope(id));
        let subclass = contracts.class(id).is_open.value.then(|| self.claim_subclass(api, contracts, id));
        self.derive_from_functions(api, contracts, preset, Some(id));
        let iterators = [(0, "iter"), (1, "iter_mut")]
            .map(|(at, name)| record.elements[at].is_some().then(|| self.claim_function(&scope, name)));
        let fields = self.claim_fields(api, contracts, id);
        let into_shared = self.claim_function(&scope, "into_shared");
        let mut names = ClassNames { subclass, iterators, into_shared, fields, ..ClassNames::default() };
        let converts = |it: FunctionId| api[it].is_ordinary_constructor() && !api[it].params.is_empty();
        names.has_from = contracts.holding(id) == Holding::Opaque
            && (contracts.members.of(Some(id)).any(converts)
                || record.definition.iter().any(|it| it.converts_by_use))
            && self.try_claim(Space::Members(id), "from");
        match record.holds {
            Some(held) => names.holder = Some(self.claim_holder(api, contracts, &scope, held)),
            None => self.claim_casts(api, contracts, id, &mut names),
        }
        for member in contracts.members.of(Some(id)) {
            if api[member].access == Access::Public
                && contracts.is_split(member)
                && !contracts.has_mutable_twin(member)
            {
                let name =
                    self.claim_function(&scope, &extend(&self.functions[member.0], &["mut".to_owned()]));
                let builder = api[member].has_defaults().then(|| self.claim_builder(&scope, &name));
                self.changing_halves.insert(member, (name, builder));
            }
        }
        names
    }

    /// A name that the class has taken itself hides the base's, as it would with `Deref`.
    pub(super) fn claim_adopted(&mut self, api: &Api, contracts: &Contracts, id: RecordId) -> AdoptedNames {
        let (scope, mut names) = (api[id].inner_scope(id), AdoptedNames::default());
        let adopted = &contracts.class(id).adopted_bases;
        let is_lost =
            |base: &RecordId| adopted.iter().any(|it| it == base || api.ancestors(*it).contains(base));
        for base in api.ancestors(id).into_iter().filter(is_lost) {
            for member in contracts.members.of(Some(base)) {
                let (function, name) = (&api[member], self.functions[member.0].clone());
                let is_offered = function.receiver().is_some()
                    && matches!(function.origin, Origin::Declared | Origin::Conversion)
                    && function.access == Access::Public
                    && function.head.is_selected()
                    && function.operator() != Some("=");
                if is_offered && !function.is_variadic && self.try_claim(Space::of_values(&scope), &name) {
                    let builder = function.has_defaults().then(|| self.claim_builder(&scope, &name));
                    names.methods.push((member, name, builder));
                }
            }
            if api[base].elements[0].is_some() && self.try_claim(Space::of_values(&scope), "iter") {
                names.iterators = Some((base, [Some("iter".into()), None]));
            }
        }
        names
    }

    fn claim_subclass(&mut self, api: &Api, contracts: &Contracts, id: RecordId) -> SubclassNames {
        let (scope, base) = (api[id].inner_scope(id), self.records[id.0].clone());
        let [r#trait, class] = ["Impl", "Subclass"]
            .map(|word| self.claim(Space::Types(module(&scope)), &format!("{base}{word}")));
        let (mut methods, mut taken) = (Vec::new(), HashSet::new());
        for method in contracts.virtuals(id) {
            // Methods of different bases can have been given one name.
            let mut name = self.functions[method.id.0].clone();
            while !taken.insert(name.clone()) {
                name.push('_');
            }
            methods.push((method, name));
        }
        let mut constructors = Vec::new();
        for member in contracts.members.of(Some(id)) {
            let (function, own) = (&api[member], &self.functions[member.0]);
            if !function.is_ordinary_constructor() || !function.head.is_selected() || function.is_variadic {
                continue;
            }
            let name =
                own.strip_prefix("new").map_or(format!("implement_{own}"), |rest| format!("implement{rest}"));
            constructors.push((member, function.required(), self.claim_function(&scope, &name)));
            if function.has_defaults() {
                let full = self.claim_function(&scope, &format!("{name}_full"));
                constructors.push((member, function.params.len(), full));
            }
        }
        SubclassNames { r#trait, class, methods, constructors }
    }

    fn claim_fields(&mut self, api: &Api, contracts: &Contracts, id: RecordId) -> Vec<AccessorNames> {
        let (scope, fields) = (api[id].inner_scope(id), self.fields[id.0].clone());
        // Every getter is named before any setter, in case one field is `x` and another `set_x`.
        let getters = Vec::from_iter(fields.iter().map(|field| self.claim_function(&scope, field)));
        let accessors = |(at, getter): (usize, String)| {
            if !contracts.is_plain_field(id, at) {
                return self.claim_accessors(&scope, getter);
            }
            // These go by the Rust field, whose name no method can have taken.
            let (field, is_flexible) = (&fields[at], api[id].fields()[at].flexible_element().is_some());
            let setter = self.claim_function(&scope, &format!("set_{field}"));
            let lender = is_flexible.then(|| self.claim_function(&scope, &format!("{field}_mut")));
            AccessorNames { getter, setter, lender }
        };
        getters.into_iter().enumerate().map(accessors).collect()
    }

    fn claim_casts(&mut self, api: &Api, contracts: &Contracts, id: RecordId, names: &mut ClassNames) {
        let (record, scope) = (&api[id], api[id].inner_scope(id));
        for base in api.ancestors(id).into_iter().filter(|&base| api[base].kin.is_none()) {
            let name = format!("as_{}", self.records[base.0]);
            names
                .bases
                .push((base, [name.clone(), name + "_mut"].map(|name| self.claim_function(&scope, &name))));
        }
        for base in record.definition.iter().flat_map(|definition| &definition.public_bases) {
            if let Some(converted) = base.record().filter(|_| contracts.kin(base).is_some()) {
                let name = format!("as_{}", of_type(&api[converted].head.qualified)[0]);
                names.converted_bases.push((base.clone(), self.claim_function(&scope, &name)));
            }
        }
        if record.traits.has(Traits::POLYMORPHIC) && contracts.holding(id) == Holding::Opaque {
            names.downcasts =
                Some(["downcast_ref", "downcast_mut"].map(|name| self.claim_function(&scope, name)));
        }
    }

    fn claim_holder(
        &mut self,
        api: &Api,
        contracts: &Contracts,
        scope: &Scope,
        held: RecordId,
    ) -> HolderNames {
        let mut constructors = Vec::new();
        for member in contracts.members.of(Some(held)) {
            let function = &api[member];
            if function.is_ordinary_constructor()
                && function.access == Access::Public
                && function.head.is_selected()
            {
                let name = self.claim_function(scope, &self.functions[member.0].clone());
                let builder = function.has_defaults().then(|| self.claim_builder(scope, &name));
                constructors.push((member, name, builder));
            }
        }
        let [share, held] = ["share", "held"].map(|name| self.claim_function(scope, name));
        HolderNames { constructors, share, held }
    }
}

//! The names of what comes with a function: its builder, its text, and the generic form of its template.

use std::collections::BTreeMap;

use super::overloads::family_name;
use super::words::extend;
use super::{Names, Space, module};
use crate::config::preset::Preset;
use crate::contract::Contracts;
use crate::model::ir::*;

/// `f_with`, and the struct that it gives.
#[derive(Clone, Debug)]
pub struct BuilderNames {
    pub function: String,
    pub builder: String,
}

/// One generic function for the `instances` of a template, and the trait of their types.
#[derive(Debug)]
pub struct GenericNames {
    pub function: String,
    pub r#trait: String,
    pub instances: Vec<FunctionId>,
}

impl Names {
    pub(super) fn derive_from_functions(
        &mut self,
        api: &Api,
        contracts: &Contracts,
        preset: &Preset,
        owner: Option<RecordId>,
    ) {
        let mut families: BTreeMap<_, Vec<FunctionId>> = BTreeMap::new();
        for id in contracts.members.of(owner) {
            let function = &api[id];
            if function.access != Access::Public || function.head.selection == Selection::Excluded {
                continue;
            }
            if function.has_defaults() {
                let builder = self.claim_builder(&function.head.scope, &self.functions[id.0].clone());
                self.builders.insert(id, builder);
            }
            if let Some(printed) = function.printed_type(api).and_then(|ty| self.printable(api, ty)) {
                let name = self.claim_function(&function.head.scope, &format!("{printed}_to_string"));
                self.printers.insert(id, name);
            }
            // The first template argument picks the instantiation, so it has to be a type.
            let takes_type =
                |instance: &&Instance| instance.args.first().is_some_and(|first| first.ty.is_some());
            // The traits of `std::ops` are an operator's generic form.
            let has_other_form = function.is_constructor()
                || function.is_defaulted_template()
                || function.operator().is_some()
                    && function.receiver().is_none()
                    && preset.instantiate.is_empty();
            if let Some(instance) = function.instance.as_ref().filter(takes_type).filter(|_| !has_other_form)
            {
                let params = Vec::from_iter(function.params.iter().map(|param| &param.name));
                let family = (&instance.template, function.required(), function.receiver(), params);
                families.entry(family).or_default().push(id);
            }
        }
        for instances in families.into_values() {
            let first = &api[instances[0]];
            let is_twin = |it: &Function| it.is_defaulted_template() && it.head.name == first.head.name;
            let has_twin = contracts.members.of(owner).any(|id| is_twin(&api[id]));
            let generic = self.claim_generic(first, preset, instances, has_twin);
            self.generics.entry(owner).or_default().push(generic);
        }
    }

    fn printable(&self, api: &Api, ty: &Type) -> Option<String> {
        match ty.kind {
            TypeKind::Record(id, _) if api[id].kin.is_none() => Some(self.records[id.0].clone()),
            TypeKind::Enum(id) => Some(self.enums[id.0].clone()),
            _ => None,
        }
    }

    /// A type that belongs to a method stands beside the class, and starts with its name.
    fn with_owner(&self, scope: &Scope, name: &str) -> String {
        scope.record.map_or(name.to_owned(), |id| format!("{}_{name}", self.records[id.0]))
    }

    pub(super) fn claim_builder(&mut self, scope: &Scope, function: &str) -> BuilderNames {
        let builder = extend(&self.with_owner(scope, function), &["Builder".to_owned()]);
        BuilderNames {
            function: self.claim_function(scope, &extend(function, &["with".to_owned()])),
            builder: self.claim(Space::Types(module(scope)), &builder),
        }
    }

    /// A template gets its name before its plain overloads do, if none of those fits a call of the crate.
    pub(super) fn hold_for_templates(&mut self, api: &Api, preset: &Preset) {
        for UsedTemplate { head, rust_name, .. } in &api.templates {
            let calls = Vec::from_iter(
                preset.uses.iter().flat_map(|it| &it.calls).filter(|it| it.name == *rust_name),
            );
            let fits = |it: &Function| {
                let is_overload =
                    it.head.name == head.name && it.head.scope == head.scope && !it.is_behind_generic;
                let is_called =
                    || calls.iter().any(|call| call.types == 0 && call.arguments == it.required());
                is_overload && it.head.deprecation.is_none() && is_called()
            };
            let space = Space::of_values(&head.scope);
            if !api.functions.iter().any(fits) && self.try_claim(space.clone(), rust_name) {
                self.held.insert((space, rust_name.clone()));
            }
        }
    }

    /// Its function has to have the very name that the crate calls.
    pub(super) fn claim_used_template(&mut self, template: &UsedTemplate) -> Option<String> {
        let (scope, name) = (&template.head.scope, &template.rust_name);
        let r#trait = self.with_owner(scope, name) + "_Use";
        let place = (Space::of_values(scope), name.clone());
        (self.held.contains(&place) || self.try_claim(place.0.clone(), name)).then(|| {
            self.functions_only.insert(place);
            self.claim(Space::Types(module(scope)), &r#trait)
        })
    }

    fn claim_generic(
        &mut self,
        first: &Function,
        preset: &Preset,
        instances: Vec<FunctionId>,
        has_defaulted_twin: bool,
    ) -> GenericNames {
        let (scope, mut wanted) = (&first.head.scope, family_name(first, preset));
        if self.is_taken(&Space::of_values(scope), &wanted) {
            let word = match first.receiver() {
                _ if has_defaulted_twin => "as",
                Some(Receiver::Mutable) => "mut",
                _ => "generic",
            };
            wanted = extend(&wanted, &[word.to_owned()]);
        }
        let function = self.claim_function(scope, &wanted);
        let r#trait = self.claim(Space::Types(module(scope)), &(self.with_owner(scope, &function) + "_Type"));
        GenericNames { function, r#trait, instances }
    }
}

//! Second names: using-declarations, namespace aliases, typedefs of enums, and macros that rename.

use std::collections::HashMap;

use super::{Names, Space, module, module_path};
use crate::model::ir::*;
use crate::model::keywords::{is_usable, spell};

/// `pub use module::name as alias;`
#[derive(Clone, Debug, PartialEq)]
pub struct Reexport {
    pub module: Vec<String>,
    pub name: String,
    pub alias: String,
}

/// Something that a module declares.
#[derive(Clone)]
struct Item {
    module: Vec<String>,
    name: String,
    is_type: bool,
}

impl Names {
    pub(super) fn name_reexports(&mut self, api: &Api) {
        for (id, alias) in api.aliases().filter(|(_, alias)| matches!(alias.target.kind, TypeKind::Enum(_))) {
            let values = Space::Values(module(&alias.head.scope));
            if self.aliases[id.0].clone().is_some_and(|name| self.try_claim(values.clone(), &name)) {
                self.imported_patterns.extend(self.aliases[id.0].clone().map(|name| (values, name)));
                self.enum_aliases.insert(id);
            }
        }
        let declared = self.items_by_qualified_name(api);
        let items = |qualified: &String| declared.get(qualified.as_str()).cloned().unwrap_or_default();
        for Using { head, target } in &api.usings {
            let here = module(&head.scope);
            let reexports = match target {
                _ if head.objection.is_some() => Vec::new(),
                Target::AllOf(path) => {
                    self.globs.entry(here).or_default().push(module_path(path));
                    Vec::new()
                }
                Target::Namespace(path) => Vec::from_iter(self.alias_module(head, module_path(path))),
                Target::Named(qualified) => {
                    let mut items = items(qualified);
                    // One `use` brings a type and a function of the same name.
                    items.dedup_by(|a, b| a.name == b.name);
                    let count = items.len();
                    let named =
                        Vec::from_iter(items.into_iter().filter_map(|item| self.reexport(&here, item, None)));
                    self.clashing_usings.extend((named.len() < count).then_some(self.reexports.len()));
                    named
                }
                Target::Renamed(qualified) => {
                    self.release(&head.name);
                    let values = items(qualified).into_iter().filter(|item| !item.is_type);
                    let plain_overload = values.min_by_key(|item| item.name.len());
                    Vec::from_iter(
                        plain_overload.and_then(|item| self.reexport(&here, item, Some(&head.name))),
                    )
                }
            };
            self.reexports.push(reexports);
        }
    }

    fn items_by_qualified_name<'a>(&self, api: &'a Api) -> HashMap<&'a str, Vec<Item>> {
        let mut declared: HashMap<_, Vec<_>> = HashMap::new();
        let mut add = |head: &'a Head, name: Option<&String>, is_type| {
            let is_offered = head.scope.record.is_none() && head.selection != Selection::Excluded;
            if let (Some(name), true) = (name, is_offered) {
                let item = Item { module: module(&head.scope), name: name.clone(), is_type };
                declared.entry(head.qualified.as_str()).or_default().push(item);
            }
        };
        api.functions().for_each(|(id, it)| add(&it.head, Some(&self.functions[id.0]), false));
        api.functions()
            .for_each(|(id, it)| add(&it.head, self.builders.get(&id).map(|it| &it.function), false));
        api.variables().for_each(|(id, it)| add(&it.head, Some(&self.variables[id.0]), false));
        for (listed, names) in api.enums.iter().zip(&self.enumerators) {
            listed
                .enumerators
                .iter()
                .zip(names)
                .for_each(|(it, (_, outer))| add(&it.head, outer.as_ref(), false));
        }
        api.aliases().for_each(|(id, it)| add(&it.head, self.aliases[id.0].as_ref(), true));
        api.records().for_each(|(id, it)| add(&it.head, Some(&self.records[id.0]), true));
        api.enums().for_each(|(id, it)| add(&it.head, Some(&self.enums[id.0]), true));
        declared
    }

    fn alias_module(&mut self, head: &Head, mut path: Vec<String>) -> Option<Reexport> {
        let here = module(&head.scope);
        let is_free = path != here && self.try_claim(Space::Types(here), &head.name);
        let name = path.pop().filter(|_| is_free)?;
        Some(Reexport { module: path, name, alias: head.name.clone() })
    }

    /// Claims the item's name in the module `here`, or else a `new_name`, which may grow until it is free.
    fn reexport(&mut self, here: &[String], item: Item, new_name: Option<&str>) -> Option<Reexport> {
        let spaces = |module: &[String]| [Space::Types(module.to_vec()), Space::Values(module.to_vec())];
        let pairs = spaces(&item.module).into_iter().zip(spaces(here));
        let used = Vec::from_iter(pairs.filter(|(there, _)| self.is_taken(there, &item.name)));
        let is_free = |name: &str| is_usable(name) && used.iter().all(|(_, here)| !self.is_taken(here, name));
        let mut alias = spell(new_name.unwrap_or(&item.name));
        while !is_free(&alias) {
            new_name?;
            alias.push('_');
        }
        for (there, here) in used {
            self.try_claim(here.clone(), &alias);
            let set = if self.is_pattern(&there, &item.name) {
                &mut self.imported_patterns
            } else {
                &mut self.functions_only
            };
            set.insert((here, alias.clone()));
        }
        Some(Reexport { module: item.module, name: item.name, alias })
    }
}

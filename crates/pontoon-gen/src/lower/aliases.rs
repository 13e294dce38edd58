//! Second names: typedefs, using-declarations and -directives, and macros that rename.

use quote::quote;

use super::tokens::{local_path, show};
use super::{Lowering, Need, Outcome, docs};
use crate::model::ir::*;
use crate::model::keywords::ident;
use crate::model::rust_type::Lifetime;
use crate::model::skip::Skip;
use crate::name::{Space, module, module_path};

/// Something that a module declares.
#[derive(Clone)]
pub struct Item {
    module: Vec<String>,
    name: String,
    is_type: bool,
}

impl Item {
    pub fn value(scope: &Scope, name: String) -> Self {
        Self { module: module(scope), name, is_type: false }
    }
}

impl Lowering<'_> {
    pub(super) fn note_bound(&mut self, head: &Head, item: Item) {
        if head.scope.record.is_none() {
            self.bound.entry(head.qualified.clone()).or_default().push(item);
        }
    }

    pub(super) fn write_alias(&mut self, id: AliasId) {
        let alias = &self.api[id];
        let outcome =
            if alias.head.selection == Selection::Excluded { Ok(String::new()) } else { self.alias_item(id) };
        self.out.bound.extend(outcome.is_ok().then_some(Id::Alias(id)));
        let signature = format!("using {} = {}", alias.head.qualified, alias.target.spell(self.api));
        self.report(&alias.head, if alias.is_macro { Kind::Macro } else { Kind::Type }, signature, outcome);
    }

    fn alias_item(&mut self, id: AliasId) -> Outcome<String> {
        let Alias { head, target, .. } = &self.api[id];
        head.confirmed()?;
        let rust = match &target.kind {
            TypeKind::Function(signature) => self.function_pointer(signature)?,
            TypeKind::Record(record, _) if self.api[*record].kin.is_some() => self.owned(target)?.rust,
            TypeKind::Reference(_) | TypeKind::Rvalue(_) => {
                self.received(target, &Default::default(), false)?.rust
            }
            _ => self.plain(target).or_else(|_| self.pointee(target))?,
        };
        let Some(text) = self.names.aliases[id.0].clone() else { return Ok(show(&rust)) };
        let (name, doc) = (ident(&text), docs::attributes(head.doc.as_deref(), None));
        let lifetime = rust.borrows().then(|| quote!(<'a>));
        // Unlike an alias, a re-export brings the enum's constructor along.
        let item = match target.kind {
            TypeKind::Enum(listed) if self.names.try_claim(Space::Values(module(&head.scope)), &text) => {
                let path = self.enum_path(listed)?;
                quote!(#doc pub use #path as #name;)
            }
            _ => quote!(#doc pub type #name #lifetime = #rust;),
        };
        self.add_item(&head.scope, item);
        self.out.exports.aliases.insert(head.qualified.clone(), self.public_path(&head.scope, &text));
        self.note_bound(head, Item { module: module(&head.scope), name: text.clone(), is_type: true });
        Ok(format!(
            "type {} = {}",
            show(&local_path(&module(&head.scope), &text)),
            show(&rust.with_lifetime(Lifetime::Elided))
        ))
    }

    pub(super) fn write_usings(&mut self) {
        let api = self.api;
        for need in self.needed.clone() {
            let (head, name) = match need {
                Need::Record(id) if self.foreign_record(id).is_none() && self.record_path(id).is_ok() => {
                    (&api[id].head, &self.names.records[id.0])
                }
                Need::Enum(id)
                    if self
                        .out
                        .exports
                        .enums
                        .contains_key(crate::config::exports::shared_key(&api[id].spelling)) =>
                {
                    (&api[id].head, &self.names.enums[id.0])
                }
                _ => continue,
            };
            self.note_bound(head, Item { module: module(&head.scope), name: name.clone(), is_type: true });
        }
        // A using-directive can name a namespace that holds nothing but other such names.
        for using in &api.usings {
            self.out.modules.entry(module(&using.head.scope)).or_default();
        }
        for (at, Using { head, target }) in api.usings.iter().enumerate() {
            match target {
                _ if head.objection.is_some() => {}
                Target::AllOf(namespace) | Target::Namespace(namespace) => {
                    let path = module_path(namespace);
                    let exists = self.out.modules.keys().any(|known| known.starts_with(&path));
                    let Some((last, outer)) =
                        path.split_last().filter(|_| exists && path != module(&head.scope))
                    else {
                        continue;
                    };
                    let path = local_path(outer, last);
                    self.out.bound.insert(Id::Using(at));
                    if matches!(target, Target::AllOf(_)) {
                        self.add_item(&head.scope, quote!(pub use #path::*;));
                    } else if self.names.try_claim(Space::Types(module(&head.scope)), &head.name) {
                        let name = ident(&head.name);
                        self.add_item(&head.scope, quote!(pub use #path as #name;));
                    }
                }
                Target::Named(qualified) => {
                    let outcome = self.re_export(head, qualified, None);
                    self.out.bound.extend(outcome.is_ok().then_some(Id::Using(at)));
                }
                Target::Renamed(qualified) => {
                    self.names.release(&head.name);
                    let outcome = self.re_export(head, qualified, Some(&head.name));
                    self.out.bound.extend(outcome.is_ok().then_some(Id::Using(at)));
                    self.report(head, Kind::Macro, head.doc.clone().unwrap_or_default(), outcome);
                }
            }
        }
    }

    /// Re-exports whatever is bound under a qualified name. A `new_name` goes to the plain overload.
    fn re_export(&mut self, head: &Head, qualified: &str, new_name: Option<&str>) -> Outcome<String> {
        let mut items = self.bound.get(qualified).cloned().unwrap_or_default();
        if new_name.is_some() {
            items.retain(|item| !item.is_type);
            items.sort_by_key(|item| item.name.len());
            items.truncate(1);
        }
        let mut shown = Err(Skip::Unbound(qualified.to_owned()));
        // One `use` brings a type and a function of the same name.
        items.dedup_by(|a, b| a.name == b.name);
        for item in items {
            let here = module(&head.scope);
            let spaces = |module: &Vec<String>| [Space::Types(module.clone()), Space::Values(module.clone())];
            let used: Vec<Space> = spaces(&item.module)
                .into_iter()
                .zip(spaces(&here))
                .filter(|(there, _)| self.names.is_taken(there, &item.name))
                .map(|(_, here)| here)
                .collect();
            let mut name = crate::model::keywords::spell(new_name.unwrap_or(&item.name));
            let is_free = |names: &crate::name::Names, name: &str| {
                crate::model::keywords::is_usable(name)
                    && used.iter().all(|space| !names.is_taken(space, name))
            };
            while new_name.is_some() && !is_free(&self.names, &name) {
                name.push('_');
            }
            if is_free(&self.names, &name) {
                used.iter().for_each(|space| _ = self.names.try_claim(space.clone(), &name));
                let (path, alias) = (local_path(&item.module, &item.name), ident(&name));
                self.add_item(&head.scope, quote!(pub use #path as #alias;));
                shown = Ok(format!("use {} as {alias}", show(&path)));
            }
        }
        shown
    }
}

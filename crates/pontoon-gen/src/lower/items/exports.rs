//! What a preset that inherits this one gets from it.

use crate::config::exports::Exports;
use crate::lower::{Context, Output};
use crate::model::ir::Scope;
use crate::name::module;
use crate::plan::Item;

/// The module through which a crate that inherits this one reaches its parents without depending on them.
const INHERITED: &str = "__inherited";

/// The path by which another crate reaches an item of `scope`.
pub fn public_path(cx: &Context, scope: &Scope, name: &str) -> Vec<String> {
    let mount = cx.setup.preset.module.iter().flat_map(|module| module.split("::")).map(Into::into);
    [cx.setup.name.clone()].into_iter().chain(mount).chain(module(scope)).chain([name.to_owned()]).collect()
}

/// Completes the exports, to which each type has added itself.
pub fn plan(cx: &Context, out: &mut Output) {
    let (setup, mut own) = (cx.setup, std::mem::take(&mut out.plan.exports));
    for head in out.plan.entries.iter().map(|entry| entry.declaration.head(cx.api)) {
        own.declared.entry(head.location.file.clone()).or_default().insert(head.qualified.clone());
    }
    own.declared.remove(crate::parse::EXTRA);
    own.kin.extend(setup.preset.kin.iter().map(|(pattern, kin)| (pattern.text().to_owned(), *kin)));
    own.messages.extend(
        setup.preset.messages.iter().map(|(class, method)| (class.text().to_owned(), method.clone())),
    );
    own.native = setup.native.clone();

    let scope = Scope { namespaces: vec![INHERITED.to_owned()], record: None };
    setup.parents.iter().for_each(|parent| out.add_item(&scope, Item::Parent(parent.clone())));
    let inherited = setup.inherited.clone().under(&public_path(cx, &Scope::default(), INHERITED));
    out.plan.exports = Exports { name: setup.name.clone(), ..Exports::union(&[inherited, own]) };
}

//! Second names: typedefs, using-declarations and -directives, and macros that rename.

use std::collections::HashSet;

use super::exports::public_path;
use super::require_wanted;
use crate::config::preset::Roles;
use crate::lower::{Context, Outcome, Output};
use crate::model::ir::*;
use crate::model::rust_type::Lifetime;
use crate::model::skip::Skip;
use crate::name::{Reexport, module, module_path};
use crate::plan::{Declaration, Doc, Form, Item, Path, TypeAlias};

pub fn plan(cx: &Context, out: &mut Output, id: AliasId) {
    let outcome = plan_item(cx, out, id).inspect(|_| out.assume(Id::Alias(id)));
    out.report(Declaration::Alias(id), outcome);
}

fn plan_item(cx: &Context, out: &mut Output, id: AliasId) -> Outcome<Form> {
    let Alias { head, target, .. } = &cx.api[id];
    require_wanted(head)?;
    let rust = match &target.kind {
        TypeKind::Function(signature) => cx.types.function_pointer(signature)?,
        TypeKind::Record(record, _) if cx.api[*record].kin.is_some() => cx.shapes.owned(target)?.rust,
        TypeKind::Reference(_) | TypeKind::Rvalue(_) => {
            cx.shapes.received(target, &Roles::default(), false)?.param_type()
        }
        _ => cx.types.plain(target).or_else(|_| cx.types.pointee(target))?,
    };
    let rust = rust.with_views(Lifetime::A);
    out.need(&rust);
    let Some(name) = &cx.names.aliases[id.0] else { return Ok(Form::Type(rust)) };
    let shown = target.record().filter(|class| cx.names.shown.get(class) == Some(&id));
    match shown.map(|class| module(&cx.api[class].head.scope)) {
        // The struct has this very name.
        Some(home) if home == module(&head.scope) => {}
        Some(module) => out.add_item(
            &head.scope,
            Item::Reexport(Reexport { module, name: name.clone(), alias: name.clone() }),
        ),
        None => {
            let is_reexport = cx.names.enum_aliases.contains(&id);
            let target = if is_reexport { rust.unaliased() } else { rust.clone() };
            let alias = TypeAlias { name: name.clone(), doc: Doc::of(head), target, is_reexport };
            out.add_item(&head.scope, Item::Alias(Box::new(alias)));
        }
    }
    out.plan.exports.aliases.insert(head.qualified.clone(), public_path(cx, &head.scope, name));
    out.declare(head, name);
    Ok(Form::Alias(Path { module: module(&head.scope), owner: None, name: name.clone() }, rust))
}

pub fn plan_usings(cx: &Context, out: &mut Output) {
    // A using-directive can name a namespace that holds nothing but other such names.
    for using in &cx.api.usings {
        out.plan.modules.entry(module(&using.head.scope)).or_default();
    }
    let mut seen = HashSet::new();
    for (at, Using { head, target }) in cx.api.usings.iter().enumerate() {
        let reexports = cx.names.reexports[at].iter().cloned();
        match target {
            _ if head.objection.is_some() => {}
            Target::AllOf(namespace) | Target::Namespace(namespace) => {
                let path = module_path(namespace);
                let exists = out.plan.modules.keys().any(|known| known.starts_with(&path));
                if exists && !path.is_empty() && path != module(&head.scope) {
                    out.assume(Id::Using(at));
                    let all = matches!(target, Target::AllOf(_)).then_some(Item::ReexportAll(path));
                    reexports.map(Item::Reexport).chain(all).for_each(|item| out.add_item(&head.scope, item));
                }
            }
            Target::Named(qualified) | Target::Renamed(qualified) => {
                let bound = Vec::from_iter(reexports.filter(|it| out.is_declared(&it.module, &it.name)));
                for reexport in &bound {
                    out.assume(Id::Using(at));
                    out.add_item(&head.scope, Item::Reexport(reexport.clone()));
                }
                // A header may repeat one.
                if seen.insert((&head.qualified, qualified)) {
                    let first = bound.into_iter().next().map(Form::Reexport);
                    let skip = if cx.names.clashing_usings.contains(&at) {
                        Skip::NameTaken
                    } else {
                        Skip::Unbound(qualified.clone())
                    };
                    out.report(Declaration::Using(at), first.ok_or(skip));
                }
            }
        }
    }
}

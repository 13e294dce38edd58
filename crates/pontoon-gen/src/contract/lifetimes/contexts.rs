//! Contexts: classes that make values which point back at them. A `&mut` for each would allow only one value.
//!
//! ```cpp
//! class Term { Context *context; public: Term(Context &); };
//! Term Context::number(int);
//! ```
//!
//! Making a value under a shared borrow is sound as long as nothing has a pointer into the context's memory.

use std::collections::HashMap;

use super::Lifetimes;
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::kin::Kin;

/// Each context, with the reason.
pub fn find(cx: Lifetimes) -> Vec<(RecordId, String)> {
    let views = Vec::from_iter(cx.api.records().map(|(id, _)| id).filter(|&id| cx.has_lifetime(id)));
    let mut changed_by = HashMap::new();
    for &view in views.iter().rev() {
        changed_by.extend(cx.pointers(view).iter().filter(|it| !it.is_const).map(|it| (it.target, view)));
    }
    let context = |(id, record): (RecordId, &Record)| {
        // The methods of a class that is not selected were not read.
        let is_known = record.head.is_selected() && cx.contracts.holding(id) == Holding::Opaque;
        let makeup = record.makeup.filter(|_| is_known && !cx.has_lifetime(id))?;
        let points_here = |view: RecordId| cx.pointers(view).iter().any(|it| it.target == makeup);
        let value = changed_by.get(&makeup)?;
        let only_points_here = |view: RecordId| {
            let is_harmless = |it: &Pointer| {
                it.target == makeup
                    || !cx.reach.held(makeup).types.contains(&it.target)
                    || cx.reach.is_untyped(it.target)
            };
            cx.pointers(view).iter().all(is_harmless)
        };
        let is_harmless = |view: RecordId| only_points_here(view) && !lends(cx, view, id);
        let made = Vec::from_iter(
            cx.contracts.members.of(Some(id)).flat_map(|it| cx.classes_in(&cx.api[it].result)),
        );
        let is_taken = |view: &RecordId| {
            cx.api[*view].makeup.is_some_and(|it| cx.api.anatomy[it].takes.contains(&makeup))
        };
        let is_context = (made.iter().any(|&class| points_here(class)) || views.iter().any(is_taken))
            && !lends(cx, id, id)
            && made.iter().all(|&class| !cx.has_lifetime(class) || points_here(class))
            && views.iter().copied().filter(|&view| points_here(view)).all(is_harmless);
        is_context.then(|| {
            (id, format!("each `{}` points at it, and nothing into it", cx.api[*value].head.qualified))
        })
    };
    cx.api.records().filter_map(context).collect()
}

/// Whether a class gives references to what may lie in the `context`.
fn lends(cx: Lifetimes, class: RecordId, context: RecordId) -> bool {
    // What points at a context is no part of it.
    let lies_outside = |id: RecordId| {
        let points_back = cx.pointers(id).iter().any(|it| Some(it.target) == cx.api[context].makeup);
        id == class
            || id == context
            || cx.api.ancestors(class).contains(&id)
            || points_back && !cx.lies_in(&id.into(), context)
    };
    let lends = |id: FunctionId| {
        let (result, roles) = (&cx.api[id].result, &cx.contracts.function(id).result);
        let is_address = result.is_reference() || roles.needs_pointer() && !roles.owned && !roles.is_static;
        cx.api[id].access == Access::Public
            && (is_address && !result.target().record().is_some_and(lies_outside)
                || cx.contracts.kin(result).is_some_and(Kin::is_view))
    };
    [class].into_iter().chain(cx.api.ancestors(class)).any(|id| {
        class == context && cx.api[id].fields().iter().any(|field| !field.ty.is_scalar())
            || cx.contracts.members.of(Some(id)).any(lends)
    })
}

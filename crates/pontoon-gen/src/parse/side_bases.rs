//! The methods of a class's further bases. Rust's `Deref` leads only to the first, so the class gets them as its own.
//!
//! ```cpp
//! template <class T> struct Matrix : Storage<T>, Transposing<Matrix<T>> {};
//! ```

use std::collections::HashSet;

use super::importer::State;
use crate::config::preset::Pattern;
use crate::model::ir::*;

/// Adds the plain methods. That is for the bases that are instantiations, or by use for all.
pub fn add_methods(state: &mut State) {
    let (api, members) = (&state.api, Members::new(&state.api));
    let mut added = Vec::new();
    for (id, base, hidden) in side_bases(state, &members) {
        for inherited in members.of(Some(base)).map(|member| &api[member]) {
            let is_offered = inherited.receiver().is_some()
                && inherited.origin == Origin::Declared
                && inherited.access == Access::Public
                && inherited.instance.is_none()
                && inherited.operator().is_none()
                && inherited.head.is_selected();
            if is_offered && !hidden.contains(&inherited.head.name) {
                added.push(state.inherited_by(id, inherited));
            }
        }
    }
    state.api.functions.extend(added);
}

/// Adds the generic functions of the templates that a crate calls.
pub fn add_templates(state: &mut State) {
    if state.api.templates.is_empty() {
        return;
    }
    for (id, base, hidden) in side_bases(state, &Members::new(&state.api)) {
        let is_offered =
            |it: &&UsedTemplate| it.head.scope.record == Some(base) && !hidden.contains(&it.head.name);
        let inherit = |it: &UsedTemplate| UsedTemplate {
            head: state.moved_to(id, &it.head),
            instances: Vec::new(),
            ..it.clone()
        };
        let added = Vec::from_iter(state.api.templates.iter().filter(is_offered).map(inherit));
        state.api.templates.extend(added);
    }
}

/// Each class with each such base, and the names that a nearer class has.
fn side_bases(state: &State, members: &Members) -> Vec<(RecordId, RecordId, HashSet<String>)> {
    let (api, preset) = (&state.api, state.setup.preset);
    let names = |class: RecordId| {
        let templates =
            api.templates.iter().map(|it| &it.head).filter(move |it| it.scope.record == Some(class));
        members.of(Some(class)).map(|id| &api[id].head).chain(templates).map(|head| head.name.clone())
    };
    let mut all = Vec::new();
    for (id, record) in api.records().filter(|(_, it)| it.head.is_selected() && it.bases().count() > 1) {
        let first = record.bases().find(|&base| api[base].kin.is_none());
        let reached =
            Vec::from_iter(first.into_iter().flat_map(|base| [vec![base], api.ancestors(base)].concat()));
        let mut hidden: HashSet<String> =
            [id].into_iter().chain(reached.iter().copied()).flat_map(names).collect();
        for base in api.ancestors(id).into_iter().filter(|base| !reached.contains(base)) {
            // What a rule says of the base as a whole would not hold for the class.
            let is_ruled = [&preset.shared, &preset.borrowing, &preset.interior_mutable]
                .iter()
                .any(|patterns| Pattern::any_of(patterns, &api[base].subjects()));
            if !is_ruled && (api[base].instance.is_some() || preset.uses.is_some()) {
                all.push((id, base, hidden.clone()));
            }
            hidden.extend(names(base));
        }
    }
    all
}

//! The names of classes, enums and aliases.

use super::{Names, Space, module, words};
use crate::config::preset::{Pattern, Preset};
use crate::contract::{Contracts, Source};
use crate::model::ir::*;
use crate::model::keywords::is_usable;

pub(super) fn name_all(names: &mut Names, api: &Api, preset: &Preset) {
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
    enum Named {
        Alias(AliasId),
        Record(RecordId),
        Enum(EnumId),
    }

    let aliases = api
        .aliases()
        .filter(|(_, it)| !repeats_its_target(api, it))
        .map(|(id, it)| (Named::Alias(id), &it.head));
    let records = api.records().map(|(id, it)| (Named::Record(id), &it.head));
    let enums =
        api.enums().filter(|(_, it)| !it.head.name.is_empty()).map(|(id, it)| (Named::Enum(id), &it.head));
    let wanted = |(named, head): (Named, &Head)| {
        let flat = flat_name(
            api,
            preset,
            head,
            match named {
                Named::Record(id) => api[id].instance.as_ref(),
                // One that has a name of its own has no arguments in it.
                Named::Alias(id) => api[id].instance.as_ref().filter(|_| head.qualified.ends_with('>')),
                Named::Enum(_) => None,
            },
        );
        // A name from the header goes before a flattened one, and a selected one before the rest.
        let is_extra = matches!(named, Named::Alias(id) if api[id].instance.is_some());
        (
            (is_extra, flat != head.name || !is_usable(&flat), !head.is_selected()),
            named,
            flat,
            module(&head.scope),
        )
    };
    let mut all: Vec<_> = aliases.chain(records).chain(enums).map(wanted).collect();
    all.sort();

    names.aliases = vec![None; api.aliases.len()];
    names.records = vec![String::new(); api.records.len()];
    names.enums = vec![String::new(); api.enums.len()];
    for ((is_extra, ..), named, mut name, module) in all {
        let (types, values) = (Space::Types(module.clone()), Space::Values(module));
        if is_extra && names.is_taken(&types, &name) {
            continue;
        }
        // An enum's name is also its constructor, which a function of that name would clash with.
        let clashes =
            |names: &Names, name: &str| matches!(named, Named::Enum(_)) && names.is_taken(&values, name);
        let keyword = match named {
            Named::Record(id) if api.is_cxx && api[id].head.name != name => "",
            Named::Record(id) => ["struct_", "union_"][usize::from(api[id].is_union)],
            Named::Enum(id) if api[id].head.name == name => "enum_",
            _ => "",
        };
        if names.is_taken(&types, &name) || clashes(names, &name) {
            name.insert_str(0, keyword);
        }
        while clashes(names, &name) {
            name.push('_');
        }
        let name = names.claim(types, &name);
        match named {
            Named::Alias(id) => names.aliases[id.0] = Some(name),
            Named::Record(id) => names.records[id.0] = name,
            Named::Enum(id) => {
                names.try_claim(values, &name);
                names.enums[id.0] = name;
            }
        }
    }
}

/// Lets each instantiation go by its shortest alias, so that rustc and rustdoc say `Size` and not `Extent_int`.
pub(super) fn show_by_aliases(names: &mut Names, api: &Api, contracts: &Contracts) {
    let mut candidates =
        Vec::from_iter(api.aliases().filter_map(|(id, Alias { head, target, is_macro, .. })| {
            let (class, name) = (target.record().filter(|_| !target.is_const)?, names.aliases[id.0].clone()?);
            let Record { head: own, instance, kin, .. } = &api[class];
            let is_wanted = head.is_selected()
                && head.confirmed().is_ok()
                && head.scope.record.is_none()
                && !is_macro
                && !head.qualified.ends_with('>')
                && instance.is_some()
                && kin.is_none()
                && contracts.class(class).holding.source != Source::Parent;
            // A name that the preset has given stays.
            let is_long = names.records[class.0].contains(&format!("{}_", own.name));
            let is_apart = head.scope.namespaces != own.scope.namespaces;
            (is_wanted && is_long && (!is_apart || head.scope.namespaces.is_empty())).then_some((
                is_apart,
                name.len(),
                id,
                class,
                name,
            ))
        }));
    candidates.sort();
    for (is_apart, _, id, class, name) in candidates {
        let is_new = !names.shown.contains_key(&class);
        if is_new && (!is_apart || names.try_claim(Space::Types(module(&api[class].head.scope)), &name)) {
            names.shown.insert(class, id);
        }
    }
}

/// `typedef struct point point;`
fn repeats_its_target(api: &Api, alias: &Alias) -> bool {
    let target = match alias.target.kind {
        TypeKind::Record(id, _) => &api[id].head,
        TypeKind::Enum(id) => &api[id].head,
        _ => return false,
    };
    target.qualified == alias.head.qualified
}

/// `Outer_Inner` for a nested type, and `Box_int` for an instantiation.
fn flat_name(api: &Api, preset: &Preset, head: &Head, instance: Option<&Instance>) -> String {
    if let Some(renamed) = Pattern::lookup(&preset.rename, &head.subject()) {
        return renamed.clone();
    }
    if head.qualified.starts_with("std::") && instance.is_some() {
        return words::of_type(&head.qualified).join("_");
    }
    let outer = head.scope.record.map(|id| flat_name(api, preset, &api[id].head, api[id].instance.as_ref()));
    let args =
        instance.iter().flat_map(|instance| &instance.args).flat_map(|arg| words::of_argument(&arg.display));
    let own = if is_usable(&head.name) || !head.name.contains(' ') {
        head.name.clone()
    } else {
        "unnamed".to_owned()
    };
    outer.into_iter().chain([own]).chain(args).collect::<Vec<_>>().join("_")
}

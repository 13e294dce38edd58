//! Which bound functions no program can call: nothing makes an argument, or nothing reads the result.
//!
//! ```cpp
//! class Key { Key(); };
//! void open(const Key &);                  // where would the key come from?
//! ```

use std::collections::HashSet;

use super::Context;
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::kin::Kin;
use crate::plan::{Declaration, Entry, Form};

/// What a bound declaration needs, and what a program gets from it.
#[derive(Default)]
struct Exchange {
    needs: Vec<RecordId>,
    gives: Vec<RecordId>,
}

pub fn note_unusable(cx: &Context, entries: &mut [Entry], implicit: &[FunctionId]) {
    let api = cx.api;
    let bound = entries.iter().filter(|entry| entry.outcome.is_ok()).map(|entry| entry.declaration);
    let bound = Vec::from_iter(bound.chain(implicit.iter().map(|&id| Declaration::Function(id))));
    let exchanges = Vec::from_iter(bound.iter().map(|&it| exchange(cx, it)));
    let made = made(cx, &exchanges);
    let taken: HashSet<RecordId> = bound.iter().flat_map(|&it| taken(api, it)).collect();
    let is_read = |id: RecordId| {
        let has_fields = api[id].fields().iter().any(|field| field.head.selection != Selection::Excluded);
        taken.contains(&id) || has_fields || cx.types.inherited_record(id).is_some()
    };
    for entry in entries {
        let (Declaration::Function(id), Ok(Form::Function(_))) = (entry.declaration, &entry.outcome) else {
            continue;
        };
        let name = |id: RecordId| &api[id].head.qualified;
        let unmade = exchange(cx, entry.declaration).needs.into_iter().find(|it| !made.contains(it));
        // A guard does its work by existing, and a reference may only chain calls.
        let is_status = cx.contracts.function(id).status.is_some();
        let result = api[id]
            .result
            .record()
            .filter(|&it| api[it].kin.is_none() && api[it].instance.is_some() && !is_status);
        let unread = result.filter(|&it| !is_read(it) && !api.ancestors(it).into_iter().any(is_read));
        entry.why_unusable = unmade
            .map(|it| format!("nothing that is bound gives a `{}`", name(it)))
            .or(unread.map(|it| format!("nothing that is bound reads a `{}`", name(it))));
    }
}

/// The classes that a program can come to have.
fn made(cx: &Context, exchanges: &[Exchange]) -> HashSet<RecordId> {
    let api = cx.api;
    let is_given = |id: RecordId| {
        let is_thrown =
            api.ancestors(id).iter().chain([&id]).any(|&it| api[it].head.qualified == "std::exception");
        let has_literal = cx.contracts.holding(id) == Holding::Plain && !cx.types.layout(id).is_private;
        is_thrown
            || has_literal
            || cx.types.inherited_record(id).is_some()
            || api.stream(&Type::from(id).reference()).is_some()
    };
    let mut made: HashSet<RecordId> = api.records().map(|(id, _)| id).filter(|&id| is_given(id)).collect();
    let ancestors = Vec::from_iter(api.records().map(|(id, _)| (id, api.ancestors(id))));
    loop {
        let known = made.len();
        for Exchange { needs, gives } in exchanges {
            if needs.iter().all(|it| made.contains(it)) {
                made.extend(gives);
            }
        }
        for (id, bases) in &ancestors {
            // It may be what a base is cast down to.
            if made.contains(id)
                || bases.iter().any(|it| made.contains(it) && api[*it].traits.has(Traits::POLYMORPHIC))
            {
                made.extend(bases.iter().chain([id]));
            }
        }
        if made.len() == known {
            return made;
        }
    }
}

fn exchange(cx: &Context, declaration: Declaration) -> Exchange {
    let api = cx.api;
    match declaration {
        Declaration::Function(id) => {
            let mut exchange = of_function(api, &api[id]);
            let value = cx.contracts.function(id).status.iter().flat_map(|status| &status.value);
            exchange.gives.extend(value.flat_map(|(ty, _)| classes(api, ty)));
            exchange
        }
        Declaration::Field(id, at) => {
            Exchange { needs: vec![id], gives: classes(api, &api[id].fields()[at].ty) }
        }
        Declaration::Variable(id) => Exchange { needs: Vec::new(), gives: classes(api, &api[id].ty) },
        Declaration::Record(id) => {
            let elements = api[id].elements.iter().flatten().flat_map(|ty| classes(api, ty));
            Exchange { needs: vec![id], gives: elements.chain(api[id].holds).collect() }
        }
        _ => Exchange::default(),
    }
}

fn of_function(api: &Api, function: &Function) -> Exchange {
    let owner = function.head.scope.record;
    let mut needs = Vec::from_iter(owner.filter(|_| function.receiver().is_some()));
    let mut gives = classes(api, &function.result);
    gives.extend(owner.filter(|_| function.is_constructor()));
    for Param { ty, default, .. } in &function.params {
        let (value, kin) = (ty.target(), ty.target().record().and_then(|id| api[id].kin));
        let is_object = kin.is_none() && value.record().is_some();
        if is_object && function.virtuality == Virtuality::None
            || kin.is_some_and(Kin::owns_by_pointer) && !ty.is_reference()
        {
            // A pointer may be null.
            needs.extend(
                classes(api, ty).into_iter().take(1).filter(|_| default.is_none() && ty.pointee().is_none()),
            );
        } else {
            // C++ can give one to a closure, to an override, or through a pointer or a container.
            gives.extend(classes(api, ty));
        }
    }
    Exchange { needs, gives }
}

/// The classes that a function takes, as its object too.
fn taken(api: &Api, declaration: Declaration) -> Vec<RecordId> {
    let Declaration::Function(id) = declaration else { return Vec::new() };
    let is_special = !matches!(api[id].origin, Origin::Declared | Origin::Conversion);
    let object = api[id].head.scope.record.filter(|_| api[id].receiver().is_some());
    let all = api[id].params.iter().flat_map(|param| classes(api, &param.ty)).chain(object);
    all.filter(|_| !is_special).collect()
}

/// Each class that a type leads to.
fn classes(api: &Api, ty: &Type) -> Vec<RecordId> {
    match &ty.kind {
        TypeKind::Record(id, _) if api[*id].kin.is_none() => vec![*id],
        TypeKind::Record(_, arguments) => arguments.iter().flat_map(|it| classes(api, it)).collect(),
        TypeKind::Pointer(to) | TypeKind::Reference(to) | TypeKind::Rvalue(to) | TypeKind::Array(to, _) => {
            classes(api, to)
        }
        TypeKind::Function(it) => {
            it.params.iter().chain([&it.result]).flat_map(|it| classes(api, it)).collect()
        }
        _ => Vec::new(),
    }
}

//! Bases. C++ does the casts, since only it knows where a base lies.

use std::rc::Rc;

use super::functions;
use crate::contract::Contract;
use crate::lower::{Context, Outcome, Output};
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::rust_type::{Lifetime, RustType};
use crate::plan::{Base, Item};

/// A class with a longer line of bases reaches the far ones through a relay, or the code would grow with the square.
const LONGEST_DIRECT_LINE: usize = 8;
/// Every class at this distance is a relay. rustc follows at most 128 of them.
const RELAY_DISTANCE: usize = 4;

/// A class whose bases are being planned: one of the library's, or a generated subclass.
pub struct Derived<'d> {
    pub record: Option<RecordId>,
    pub path: RustType,
    pub spelling: &'d str,
    pub scope: &'d Scope,
}

pub fn plan_all(cx: &Context, out: &mut Output, id: RecordId, path: RustType) {
    let (record, names, scope) = (&cx.api[id], &cx.names.classes[id.0], cx.api[id].inner_scope(id));
    let derived = Derived { record: Some(id), path, spelling: &record.spelling, scope: &record.head.scope };
    let (mut has_deref, relay) = (false, relay_of(cx, id));
    let far = relay.map(|relay| cx.api.ancestors(relay)).unwrap_or_default();
    for (base, methods) in names.bases.iter().filter(|(base, _)| !far.contains(base)) {
        if cx.contracts.class(id).adopted_bases.contains(base) {
            plan_lent(cx, out, &scope, &Type::from(*base), &methods[0]);
            continue;
        }
        let derefs = !has_deref && record.bases().any(|direct| direct == *base);
        let is_relay = relay == Some(*base);
        if let Ok(base) = plan(cx, out, &derived, *base, derefs) {
            has_deref |= derefs;
            if is_relay {
                let printed = printed_as(cx, id).filter(|class| far.contains(class));
                let displayed =
                    printed.and_then(|it| cx.types.record_path(it).ok()).filter(|it| out.traits.displays(it));
                out.add_item(derived.scope, Item::Relay(base.clone(), displayed));
            }
            out.add_member(&scope, Item::BaseMethods(base, methods.clone()));
        }
    }
    for (base, name) in &names.converted_bases {
        plan_lent(cx, out, &scope, base, name);
    }
    if let Some(methods) = &names.downcasts {
        out.add_member(&scope, Item::Downcasts(methods.clone()));
    }
}

/// The base whose own bases the class gets all at once. Rust allows that if it can see every impl of them.
fn relay_of(cx: &Context, id: RecordId) -> Option<RecordId> {
    let line = Vec::from_iter(cx.api.line_of_bases(id));
    let is_simple = |class: RecordId| {
        !cx.contracts.class(class).has_lifetime.value
            && cx.api[class].kin.is_none()
            && cx.api[class].holds.is_none()
            && cx.types.inherited_record(class).is_none()
    };
    let can_relay =
        line.len() > LONGEST_DIRECT_LINE && cx.api.ancestors(id).into_iter().chain([id]).all(is_simple);
    can_relay.then(|| line[(line.len() - 1) % RELAY_DISTANCE])
}

/// The traits that lead to one base.
pub fn plan(
    cx: &Context,
    out: &mut Output,
    derived: &Derived,
    id: RecordId,
    derefs: bool,
) -> Outcome<Rc<Base>> {
    let Record { head, spelling, traits, .. } = &cx.api[id];
    let upcast = cx.wrappers.cast(&format!("as_{}", head.name), "static_cast", spelling, derived.spelling)?;
    let base = cx.types.record_path(id)?;
    // The piece is kept even if Rust needs none, since it does not compile if the base is ambiguous.
    let upcast = Some(out.keep(upcast)).filter(|_| derived.record.is_none_or(|class| !fills(cx, id, class)));
    let downcast = traits.has(Traits::POLYMORPHIC).then(|| {
        cx.wrappers.cast(&format!("from_{}", head.name), "dynamic_cast", derived.spelling, spelling)
    });
    let displays =
        out.traits.displays(&base) && derived.record.is_some_and(|class| printed_as(cx, class) == Some(id));
    let lifetime = if derived.path.has_views() { Lifetime::S } else { Lifetime::Static };
    let base = Rc::new(Base {
        derived: derived.path.clone(),
        base: base.with_views(lifetime),
        qualified: head.qualified.clone(),
        upcast,
        downcast: downcast.and_then(Result::ok).map(|piece| out.keep(piece)),
        derefs,
        is_whole: cx.contracts.is_whole(id),
        displays,
    });
    out.add_item(derived.scope, Item::Base(base.clone()));
    Ok(base)
}

/// The nearest class, itself or a base, that has an `operator<<`. With `Display`, Rust's `to_string` would hide a base's.
fn printed_as(cx: &Context, id: RecordId) -> Option<RecordId> {
    let printed =
        Vec::from_iter(cx.names.printers.keys().filter_map(|&it| cx.api[it].printed_type(cx.api)?.record()));
    let has_to_string = |class: &RecordId| {
        cx.contracts.members.of(Some(*class)).any(|it| cx.names.functions[it.0] == "to_string")
    };
    let mut classes = [vec![id], cx.api.ancestors(id)].concat().into_iter();
    let is_hidden = classes.clone().find(has_to_string).is_some_and(|class| class != id);
    classes.find(|class| printed.contains(class) && !is_hidden)
}

/// Whether the base is all there is to the derived class, and so lies at its start.
fn fills(cx: &Context, base: RecordId, derived: RecordId) -> bool {
    let layout = |id: RecordId| cx.api[id].definition.as_ref().map(|it| (it.size, it.align));
    matches!(cx.contracts.holding(derived), Holding::Plain | Holding::Relocatable)
        && layout(base) == layout(derived)
}

/// A base that only a method can lend: one such as `std::vector`, or one that points into the object.
fn plan_lent(cx: &Context, out: &mut Output, scope: &Scope, base: &Type, name: &str) {
    let head = Head {
        qualified: base.record().map(|id| cx.api[id].head.qualified.clone()).unwrap_or_default(),
        doc: Some("// The object as its base.".into()),
        scope: scope.clone(),
        ..Head::default()
    };
    let result = base.with_const(true).reference();
    let cast = Callee::Expression(format!("static_cast<{}>($self)", result.spell(cx.api)));
    let function = Function::new(head, FunctionKind::Method(Receiver::Const), Origin::Getter, result, cast);
    let contract = Contract::harmless(&function);
    _ = functions::plan(cx, out, function, &contract, name, None);
}

//! What C++ can do with a class that has no function of its own.

use std::rc::Rc;

use super::functions;
use crate::config::preset::Roles;
use crate::contract::{Contract, Source};
use crate::lower::call::Holder;
use crate::lower::{Context, Outcome, Output, traits};
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::plan::{Callable, Form};

/// For the class `id`, whose `begin` and `end` are those of `range`: itself, or a base.
pub fn plan_iterators(
    cx: &Context,
    out: &mut Output,
    id: RecordId,
    range: RecordId,
    names: &[Option<String>; 2],
) {
    let is_end = |member: &FunctionId| {
        let Function { head, params, access, .. } = &cx.api[*member];
        ["begin", "end"].contains(&head.name.as_str()) && params.is_empty() && *access == Access::Public
    };
    let ends = Vec::from_iter(cx.contracts.members.of(Some(range)).filter(is_end));
    let Some(&begin) = ends.iter().find(|&&end| cx.api[end].head.is_selected()) else { return };
    let doubted = ends.iter().find(|&&end| !cx.contracts.function(end).is_vouched.value);
    let is_vouched = &cx.contracts.function(*doubted.unwrap_or(&begin)).is_vouched;
    let named = cx.api[range].elements.iter().zip(names);
    for (iterator, receiver) in named.zip([Receiver::Const, Receiver::Mutable]) {
        let (Some(element), Some(name)) = iterator else { continue };
        let head = Head {
            doc: Some("// The elements from `begin()` to `end()`.".into()),
            scope: cx.api[id].inner_scope(id),
            ..cx.api[begin].head.clone()
        };
        let (kind, callee) = (FunctionKind::Method(receiver), Callee::Expression("$self".into()));
        // A const range, such as a span, may still give mutable elements.
        let element = match &element.kind {
            TypeKind::Reference(target)
                if cx.contracts.lifetimes().stashes(&cx.api[begin].result, target) =>
            {
                target.with_const(false)
            }
            TypeKind::Reference(target) if receiver.is_const() => target.with_const(true).reference(),
            _ => element.clone(),
        };
        let function = Function::new(head, kind, Origin::Iterator, element, callee);
        let contract = Contract::generated(&function, is_vouched.clone(), Roles::default());
        if let Ok(Form::Function(callable)) = functions::plan(cx, out, function, &contract, name, None) {
            traits::offer(cx, out, None, &callable);
        }
    }
}

/// `into_shared`, if the headers name a `std::shared_ptr` of the class.
pub fn plan_into_shared(cx: &Context, out: &mut Output, id: RecordId) {
    let (record, class, name) = (&cx.api[id], cx.types.class(id), &cx.names.classes[id.0].into_shared);
    let shares = |instance: &Instance| {
        instance.template == "std::shared_ptr"
            && instance.args[0].ty.as_ref().and_then(Type::record) == Some(id)
    };
    let pointer = cx.api.records().find(|(_, other)| other.instance.as_ref().is_some_and(shares));
    let Some((pointer, _)) = pointer.filter(|_| class.is_ownable && !class.is_borrowing) else { return };
    let head = Head {
        name: name.clone(),
        qualified: format!("std::make_shared<{}>", record.head.qualified),
        doc: Some("// Moves a value into a new `std::shared_ptr`.".to_owned()),
        scope: record.inner_scope(id),
        ..Head::default()
    };
    let is_boxed = class.holding == Holding::Opaque;
    let (ty, maker) =
        if is_boxed { (Type::from(id).pointer(), "shared_ptr") } else { (id.into(), "make_shared") };
    let callee = Callee::Expression(format!("std::{maker}<{}>($0)", record.spelling));
    let result = TypeKind::Record(pointer, vec![id.into()]).into();
    let mut function = Function::new(head, FunctionKind::Free, Origin::Helper, result, callee);
    function.params.push(Param {
        name: "value".into(),
        ty,
        spelling: record.head.qualified.clone(),
        default: None,
    });
    let roles = Roles { owned: is_boxed, ..Roles::default() };
    let contract = Contract::generated(&function, Source::Header.says(true), roles);
    _ = functions::plan(cx, out, function, &contract, name, None);
}

/// A function that stands inside the one that calls it.
pub fn hidden(
    cx: &Context,
    out: &mut Output,
    name: &str,
    params: Vec<Param>,
    result: Type,
    expression: String,
) -> Outcome<Rc<Callable>> {
    let head = Head { name: name.into(), qualified: name.into(), ..Head::default() };
    let function = Function {
        params,
        ..Function::new(head, FunctionKind::Free, Origin::Helper, result, Callee::Expression(expression))
    };
    let call = cx.calls.call(&function, &Contract::harmless(&function), Holder::Caller)?;
    let symbol = out.keep(cx.wrappers.for_call(name, &call, &cx.wrappers.callees(&function))?);
    let path = cx.types.member_path(&function.head.scope, &format!("__{name}"));
    Ok(out.callable(Callable::wrapped(function, path, call, symbol)))
}

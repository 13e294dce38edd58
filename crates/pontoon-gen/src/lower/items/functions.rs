//! Functions, methods and constructors: which way each is called, and what it is reported as.

use std::borrow::Cow;
use std::collections::HashMap;
use std::rc::Rc;

use super::{bypass, generics, loading, proxies, require_wanted, subclass, uses, variadics};
use crate::config::preset::Roles;
use crate::contract::{Contract, Half, Source};
use crate::lower::call::Holder;
use crate::lower::overloads::{self, Bound};
use crate::lower::shape::Allowed;
use crate::lower::traits::{self, Omission};
use crate::lower::{Context, Outcome, Output};
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::rust_type::{Library, Lifetime};
use crate::model::skip::Skip;
use crate::name::BuilderNames;
use crate::plan::{Arg, Builder, Call, Callable, Declaration, Form, Item, Route, Wire};
use crate::shim::Piece;

/// Plans the functions of a class, or with `None` the free ones.
pub fn plan_all(cx: &Context, out: &mut Output, owner: Option<RecordId>) {
    let is_implemented = |id: &RecordId| {
        cx.names.classes[id.0].subclass.iter().all(|it| cx.trimming.may_be_called(&it.r#trait))
    };
    let for_subclass = owner.filter(is_implemented).map(|id| subclass::plan(cx, out, id)).unwrap_or_default();
    let mut instances = HashMap::new();
    for id in cx
        .contracts
        .members
        .of(owner)
        .filter(|&id| !cx.is_unused_virtual(id) && cx.trimming.keeps_function(id))
    {
        let function = &cx.api[id];
        let is_public = function.access == Access::Public;
        let is_abstract =
            function.is_constructor() && owner.is_some_and(|it| cx.api[it].traits.has(Traits::ABSTRACT));
        let outcome = match (require_wanted(&function.head), for_subclass.get(&id)) {
            (Err(skip), _) => Err(skip),
            (_, Some(form)) if !is_public || is_abstract => Ok(form.clone()),
            _ if !is_public => continue,
            _ if is_abstract => Err(Skip::Abstract),
            _ => plan_declared(cx, out, id),
        };
        if let Ok(form) = &outcome {
            out.assume(Id::Function(id));
            instances.extend(
                function.instance.as_ref().and(form.callable()).map(|callable| (id, callable.clone())),
            );
        }
        let is_implicit = matches!(
            function.origin,
            Origin::Helper
                | Origin::Aggregate
                | Origin::DefaultedConstructor { is_declared: false }
                | Origin::CopyConstructor { is_declared: false }
        );
        if is_implicit {
            out.implicit.extend(outcome.is_ok().then_some(id));
        } else if is_public || outcome.is_ok() {
            out.report(Declaration::Function(id), outcome);
        }
    }
    for names in cx.names.generics.get(&owner).into_iter().flatten() {
        generics::plan(cx, out, names, &instances);
    }
    uses::plan_all(cx, out, owner, &instances);
}

fn plan_declared(cx: &Context, out: &mut Output, id: FunctionId) -> Outcome<Form> {
    let (declared, name) = (&*cx.contracts.function(id).called(&cx.api[id]), &cx.names.functions[id.0]);
    let (mut function, mut contract) = (declared.clone(), Cow::Borrowed(cx.contracts.function(id)));
    if ["operator new", "operator delete"].iter().any(|start| declared.head.name.starts_with(start)) {
        return Err(Skip::Allocation);
    }
    match (declared.head.scope.record, declared.origin) {
        (Some(owner), Origin::Destructor) => return dropped(cx, owner),
        (Some(owner), Origin::CopyConstructor { .. }) => {
            if cx.contracts.holding(owner) == Holding::Plain {
                return Ok(Form::Impl("Copy", cx.types.record_path(owner)?));
            }
            cx.wrappers.copy_check(owner)?;
            function = Function {
                kind: FunctionKind::Method(Receiver::Const),
                params: Vec::new(),
                result: owner.into(),
                callee: Callee::Expression(format!("{}($self)", cx.wrappers.qualifier(owner))),
                ..function
            };
            // `try_clone` always gives a `Result`, beside a `clone` that does not.
            contract.to_mut().never_fails.value &= name != "try_clone";
        }
        (Some(owner), _) if declared.is_constructor() => {
            contract = Cow::Owned(cx.contracts.construction(id, owner));
            function.result = owner.into();
            // One that a crate's call has added says how it passes its arguments.
            if !matches!(function.callee, Callee::Expression(_)) {
                function.callee = Callee::Expression(format!("{}($args)", cx.wrappers.qualifier(owner)));
            }
        }
        // Rust has the stream already, and a result that borrows it would rule out Rust's own.
        _ if declared.returns_its_stream(cx.api)
            && cx.api.stream(&declared.result) == Some(Direction::Out) =>
        {
            function.result = TypeKind::Void.into()
        }
        _ if declared.returns_its_stream(cx.api) => {
            function.result = TypeKind::Prim(Prim::Bool).into();
            function.callee =
                Callee::Expression(format!("static_cast<bool>({})", cx.wrappers.callees(declared)[0]));
        }
        _ if cx.contracts.is_split(id) => contract = Cow::Owned(cx.contracts.half(id, Half::Reading)),
        _ => {}
    }
    let form = plan(cx, out, function, &contract, name, cx.names.builders.get(&id))?;
    out.declare(&declared.head, name);
    match (cx.names.printers.get(&id), form.callable()) {
        (Some(name), _) => plan_printer(cx, out, id, name),
        (None, Some(callable)) => {
            traits::offer(cx, out, Some(id), callable);
            proxies::plan(cx, out, id, callable);
        }
        (None, None) => {}
    }
    if let Some((name, builder)) = cx.names.changing_halves.get(&id) {
        let outcome =
            plan(cx, out, declared.clone(), &cx.contracts.half(id, Half::Changing), name, builder.as_ref());
        // Of the traits, only `IndexMut` lends mutably.
        if let (Some(Form::Function(callable)), Some("[]")) =
            (out.note_lack(&declared.head, name, outcome), declared.operator())
        {
            traits::offer(cx, out, None, &callable);
        }
    }
    Ok(form)
}

fn dropped(cx: &Context, id: RecordId) -> Outcome<Form> {
    let (class, holding) = (cx.types.record_path(id)?, cx.contracts.holding(id));
    if holding == Holding::Plain {
        return Ok(Form::Impl("Copy", class));
    }
    cx.wrappers.destructor(id, holding)?;
    Ok(Form::Impl("Drop", if holding == Holding::Opaque { Library::Owned.of(class) } else { class }))
}

/// `operator<<` on a stream also becomes a function that gives the text, and `Display`.
fn plan_printer(cx: &Context, out: &mut Output, id: FunctionId, name: &str) {
    let operator = &*cx.contracts.function(id).called(&cx.api[id]);
    let print = cx.wrappers.callees(operator)[0].replace("$args", "pn_stream, $0");
    let function = Function {
        origin: Origin::Printer,
        params: operator.params[1..].to_vec(),
        callee: Callee::Expression(format!("pontoon::printed([&](std::ostream &pn_stream) {{ {print}; }})")),
        instance: None,
        ..operator.clone()
    };
    let contract = Contract {
        never_fails: Source::Default.says(false),
        ..Contract::generated(&function, cx.contracts.function(id).is_vouched.clone(), Roles::default())
    };
    match plan(cx, out, function, &contract, name, None) {
        Ok(Form::Function(printer)) => traits::offer(cx, out, Some(id), &printer),
        _ => out.traits.omit(id, Omission { name: "Display", because: "it cannot print into a string" }),
    }
}

/// Plans a declared or made-up function under `name`, and with it a `builder` if it has default arguments.
pub fn plan(
    cx: &Context,
    out: &mut Output,
    function: Function,
    contract: &Contract,
    name: &str,
    builder: Option<&BuilderNames>,
) -> Outcome<Form> {
    if function.is_variadic {
        return variadics::plan(cx, out, &function, name);
    }
    let planned = cx.calls.call(&function, contract, Holder::Caller).and_then(|call| {
        let builder = builder.filter(|_| !call.optional_args().is_empty());
        let held = builder.map(|_| cx.calls.call(&function, contract, Holder::Builder)).transpose()?;
        Ok((route(cx, out, &function, contract, name, &call)?, call, builder.zip(held)))
    });
    let (route, mut call, mut builder) =
        planned.inspect_err(|_| need_types_of(cx, out, &function, contract))?;
    let is_widened = overloads::is_widened(cx, &function, &route);
    for at in (0..call.args.len()).filter(|_| is_widened) {
        call.args[at].fit = cx.parameters.wider(&call, at);
        builder.iter_mut().for_each(|(_, held)| held.args[at].fit = call.args[at].fit.clone());
    }
    let path = cx.types.member_path(&function.head.scope, name);
    let (bypass, instead) = (bypass::plan(cx, &function, &call), contract.instead.clone());
    let callable = out.callable(Callable { function, path, call, route, instead, bypass });
    let scope = &callable.function.head.scope;
    out.add_member(scope, Item::Function(callable.clone()));
    let builder =
        builder.map(|(names, call)| Rc::new(Builder { names: names.clone(), plain: callable.clone(), call }));
    if let Some(builder) = &builder {
        out.add_item(scope, Item::BuilderType(builder.clone(), Box::default()));
        out.add_member(scope, Item::BuilderStart(builder.clone()));
        out.declare(&callable.function.head, &builder.names.function);
    }
    out.bound.extend(is_widened.then(|| Bound { callable: callable.clone(), builder }));
    Ok(Form::Function(callable))
}

/// A crate has the types that a skipped function names, so that they do not come and go with what links.
fn need_types_of(cx: &Context, out: &mut Output, function: &Function, contract: &Contract) {
    let result = (&function.result, cx.shapes.received(&function.result, &contract.result, false));
    let params = function.params.iter().zip(&contract.params);
    let params =
        params.map(|(param, roles)| (&param.ty, cx.shapes.sent(&param.ty, roles, Allowed::default())));
    for (ty, shape) in [result].into_iter().chain(params) {
        match shape {
            Ok(shape) => shape.each_type(&mut |ty| out.need(ty)),
            Err(_) if cx.contracts.kin(ty.target()).is_some() => {}
            Err(_) => cx.types.pointee(ty.target()).iter().for_each(|class| out.need(class)),
        }
    }
}

fn route(
    cx: &Context,
    out: &mut Output,
    function: &Function,
    contract: &Contract,
    name: &str,
    call: &Call,
) -> Outcome<Route> {
    if let Callee::Symbol(symbol) = &function.callee {
        let mut shapes = call.args.iter().map(|arg| &arg.shape).chain([&call.result]);
        let is_direct =
            call.checks.is_none() && shapes.all(|shape| matches!(shape.wire, Wire::Direct(_) | Wire::Void));
        let signature = cx.calls.c_signature(function).ok().filter(|_| is_direct);
        match (loading::library_of(cx, &function.head), signature) {
            (Some(library), Some(_)) => {
                return loading::plan_function(cx, out, function, symbol, library)
                    .map(Box::new)
                    .map(Route::Loaded);
            }
            (Some(_), None) => return Err(Skip::NeedsLinking),
            (None, Some(signature)) => {
                let (symbol, resumes_panic) =
                    (cx.symbols.link_name(symbol)?, cx.setup.preset.has_c_callbacks());
                return Ok(match resumes_panic || !is_verbatim(call) {
                    true => Route::Linked { symbol, resumes_panic },
                    false => Route::Declared { symbol, signature },
                });
            }
            (None, None) => {}
        }
    }
    let other_way = |callee: &String| cx.wrappers.for_call(name, call, std::slice::from_ref(callee)).ok();
    let wrapper = cx.wrappers.for_call(name, call, &cx.wrappers.callees(function));
    let wrapper = wrapper.or_else(|skip| function.other_ways.iter().find_map(other_way).ok_or(skip))?;
    let is_contextual = call.checks.is_some() || contract.instead.is_some();
    Ok(Route::Shim(out.keep(Piece { is_contextual, ..wrapper })))
}

/// Whether the Rust signature is the C signature.
fn is_verbatim(call: &Call) -> bool {
    let is_as_in_c = |arg: &Arg| {
        !arg.ty.is_reference()
            && arg.roles == Roles::default()
            && arg.prepare.is_none()
            && arg.declared.is_some()
    };
    let is_converted = matches!(&call.result.wire, Wire::Direct(direct) if direct.receive.is_some());
    call.args.iter().all(is_as_in_c)
        && !is_converted
        && !call.open_output().has_views()
        && !call.mentions(Lifetime::S, false)
}

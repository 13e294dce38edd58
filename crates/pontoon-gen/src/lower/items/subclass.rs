//! Implementing a C++ class in Rust: a trait of its virtual methods, and a C++ subclass that calls it.

use std::collections::HashMap;
use std::rc::Rc;

use super::bases::{self, Derived};
use crate::config::preset::Roles;
use crate::contract::{Hazard, Virtual};
use crate::lower::call::Holder;
use crate::lower::shape::Allowed;
use crate::lower::{Context, Outcome, Output, types};
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::rust_type::{RustType, TypeDeclaration};
use crate::model::skip::Skip;
use crate::name::{SubclassNames, module};
use crate::plan::{Adapter, Arg, Call, Callable, Doc, Form, Item, Method, Opaque, Path, Subclass};
use crate::shim::Piece;

/// A subclass repeats the virtual methods of every base, so with no limit the code would grow with the square.
const LONGEST_LINE: usize = 16;

/// What is generated for one class, in Rust and in C++.
struct Generated {
    r#trait: Path,
    subclass: Path,
    ty: RustType,
    spelling: String,
}

/// Returns the Rust form of each function that a subclass makes usable.
pub fn plan(cx: &Context, out: &mut Output, id: RecordId) -> HashMap<FunctionId, Form> {
    let Some(names) = &cx.names.classes[id.0].subclass else { return HashMap::new() };
    let outcome = try_plan(cx, out, id, names);
    out.note_lack(&cx.api[id].head, "implement", outcome).unwrap_or_default()
}

fn try_plan(
    cx: &Context,
    out: &mut Output,
    id: RecordId,
    names: &SubclassNames,
) -> Outcome<HashMap<FunctionId, Form>> {
    let Record { head, traits, .. } = &cx.api[id];
    if cx.api.line_of_bases(id).count() > LONGEST_LINE {
        return Err(Skip::TooDeep(LONGEST_LINE));
    }
    let object_param = cx.names.parameter(&head.scope, "base", &[]);
    let usable = usable_methods(cx, names, &head.scope, &object_param)?;
    let text = cx.wrappers.subclass_text(id, usable.iter().map(|(method, _, call)| (*method, call)));
    let definition = cx.wrappers.draft(&names.class, &text)?;
    let destructor = cx.wrappers.destructor_of(&names.class, &definition.symbol, Holding::Opaque, "")?;
    let path = |name: &String| Path { module: module(&head.scope), owner: None, name: name.clone() };
    let generated = Generated {
        r#trait: path(&names.r#trait),
        subclass: path(&names.class),
        ty: RustType::Declared(types::local(TypeDeclaration::Subclass(id), head, &names.class)),
        spelling: out.keep(Piece { is_shared: true, ..definition }),
    };

    let (mut methods, mut forms, mut hazard) = (Vec::new(), HashMap::new(), None);
    for (at, (Virtual { id, overrides, has_base }, name, call)) in usable.into_iter().enumerate() {
        let function = &cx.api[id];
        // A method whose base's version cannot be called has no default.
        let base =
            has_base.then(|| base_call(cx, out, &generated, at, function, name, &call)).and_then(Result::ok);
        let owner =
            if overrides { Some(&generated.r#trait) } else { base.as_ref().map(|_| &generated.subclass) };
        forms.extend(owner.map(|owner| (id, Form::Method(owner.member(name)))));
        if overrides && gives_raw(&call) {
            hazard.get_or_insert(Hazard::RawOverride(function.head.name.clone()));
        }
        let doc = Doc::of(&function.head).about(function.signature());
        methods.push(Method { name: name.clone(), doc, call, overrides, base });
    }
    let mut has_constructor = false;
    for (constructor, count, name) in &names.constructors {
        if let Ok(callable) = implement(cx, out, &generated, *constructor, *count, name, hazard.clone()) {
            out.add_member(&callable.function.head.scope, Item::Function(callable.clone()));
            forms.entry(*constructor).or_insert(Form::Function(callable));
            has_constructor = true;
        }
    }
    if !has_constructor {
        return Err(Skip::NoConstructor);
    }

    let Generated { r#trait, ty, spelling, .. } = generated;
    let subclass = Subclass {
        r#trait,
        name: names.class.clone(),
        ty: ty.clone(),
        base: cx.names.records[id.0].clone(),
        qualified: head.qualified.clone(),
        is_thread_safe: !cx.contracts.class(id).is_same_thread.value,
        body: Opaque {
            destructor: Some(out.keep(destructor)),
            has_virtual_destructor: traits.has(Traits::VIRTUAL_DESTRUCTOR),
        },
        methods,
        object_param,
    };
    out.add_item(&head.scope, Item::Subclass(Box::new(subclass)));
    let derived = Derived { record: None, path: ty, spelling: &spelling, scope: &head.scope };
    for base in [id].into_iter().chain(cx.api.ancestors(id)).filter(|&base| cx.api[base].kin.is_none()) {
        _ = bases::plan(cx, out, &derived, base, base == id);
    }
    Ok(forms)
}

/// Fails if a pure method cannot be overridden, or none can.
fn usable_methods<'n>(
    cx: &Context,
    names: &'n SubclassNames,
    scope: &Scope,
    object_param: &str,
) -> Outcome<Vec<(Virtual, &'n String, Call)>> {
    let mut usable = Vec::new();
    for (method, name) in &names.methods {
        let is_pure = cx.api[method.id].virtuality == Virtuality::Pure;
        if !is_pure && cx.is_unused_virtual(method.id) {
            continue;
        }
        match cx.calls.subclass_method(*method, scope, object_param) {
            Ok(call) if is_pure || call.args.iter().all(|arg| !arg.shape.is_one_way) => {
                usable.push((*method, name, call))
            }
            Err(skip) if is_pure => return Err(skip),
            _ => {}
        }
    }
    if usable.iter().any(|(method, ..)| method.overrides) { Ok(usable) } else { Err(Skip::NothingToOverride) }
}

/// Whether an override could hand C++ a pointer of its own making.
fn gives_raw(call: &Call) -> bool {
    call.result.is_raw || call.args.iter().any(|arg| arg.shape.is_raw && arg.shape.needs_mut)
}

fn base_call(
    cx: &Context,
    out: &mut Output,
    generated: &Generated,
    at: usize,
    function: &Function,
    name: &str,
    call: &Call,
) -> Outcome<Rc<Callable>> {
    let mut call = call.clone();
    call.object.iter_mut().for_each(|object| object.spelling = generated.spelling.clone());
    let symbol = out.keep(cx.wrappers.for_call(
        &function.head.name,
        &call,
        &[format!("$self.pn_base_{at}($args)")],
    )?);
    let (function, path) = (function.clone(), generated.subclass.member(name));
    Ok(out.callable(Callable::wrapped(function, path, call, symbol)))
}

/// An `implement` that takes the first `count` arguments of a constructor.
fn implement(
    cx: &Context,
    out: &mut Output,
    generated: &Generated,
    constructor: FunctionId,
    count: usize,
    name: &str,
    hazard: Option<Hazard>,
) -> Outcome<Rc<Callable>> {
    let mut function = cx.api[constructor].clone();
    function.params.truncate(count);
    function.params.iter_mut().for_each(|param| param.default = None);
    let contract = cx.contracts.function(constructor);
    let mut call = cx.calls.call(&function, contract, Holder::Caller)?;

    let scope = &function.head.scope;
    let value = cx.names.parameter(scope, "implementation", &cx.names.parameters(scope, &function, &[]));
    let closure = Type::from(TypeKind::Void).pointer();
    let shape = cx.shapes.sent(&closure, &Roles::default(), Allowed::default())?;
    let declared = Some(RustType::Parameter("Implementation"));
    let arg = Arg { declared, ..cx.calls.arg(&value, &closure, Roles::default(), shape) };
    let (subclass, r#trait) = (generated.ty.clone(), generated.r#trait.clone());
    call.adapters.push(Adapter::Implementation { name: arg.name.clone(), subclass, r#trait });
    call.args.insert(0, arg);
    call.required += 1;
    if let Some(checks) = &mut call.checks {
        checks.names.insert(0, value.clone());
        checks.lengths.iter_mut().for_each(|(at, _)| *at += 1);
    }
    (call.result, call.is_fallible) = (cx.shapes.implemented(&generated.ty), true);
    let borrows = cx.contracts.lifetimes().ties(&function, contract).views.iter().any(|loan| loan.is_any());
    call.hazards.extend(hazard.into_iter().chain(borrows.then_some(Hazard::SubclassBorrows)));

    let symbol =
        out.keep(cx.wrappers.for_call(name, &call, &[format!("new {}($args)", generated.spelling)])?);
    let path = cx.types.member_path(scope, name);
    Ok(out.callable(Callable::wrapped(function, path, call, symbol)))
}
